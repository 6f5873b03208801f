//! The formats that CI systems read.

use serde_json::{Value, json};

use crate::{Folder, example};

fn report(format: &str) -> String {
    let text = example("blocked-drain.yaml").replacen("name: web", "name: '<a&b>[x](y){0}\"'", 1);
    Folder::with([("a,b:50%.yaml", text.as_bytes())]).run(&format!("check . -o {format}")).out
}

#[test]
fn sarif_has_true_lines_and_the_fix() {
    let sarif: Value = report("sarif").parse().unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let place = json!({"artifactLocation": {"uri": "a%2Cb%3A50%25.yaml"}, "region": {"startLine": 8, "startColumn": 3, "endColumn": 15}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(result["ruleId"], sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        "maxUnavailable"
    );
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[x\](y){{0}}"));
}

#[test]
fn junit_is_well_formed_and_keeps_the_users_text() {
    let report = report("junit");
    let document = roxmltree::Document::parse(&report).unwrap();
    let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    let suite = named("testsuite").next().unwrap();
    for (attribute, tag) in [("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")] {
        assert_eq!(suite.attribute(attribute).unwrap(), named(tag).count().to_string());
    }
    assert!(named("failure").next().unwrap().text().unwrap().contains("<a&b>[x](y){0}\""));
}

#[test]
fn github_annotations_escape_their_properties_and_their_text() {
    let report = report("github");
    let (properties, text) = report.strip_prefix("::error ").unwrap().split_once("::").unwrap();
    assert_eq!(properties, "file=a%2Cb%3A50%25.yaml,line=8,col=3,endColumn=15,title=budget-blocks-eviction");
    assert!(text.contains("70%25"));
}
