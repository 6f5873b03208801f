//! What admission adds to the cluster's own verdicts: hazards, settings, look-ups and the delete guard.
#![cfg(test)]

use std::cell::RefCell;

use leeway::admission::{Lookup, LookupError, Nothing, Query, Request, Response, admit};
use leeway::{Cluster, File, Input, Kind, Object, PodMode, Settings, Timestamp};
use serde_json::{Value, json};

const BLOCKS: &str = "budget-blocks-eviction";

fn yaml(text: &str) -> Value {
    json!(leeway::parse_document(text).unwrap())
}

fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> Value {
    let metadata = json!({"name": name, "namespace": "shop"});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": yaml(&format!("{{{spec}}}"))})
}

/// The object with the YAML `value` at a dotted path.
fn with(mut object: Value, path: &str, value: &str) -> Value {
    *path.split('.').fold(&mut object, |object, key| &mut object[key]) = yaml(value);
    object
}

fn budget(limit: &str) -> Value {
    object("policy/v1", "PodDisruptionBudget", "web", &format!("selector: {{matchLabels: {{app: web}}}}, {limit}"))
}

fn workload(kind: &str, name: &str, replicas: i32) -> Value {
    let template = "{metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: web}]}}";
    object(
        "apps/v1",
        kind,
        name,
        &format!("replicas: {replicas}, selector: {{matchLabels: {{app: web}}}}, template: {template}"),
    )
}

fn deployment(replicas: i32) -> Value {
    workload("Deployment", "web", replicas)
}

fn unrelated() -> Value {
    with(workload("Deployment", "cart", 2), "spec.template.metadata.labels.app", "cart")
}

fn owned_by(object: Value, api_version: &str, kind: &str, name: &str) -> Value {
    let owners = format!("[{{apiVersion: {api_version}, kind: {kind}, name: {name}, uid: {name}, controller: true}}]");
    with(object, "metadata.ownerReferences", &owners)
}

fn pod(owner: &str, ordinal: usize) -> Value {
    let pod = object("v1", "Pod", &format!("{owner}-{ordinal}"), "containers: [{name: main, image: web}]");
    let pod = owned_by(with(pod, "metadata.labels", "{app: web}"), "apps/v1", "StatefulSet", owner);
    with(pod, "status", "{phase: Running, conditions: [{type: Ready, status: 'True'}]}")
}

/// A StatefulSet of three under a budget, with this many of its pods.
fn live(budget: Value, pods: usize) -> Vec<Value> {
    (0..pods).map(|ordinal| pod("web", ordinal)).chain([workload("StatefulSet", "web", 3), budget]).collect()
}

/// A cluster that notes what it is asked, and can fail for one kind.
struct Watched {
    cluster: Cluster,
    failing: Option<Kind>,
    asked: RefCell<Vec<String>>,
}

impl Watched {
    fn new(objects: &[Value], failing: Option<Kind>) -> Self {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
        let cluster = Cluster::new(Input::from_text(File::named("objects"), &list), PodMode::Given);
        Self { cluster, failing, asked: RefCell::default() }
    }

    fn note(&self, kind: Kind, call: String) -> Result<(), LookupError> {
        assert!(!self.asked.borrow().contains(&call), "asked twice: {call}");
        self.asked.borrow_mut().push(call);
        if self.failing == Some(kind) { Err(LookupError("it timed out".to_owned())) } else { Ok(()) }
    }
}

impl Lookup for Watched {
    fn list(&self, query: &Query) -> Result<Vec<Object>, LookupError> {
        let is_metadata = query.field_masks() == ["metadata"];
        self.note(query.kind, format!("list {:?}{}", query.kind, if is_metadata { " metadata" } else { "" }))?;
        self.cluster.list(query)
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError> {
        self.note(kind, format!("get {kind:?} {name}"))?;
        self.cluster.get(kind, namespace, name)
    }
}

#[derive(Clone)]
struct Ask {
    request: Value,
    settings: Value,
}

fn ask(operation: &str, old: Value, new: Value) -> Ask {
    let about = if new.is_null() { &old } else { &new };
    let group = about["apiVersion"].as_str().unwrap().split_once('/').map_or("", |(group, _)| group);
    let request = json!({
        "operation": operation, "kind": {"group": group, "kind": about["kind"]}, "namespace": "shop",
        "name": about["metadata"]["name"], "userInfo": {"username": "alice"}, "object": new, "oldObject": old,
    });
    Ask { request, settings: Value::Null }
}

fn create(new: Value) -> Ask {
    ask("CREATE", Value::Null, new)
}

fn update(old: Value, new: Value) -> Ask {
    ask("UPDATE", old, new)
}

fn guarded_delete(old: Value) -> Ask {
    ask("DELETE", old, Value::Null).under("guardDeletes: true")
}

fn scale(old: &str, new: &str) -> Ask {
    let [old, new] = [old, new].map(|spec| object("autoscaling/v1", "Scale", "web", spec));
    update(old, new).set("subResource", "scale").set("resource", "{group: apps, version: v1, resource: deployments}")
}

impl Ask {
    fn under(self, settings: &str) -> Self {
        Self { settings: yaml(&format!("{{{settings}}}")), ..self }
    }

