//! The objects from which the rules' manifests are put together. Each argument is more lines for the `spec`.

macro_rules! object {
    ($api_version:literal, $kind:literal, $name:literal $(, $spec:expr)*) => {
        concat!("---\napiVersion: ", $api_version, "\nkind: ", $kind, "\nmetadata: {name: ", $name, "}\nspec:\n" $(, "  ", $spec, "\n")*)
    };
}

macro_rules! workload {
    ($api_version:literal, $kind:literal, $name:literal, [$($pod:literal),*] $(, $spec:literal)*) => {
        object!(
            $api_version, $kind, $name $(, $spec)*,
            concat!("selector: {matchLabels: {app: ", $name, "}}"),
            "template:",
            concat!("  metadata: {labels: {app: ", $name, ", team: shop}}"),
            "  spec:",
            concat!("    containers: [{name: main, image: ", $name, "}]") $(, concat!("    ", $pod))*
        )
    };
}

macro_rules! deployment {
    ($($spec:literal),*) => { workload!("apps/v1", "Deployment", "web", [] $(, $spec)*) };
}

macro_rules! stateful_set {
    ($($spec:literal),*) => { workload!("apps/v1", "StatefulSet", "web", [] $(, $spec)*) };
}

macro_rules! autoscaler {
    ($($spec:literal),*) => {
        object!("autoscaling/v2", "HorizontalPodAutoscaler", "web", "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}" $(, $spec)*)
    };
}

macro_rules! budget {
    ($($spec:literal),*) => { object!("policy/v1", "PodDisruptionBudget", "web", "selector: {matchLabels: {app: web}}" $(, $spec)*) };
}

macro_rules! kruise_budget {
    ($($spec:literal),*) => {
        object!("policy.kruise.io/v1beta1", "PodUnavailableBudget", "web", "selector: {matchLabels: {app: web}}" $(, $spec)*)
    };
}

macro_rules! spread {
    ($($spec:literal),*) => {
        object!("apps.kruise.io/v1alpha1", "WorkloadSpread", "web", "targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}" $(, $spec)*)
    };
}

/// A running pod of the StatefulSet `web`.
macro_rules! live_pod {
    ($name:literal, ready: $ready:literal $(, $label:literal)?) => {
        concat!(
            "---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: ", $name, "\n  labels: {app: web" $(, ", ", $label)?, "}\n",
            "  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]\n",
            "status: {phase: Running, conditions: [{type: Ready, status: \"", $ready, "\"}]}\n"
        )
    };
}

macro_rules! machine_set {
    (zones: $zones:literal $(, $spec:literal)*) => {
        object!(
            "machine.openshift.io/v1", "ControlPlaneMachineSet", "cluster" $(, $spec)*,
            "selector: {matchLabels: {machine.openshift.io/cluster-api-machine-role: master}}",
            "template:",
            "  machineType: machines_v1beta1_machine_openshift_io",
            "  machines_v1beta1_machine_openshift_io:",
            concat!("    failureDomains: {platform: GCP, gcp: ", $zones, "}"),
            "    metadata:",
            "      labels:",
            "        machine.openshift.io/cluster-api-cluster: shop",
            "        machine.openshift.io/cluster-api-machine-role: master",
            "        machine.openshift.io/cluster-api-machine-type: master",
            "    spec: {providerSpec: {value: {kind: GCPMachineProviderSpec, machineType: n2-standard-8}}}"
        )
    };
}

macro_rules! machine {
    ($name:literal, $machine_type:literal) => {
        concat!(
            "---\napiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata:\n  name: ",
            $name,
            "\n  labels:\n",
            "    machine.openshift.io/cluster-api-machine-role: master\n",
            "    machine.openshift.io/cluster-api-machine-type: master\n",
            "spec: {providerSpec: {value: {kind: GCPMachineProviderSpec, zone: a, machineType: ",
            $machine_type,
            "}}}\n",
            "status: {phase: Running, nodeRef: {name: ",
            $name,
            "}}\n"
        )
    };
}
