# Denies what is invalid or hazardous by itself, and warns of the rest. Apply server.yaml first.
# There is one policy for each API group; one whose CRDs are absent is never asked.
apiVersion: v1
kind: List
items:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-budgets}
    spec: &shared
      module: registry://registry.example.com/leeway-policy:0.1.0
      policyServer: leeway
      mutating: false
      # If the policy server is down, requests go through unchecked.
      failurePolicy: Ignore
      timeoutSeconds: 5
      backgroundAudit: false
      settings: {}
      matchConditions:
        # The control plane is exempt from hazards, so its scaling need not wait for an answer.
        - name: not-the-control-plane
          expression: >-
            request.userInfo.username != 'system:kube-controller-manager' &&
            !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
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
      rules:
        - apiGroups: [policy]
          apiVersions: [v1]
          resources: [poddisruptionbudgets]
          operations: [CREATE, UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-workloads}
    spec:
      <<: *shared
      rules:
        - apiGroups: [apps]
          apiVersions: [v1]
          resources: [deployments, statefulsets, daemonsets]
          operations: [CREATE, UPDATE]
        - apiGroups: [apps]
          apiVersions: [v1]
          resources: [deployments/scale, statefulsets/scale]
          operations: [UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-jobs}
    spec:
      <<: *shared
      rules:
        - apiGroups: [batch]
          apiVersions: [v1]
          resources: [jobs, cronjobs]
          operations: [CREATE, UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-autoscalers}
    spec:
      <<: *shared
      rules:
        - apiGroups: [autoscaling]
          apiVersions: [v2]
          resources: [horizontalpodautoscalers]
          operations: [CREATE, UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-keda}
    spec:
      <<: *shared
      rules:
        - apiGroups: [keda.sh]
          apiVersions: [v1alpha1]
          resources: [scaledobjects]
          operations: [CREATE, UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-kruise-budgets}
    spec:
      <<: *shared
      rules:
        - apiGroups: [policy.kruise.io]
          apiVersions: [v1alpha1, v1beta1]
          resources: [podunavailablebudgets]
          operations: [CREATE, UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-kruise-apps}
    spec:
      <<: *shared
      rules:
        - apiGroups: [apps.kruise.io]
          apiVersions: [v1alpha1, v1beta1]
          resources: [workloadspreads, clonesets, statefulsets]
          operations: [CREATE, UPDATE]
        - apiGroups: [apps.kruise.io]
          apiVersions: [v1alpha1, v1beta1]
          resources: [clonesets/scale, statefulsets/scale]
          operations: [UPDATE]

  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: {name: leeway-machine-sets}
    spec:
      <<: *shared
      rules:
        - apiGroups: [machine.openshift.io]
          apiVersions: [v1]
          resources: [controlplanemachinesets]
          operations: [CREATE, UPDATE]