    fn set(self, path: &str, value: &str) -> Self {
        Self { request: with(self.request, path, value), ..self }
    }

    fn by(self, user: &str) -> Self {
        self.set("userInfo.username", user)
    }

    fn of(&self, lookup: &dyn Lookup) -> Response {
        let settings = Settings::from_value(&self.settings.to_string().parse().unwrap()).unwrap();
        let request = self.request.to_string();
        admit(&serde_json::from_str::<Request>(&request).unwrap(), &settings, lookup, Timestamp::UNIX_EPOCH)
    }

    fn among(&self, objects: &[Value]) -> Response {
        self.of(&Watched::new(objects, None))
    }

    fn look_ups(&self, objects: &[Value]) -> Vec<String> {
        let watched = Watched::new(objects, None);
        self.of(&watched);
        watched.asked.into_inner()
    }
}

/// Asserts the rules that deny and those that warn. A warning without a rule stands for itself.
#[track_caller]
fn check(response: Response, denied: &[&str], warned: &[&str]) {
    let warnings = response.warnings();
    let rules =
        warnings.iter().map(|line| line.strip_suffix(']').and_then(|line| line.rsplit('[').next()).unwrap_or(line));
    let reasons: Vec<_> = response.causes.iter().map(|cause| cause.reason).collect();
    assert_eq!((&reasons[..], &rules.collect::<Vec<_>>()[..]), (denied, warned), "{response:#?}");
    assert_eq!(response.allowed(), denied.is_empty());
}

mod hazards {
    use super::*;

    #[test]
    fn a_denial_is_one_line_with_object_field_sum_remedy_and_rule() {
        let response = create(budget("maxUnavailable: 0")).among(&[deployment(3)]);
        let message = response.message().unwrap();
        assert_eq!(response.code, Some(403));
        assert!(message.starts_with("PodDisruptionBudget shop/web: spec.maxUnavailable: "), "{message}");
        assert!(message.contains("3 pods"), "{message}");
        assert!(message.ends_with("; set `maxUnavailable: 1` [budget-blocks-eviction]"), "{message}");
    }

    #[test]
    fn a_budget_that_precedes_its_workload_is_still_judged_alone() {
        check(create(budget("maxUnavailable: 0")).among(&[]), &[BLOCKS], &[]);
        check(create(budget("maxUnavailable: 0")).among(&[unrelated()]), &[BLOCKS], &["budget-selects-nothing"]);
        check(create(budget("maxUnavailable: 0")).among(&[deployment(0)]), &[], &[]);
    }

    #[test]
    fn an_operator_may_set_max_unavailable_zero() {
        let owned = owned_by(budget("maxUnavailable: 0"), "ceph.rook.io/v1", "CephCluster", "ceph");
        check(create(owned).among(&[deployment(3)]), &[], &[BLOCKS]);

        let owned = owned_by(budget("minAvailable: 2"), "ceph.rook.io/v1", "CephCluster", "ceph");
        check(update(deployment(3), deployment(2)).under("denyAcrossObjects: true").among(&[owned]), &[], &[BLOCKS]);
    }

    #[test]
    fn helm_may_add_a_budget_before_the_replicas() {
        check(create(budget("minAvailable: 2")).among(&[deployment(1)]), &[], &[BLOCKS]);
        check(update(deployment(1), deployment(3)).among(&[deployment(1), budget("minAvailable: 2")]), &[], &[]);
    }

    #[test]
    fn what_is_being_deleted_only_warns() {
        let going = with(budget("maxUnavailable: 0"), "metadata.deletionTimestamp", "'2027-01-01T00:00:00Z'");
        check(update(budget("maxUnavailable: 1"), going).among(&[deployment(3)]), &[], &[BLOCKS]);
    }

