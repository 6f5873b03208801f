//! Short ways to write the objects that tests need. Each is one YAML document in flow style.

pub fn object(api_version: &str, kind: &str, metadata: &str, spec: &str) -> String {
    format!("---\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{{metadata}}}\nspec: {{{spec}}}\n")
}

/// Its pods have the labels `app: NAME` and `team: shop`, and `pod` is more of their spec.
pub fn workload_with(kind: &str, name: &str, spec: &str, pod: &str) -> String {
    let (api_version, kind) = match kind {
        "CloneSet" => ("apps.kruise.io/v1alpha1", kind),
        "AdvancedStatefulSet" => ("apps.kruise.io/v1beta1", "StatefulSet"),
        "Job" => ("batch/v1", kind),
        _ => ("apps/v1", kind),
    };
    let template = format!(
        "{{metadata: {{labels: {{app: {name}, team: shop}}}}, spec: {{containers: [{{name: main, image: {name}}}], {pod}}}}}"
    );
    object(
        api_version,
        kind,
        &format!("name: {name}"),
        &format!("selector: {{matchLabels: {{app: {name}}}}}, template: {template}, {spec}"),
    )
}

pub fn workload(kind: &str, name: &str, spec: &str) -> String {
    workload_with(kind, name, spec, "")
}

pub fn web(replicas: i64) -> String {
    workload("Deployment", "web", &format!("replicas: {replicas}"))
}

pub fn web_set(replicas: i64) -> String {
    workload("StatefulSet", "web", &format!("replicas: {replicas}"))
}

pub fn budget_of(name: &str, selector: &str, spec: &str) -> String {
    object("policy/v1", "PodDisruptionBudget", &format!("name: {name}"), &format!("selector: {{{selector}}}, {spec}"))
}

pub fn budget(spec: &str) -> String {
    budget_of("web", "matchLabels: {app: web}", spec)
}

pub fn team_budget(spec: &str) -> String {
    budget_of("team", "matchLabels: {team: shop}", spec)
}

pub fn kruise_budget(spec: &str) -> String {
    budget(spec).replace("policy/v1\nkind: PodDisruption", "policy.kruise.io/v1beta1\nkind: PodUnavailable")
}

pub fn autoscaler(floor: i64, ceiling: i64) -> String {
    let spec = format!("scaleTargetRef: {{kind: Deployment, name: web}}, minReplicas: {floor}, maxReplicas: {ceiling}");
    object("autoscaling/v2", "HorizontalPodAutoscaler", "name: web", &spec)
}

pub fn spread_of(target: &str, spec: &str) -> String {
    let (api_version, kind) = target.rsplit_once('/').unwrap();
    object(
        "apps.kruise.io/v1beta1",
        "WorkloadSpread",
        "name: web",
        &format!("targetRef: {{apiVersion: {api_version}, kind: {kind}, name: web}}, {spec}"),
    )
}

pub fn spread(spec: &str) -> String {
    spread_of("apps/v1/Deployment", spec)
}

pub fn node(name: &str, zone: &str) -> String {
    object("v1", "Node", &format!("name: {name}, labels: {{kubernetes.io/hostname: {name}, zone: {zone}}}"), "")
}

pub fn owned_by(api_version: &str, kind: &str, name: &str) -> String {
    format!(
        "ownerReferences: [{{apiVersion: {api_version}, kind: {kind}, name: {name}, uid: {name}, controller: true}}]"
    )
}

pub const READY: &str = "phase: Running, conditions: [{type: Ready, status: 'True'}]";
pub const UNREADY: &str = "phase: Running, conditions: [{type: Ready, status: 'False'}]";
/// Since five minutes before the tests' time.
pub const JUST_UNREADY: &str =
    "phase: Running, conditions: [{type: Ready, status: 'False', lastTransitionTime: '2030-01-01T11:55:00Z'}]";

/// A pod with the label `app: web`.
pub fn pod(name: &str, metadata: &str, status: &str) -> String {
    let pod = object(
        "v1",
        "Pod",
        &format!("name: {name}, labels: {{app: web}}, {metadata}"),
        "nodeName: a, containers: [{name: main, image: web}]",
    );
    format!("{pod}status: {{{status}}}\n")
}

/// The pods of the StatefulSet `web`, one for each status.
pub fn set_pods(statuses: &[&str]) -> String {
    let owner = owned_by("apps/v1", "StatefulSet", "web");
    statuses.iter().enumerate().map(|(ordinal, status)| pod(&format!("web-{ordinal}"), &owner, status)).collect()
}
