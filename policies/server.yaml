# A policy server for leeway alone, with all that it may read.
#
# Kubewarden waits for ever on a list that RBAC forbids. So the server and its rights come in one file, and no other
# policy shares either.
apiVersion: v1
kind: ServiceAccount
metadata: {name: leeway, namespace: kubewarden}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: leeway-policy}
rules:
  - {apiGroups: [""], resources: [pods, replicationcontrollers], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments, replicasets, statefulsets], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
  - {apiGroups: [batch], resources: [cronjobs], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
  - {apiGroups: [keda.sh], resources: [scaledobjects], verbs: [list, watch]}
  - {apiGroups: [apps.kruise.io], resources: [clonesets, statefulsets], verbs: [get, list, watch]}
  - {apiGroups: [apps.kruise.io], resources: [workloadspreads], verbs: [list, watch]}
  - {apiGroups: [policy.kruise.io], resources: [podunavailablebudgets], verbs: [list, watch]}
  - {apiGroups: [machine.openshift.io], resources: [machines], verbs: [list, watch]}
  # Kruise's list of custom workloads. A Role would be narrower, but cannot be made before kruise-system exists.
  - {apiGroups: [""], resources: [configmaps], resourceNames: [kruise-configuration], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: leeway-policy}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: leeway-policy}
subjects:
  - {kind: ServiceAccount, name: leeway, namespace: kubewarden}
---
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata: {name: leeway}
spec:
  # Use the version of your Kubewarden controller.
  image: ghcr.io/kubewarden/adm-controller/policy-server:v1.36.0-beta.1
  serviceAccountName: leeway
  replicas: 2
  maxUnavailable: 1
