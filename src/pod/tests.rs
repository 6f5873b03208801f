use fastrand::Rng;

use super::schema::POD;
use super::*;
use crate::field::{Faults, Field, Step};
use crate::shape::Shape;
use crate::value::Value;

/// JSON with single quotes.
fn json(text: &str) -> Value {
    text.replace('\'', "\"").parse().unwrap()
}

fn patched(pod: &Value, patch: &Value) -> Result<Value, PatchError> {
    super::patched(pod, patch).map(|pod| decoded(&pod))
}

fn template() -> Value {
    json("{'spec':{'containers':[{'name':'main','image':'web:1'},{'name':'proxy','image':'proxy:2'}]}}")
}

fn faults(patch: &str) -> Faults {
    let mut faults = Faults::default();
    check_patch(&template(), &json(patch), &Field::ROOT.key("patch"), &mut faults);
    faults
}

fn fields(spec: &str) -> String {
    let fields: Vec<_> =
        faults(&format!("{{'spec':{{{spec}}}}}")).0.into_iter().map(|fault| fault.place.field).collect();
    fields.join(" ")
}

#[test]
fn lists_merge_in_the_clusters_order() {
    for (spec, expected) in [
        ("'containers':[{'name':'new'}]", "new main proxy"),
        ("'containers':[{'name':'proxy'},{'name':'new'}]", "main proxy new"),
        ("'containers':[{'name':'proxy'},{'name':'main'}]", "proxy main"),
        ("'containers':[{'name':'main','$patch':'delete'}]", "proxy"),
        ("'containers':[{'$patch':'replace'},{'name':'solo'}]", "solo"),
        ("'$setElementOrder/containers':[{'name':'proxy'},{'name':'main'}]", "proxy main"),
    ] {
        let pod = patched(&template(), &json(&format!("{{'spec':{{{spec}}}}}"))).unwrap();
        let names: Vec<_> = pod.at("spec.containers").items().iter().map(|item| item.get("name").str()).collect();
        assert_eq!(names.join(" "), expected, "{spec}");
    }
}

#[test]
fn directives_remove_keys_and_values() {
    let pod = json("{'metadata':{'finalizers':['a','b']},'spec':{'volumes':[{'name':'v','emptyDir':{}}]}}");
    let patch = json(
        "{'metadata':{'$deleteFromPrimitiveList/finalizers':['a'],'finalizers':['c']},
          'spec':{'novel':1,'volumes':[{'$retainKeys':['name','nfs'],'name':'v','nfs':{}}]}}",
    );
    let expected = json("{'metadata':{'finalizers':['c','b']},'spec':{'volumes':[{'name':'v','nfs':{}}]}}");
    assert_eq!(patched(&pod, &patch), Ok(expected));
}

#[test]
fn keys_are_read_in_any_case() {
    assert_eq!(fields("'volumes':[{'name':'v','secret':{'secretname':'a'}}]"), "");
    assert_eq!(fields("'DNSPolicy':'Other'"), "patch.dnsPolicy");
    let pod =
        patched(&json("{'spec':{'nodeSelector':{'a':'1','b':'1'}}}"), &json("{'spec':{'nodeselector':{'b':'2'}}}"));
    assert_eq!(pod, Ok(json("{'spec':{'nodeSelector':{'a':'1','b':'2'}}}")));
}

#[test]
fn an_error_names_its_place() {
    let error = |patch| patched(&template(), &json(patch)).unwrap_err().to_string();
    assert_eq!(error("[]"), "a patch is a mapping, not a list");
    assert_eq!(error("{'spec':{'containers':[{}]}}"), "spec.containers[0]: this item has no `name` to be merged by");
    assert_eq!(error("{'spec':{'overhead':{'cpu':'1x'}}}"), "spec.overhead.cpu: `1x` is not a quantity");
}

#[test]
fn a_fault_has_the_merged_index_and_the_real_key() {
    let place = faults("{'spec':{'containers':[{'name':'proxy','image':null}]}}").0.remove(0).place;
    let key = |key: &str| Step::Key(key.into());
    assert_eq!(place.field, "patch.containers[1].image");
    assert_eq!(place.steps, [key("patch"), key("spec"), key("containers"), Step::Index(0), key("image")]);
}

#[test]
fn containers_are_validated() {
    for (keys, field) in [
        ("'imagePullPolicy':'always'", "imagePullPolicy"),
        ("'ports':[{'containerPort':0}]", "ports[0].containerPort"),
        (
            "'env':[{'name':'A','valueFrom':{'resourceFieldRef':{'resource':'limits.cpu','divisor':'1Ki'}}}]",
            "env[0].valueFrom.resourceFieldRef.divisor",
        ),
        ("'lifecycle':{'preStop':{'sleep':{'seconds':31}}}", "lifecycle.preStop.sleep"),
        ("'startupProbe':{'grpc':{'port':70000}}", "startupProbe.grpc.port"),
        ("'resources':{'limits':{'a.io/gpu':2},'requests':{'a.io/gpu':1}}", "resources.requests"),
        (
            "'securityContext':{'seccompProfile':{'type':'Localhost'}}",
            "securityContext.seccompProfile.localhostProfile",
        ),
    ] {
        assert_eq!(fields(&format!("'containers':[{{'name':'main',{keys}}}]")), format!("patch.containers[0].{field}"));
    }
}