    #[test]
    fn an_old_hazard_never_blocks_another_change() {
        let old = budget("maxUnavailable: 0");
        let changed = with(old.clone(), "spec.unhealthyPodEvictionPolicy", "AlwaysAllow");
        let objects = [old.clone(), deployment(3)];
        check(update(old.clone(), changed.clone()).among(&objects), &[], &[]);
        check(update(old.clone(), changed).among(&[old.clone(), unrelated()]), &[], &[]);
        check(update(deployment(3), deployment(5)).under("denyAcrossObjects: true").among(&objects), &[], &[]);
        check(update(budget("maxUnavailable: 1"), old).among(&objects), &[BLOCKS], &[]);
    }

    #[test]
    fn a_warning_that_grows_into_an_error_is_new() {
        let daemons = [budget("maxUnavailable: 1"), workload("DaemonSet", "agent", 1)];
        check(create(deployment(3)).under("denyAcrossObjects: true").among(&daemons), &["budget-needs-scale"], &[]);
    }

    #[test]
    fn new_labels_can_orphan_a_budget() {
        let relabelled = with(deployment(3), "spec.template.metadata.labels.app", "shop");
        let response = update(deployment(3), relabelled).among(&[budget("maxUnavailable: 1"), deployment(3)]);
        check(response, &[], &["budget-selects-nothing"]);
    }

    #[test]
    fn a_scale_request_is_judged_at_its_new_size() {
        let objects = [deployment(3), budget("minAvailable: 2")];
        check(scale("replicas: 3", "replicas: 2").among(&objects), &[], &[BLOCKS]);
        check(scale("replicas: 3", "replicas: 4").among(&objects), &[], &[]);
        check(scale("replicas: 3", "").among(&objects), &[], &[]);
        check(scale("", "replicas: 1").among(&objects), &[], &[BLOCKS]);
    }

    #[test]
    fn an_autoscaler_is_judged_by_its_range() {
        let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
        let from = |floor: i32| {
            let spec = format!("{target}, minReplicas: {floor}, maxReplicas: 9");
            object("autoscaling/v2", "HorizontalPodAutoscaler", "web", &spec)
        };
        let keda = object("keda.sh/v1alpha1", "ScaledObject", "web", "scaleTargetRef: {name: web}");
        let objects = [deployment(3), budget("minAvailable: 2")];
        check(create(from(3)).among(&objects), &[], &[]);
        check(update(from(3), from(2)).among(&objects), &[], &["budget-blocks-at-min-scale"]);
        check(create(keda).among(&objects), &[], &["budget-blocks-at-min-scale"]);
    }

    #[test]
    fn a_workload_shares_its_budget_with_the_others() {
        let objects = [budget("minAvailable: 2"), deployment(3), workload("StatefulSet", "canary", 2)];
        check(update(deployment(3), deployment(1)).among(&objects), &[], &[]);
    }

    #[test]
    fn the_audit_scanner_sends_a_stored_object_as_new() {
        let stored = with(with(budget("minAvailable: 3"), "metadata.uid", "u1"), "metadata.resourceVersion", "'7'");
        let scan = create(stored.clone())
            .set("userInfo", "{}")
            .set("resource", "{group: policy, version: v1, resource: PodDisruptionBudget}")
            .under("denyAcrossObjects: true");
        check(scan.among(&[stored.clone(), deployment(3)]), &[BLOCKS], &[]);
        check(scan.among(&[stored, deployment(4)]), &[], &[]);
    }

    #[test]
    fn warnings_stay_within_what_the_api_server_passes_on() {
        let named = |index| with(budget("minAvailable: 2"), "metadata.name", &format!("web-{index}"));
        let objects: Vec<_> = (0..60).map(named).chain([deployment(3)]).collect();
        let warnings = update(deployment(3), deployment(2)).among(&objects).warnings();
        assert!(warnings.iter().map(|warning| warning.chars().count()).sum::<usize>() <= 4096);
        assert_eq!(warnings.last(), Some(&format!("and {} more; `leeway check` shows them all", 61 - warnings.len())));
    }

    #[test]
    fn other_requests_and_unknown_fields_pass() {
        check(ask("DELETE", budget("maxUnavailable: 0"), Value::Null).of(&Nothing), &[], &[]);
        check(create(budget("maxUnavailable: 0")).set("subResource", "status").of(&Nothing), &[], &[]);
        check(create(object("v1", "Service", "web", "")).of(&Nothing), &[], &[]);
        check(create(pod("web", 0)).of(&Nothing), &[], &[]);
        check(create(budget("maxUnavailable: 1, fromTheFuture: true")).among(&[deployment(3)]), &[], &[]);
    }
}

mod settings {
    use super::*;

