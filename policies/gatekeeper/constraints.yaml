# A constraint has one action, so denials and warnings take one each.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Leeway
metadata: {name: leeway-denials}
spec:
  enforcementAction: deny
  parameters: {report: denials}
  match:
    # While leeway is down this denies all that it matches, so it leaves out scaling and what controllers create.
    excludedNamespaces: [kube-system, gatekeeper-system, leeway]
    kinds:
      - {apiGroups: [policy], kinds: [PodDisruptionBudget]}
      - {apiGroups: [policy.kruise.io], kinds: [PodUnavailableBudget]}
      - {apiGroups: [apps.kruise.io], kinds: [WorkloadSpread, CloneSet, StatefulSet]}
      - {apiGroups: [machine.openshift.io], kinds: [ControlPlaneMachineSet]}
      - {apiGroups: [apps], kinds: [Deployment, StatefulSet, DaemonSet]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Leeway
metadata: {name: leeway-warnings}
spec:
  enforcementAction: warn
  parameters: {report: warnings}
  match:
    excludedNamespaces: [kube-system, gatekeeper-system, leeway]
    kinds:
      - {apiGroups: [policy], kinds: [PodDisruptionBudget]}
      - {apiGroups: [policy.kruise.io], kinds: [PodUnavailableBudget]}
      - {apiGroups: [apps.kruise.io], kinds: [WorkloadSpread, CloneSet, StatefulSet]}
      - {apiGroups: [machine.openshift.io], kinds: [ControlPlaneMachineSet]}
      - {apiGroups: [apps], kinds: [Deployment, StatefulSet, DaemonSet]}
      - {apiGroups: [autoscaling], kinds: [HorizontalPodAutoscaler, Scale]}
      - {apiGroups: [keda.sh], kinds: [ScaledObject]}