#[test]
fn the_rest_of_the_spec_is_validated() {
    for (spec, field) in [
        ("'initContainers':[{'name':'a','image':'a','lifecycle':{}}]", "patch.initContainers[0].lifecycle"),
        ("'volumes':[{'name':'a','downwardAPI':{'items':[{'path':'a'}]}}]", "patch.volumes[0].downwardAPI"),
        ("'dnsConfig':{'nameservers':['192.0.2.256']}", "patch.dnsConfig.nameservers[0]"),
        ("'os':{'name':'windows'},'securityContext':{'fsGroup':1}", "patch.securityContext.fsGroup"),
        ("'dnsConfig':{'nameservers':['010.0.0.00','::ffff:1.1.1.01','0000001::0']}", ""),
        ("'hostIPC':true,'securityContext':{'sysctls':[{'name':'kernel.shm_next_id'}]}", ""),
        (
            "'hostIPC':true,'securityContext':{'sysctls':[{'name':'kernel.sem'}]}",
            "patch.securityContext.sysctls[0].name",
        ),
        ("'securityContext':{'$patch':'replace','runAsUser':-1}", "patch.securityContext.runAsUser"),
        (
            "'volumes':[{'name':'a','flocker':{}},{'name':'b','fc':{}}]",
            "patch.volumes[0].flocker patch.volumes[1].fc.targetWWNs",
        ),
        (
            "'containers':[{'name':'a','image':'a','resources':{'limits':{'cpu':null},'requests':{'cpu':1}}}]",
            "patch.containers[0].resources.requests",
        ),
        ("'runtimeClassName':''", "patch.runtimeClassName"),
        ("'hostNetwork':'yes'", "patch"),
        ("'dnsPolicy':'','novel':[{'$patch':1}],'volumes':[{'name':'a','novel':{}}]", ""),
    ] {
        assert_eq!(fields(spec), field);
    }
}

#[test]
fn a_manifest_equals_its_stored_form() {
    let written = json(
        "{'spec':{'serviceAccountName':'a',
          'containers':[{'image':'h:5/a','env':[],'resources':{'limits':{'cpu':0.5}}}]}}",
    );
    let stored = json(
        "{'$patch':'replace','metadata':{'creationTimestamp':null},
          'spec':{'serviceAccountName':'a','serviceAccount':'a',
          'securityContext':{},'dnsPolicy':'ClusterFirst','terminationGracePeriodSeconds':30,
          'containers':[{'image':'h:5/a','imagePullPolicy':'Always','resources':{'limits':{'cpu':'500m'}}}]}}",
    );
    assert_eq!(comparable(&written), comparable(&stored));
    for (key, value) in [("novel", "1"), ("terminationGracePeriodSeconds", "0"), ("enableServiceLinks", "false")] {
        let mut changed = written.clone();
        *changed.entry("spec").entry(key) = json(value);
        assert_ne!(comparable(&changed), comparable(&stored), "{key}");
    }
}

#[test]
fn kruise_pulls_always_and_updates_images_in_place() {
    let changed = |keys: &str| {
        let patch = json(&format!("{{'spec':{{'containers':[{{'name':'main',{keys}}}]}}}}"));
        comparable_in_kruise(&patched(&template(), &patch).unwrap())
    };
    let old = comparable_in_kruise(&template());
    assert_eq!(old, changed("'imagePullPolicy':'Always'"));
    assert!(differs_in_place(&old, &changed("'image':'web:latest'")));
    assert!(!differs_in_place(&old, &changed("'image':'web:2','tty':true")));
    assert!(!differs_in_place(&old, &old));
}

#[test]
fn a_resize_keeps_the_class_and_needs_no_restart() {
    let pod = |requests: &str| {
        json(&format!(
            "{{'spec':{{'containers':[{{'resizePolicy':[{{'resourceName':'memory','restartPolicy':'RestartContainer'}}],
              'resources':{{'requests':{{{requests}}}}}}}]}}}}"
        ))
    };
    assert!(same_spec(&pod("'cpu':1"), &pod("'cpu':'1000m'")));
    assert!(!same_spec(&pod("'cpu':1"), &pod("'cpu':2")));
    assert!(is_resize(&pod("'cpu':1"), &pod("'cpu':2")));
    for requests in ["", "'cpu':1,'memory':1", "'cpu':1,'ephemeral-storage':1"] {
        assert!(!is_resize(&pod("'cpu':1"), &pod(requests)), "{requests}");
    }
}

