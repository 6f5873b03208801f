//! The manifests in policies/, metadata.yml and the look-ups that the engine makes must agree.

use std::collections::BTreeSet;

use leeway::admission::{FETCHED, LISTED};
use leeway::{Kind, Value};
use leeway_wapc_tests::{MODULE, is_granted, path};

use crate::{CASES, documents, hazard_cases, no_cluster, run, validate, yaml};

const ADMISSION: &str = "policies/admission.yaml";
const STRICT: &str = "policies/strict.yaml";
const GUARD: &str = "policies/delete-guard.yaml";
const SERVER: &str = "policies/server.yaml";

fn metadata() -> Value {
    documents("metadata.yml").remove(0)
}

fn specs(file: &str) -> Vec<Value> {
    documents(file).iter().map(|policy| policy.get("spec").clone()).collect()
}

fn strings<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    value.get(key).items().iter().map(Value::str)
}

/// Each group, resource and operation or verb that some rules name.
fn expand(rules: &[Value], actions: &str) -> BTreeSet<[String; 3]> {
    let mut all = BTreeSet::new();
    for rule in rules {
        for (group, resource) in
            strings(rule, "apiGroups").flat_map(|group| strings(rule, "resources").map(move |r| (group, r)))
        {
            all.extend(strings(rule, actions).map(|action| [group, resource, action].map(str::to_owned)));
        }
    }
    all
}

fn requests_sent(specs: &[Value]) -> BTreeSet<[String; 3]> {
    specs.iter().flat_map(|spec| expand(spec.get("rules").items(), "operations")).collect()
}

#[test]
fn the_module_carries_metadata_yml() {
    let (module, section) = (std::fs::read(path(MODULE)).unwrap(), b"io.kubewarden.metadata");
    let start = module.windows(section.len()).position(|window| window == section).unwrap() + section.len();
    let embedded: Value = serde_json::Deserializer::from_slice(&module[start..]).into_iter().next().unwrap().unwrap();
    assert_eq!(embedded, metadata());
    assert_eq!(embedded.get("annotations").get("io.kubewarden.policy.version").str(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn rbac_grants_what_the_engine_reads_and_no_more() {
    let role = documents(SERVER).into_iter().find(|object| object.get("kind").str() == "ClusterRole").unwrap();
    let verbs =
        LISTED.into_iter().flat_map(|kind| [(kind, "list"), (kind, "watch")]).chain(FETCHED.map(|kind| (kind, "get")));
    let needed: BTreeSet<_> =
        verbs.map(|(kind, verb)| [kind.group(), kind.plural(), verb].map(str::to_owned)).collect();
    assert_eq!(expand(role.get("rules").items(), "verbs"), needed);
    for rule in
        role.get("rules").items().iter().filter(|rule| strings(rule, "resources").any(|name| name == "configmaps"))
    {
        assert_eq!(strings(rule, "resourceNames").collect::<Vec<_>>(), ["kruise-configuration"]);
    }
}

#[test]
fn metadata_and_policies_name_what_the_engine_reads_and_no_more() {
    let metadata = metadata();
    let resources = metadata.get("contextAwareResources");
    let kinds = resources.items().iter().map(|grant| Kind::of(grant.get("apiVersion").str(), grant.get("kind").str()));
    assert_eq!(kinds.collect::<BTreeSet<_>>(), LISTED.into_iter().chain(FETCHED).collect());
    for spec in [ADMISSION, STRICT].into_iter().flat_map(specs) {
        assert_eq!(spec.get("contextAwareResources"), resources);
    }
}

#[test]
fn every_look_up_that_is_made_is_granted() {
    let (metadata, guard) = (metadata(), specs(GUARD).remove(0));
    for case in CASES.iter().chain(&hazard_cases()) {
        for call in validate(case, guard.get("settings")).1 {
            assert!(is_granted(&metadata, &call), "{call}");
            assert!(case.at("request.operation").str() != "DELETE" || is_granted(&guard, &call), "{call}");
        }
    }
}

#[test]
fn both_variants_send_the_requests_of_the_metadata() {
    let names = |file| documents(file).iter().map(|policy| policy.at("metadata.name").text()).collect::<Vec<_>>();
    assert_eq!(names(ADMISSION), names(STRICT), "applying one must replace the other");
    let sent = requests_sent(&[metadata()]);
    assert_eq!(requests_sent(&specs(ADMISSION)), sent);
    assert_eq!(requests_sent(&specs(STRICT)), sent);
    for kind in Kind::SPECS {
        assert!(
            ["CREATE", "UPDATE"]
                .iter()
                .all(|verb| sent.contains(&[kind.group(), kind.plural(), verb].map(str::to_owned)))
        );
    }
    assert!(
        sent.iter().all(|[_, resource, _]| !resource.starts_with("pods/") && resource != "pods"),
        "pods are opt-in"
    );
}

#[test]
fn the_audit_scanner_can_map_every_strict_policy() {
    for spec in specs(STRICT) {
        let rules = spec.get("rules").items();
        let is_scanned = |rule: &&Value| {
            strings(rule, "operations").any(|operation| operation == "CREATE") && rule.at("apiVersions.0").str() != "*"
        };
        let [scanned] = rules.iter().filter(is_scanned).collect::<Vec<_>>()[..] else { panic!("{spec}") };
        assert!(spec.get("backgroundAudit").is_true());
        assert!(rules.iter().all(|rule| rule.get("apiGroups") == scanned.get("apiGroups")), "{spec}");
        assert!(scanned.get("apiVersions").items().len() == 1 && !scanned.to_string().contains('/'), "{scanned}");
    }
}

#[test]
fn every_policy_has_valid_settings_and_runs_where_the_rights_are() {
    let server = documents(SERVER);
    let of_kind = |kind| server.iter().find(|object| object.get("kind").str() == kind).unwrap();
    assert_eq!(
        of_kind("PolicyServer").at("spec.serviceAccountName"),
        of_kind("ClusterRoleBinding").at("subjects.0.name")
    );
    for spec in [ADMISSION, STRICT, GUARD].into_iter().flat_map(specs) {
        assert_eq!(spec.get("policyServer"), of_kind("PolicyServer").at("metadata.name"));
        assert!(spec.get("module").str().ends_with(concat!(":", env!("CARGO_PKG_VERSION"))));
        let verdict = run("validate_settings", spec.get("settings").to_string().as_bytes(), no_cluster);
        assert!(verdict.get("valid").is_true(), "{verdict}");
    }
}

#[test]
fn a_dead_policy_server_never_holds_pods() {
    let guard = specs(GUARD).remove(0);
    let excluded = guard.at("namespaceSelector.matchExpressions.0");
    assert_eq!((guard.get("failurePolicy").str(), excluded.get("operator").str()), ("Ignore", "NotIn"));
    let own = documents(SERVER)[0].at("metadata.namespace").clone();
    assert!([own, yaml("kube-system")].iter().all(|name| excluded.get("values").items().contains(name)));
}
