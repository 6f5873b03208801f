//! Takes Secrets out of text that is to be stored or shared, and leaves the rest as it was written.
//!
//! The text is cut into documents and `List` items. Where one cannot be told from a Secret, it goes.

use std::ops::Range;

use serde::Serialize;

use super::document::holds_secret;
use crate::text::{Cut, Cutter, Form, parse};
use crate::value::{Mask, Scratch, Value};

/// Text without its Secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Redacted {
    /// What is left.
    pub text: String,
    /// How many documents and `List` items were taken out.
    pub removed: usize,
}

/// Removes every document and `List` item that is a Secret, holds one, or does not parse and may be one.
pub fn without_secrets(text: &str) -> Redacted {
    let mut redacted = Redacted::default();
    redacted.add(text, Cutter::BetweenDocuments);
    redacted
}

impl Redacted {
    fn add(&mut self, text: &str, start: Cutter) {
        let mut follows_secret = false;
        for (range, form) in pieces(text, start) {
            let piece = text.get(range).unwrap_or_default();
            let is_secret = (follows_secret && is_fragment(piece, &form)) || may_be_secret(piece, &form);
            follows_secret = is_secret || (follows_secret && form.is_none() && !piece.contains("---"));
            let is_document = form == Some(Form::Yaml) && start == Cutter::BetweenDocuments;
            if !is_secret {
                self.text.push_str(piece);
            } else if let Some((head, items)) = split_list(piece).filter(|_| is_document) {
                self.text.push_str(head);
                self.add(items, Cutter::YamlItems { has_kind: true });
            } else {
                self.removed += 1;
                self.text.push_str(if form == Some(Form::JsonItem) { "{}" } else { "# A Secret was left out here.\n" });
            }
        }
    }
}

/// Cuts all of the text into pieces. A run of comments is one piece, and so is all that is skipped after a fault.
fn pieces(text: &str, mut cutter: Cutter) -> Vec<(Range<usize>, Option<Form>)> {
    let mut pieces: Vec<(Range<usize>, Option<Form>)> = Vec::new();
    let mut add = |range: Range<usize>, form: Option<Form>, continues: bool| match pieces.last_mut() {
        Some((last, last_form)) if continues || (last_form.is_none() && form.is_none()) => last.end = range.end,
        _ => pieces.push((range, form)),
    };
    let mut offset = 0;
    loop {
        let (was_skipping, is_tail) = (cutter == Cutter::Skipping, matches!(cutter, Cutter::AfterYamlItems { .. }));
        let Some(Cut { slice, form }) = cutter.cut(text.as_bytes().get(offset..).unwrap_or_default(), true) else {
            add(offset..text.len(), None, was_skipping);
            return pieces;
        };
        if slice.start > 0 {
            add(offset..offset + slice.start, None, was_skipping);
        }
        let form = form.filter(|form| *form != Form::JsonHead).or(is_tail.then_some(Form::Yaml));
        add(offset + slice.start..offset + slice.end, form, was_skipping);
        offset += slice.end;
    }
}

/// A YAML `List` up to and with its `items:` line, and the rest.
fn split_list(document: &str) -> Option<(&str, &str)> {
    let mut end = 0;
    document.split_inclusive('\n').inspect(|line| end += line.len()).find(|line| line.trim_end() == "items:")?;
    document.split_at_checked(end).filter(|(head, _)| !may_be_secret(head, &None))
}

/// A stray bracket or a line that lacks its indentation ends an item early, and leaves the rest of it as a piece.
fn is_fragment(piece: &str, form: &Option<Form>) -> bool {
    match form {
        Some(Form::Yaml) => matches!(parse(piece, None, &mut Scratch::default()), Err(_) | Ok(Value::Text(_))),
        _ => matches!(form, Some(Form::Broken(_))),
    }
}

fn may_be_secret(piece: &str, form: &Option<Form>) -> bool {
    let lower = piece.to_ascii_lowercase();
    let has = |key| values_of(&lower, key).next().is_some();
    let says_kind = |kind| values_of(&lower, "kind").any(|value| value == kind);
    let (says_secret, has_data) = (says_kind("secret"), has("data") || has("stringdata"));
    // With both, it is a Secret or holds one: nested, in a string, or commented out.
    if says_secret == has_data {
        return says_secret;
    }
    let json = matches!(form, Some(Form::Json | Form::JsonItem)).then_some(Mask::All);
    match form.as_ref().and_then(|_| parse(piece, json, &mut Scratch::default()).ok()) {
        Some(value) => holds_secret(&value),
        None => says_secret || has("stringdata") || !(says_kind("configmap") || says_kind("controllerrevision")),
    }
}