fn requiring(selector: &str, terms: &[&str]) -> Value {
    let mut spec = json(&format!("{{'nodeSelector':{{{selector}}}}}"));
    *spec.entry_at("affinity.nodeAffinity").entry(schema::REQUIRED).entry("nodeSelectorTerms") =
        terms.iter().map(|term| json(&format!("{{'matchExpressions':[{term}]}}"))).collect();
    spec
}

const IN_B: &str = "{'key':'zone','operator':'In','values':['b']}";
const ABOVE_4: &str = "{'key':'cores','operator':'Gt','values':['4']}";

#[test]
fn a_node_must_match_and_be_tolerated() {
    let (labels, taints) = (json("{'zone':'a','cores':'8'}"), json("[{'key':'spot','effect':'NoSchedule'}]"));
    assert!(fits(&requiring("'zone':'a'", &[IN_B, ABOVE_4]), "n", &labels, &Value::Null));
    assert!(!fits(&requiring("", &[IN_B, ""]), "n", &labels, &Value::Null));
    assert!(!fits(&json("{'nodeName':'m'}"), "n", &labels, &Value::Null));
    assert!(!fits(&json("{}"), "n", &labels, &taints));
    assert!(fits(&json("{'tolerations':[{'operator':'Exists'}]}"), "n", &labels, &taints));
}

#[test]
fn a_contradiction_rules_out_every_term() {
    let below = |bound| format!("{ABOVE_4},{{'key':'cores','operator':'Lt','values':['{bound}']}}");
    assert_eq!(contradiction(&requiring("'zone':'a'", &[IN_B])).unwrap(), "zone");
    assert_eq!(contradiction(&requiring("'zone':'a'", &[IN_B, ABOVE_4])), None);
    assert_eq!(contradiction(&requiring("", &[&below(5)])).unwrap(), "cores");
    assert_eq!(contradiction(&requiring("", &[&below(6)])), None);
}

/// A value of this shape; or, if `wild`, one strewn with directives and wrong types.
fn arbitrary(rng: &mut Rng, shape: &Shape, wild: bool) -> Value {
    const DIRECTIVES: [&str; 5] =
        ["$patch", "$retainKeys", "$setElementOrder/containers", "$setElementOrder", "$deleteFromPrimitiveList/args"];
    const ODD: [&str; 9] =
        ["null", "'delete'", "'replace'", "[]", "[null,[1]]", "[{'name':'a'}]", "{}", "-1.5", "['name']"];
    let odd = |rng: &mut Rng| json(rng.choice(ODD).unwrap());
    match shape.bare() {
        _ if wild && rng.u8(..60) == 0 => odd(rng),
        Shape::Bool => rng.bool().into(),
        Shape::Int32 | Shape::Int64 => rng.choice([-1, 0, 1, 80, i32::MAX.into()]).map(Value::Int).unwrap(),
        Shape::Quantity => rng.choice(["0", "-1", "0.5", "1024Mi", "9Ei", "1e99"]).unwrap().into(),
        Shape::List(item) | Shape::Keyed(_, item) => (0..rng.u8(..3)).map(|_| arbitrary(rng, item, wild)).collect(),
        Shape::MapOf(item) => [("cpu", arbitrary(rng, item, wild))].into_iter().collect(),
        Shape::Object(keys) => {
            let mut object = json("{}");
            for (key, shape) in *keys {
                if matches!(*key, "spec" | "containers" | "name") || rng.u8(..5) == 0 {
                    *object.entry(key) = arbitrary(rng, shape, wild);
                }
            }
            if wild && rng.u8(..20) == 0 {
                *object.entry(rng.choice(DIRECTIVES).unwrap()) = odd(rng);
            }
            object
        }
        _ => rng.choice(["", "a", "b", "é/..", "Always"]).unwrap().into(),
    }
}

#[test]
fn an_empty_patch_changes_nothing() {
    for seed in 0..300 {
        let pod = decoded(&arbitrary(&mut Rng::with_seed(seed), &POD, false));
        assert_eq!(patched(&pod, &json("{}")).as_ref(), Ok(&pod), "seed {seed}");
        assert_eq!(comparable(&comparable(&pod)), comparable(&pod), "seed {seed}");
    }
}

#[test]
fn any_patch_gives_a_pod_or_a_reported_error() {
    let mut merged = 0;
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let (pod, patch) = (arbitrary(rng, &POD, seed % 4 == 0), arbitrary(rng, &POD, true));
        let mut faults = Faults::default();
        check_patch(&pod, &patch, &Field::SPEC, &mut faults);
        match patched(&pod, &patch) {
            Ok(_) => merged += 1,
            Err(error) => assert!(!faults.is_empty() && !error.to_string().contains('\n'), "seed {seed}"),
        }
    }
    assert!((100..900).contains(&merged), "{merged} patches merged");
}
