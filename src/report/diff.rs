//! The difference between two values, as lines of YAML.

use serde::Serialize;
use similar::{Algorithm, ChangeTag};

use crate::text::scalar;
use crate::value::Value;
use crate::words::printable;

/// One line of a difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DiffLine {
    /// On which side it stands.
    pub change: Change,
    /// The YAML, indented and safe to print.
    pub text: String,
}

/// On which side of a difference a line stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// On both: it leads to a change.
    Same,
    /// Only before.
    Removed,
    /// Only after.
    Added,
}

/// The changed lines, each under the lines that enclose it.
pub(crate) fn diff(before: &Value, after: &Value) -> Vec<DiffLine> {
    let (before, after) = (yaml_lines(before), yaml_lines(after));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &before, &after);
    let lines: Vec<_> = operations.iter().flat_map(|operation| operation.iter_changes(&before, &after)).collect();
    let mut enclosed_depth = 0;
    let mut shown = Vec::new();
    for line in lines.into_iter().rev() {
        let text = line.value();
        let depth = text.len() - text.trim_start().len();
        let change = match line.tag() {
            ChangeTag::Equal if depth >= enclosed_depth => continue,
            ChangeTag::Equal => Change::Same,
            ChangeTag::Delete => Change::Removed,
            ChangeTag::Insert => Change::Added,
        };
        enclosed_depth = if change == Change::Same { depth } else { enclosed_depth.max(depth) };
        shown.push(DiffLine { change, text });
    }
    shown.reverse();
    shown
}

/// Block YAML. Keys are sorted, but for `name`, which says what an item is and so comes first.
pub(crate) fn yaml_lines(value: &Value) -> Vec<String> {
    let is_block = |value: &Value| !value.items().is_empty() || !value.entries().is_empty();
    let mut lines = Vec::new();
    match value {
        Value::Map(map) if is_block(value) => {
            let mut entries = map.sorted();
            entries.sort_by_key(|(key, _)| key != "name");
            for (key, value) in entries {
                let key = yaml_scalar(&key.clone().into());
                if is_block(value) {
                    lines.push(format!("{key}:"));
                    lines.extend(yaml_lines(value).iter().map(|line| format!("  {line}")));
                } else {
                    lines.push(format!("{key}: {}", yaml_scalar(value)));
                }
            }
        }
        Value::List(items) if is_block(value) => {
            for item in items.iter() {
                let marks = std::iter::once("- ").chain(std::iter::repeat("  "));
                lines.extend(marks.zip(yaml_lines(item)).map(|(mark, line)| format!("{mark}{line}")));
            }
        }
        _ => lines.push(yaml_scalar(value)),
    }
    lines
}

/// A value on one line, in quotes only if it needs them.
pub(crate) fn yaml_scalar(value: &Value) -> String {
    let is_plain = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
            && !text.ends_with(':')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:%@=".contains(&byte))
    };
    match value.as_str() {
        Some(text) if is_plain(text) && scalar::resolve(text).is_none() => text.to_owned(),
        _ => printable(&value.to_string()).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_shown_under_what_encloses_it() {
        let pod = |image: &str| {
            format!(r#"{{"spec": {{"containers": [{{"name": "a", "image": "a:1"}}, {{"name": "b", "args": ["1"], "image": "{image}"}}]}}}}"#).parse().unwrap()
        };
        let lines: Vec<_> = diff(&pod("b:1"), &pod("b:2")).into_iter().map(|line| (line.change, line.text)).collect();
        let expected = [
            (Change::Same, "spec:"),
            (Change::Same, "  containers:"),
            (Change::Same, "    - name: b"),
            (Change::Removed, "      image: b:1"),
            (Change::Added, "      image: b:2"),
        ];
        assert_eq!(lines, expected.map(|(change, text)| (change, text.to_owned())));
    }
}