    #[test]
    fn fail_on_divides_denials_from_warnings() {
        check(create(budget("maxUnavailable: 0")).under("failOn: invalid").among(&[]), &[], &[BLOCKS]);
        let broad = create(with(budget("maxUnavailable: 1"), "spec.selector", "{}"));
        check(broad.among(&[]), &[], &["budget-too-broad"]);
        check(broad.under("failOn: warning").among(&[]), &["budget-too-broad"], &[]);
    }

    #[test]
    fn rules_are_lowered_or_switched_off() {
        let at = |level| create(budget("maxUnavailable: 0")).under(&format!("rules: {{{BLOCKS}: {level}}}")).among(&[]);
        check(at("warning"), &[], &[BLOCKS]);
        check(at("off"), &[], &[]);
    }

    #[test]
    fn deny_across_objects_lets_other_objects_deny() {
        let request = create(budget("minAvailable: 2")).under("denyAcrossObjects: true");
        check(request.among(&[deployment(2)]), &[BLOCKS], &[]);
    }

    #[test]
    fn exempt_users_are_denied_only_what_is_invalid() {
        let (hazard, kruise) = (create(budget("maxUnavailable: 0")), "system:serviceaccount:kruise-system:manager");
        check(hazard.clone().by(kruise).among(&[]), &[], &[]);
        check(hazard.clone().under("exemptUsers: [ali*]").among(&[]), &[], &[]);
        check(hazard.by(kruise).under("exemptUsers: [alice]").among(&[]), &[BLOCKS], &[]);
        assert_eq!(create(budget("maxUnavailable: -1")).by(kruise).among(&[]).code, Some(422));
    }

    #[test]
    fn ignore_annotations_count_only_if_honored() {
        let annotation = format!("{{leeway/ignore: '{BLOCKS}: it holds the only copy'}}");
        let request = create(with(budget("maxUnavailable: 0"), "metadata.annotations", &annotation));
        check(request.among(&[]), &[BLOCKS], &[]);
        check(request.under("honorIgnoreAnnotations: true").among(&[]), &[], &[]);
    }

    #[test]
    fn without_read_cluster_each_object_is_judged_alone_and_in_silence() {
        let alone = |limit| create(budget(limit)).under("readCluster: false");
        assert_eq!(alone("minAvailable: 2").look_ups(&[deployment(2)]), [""; 0]);
        check(alone("minAvailable: 2").among(&[deployment(2)]), &[], &[]);
        check(alone("maxUnavailable: 0").among(&[deployment(2)]), &[BLOCKS], &[]);
        assert_eq!(alone("maxUnavailable: -1").among(&[]).code, Some(422));

        let both = Settings::from_value(&r#"{"readCluster": false, "guardDeletes": true}"#.parse().unwrap());
        assert!(both.unwrap_err().to_string().starts_with("guardDeletes: the guard cannot count pods"));
    }

    #[test]
    fn feature_gates_decide_what_kruise_guards() {
        let spec = "selector: {matchLabels: {app: web}}, minAvailable: 3";
        let objects = live(object("policy.kruise.io/v1alpha1", "PodUnavailableBudget", "web", spec), 3);
        let linked = with(pod("web", 0), "metadata.annotations", "{kruise.io/related-pub: web}");
        let request = update(linked.clone(), with(linked, "spec.containers", "[{name: main, image: web2}]"));
        check(request.among(&objects), &[], &[]);
        let gated = request.under("kruiseFeatureGates: {PodUnavailableBudgetUpdateGate: true}");
        check(gated.among(&objects), &["disruption-budget"], &[]);
    }
}

mod look_ups {
    use super::*;

    #[test]
    fn a_request_that_changes_no_hazard_makes_none() {
        let annotated = with(deployment(3), "metadata.annotations", "{note: hello}");
        let finalized = with(budget("minAvailable: 2"), "metadata.finalizers", "[example.com/keep]");
        for request in [
            update(deployment(3), with(annotated, "spec.minReadySeconds", "5")),
            update(budget("minAvailable: 2"), finalized),
            scale("replicas: 3", "replicas: 3"),
            scale("replicas: 3", "replicas: 2").by("system:serviceaccount:kube-system:horizontal-pod-autoscaler"),
            guarded_delete(pod("web", 0)).under(""),
        ] {
            assert_eq!(request.look_ups(&[deployment(3), budget("minAvailable: 2")]), [""; 0]);
        }
    }

