# Kubewarden's metadata. The build embeds it, so the module needs no `kwctl annotate`.
protocolVersion: v1
executionMode: kubewarden-wapc
mutating: false
backgroundAudit: true
# Pods are left out: only policies/delete-guard.yaml sends them.
rules:
  - apiGroups: [policy]
    apiVersions: [v1]
    resources: [poddisruptionbudgets]
    operations: [CREATE, UPDATE]
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments, statefulsets, daemonsets]
    operations: [CREATE, UPDATE]
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments/scale, statefulsets/scale]
    operations: [UPDATE]
  - apiGroups: [batch]
    apiVersions: [v1]
    resources: [jobs, cronjobs]
    operations: [CREATE, UPDATE]
  - apiGroups: [autoscaling]
    apiVersions: [v2]
    resources: [horizontalpodautoscalers]
    operations: [CREATE, UPDATE]
  - apiGroups: [keda.sh]
    apiVersions: [v1alpha1]
    resources: [scaledobjects]
    operations: [CREATE, UPDATE]
  - apiGroups: [policy.kruise.io]
    apiVersions: [v1alpha1, v1beta1]
    resources: [podunavailablebudgets]
    operations: [CREATE, UPDATE]
  - apiGroups: [apps.kruise.io]
    apiVersions: [v1alpha1, v1beta1]
    resources: [workloadspreads, clonesets, statefulsets]
    operations: [CREATE, UPDATE]
  - apiGroups: [apps.kruise.io]
    apiVersions: [v1alpha1, v1beta1]
    resources: [clonesets/scale, statefulsets/scale]
    operations: [UPDATE]
  - apiGroups: [machine.openshift.io]
    apiVersions: [v1]
    resources: [controlplanemachinesets]
    operations: [CREATE, UPDATE]
contextAwareResources:
  - {apiVersion: policy/v1, kind: PodDisruptionBudget}
  - {apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget}
  - {apiVersion: policy.kruise.io/v1beta1, kind: PodUnavailableBudget}
  - {apiVersion: apps.kruise.io/v1alpha1, kind: WorkloadSpread}
  - {apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet}
  - {apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet}
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: apps/v1, kind: ReplicaSet}
  - {apiVersion: apps/v1, kind: StatefulSet}
  - {apiVersion: apps/v1, kind: DaemonSet}
  - {apiVersion: batch/v1, kind: Job}
  - {apiVersion: batch/v1, kind: CronJob}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject}
  - {apiVersion: machine.openshift.io/v1beta1, kind: Machine}
  - {apiVersion: v1, kind: ReplicationController}
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: v1, kind: PersistentVolumeClaim}
  - {apiVersion: v1, kind: ConfigMap}
hostCapabilities:
  - kubernetes/get_resource
  - kubernetes/list_resources_by_namespace
annotations:
  io.artifacthub.displayName: leeway
  io.artifacthub.keywords: availability, disruption budget, drain, openkruise, openshift, workload spread
  io.artifacthub.resources: PodDisruptionBudget, PodUnavailableBudget, WorkloadSpread, ControlPlaneMachineSet, Deployment, StatefulSet, DaemonSet, Job, CronJob, CloneSet, HorizontalPodAutoscaler, ScaledObject, Pod
  io.kubewarden.policy.title: leeway
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Refuses availability specs that are invalid, and those that would block a drain or a rollout
  io.kubewarden.policy.author: The leeway authors
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Availability
  io.kubewarden.policy.severity: medium
  io.kubewarden.policy.usage: |
    Validates disruption budgets, workload spreads and control plane machine sets as the cluster would, and reports
    the hazards that a request introduces, such as a budget that no drain can ever pass.

    Every setting is optional:

    - `failOn` (`error`): the lowest severity that denies; lower ones warn
    - `rules`: a rule's id to `off`, `note`, `warning` or `error`
    - `denyAcrossObjects` (`false`): let hazards that depend on other objects deny too
    - `exemptUsers` (the control plane, nodes and Kruise): never denied for a hazard, or by the delete guard
    - `guardDeletes` (`false`): refuse a pod delete that a PodDisruptionBudget has no room for
    - `readCluster` (`true`): `false` makes no look-up, and judges each object alone
    - `honorIgnoreAnnotations` (`false`): let `leeway/ignore: "rule-id: reason"` silence a hazard
    - `kruiseFeatureGates`: where they differ from Kruise's defaults

    Grant the policy server `list` and `watch` on the context-aware resources first: without that a look-up hangs.
