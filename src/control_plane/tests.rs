use serde_json::json;

use super::domain::Zones;
use super::play::MachineWave;
use super::set::{CLUSTER_LABEL, MACHINE_TYPE, ROLE_LABELS};
use super::*;
use crate::field::{Faults, Field};
use crate::report::Ending;
use crate::shape::UnknownKeys;
use crate::value::Value;

type Json = serde_json::Value;

fn value(json: Json) -> Value {
    json.to_string().parse().unwrap()
}

fn set_of(provider: Json, domains: Json) -> Value {
    let labels = json!({CLUSTER_LABEL: "demo", ROLE_LABELS[0]: "master", ROLE_LABELS[1]: "master"});
    let template = json!({"metadata": {"labels": labels}, "spec": {"providerSpec": {"value": provider}}, "failureDomains": domains});
    value(json!({"metadata": {"name": "cluster"}, "spec": {
        "state": "Active",
        "selector": {"matchLabels": labels},
        "template": {"machineType": MACHINE_TYPE, MACHINE_TYPE: template},
    }}))
}

/// An active set on GCP, with one letter a zone.
fn gcp(machine_type: &str, zones: &str) -> Value {
    let zones: Vec<Json> = zones.chars().map(|zone| json!({"zone": zone})).collect();
    set_of(
        json!({"kind": "GCPMachineProviderSpec", "machineType": machine_type}),
        json!({"platform": "GCP", "gcp": zones}),
    )
}

/// `object` with one change. `T` in the path stands for the Machine template.
fn with(object: &Value, path: &str, json: Json) -> Value {
    let mut object = object.clone();
    *object.entry_at(&path.replace("T.", &format!("spec.template.{MACHINE_TYPE}."))) = value(json);
    object
}

fn refused(set: &Value, change: Change) -> Vec<String> {
    let mut faults = Faults::default();
    SPEC.check(set.get("spec"), &Field::SPEC, UnknownKeys::Refuse, &mut faults);
    validate(set, change, &mut faults);
    faults.0.iter().map(|fault| fault.place.field.replace(&format!("spec.template.{MACHINE_TYPE}"), "T")).collect()
}

const NEW: Change = Change::Create { machines: None };

#[test]
fn one_mistake_is_one_fault() {
    let set = gcp("small", "abc");
    assert!(refused(&set, NEW).is_empty());
    let hook = |name: &str| json!({"preDrain": [{"name": name, "owner": "etcd"}]});
    for (path, json, field) in [
        ("spec", json!(null), "spec.template.machineType"),
        ("spec", json!(3), "spec"),
        ("spec.replicas", json!(4), "spec.replicas"),
        ("spec.replicas", json!("3"), "spec.replicas"),
        ("spec.strategy.type", json!("Recreate"), "spec.strategy.type"),
        ("spec.machineNamePrefix", json!("Upper"), "spec.machineNamePrefix"),
        ("spec.selector", json!(null), "spec.selector"),
        ("spec.template", json!([]), "spec.template"),
        ("T.metadata", json!(null), "T.metadata"),
        ("T.spec", json!(null), "T.spec"),
        ("T.spec.providerSpec", json!("x"), "T.spec.providerSpec"),
        ("T.spec.providerSpec.value.disks", json!("x"), "T.spec.providerSpec"),
        ("T.spec.lifecycleHooks", hook("a b"), "T.spec.lifecycleHooks.preDrain[0].name"),
        ("T.failureDomains.platform", json!("gcp"), "T.failureDomains.platform"),
        ("T.failureDomains.gcp", json!([null]), "T.failureDomains.gcp[0]"),
    ] {
        assert_eq!(refused(&with(&set, path, json), NEW), [field], "{path}");
    }
}

#[test]
fn each_platform_has_its_own_demands() {
    let disks = json!({"kind": "OpenstackProviderSpec", "additionalBlockDevices": [{"name": "etcd", "sizeGiB": 9}]});
    assert_eq!(refused(&set_of(disks, json!(null)), NEW), ["T.spec.providerSpec.value.additionalBlockDevices"]);

    let vsphere = json!({"kind": "VSphereMachineProviderSpec", "template": "/dc/vm/os", "workspace": {"server": "s"}});
    let set = set_of(vsphere, json!(null));
    assert!(refused(&set, NEW).is_empty());
    let partial_path = with(&set, "T.spec.providerSpec.value.template", json!("vm/os"));
    assert_eq!(refused(&partial_path, NEW), ["T.spec.providerSpec.value.template"]);
    let spread = with(&set, "T.failureDomains", json!({"platform": "VSphere", "vsphere": [{"name": "a"}]}));
    assert_eq!(refused(&spread, NEW), ["T.spec.providerSpec.value.workspace"]);
}

