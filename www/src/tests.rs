//! The conversions, in a real browser: JavaScript gets the engine's own answers, and errors that name their cause.

use js_sys::JSON;
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsError, JsValue};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use crate::{Cluster, apply_fixes, parse_settings};

wasm_bindgen_test_configure!(run_in_browser);

const BLOCKED: &str = include_str!("../../examples/blocked-drain.yaml");
const SNAPSHOT: &str = include_str!("../../examples/snapshot.yaml");
const NONE: JsValue = JsValue::UNDEFINED;

fn js(value: Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap()
}

fn answer(answer: Result<JsValue, JsError>) -> Value {
    serde_json::from_str(&String::from(JSON::stringify(&answer.unwrap()).unwrap())).unwrap()
}

fn thrown<T>(answer: Result<T, JsError>) -> String {
    JsValue::from(answer.err().unwrap()).unchecked_into::<js_sys::Error>().message().into()
}

fn cluster(text: &str) -> Cluster {
    Cluster::new(text.into(), NONE).unwrap()
}

#[wasm_bindgen_test]
fn a_fix_goes_out_and_comes_back() {
    let check = answer(cluster(BLOCKED).check(NONE));
    assert_eq!(
        (&check["findings"][0]["rule"], &check["findings"][0]["line"]),
        (&json!("budget-blocks-eviction"), &json!(8))
    );
    let fixed = apply_fixes(BLOCKED, js(json!([check["findings"][0]["fix"]]))).unwrap();
    assert_eq!(fixed, BLOCKED.replace("minAvailable: 70%", "maxUnavailable: 1"));
}

#[wasm_bindgen_test]
fn files_keep_their_names_and_take_the_namespace() {
    let files = js(json!([{"name": "web.yaml", "text": BLOCKED.replace("  namespace: shop\n", "")}]));
    let check = answer(Cluster::new(files, js(json!({"namespace": "staging"}))).unwrap().check(NONE));
    assert_eq!(check["findings"][0]["file"], "web.yaml");
    assert_eq!(check["findings"][0]["object"]["namespace"], "staging");
}

#[wasm_bindgen_test]
fn settings_come_as_an_object_or_as_text() {
    for settings in [json!({"rules": {"budget-blocks-eviction": "off"}}), json!("rules: {budget-blocks-eviction: off}")]
    {
        assert_eq!(answer(cluster(BLOCKED).check(js(json!({"settings": settings}))))["findings"], json!([]));
    }
}

#[wasm_bindgen_test]
fn a_what_if_leaves_the_cluster_as_it_was() {
    let cluster = cluster(SNAPSHOT);
    let web = || js(json!({"kind": "PodDisruptionBudget", "namespace": "shop", "name": "web"}));
    assert_eq!(answer(cluster.budget(web(), js(json!({"unready": ["shop/web-7b9c4d5f6-2xk4p"]}))))["mayGo"], 0);
    assert_eq!(answer(cluster.budget(web(), NONE))["mayGo"], 1);
}

#[wasm_bindgen_test]
fn bad_arguments_throw_an_error_that_names_the_cause() {
    let cluster = cluster(SNAPSHOT);
    let messages = [
        (thrown(Cluster::new(7.into(), NONE)), "the manifests must be a string"),
        (thrown(parse_settings("failon: note")), "`failOn`"),
        (thrown(cluster.check(js(json!({"now": "noon"})))), "the options: "),
        (thrown(cluster.spreads(js(json!({"replicas": -1})))), "the options: "),
        (thrown(cluster.drain(js(json!({"nodes": ["node-aa"]})))), "did you mean `node-a`?"),
        (thrown(cluster.rollout("apiVersion: [".into(), NONE)), "change, line "),
        (thrown(cluster.history(js(json!({"path": "deploy/wep"})))), "the nearest is `web`"),
        (thrown(cluster.admit("{}", NONE)), "missing field `request`"),
    ];
    for (message, expected) in messages {
        assert!(message.contains(expected), "{message}");
    }
}
