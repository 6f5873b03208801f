//! Whatever the module is sent, it answers: a trap would reach the user as an error 500 without a reason.

use leeway::Value;
use leeway_wapc_tests::payload;

use crate::{CASES, hazard_cases, no_cluster, run, validate, yaml};

fn garbage() -> Vec<Vec<u8>> {
    let nested = format!(r#"{{"request": {{"object": {}"#, "[".repeat(100_000));
    let texts =
        ["", "7", "[]", r#"{"request": null}"#, r#"{"request": {"operation": 1}}"#, r#"{"items": [1, [], {"#, &nested];
    texts.map(Vec::from).into_iter().chain([b"\xff\xfe{\0".to_vec()]).collect()
}

#[test]
fn what_is_no_request_is_refused_with_a_reason() {
    for garbage in garbage() {
        let verdict = run("validate", &garbage, no_cluster);
        assert_eq!(verdict.get("code").int(), Some(400), "{verdict}");
        assert!(verdict.get("message").str().starts_with("the request cannot be read: "), "{verdict}");
        assert!(!run("validate_settings", &garbage, no_cluster).get("valid").is_true());
    }
    let verdict = run("validate", &payload(CASES[0].get("request"), &yaml("failOn: 1")), no_cluster);
    assert!(verdict.get("message").str().starts_with("the settings cannot be used: failOn"), "{verdict}");
}

#[test]
fn garbage_from_the_host_is_a_failed_look_up() {
    let request = yaml("{operation: CREATE, kind: {group: apps, kind: Deployment}, object: {metadata: {name: web}}}");
    for garbage in garbage().into_iter().filter(|garbage| !garbage.ends_with(b"}") && garbage != b"[]") {
        let verdict = run("validate", &payload(&request, &Value::Null), move |_, _| Ok(garbage.clone()));
        assert!(verdict.get("accepted").is_true(), "{verdict}");
        assert!(verdict.at("warnings.0").str().contains("cannot be read"), "{verdict}");
    }
}

/// Replaces the `countdown`th value inside `value`.
fn replace(value: &Value, countdown: &mut usize, with: &Value) -> Value {
    *countdown = countdown.wrapping_sub(1);
    match value {
        _ if *countdown == 0 => with.clone(),
        Value::List(items) => items.iter().map(|item| replace(item, countdown, with)).collect(),
        Value::Map(map) => {
            map.entries().iter().map(|(key, value)| (key.clone(), replace(value, countdown, with))).collect()
        }
        _ => value.clone(),
    }
}

#[test]
fn extreme_values_anywhere_in_a_case_get_a_verdict() {
    let extremes = yaml(
        r#"[null, -1, 0, 2147483647, -2147483648, 4294967296, 9223372036854775807, -9223372036854775808, 1.5e300,
            "", "2147483647%", "-1%", "é\e[2J\n", true, [], [null], {}]"#,
    );
    let settings = yaml("{guardDeletes: true, kruiseFeatureGates: {PodUnavailableBudgetUpdateGate: true}}");
    let (hazards, mut random) = (hazard_cases(), fastrand::Rng::with_seed(1));
    for case in CASES.iter().chain(hazards.iter().cycle().take(1500)) {
        let mut case = case.clone();
        for part in ["request.object", "request.oldObject", "objects"] {
            // A value has about one part for each 20 characters.
            let mut countdown = random.usize(1..=case.at(part).to_string().len().div_ceil(20));
            *case.entry_at(part) = replace(case.at(part), &mut countdown, random.choice(extremes.items()).unwrap());
        }
        let (verdict, _) = validate(&case, &settings);
        let lines = verdict.get("warnings").items().iter().chain([verdict.get("message")]);
        assert!(!lines.map(Value::str).any(|line| line.contains(char::is_control)), "{verdict}");
        assert_eq!(verdict.get("accepted").is_true(), !verdict.has("message"), "{verdict}");
    }
}