#[test]
fn only_a_new_set_must_fit_the_machines() {
    let (old, set) = (gcp("small", "ab"), gcp("small", "abc"));
    let machines = assumed_machines(&old);
    assert!(refused(&old, Change::Create { machines: Some(&machines) }).is_empty());
    assert_eq!(refused(&set, Change::Create { machines: Some(&machines) }), ["T.failureDomains"]);
    assert_eq!(refused(&set, Change::Create { machines: Some(&machines[..2]) }), ["spec.replicas"]);
    assert!(refused(&set, Change::Update { old: &old }).is_empty());
    assert!(refused(&set, Change::Stored).is_empty());
}

#[test]
fn an_update_that_omits_a_field_resets_it() {
    let old = with(&gcp("small", "abc"), "spec.replicas", json!(5));
    let set = with(&gcp("small", "abc"), "spec.state", json!(null));
    assert_eq!(refused(&set, Change::Update { old: &old }), ["spec.replicas", "spec.state"]);
}

#[test]
fn domains_in_one_zone_count_as_one_zone() {
    let domain = |zone: &str, subnet: &str| json!({"zone": zone, "subnet": subnet});
    let domains = [domain("1", "x"), domain("2", "x"), domain("1", "y"), domain("1", "x")];
    let set = set_of(json!({"kind": "AzureMachineProviderSpec"}), json!({"platform": "Azure", "azure": domains}));
    let Zones { listed, names, place } = zones(&set).unwrap();
    assert_eq!((listed, names), (3, vec!["1".into(), "2".into()]));
    assert!(place.field.ends_with("failureDomains.azure"));
    assert_eq!(zones(&gcp("small", "")), None);
}

#[test]
fn boot_images_zero_values_and_list_order_outdate_nothing() {
    let disks = |image: &str, size: i64| json!([{"image": image, "sizeGb": size}]);
    let old = with(&gcp("small", "abc"), "T.spec.providerSpec.value.disks", disks("one", 64));
    let machines = assumed_machines(&old);
    let set = with(&gcp("small", "cba"), "T.spec.providerSpec.value.disks", disks("two", 64));
    assert_eq!(outdated(&with(&set, "T.spec.providerSpec.value.preemptible", json!(false)), &machines), []);
    let larger = outdated(&with(&set, "T.spec.providerSpec.value.disks", disks("two", 128)), &machines);
    assert_eq!(larger.iter().map(|machine| machine.fields.join(" ")).collect::<Vec<_>>(), ["disks.0.sizeGb"; 3]);
}

#[test]
fn a_removed_zone_moves_one_machine() {
    let (set, machines) = (gcp("small", "ac"), assumed_machines(&gcp("small", "abc")));
    let moved = Outdated { index: 1, machine: "demo-master-1".into(), fields: vec!["zone".into()] };
    assert_eq!(outdated(&set, &machines), [moved]);
    let Played { waves, ending, .. } = play(&set, &machines, true);
    let zones: Vec<_> = waves[1].machines.iter().map(|machine| machine.domain.as_str()).collect();
    assert_eq!((waves.len(), zones, ending), (2, vec!["a", "a", "c"], Ending::Completes));
}

#[test]
fn every_platform_rolls_to_its_template() {
    let subnet = json!({"type": "Filters", "filters": [{"name": "tag:Name", "values": ["a"]}]});
    let volume = json!({"availabilityZone": "a", "rootVolume": {"availabilityZone": "a", "volumeType": "fast"}});
    for (platform, kind, size, domain) in [
        ("AWS", "AWSMachineProviderConfig", "deviceIndex", json!({"subnet": subnet})),
        ("Azure", "AzureMachineProviderSpec", "vmSize", json!({"zone": "1", "subnet": "a"})),
        ("Nutanix", "NutanixMachineProviderConfig", "vcpuSockets", json!({"name": "a"})),
        ("OpenStack", "OpenstackProviderSpec", "flavor", volume),
        ("VSphere", "VSphereMachineProviderSpec", "numCPUs", json!({"name": "a"})),
        ("", "OtherProviderSpec", "size", json!(null)),
    ] {
        let domains = json!({"platform": platform, platform.to_lowercase(): [domain]});
        let [old, set] = [4, 8].map(|number| set_of(json!({"kind": kind, size: number}), domains.clone()));
        let machines = assumed_machines(&old);
        assert_eq!(outdated(&old, &machines), [], "{kind}");
        assert_eq!(outdated(&set, &machines)[2].fields, [size], "{kind}");
        let played = play(&set, &machines, true);
        assert_eq!((played.waves.len(), played.ending), (4, Ending::Completes), "{kind}");
    }
}

