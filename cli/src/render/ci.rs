//! Findings for machines: SARIF 2.1.0, JUnit and GitHub's workflow commands, each with its own escapes.

use std::collections::BTreeSet;
use std::io::{self, Write};

use leeway::words::printable;
use leeway::{Check, Finding, Severity, rules};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::findings::summary;

/// "Deployment shop/web: what is wrong; what to do".
fn sentence(finding: &Finding) -> String {
    let object = finding.object.iter().map(|object| format!("{object}: ")).collect::<String>();
    format!("{object}{}; {}", finding.message, finding.hint)
}

fn level(severity: Severity, note: &'static str) -> &'static str {
    match severity {
        Severity::Invalid | Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => note,
    }
}

pub fn sarif(check: &Check) -> Value {
    let ids: BTreeSet<_> = check.findings.iter().map(|finding| finding.rule).collect();
    let describe = |id| match rules::find(id) {
        Some(rule) => {
            json!({"id": id, "shortDescription": {"text": rule.checks}, "help": {"text": rule.why, "markdown": rule.explain()}})
        }
        None => json!({"id": id}),
    };
    let not_checked = check.not_checked.iter().map(
        |gap| json!({"level": "note", "message": {"text": format!("{} was not checked: {}", gap.rule, gap.reason)}}),
    );
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "leeway", "version": env!("CARGO_PKG_VERSION"), "rules": ids.into_iter().map(describe).collect::<Value>()}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": not_checked.collect::<Value>()}],
            "results": check.findings.iter().map(sarif_result).collect::<Value>(),
        }],
    })
}

fn sarif_result(finding: &Finding) -> Value {
    const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let artifact = |file: &str| json!({"uri": utf8_percent_encode(&file.replace(std::path::MAIN_SEPARATOR, "/"), IN_PATH).to_string()});
    let locations = finding.location.iter().map(|at| {
        let region = json!({"startLine": at.line, "startColumn": at.column, "endColumn": at.end_column});
        json!({"physicalLocation": {"artifactLocation": artifact(&at.file), "region": region}})
    });
    let fixes = finding.fix.iter().map(|fix| {
        let replacements = fix.edits.iter().map(|edit| {
            let region = json!({"startLine": edit.start.line, "startColumn": edit.start.column, "endLine": edit.end.line, "endColumn": edit.end.column});
            json!({"deletedRegion": region, "insertedContent": {"text": edit.text}})
        });
        json!({"description": {"text": fix.title}, "artifactChanges": [{"artifactLocation": artifact(&fix.file), "replacements": replacements.collect::<Value>()}]})
    });
    // In a message, square brackets make a link and curly ones a placeholder.
    let text = sentence(finding)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity, "note"),
        "message": {"text": text},
        "locations": locations.collect::<Value>(),
        "fixes": fixes.collect::<Value>(),
    })
}

/// A finding at `fail_on` or above is a failure, and a check that lacked its input is skipped.
pub fn junit(out: &mut dyn Write, check: &Check, fail_on: Severity) -> io::Result<()> {
    let xml = |text: &str| {
        let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    };
    let failures = check.findings.iter().filter(|finding| finding.severity >= fail_on).count();
    let (skipped, tests) = (check.not_checked.len(), check.findings.len() + check.not_checked.len() + 1);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites><testsuite name="leeway" tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}">"#
    )?;
    for finding in &check.findings {
        let (file, line) = finding.location.as_ref().map(|at| (xml(&at.file), at.line)).unwrap_or_default();
        let (severity, text) = (finding.severity.name(), xml(&sentence(finding)));
        let body = match finding.severity >= fail_on {
            true => format!(r#"<failure type="{severity}" message="{}">{text}</failure>"#, xml(&finding.message)),
            false => format!("<system-out>{severity}: {text}</system-out>"),
        };
        writeln!(
            out,
            r#"  <testcase classname="{}" name="{file}:{line}" file="{file}" line="{line}">{body}</testcase>"#,
            finding.rule
        )?;
    }
    for gap in &check.not_checked {
        writeln!(
            out,
            r#"  <testcase classname="{}" name="not checked"><skipped message="{}"/></testcase>"#,
            gap.rule,
            xml(gap.reason)
        )?;
    }
    writeln!(
        out,
        r#"  <testcase classname="leeway" name="summary"><system-out>{}</system-out></testcase>"#,
        xml(&summary(check))
    )?;
    writeln!(out, "</testsuite></testsuites>")
}

pub fn github(out: &mut dyn Write, check: &Check) -> io::Result<()> {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    for finding in &check.findings {
        let place = finding.location.iter().map(|at| {
            format!("file={},line={},col={},endColumn={},", property(&at.file), at.line, at.column, at.end_column)
        });
        writeln!(
            out,
            "::{} {}title={}::{}",
            level(finding.severity, "notice"),
            place.collect::<String>(),
            finding.rule,
            data(&sentence(finding))
        )?;
    }
    writeln!(out, "{}", summary(check))
}