    #[test]
    fn other_workloads_and_pods_are_read_only_if_they_matter() {
        let lists = |request: &Ask, objects: &[Value], kind: &str| {
            request.look_ups(objects).iter().any(|call| call.split(' ').take(2).eq(["list", kind]))
        };
        assert!(!lists(&create(deployment(3)), &[], "Deployment"));
        assert!(lists(&create(deployment(3)), &[budget("minAvailable: 2")], "Deployment"));
        assert!(!lists(&create(budget("minAvailable: 2")), &[deployment(3)], "Pod"));
        assert!(!lists(&guarded_delete(pod("web", 0)), &[], "Pod"));
    }

    #[test]
    fn bare_pods_are_found_before_a_budget_is_said_to_select_nothing() {
        let bare = |ordinal| with(pod("web", ordinal), "metadata.ownerReferences", "[]");
        check(create(budget("minAvailable: 1")).among(&[unrelated(), bare(0), bare(1)]), &[], &[]);
    }

    #[test]
    fn a_replica_set_is_found_unless_a_deployment_made_it() {
        let set = workload("ReplicaSet", "web-1", 0);
        check(create(budget("minAvailable: 1")).among(&[unrelated(), set.clone()]), &[], &[]);
        let left_over = with(set, "metadata.labels", "{pod-template-hash: '1'}");
        check(create(budget("minAvailable: 1")).among(&[unrelated(), left_over]), &[], &["budget-selects-nothing"]);
    }

    #[test]
    fn every_budget_that_overlaps_is_found() {
        let other =
            |selector| with(with(budget("maxUnavailable: 1"), "metadata.name", "other"), "spec.selector", selector);
        let (request, set) = (create(budget("maxUnavailable: 1")), workload("StatefulSet", "web", 3));
        for selector in [
            "{}",
            "{matchLabels: {app: web}}",
            "{matchLabels: {statefulset.kubernetes.io/pod-name: web-1}}",
            "{matchExpressions: [{key: app, operator: In, values: [cart, web]}]}",
            "{matchExpressions: [{key: app, operator: NotIn, values: [cart]}]}",
        ] {
            check(request.among(&[set.clone(), other(selector)]), &[], &["budget-overlap"]);
        }
        check(request.among(&[other("{matchLabels: {app: web}}")]), &[], &["budget-overlap"]);
        check(request.among(&[set, other("{matchLabels: {app: cart}}")]), &[], &[]);
    }

    #[test]
    fn a_custom_target_that_cannot_be_read_is_not_called_missing() {
        let spec = "targetRef: {apiVersion: example.com/v1, kind: Game, name: web}, maxUnavailable: 1";
        let request = create(object("policy.kruise.io/v1alpha1", "PodUnavailableBudget", "web", spec));
        check(request.among(&[unrelated()]), &[], &[]);
    }

    #[test]
    fn a_budget_over_many_workloads_lists_their_kind() {
        let names: Vec<_> = (0..9).map(|index| format!("shard{index}")).collect();
        let shards = names.iter().flat_map(|name| [workload("StatefulSet", name, 1), pod(name, 0)]);
        let mut objects: Vec<_> = shards.chain([budget("maxUnavailable: 1")]).collect();
        let request = guarded_delete(pod("shard0", 0));
        assert_eq!(request.look_ups(&objects), ["list PodDisruptionBudget", "list Pod", "list StatefulSet"]);
        check(request.among(&objects), &[], &[]);
        objects.push(workload("StatefulSet", "shard8", 2));
        check(request.among(&objects), &["guard-deletes"], &[]);
    }

    #[test]
    fn a_failure_warns_and_leaves_the_hazards_of_the_object_alone() {
        let failing = || Watched::new(&[unrelated(), deployment(2)], Some(Kind::StatefulSet));
        let warning = "not checked against statefulsets: it timed out";
        check(create(budget("minAvailable: 2")).under("denyAcrossObjects: true").of(&failing()), &[], &[warning]);
        check(create(budget("maxUnavailable: 0")).of(&failing()), &[BLOCKS], &[warning]);
    }