#[test]
fn a_hold_is_told_from_being_stuck() {
    let (set, machines) = (gcp("large", "abc"), assumed_machines(&gcp("small", "abc")));
    for (path, reason) in [("spec.state", "Inactive"), ("spec.strategy.type", "OnDelete")] {
        let ending = play(&with(&set, path, json!(reason)), &machines, true).ending;
        assert!(matches!(ending, Ending::Held(why) if why.contains(reason)));
    }
    let waiting = "it waits for `demo-master-new1-0` to become ready";
    assert_eq!(play(&set, &machines, false).ending, Ending::Stuck(waiting.into()));
}

fn some_zones(random: &mut fastrand::Rng) -> String {
    (0..random.usize(..6)).map(|_| random.char('a'..='e')).collect()
}

#[test]
fn a_healthy_set_of_three_goes_in_index_order() {
    for seed in 0..200 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut machines = assumed_machines(&gcp("small", &some_zones(random)));
        random.shuffle(&mut machines);
        let played = play(&gcp("large", &some_zones(random)), &machines, true);
        assert_eq!(played.ending, Ending::Completes, "seed {seed}");
        let updated: Vec<_> = played.waves.iter().map(|wave| wave.updated.as_slice()).collect();
        assert_eq!(updated, [&[0][..], &[0, 1], &[0, 1, 2], &[0, 1, 2]], "seed {seed}");
        let is_safe = |wave: &MachineWave| wave.ready == 3 && matches!(wave.old + wave.new, 3 | 4);
        assert!(played.waves.iter().all(is_safe), "seed {seed}");
    }
}

fn any_machine(random: &mut fastrand::Rng, serial: usize) -> Value {
    let source = gcp(random.choice(["small", "large"]).unwrap(), &some_zones(random));
    let machine = random.choice(assumed_machines(&source)).unwrap();
    let index = match random.u8(..20) {
        0 => random.choice(["x", "4", "2147483647", "99999999999999999999"]).unwrap().to_owned(),
        _ => random.u8(..3).to_string(),
    };
    let mut machine = with(&machine, "metadata.name", json!(format!("m{serial}-{index}")));
    for (path, json) in [
        ("status.phase", json!("Provisioning")),
        ("status", json!({"phase": "Failed", "errorMessage": "no capacity"})),
        ("metadata.deletionTimestamp", json!("2030-01-01T00:00:00Z")),
        ("spec.lifecycleHooks.preDrain", json!([{"name": "etcd", "owner": "etcd"}])),
    ] {
        if random.u8(..6) == 0 {
            machine = with(&machine, path, json);
        }
    }
    machine
}

#[test]
fn every_play_ends_and_a_rolling_one_keeps_its_surge() {
    for seed in 0..1000 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let replicas = random.choice([3, 3, 3, 3, 5, 5, -1, i64::from(i32::MAX), i64::MAX]).unwrap();
        let strategy = random.choice(["RollingUpdate", "RollingUpdate", "OnDelete", "Recreate"]).unwrap();
        let set = with(&gcp("large", &some_zones(random)), "spec.replicas", json!(replicas));
        let set = with(&set, "spec.strategy.type", json!(strategy));
        let count = if seed % 250 == 0 { 2000 } else { random.usize(..8) };
        let machines: Vec<_> = (0..count).map(|serial| any_machine(random, serial)).collect();

        let Played { desired, waves, ending } = play(&set, &machines, random.u8(..5) > 0);
        assert!((1..=12).contains(&waves.len()), "seed {seed}: {} waves, {ending:?}", waves.len());
        let most = (desired + 1).max(count as i64);
        assert!(is_on_delete(&set) || waves.iter().all(|wave| wave.old + wave.new <= most), "seed {seed}");
        let last = waves.last().unwrap();
        let is_settled = (last.old, last.new, last.ready) == (0, desired, desired);
        assert!(ending != Ending::Completes || is_settled, "seed {seed}");
    }
}