/// The first word after each place where `key` is written as a key, in YAML, in JSON or in JSON inside a string.
fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\');
    text.match_indices(key).filter_map(move |(start, _)| {
        let (before, rest) = text.split_at(start);
        let in_a_word = before.ends_with(char::is_alphanumeric) && !before.ends_with("\\n");
        let value = rest.strip_prefix(key)?.trim_start_matches(is_padding).strip_prefix(':').filter(|_| !in_a_word)?;
        value.trim_start_matches(is_padding).split(|c: char| !c.is_alphanumeric()).next()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{File, Input};

    const KEPT: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kept}\ndata: {a: b}\n";
    const SECRET: &str = "apiVersion: v1\ndata:\n  key: hunter2\nkind: Secret\nmetadata: {name: login}\n";
    const KEPT_JSON: &str = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kept"}, "data": {}}"#;
    const SECRET_JSON: &str = r#"{"apiVersion": "v1", "data": {"key": "hunter2"}, "kind": "Secret"}"#;

    fn item(object: &str) -> String {
        format!("- {}\n", object.trim_end().replace('\n', "\n  "))
    }

    #[test]
    fn a_secret_goes_and_its_neighbours_still_read() {
        let texts = [
            format!("{KEPT}---\n{SECRET}---\n{KEPT}"),
            format!("{SECRET}---\n{KEPT}---\n{KEPT}").replace('\n', "\r\n"),
            format!("apiVersion: v1\nitems:\n{}{}{}kind: List\n", item(KEPT), item(SECRET), item(KEPT)),
            format!("{KEPT_JSON}\n{SECRET_JSON}\n{KEPT_JSON}\n"),
            format!(r#"{{"apiVersion": "v1", "items": [{KEPT_JSON}, {SECRET_JSON}, {KEPT_JSON}], "kind": "List"}}"#),
            format!("[{KEPT_JSON}, {KEPT_JSON}, {SECRET_JSON}]"),
        ];
        for text in texts {
            let Redacted { text, removed } = without_secrets(&text);
            let input = Input::from_text(File::named("left"), &text);
            assert!(!text.contains("hunter2"), "{text}");
            assert_eq!((removed, input.read, input.problems), (1, 2, Vec::new()), "{text}");
            assert_eq!(without_secrets(&text).removed, 0, "{text}");
        }
    }

    #[test]
    fn a_secret_goes_however_it_is_broken_or_hidden() {
        let texts = [
            SECRET.replace("metadata: {", "metadata: [{"),
            SECRET.replace("kind: Secret", "kind: Secre"),
            SECRET.replace("kind: Secret", "kind: {{ .Values.kind }}"),
            SECRET.replace("data:\n  key", "dta:\n  key"),
            SECRET.lines().map(|line| format!("# {line}\n")).collect(),
            format!("{KEPT}{SECRET}"),
            format!("apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n{}", item(SECRET)),
            format!("{KEPT}embedded: {SECRET:?}\n"),
            format!("{KEPT}embedded: {SECRET_JSON:?}\n"),
            "kind: List\nitems: [{kind: Secret, stringData: {key: hunter2}}]\n".to_owned(),
            "kind: List\nitems:\n- &base {kind: Secret}\n- <<: *base\n  data: {key: hunter2}\n".to_owned(),
            "items:\n- kind: Secret\n  stringData:\n    key: |\n-----BEGIN KEY-----\nhunter2\nkind: List\n".to_owned(),
            r#"{"kind": "SecretList", "apiVersion": "v1", "items": [{"data": {"key": "hunter2"}}]}"#.to_owned(),
            r#"{"items": [{"kind": "Secret", "data": {"a": "b"}}, "key": "hunter2"}}]}"#.to_owned(),
            "{\"items\": [{\"kind\": \"Secret\", \"data\": {\"a\": \"b,\n\"key\": \"hunter2\"}}]}".to_owned(),
            r#"{"items": [{"apiVersion": "v1", "data": {"key": "hunter2"#.to_owned(),
        ];
        for text in texts {
            assert!(!without_secrets(&text).text.contains("hunter2"), "{text}");
        }
    }

    #[test]
    fn other_text_stays_to_the_byte() {
        let gateway = "apiVersion: a.b/v1\nkind: Gateway\nspec:\n  refs:\n  - kind: Secret\n    name: tls\n";
        let texts = [
            format!("\u{feff}# é\n---\n{KEPT}...\n---\n{gateway}---\n{KEPT}broken: [\n"),
            format!("{{\"items\": [\n  {KEPT_JSON},\n  {{\"cut"),
            include_str!("../../examples/stuck-rollback.yaml").to_owned(),
        ];
        for text in texts {
            assert_eq!(without_secrets(&text), Redacted { text, removed: 0 });
        }
    }
}