    #[test]
    fn without_a_cluster_the_object_is_judged_alone() {
        assert_eq!(create(budget("maxUnavailable: 0")).of(&Nothing).code, Some(403));
        assert_eq!(create(budget("maxUnavailable: 1, minAvailable: 1")).of(&Nothing).code, Some(422));
        let response = create(budget("minAvailable: 2")).of(&Nothing);
        assert!(response.allowed());
        assert!(
            matches!(&response.warnings()[..], [only] if only.starts_with("not checked against poddisruptionbudgets"))
        );
    }

    #[test]
    fn a_pod_that_cannot_be_read_is_not_called_missing() {
        let eviction = create(object("policy/v1", "Eviction", "web-0", ""))
            .set("subResource", "eviction")
            .set("resource", "{group: '', version: v1, resource: pods}");
        assert_eq!(eviction.among(&[]).code, Some(404));
        check(eviction.of(&Watched::new(&[], Some(Kind::Pod))), &[], &["not checked against pods: it timed out"]);
    }
}

mod delete_guard {
    use super::*;

    #[test]
    fn it_counts_the_live_pods_and_not_the_stored_status() {
        let stored = |allowed: i32| {
            let status = format!("{{disruptionsAllowed: {allowed}, expectedPods: 3}}");
            with(budget("maxUnavailable: 1"), "status", &status)
        };
        let request = guarded_delete(pod("web", 0));
        check(request.among(&live(stored(0), 3)), &[], &[]);
        check(request.among(&live(stored(1), 2)), &["guard-deletes"], &[]);
        check(request.under("").among(&live(stored(0), 2)), &[], &[]);
    }

    #[test]
    fn only_the_pods_of_a_small_budget_are_fetched_by_name() {
        let expecting = |pods: i32| {
            with(budget("minAvailable: 2"), "status", &format!("{{disruptionsAllowed: 1, expectedPods: {pods}}}"))
        };
        let request = guarded_delete(pod("web", 0));
        let of_pods = |objects: Vec<Value>| request.look_ups(&objects).split_off(1);
        assert_eq!(of_pods(live(expecting(3), 3)), ["list Pod metadata", "get Pod web-1", "get Pod web-2"]);
        assert_eq!(of_pods(live(expecting(3), 7)), ["list Pod metadata", "list Pod"]);
        assert_eq!(of_pods(live(expecting(7), 7)), ["list Pod"]);

        let mut objects = live(expecting(3), 3);
        check(request.among(&objects), &[], &[]);
        objects[2] = with(pod("web", 2), "status.conditions", "[{type: Ready, status: 'False'}]");
        check(request.among(&objects), &["guard-deletes"], &[]);
        let failed = request.of(&Watched::new(&live(expecting(3), 3), Some(Kind::Pod)));
        check(failed, &["guard-deletes"], &["not checked against pods: it timed out"]);
    }

    #[test]
    fn unready_finished_and_terminating_pods_and_exempt_users_pass() {
        let objects = live(budget("minAvailable: 3"), 3);
        check(guarded_delete(pod("web", 0)).among(&objects), &["guard-deletes"], &[]);
        check(guarded_delete(pod("web", 0)).by("system:node:node-1").among(&objects), &[], &[]);
        for (path, value) in [
            ("status.conditions", "[{type: Ready, status: 'False'}]"),
            ("status.phase", "Succeeded"),
            ("metadata.deletionTimestamp", "'2027-01-01T00:00:00Z'"),
        ] {
            let request = guarded_delete(with(pod("web", 0), path, value));
            check(request.among(&objects), &[], &[]);
            check(request.of(&Nothing), &[], &[]);
        }
    }

    #[test]
    fn each_of_two_budgets_answers_by_itself() {
        let beside = |limit| {
            let mut objects = live(budget("maxUnavailable: 1"), 3);
            objects.push(with(budget(limit), "metadata.name", "second"));
            guarded_delete(pod("web", 0)).among(&objects)
        };
        check(beside("minAvailable: 2"), &[], &[]);
        check(beside("minAvailable: 3"), &["guard-deletes"], &[]);
    }

    #[test]
    fn a_failed_look_up_denies() {
        for kind in [Kind::PodDisruptionBudget, Kind::Pod, Kind::StatefulSet] {
            let failing = Watched::new(&live(budget("maxUnavailable: 1"), 3), Some(kind));
            let warning = format!("not checked against {}: it timed out", kind.plural());
            check(guarded_delete(pod("web", 0)).of(&failing), &["guard-deletes"], &[&warning]);
        }
    }
}
