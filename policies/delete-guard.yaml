# Opt-in: refuses `kubectl delete pod` where a PodDisruptionBudget has no room. Apply server.yaml first.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata: {name: leeway-delete-guard}
spec:
  module: registry://registry.example.com/leeway-policy:0.1.0
  policyServer: leeway
  mutating: false
  # A policy server that is down must never hold pods, least of all its own.
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, kube-public, kube-node-lease, kruise-system, kubewarden]
  timeoutSeconds: 5
  backgroundAudit: false
  settings:
    guardDeletes: true
  matchConditions:
    # Most deletes come from these, which the guard exempts anyway.
    - name: not-the-control-plane
      expression: >-
        request.userInfo.username != 'system:kube-controller-manager' &&
        !request.userInfo.username.startsWith('system:serviceaccount:kube-system:') &&
        !request.userInfo.username.startsWith('system:node:')
  contextAwareResources:
    - {apiVersion: policy/v1, kind: PodDisruptionBudget}
    - {apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget}
    - {apiVersion: policy.kruise.io/v1beta1, kind: PodUnavailableBudget}
    - {apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet}
    - {apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet}
    - {apiVersion: apps/v1, kind: Deployment}
    - {apiVersion: apps/v1, kind: ReplicaSet}
    - {apiVersion: apps/v1, kind: StatefulSet}
    - {apiVersion: apps/v1, kind: DaemonSet}
    - {apiVersion: batch/v1, kind: Job}
    - {apiVersion: batch/v1, kind: CronJob}
    - {apiVersion: v1, kind: ReplicationController}
    - {apiVersion: v1, kind: Pod}
  rules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [DELETE]
