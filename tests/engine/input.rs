//! Files as people and programs really write them, and as they really break.

use leeway::{Cluster, File, Framer, Input, PodMode};
use serde_json::json;

use crate::manifests::*;
use crate::{check, cluster, fired, now, read};

fn objects() -> [serde_json::Value; 2] {
    let template =
        json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "a\"}{\\", "image": "web"}]}});
    [
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"replicas": 3, "template": template}}),
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "web"},
            "spec": {"minAvailable": 3, "selector": {"matchLabels": {"app": "web"}}}}),
    ]
}

#[test]
fn every_form_gives_the_clean_files_result() {
    let clean = web(3) + &budget("minAvailable: 3");
    let [deployment, budget] = objects();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [deployment, budget]});
    let typed = json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudgetList"}).to_string();
    let typed = typed
        .replace('}', &format!(r#","items":[{}]}}"#, json!({"metadata": budget["metadata"], "spec": budget["spec"]})));
    for (form, text) in [
        ("a byte order mark", format!("\u{feff}{clean}")),
        ("files joined with their marks", clean.replace("---", "\u{feff}---")),
        ("CRLF", clean.replace('\n', "\r\n")),
        ("no last line end", clean.trim_end().to_owned()),
        (
            "empty documents and comments",
            clean.replace("---\n", "---\n# nothing\n\n--- # a comment\n...\n%YAML 1.1\n---\n") + "---\n",
        ),
        ("an indented document", clean.replace('\n', "\n  ").replace("  ---", "---")),
        ("a whole float", clean.replace("minAvailable: 3", "minAvailable: 3.0")),
        ("a size in quotes", clean.replace("replicas: 3", "replicas: '3'")),
        ("a group that has gone", clean.replace("apps/v1", "extensions/v1beta1")),
        ("an octal", clean.replace("minAvailable: 3", "minAvailable: 03")),
        (
            "an alias",
            clean
                .replace("selector: {matchLabels: {app: web}}, t", "selector: {matchLabels: &l {app: web}}, t")
                .replace("{app: web, team: shop}", "*l"),
        ),
        ("a merge", clean.replace("minAvailable: 3", "<<: [{minAvailable: 1}], minAvailable: 3")),
        (
            "a merge that comes last",
            clean.replace("minAvailable: 3", "minAvailable: 1, <<: [{minAvailable: 3}, {minAvailable: 2}]"),
        ),
        ("JSON Lines", format!("{deployment}\n{budget}\n")),
        ("JSON, one after another", format!("{deployment:#}{budget:#}")),
        ("JSON between markers", format!("---\n{deployment:#}\n---\n{budget}")),
        ("a List", format!("{list:#}")),
        ("a List with tabs and CRLF", format!("{list:#}").replace("  ", "\t").replace('\n', "\r\n")),
        ("a List in a List", json!({"apiVersion": "v1", "kind": "List", "items": [list]}).to_string()),
        ("a typed list", format!("{deployment}\n{typed}")),
        ("an array", json!([deployment, budget]).to_string()),
        ("a YAML List", format!("apiVersion: v1\nitems:\n- {deployment}\n- {budget}\nkind: List\n")),
        ("YAML that starts like JSON", format!("{deployment}\n{}", budget.to_string().replace(r#""web""#, "web"))),
    ] {
        assert_eq!(fired(&text), ["budget-blocks-eviction"], "{form}: {:?}", check(&text).findings);
    }
}

#[test]
fn lists_that_span_many_batches_keep_their_objects_and_lines() {
    let [_, budget] = objects();
    let items = (0..12_000).map(|index| {
        budget
            .to_string()
            .replace("web", &format!("web-{index}"))
            .replace(":3", if index == 11_999 { ":-1" } else { ":1" })
    });
    let items: Vec<_> = items.collect();
    let yaml = format!("apiVersion: v1\nitems:\n- {}\nkind: List\n", items.join("\n- "));
    let json = format!("{{\"apiVersion\": \"v1\",\n\"items\": [\n  {}\n], \"kind\": \"List\"}}", items.join(",\n  "));
    for text in [yaml, json] {
        assert!(Framer::new(File::named("x"), text.as_bytes()).count() > 3);
        let check = check(&text);
        let at = check.findings[0].location.as_ref().unwrap();
        let key: String =
            text.lines().nth(at.line - 1).unwrap().chars().take(at.end_column - 1).skip(at.column - 1).collect();
        assert_eq!(
            (check.objects, check.findings.len(), at.line, key.as_str()),
            (12_000, 1, 12_002, "\"minAvailable\"")
        );

        let cut_short = read(text.get(..text.rfind("\n").unwrap() - 400).unwrap());
        assert!(cut_short.problems.iter().any(|problem| problem.message.contains("ends in the middle")));
    }
}

#[test]
fn the_items_of_a_list_can_share_an_anchor() {
    let filler = "- {apiVersion: v1, kind: Service}\n".repeat(1000);
    let [_, budget] = objects();
    let list = format!("apiVersion: v1\nkind: List\nitems:\n{filler}- &budget {budget}\n{filler}- *budget\n");
    assert_eq!(fired(&list), ["defined-twice"]);
}

#[test]
fn one_broken_document_hides_no_other() {
    let [deployment, budget] = objects();
    for broken in [
        "apiVersion: v1\nkind: [\n---\n",
        "{\"apiVersion\": \"v1\", \"kind\": \"Po\n",
        "{\"apiVersion\": \"v1\"\n",
        "{\"a\": [1}\n---\n",
    ] {
        assert_eq!(
            fired(&format!("{broken}{deployment}\n{budget}\n")),
            ["budget-blocks-eviction", "syntax"],
            "{broken}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let bomb: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let chain: String = (1..200).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    for (text, cause) in [
        (format!("a0: &a0 x\n{bomb}").into_bytes(), "aliases of this document expand"),
        (format!("a0: &a0 x\n{chain}").into_bytes(), "nests more than"),
        ("[".repeat(100_000).into_bytes(), "nests more than"),
        (("{\"a\":".repeat(100_000) + "1" + &"}".repeat(100_000)).into_bytes(), "nests more than"),
        ("- ".repeat(100_000).into_bytes(), "nests more than"),
        (format!("a: {}\n", "x".repeat(17 << 20)).into_bytes(), "larger than 16 MiB"),
        ("a:\u{a0}1\nb: 2\n".into(), "no-break space"),
        (b"```yaml\na: 1\n```\n".to_vec(), "Markdown"),
        (b"a: &a [*a]".to_vec(), "inside the value"),
        (b"\x1f\x8b\x08\x00\x00".to_vec(), "not text"),
        (b"a: 1\nb: caf\xe9\n".to_vec(), "not UTF-8"),
        (b"# old Mac\ra: 1\r---\rb: 2\r".to_vec(), "second document"),
        (b"{{- if .Values.budget }}\napiVersion: policy/v1\n{{- end }}\n".to_vec(), "not been rendered"),
        (b"apiVersion: policy/v1\nmetadata:\n  name: {{ .Release.Name }}\n".to_vec(), "not been rendered"),
    ] {
        let mut input = Input::default();
        input.extend(Framer::new(File::named("x"), text.as_slice()).map(|batch| batch.unwrap().parse()));
        let messages: Vec<_> = input.problems.iter().map(|problem| &problem.message).collect();
        assert!(messages.len() == 1 && messages[0].contains(cause), "{cause}: {messages:?}");
    }
}

#[test]
fn in_a_folder_what_is_no_manifest_is_skipped_and_counted() {
    for text in [
        "apiVersion: v2\nname: chart\n",
        "kind: Deployment\nreplicas: 3\n",
        "{\"a\": 1 // not JSON\n}",
        "just: [text\n",
    ] {
        let input = Input::from_text(File { found_in_folder: true, ..File::named("x") }, text);
        assert_eq!((input.skipped, input.problems.len()), (1, 0), "{text}");
    }
}

#[test]
fn no_line_of_a_secret_is_ever_shown() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"password": "hunter2"}});
    let bad = "{kind: PodDisruptionBudget, apiVersion: policy/v1, metadata: {name: a}, spec: {minAvailable: -1}}";
    for text in [
        "apiVersion: v1\nkind: Secret\nstringData:\n  password: \"hunter2\n".to_owned(),
        "kind: Secret\nstringData: {password: hunter2}\napiVersion: policy/v1\nkind: PodDisruptionBudget\n".to_owned(),
        "stringData:\n  password: hunter2: x\n".to_owned(),
        "apiVersion: v1\nkind: Secret\nstringData:\n  password: *hunter2\n".to_owned(),
        "{apiversion: v1, stringData: {password: hunter2}, kind: Secret, metadata: {}}".to_owned(),
        format!("{{kind: List, items: [{bad}, {secret}]}}")
            .replace("\"apiVersion\":\"v1\",\"kind\":\"Secret\",", "")
            .replace("}}]", "}, kind: Secret}]"),
    ] {
        let findings = check(&text).findings;
        assert!(!findings.is_empty() && !format!("{findings:?}").contains("hunter"), "{findings:?}");
    }
}

#[test]
fn a_size_that_is_a_placeholder_is_not_guessed_at() {
    let check = check(&(workload("Deployment", "web", "replicas: $REPLICAS") + &budget("minAvailable: 1")));
    assert_eq!(check.findings.iter().map(|finding| &finding.field).collect::<Vec<_>>(), ["spec.replicas"]);
    assert!(check.passed && check.not_checked.iter().any(|gap| gap.rule == "budget-blocks-eviction"));
}

#[test]
fn the_mode_says_which_pods_count() {
    let text = web_set(3) + &set_pods(&[READY, UNREADY]) + &budget("maxUnavailable: 1");
    let healthy = |cluster: Cluster| leeway::budgets(&cluster, now()).budgets[0].status.as_ref().unwrap().healthy;
    assert_eq!(
        [PodMode::Auto, PodMode::Given, PodMode::Assumed].map(|mode| healthy(Cluster::new(read(&text), mode))),
        [1, 1, 3]
    );
    assert_eq!(healthy(cluster(&(web(2_147_483_647) + &budget("maxUnavailable: 1")))), 2_147_483_647);
}
