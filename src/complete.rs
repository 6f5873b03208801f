//! What may be typed next in the `spec` of the four kinds that have a schema.
//!
//! Text that is being typed seldom parses, so the place is found from the indentation of block YAML alone.

use serde::Serialize;

use crate::shape::Shape;
use crate::validate::spec_shape;

/// A key or a value that fits at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// The key or the value.
    pub label: &'static str,
    /// For a key, what it takes, such as "a list".
    pub takes: Option<&'static str>,
    /// What to write in place of the word at the cursor.
    pub insert: String,
}

/// What fits at a cursor that stands between `before` and `after`. The caller narrows it to what is already typed.
pub fn completions(before: &str, after: &str) -> Vec<Completion> {
    let mut above = before.rsplit('\n');
    let typed = above.next().unwrap_or_default();
    let is_content = |line: &&str| !matches!(line.trim_start().chars().next(), None | Some('#'));
    let in_document = |line: &&str| !line.starts_with("---");
    let mut lines: Vec<_> = above.take_while(in_document).filter(is_content).map(Line::new).collect();
    lines.reverse();
    let cursor = lines.len();
    lines.push(Line::new(typed));
    lines.extend(after.lines().skip(1).take_while(in_document).filter(is_content).map(Line::new));
    Page(lines).complete(cursor).unwrap_or_default()
}

struct Line<'a> {
    /// Of its key, past any `- `.
    indent: usize,
    starts_item: bool,
    key: &'a str,
    /// Nothing until the colon is typed.
    value: Option<&'a str>,
}

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        let content = line.trim_start_matches([' ', '-']);
        let (key, value) = content.split_once(':').map_or((content, None), |(key, value)| (key, Some(value)));
        let first_word = |value: &'a str| value.split_whitespace().next().unwrap_or_default().trim_matches(['"', '\'']);
        Self {
            indent: line.len() - content.len(),
            starts_item: line.trim_start().starts_with('-'),
            key,
            value: value.map(first_word),
        }
    }
}

struct Page<'a>(Vec<Line<'a>>);

impl Page<'_> {
    fn complete(&self, cursor: usize) -> Option<Vec<Completion>> {
        let line = self.0.get(cursor)?;
        let shape = self.shape_around(cursor)?;
        if line.value.is_some() {
            return Some(values(shape.key(line.key)?));
        }
        let written: Vec<_> = self.siblings(cursor).map(|sibling| sibling.key).collect();
        let keys = shape.keys().iter().filter(|(key, _)| !written.contains(key)).map(|(key, shape)| {
            let below = " ".repeat(line.indent + 2);
            let insert = match shape.bare() {
                Shape::List(_) | Shape::Keyed(..) => format!("{key}:\n{below}- "),
                Shape::Object(_) | Shape::MapOf(_) => format!("{key}:\n{below}"),
                _ => format!("{key}: "),
            };
            Completion { label: key, takes: Some(shape.name()), insert }
        });
        Some(keys.collect())
    }

    /// The shape of the mapping that a line belongs to.
    fn shape_around(&self, index: usize) -> Option<&'static Shape> {
        let parents: Vec<_> = std::iter::successors(self.parent(index), |(index, _)| self.parent(*index)).collect();
        let mut path = parents.into_iter().rev().skip_while(|(_, line)| line.key != "spec");
        let (spec, _) = path.next()?;
        let header = |key| self.siblings(spec).find(|line| line.key == key)?.value;
        let root = spec_shape(header("apiVersion")?, header("kind")?)?;
        path.try_fold(root, |shape, (_, line)| shape.key(line.key))
    }

    fn parent(&self, index: usize) -> Option<(usize, &Line<'_>)> {
        let indent = self.0.get(index)?.indent;
        self.0.iter().enumerate().take(index).rfind(|(_, line)| line.indent < indent)
    }

    /// The other keys of a line's mapping.
    fn siblings(&self, index: usize) -> impl Iterator<Item = &Line<'_>> {
        let indent = self.0.get(index).map_or(0, |line| line.indent);
        let opens = move |line: &Line| line.indent < indent || (line.indent == indent && line.starts_item);
        let first = self.0.iter().take(index + 1).rposition(opens).unwrap_or(0);
        let lines = self.0.iter().enumerate().skip(first).take_while(move |(at, line)| *at <= index || !opens(line));
        lines.filter(move |(at, line)| *at != index && line.indent == indent).map(|(_, line)| line)
    }
}

fn values(shape: &Shape) -> Vec<Completion> {
    let names: &[&str] = match shape.bare() {
        Shape::OneOf(names) => names,
        Shape::Bool => &["true", "false"],
        _ => &[],
    };
    let named = names.iter().filter(|name| !name.is_empty());
    named.map(|name| Completion { label: name, takes: None, insert: (*name).to_owned() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: &str = "apiVersion: policy/v1\nkind: PodDisruptionBudget\n";
    const SPREAD: &str = "apiVersion: apps.kruise.io/v1alpha1\nkind: WorkloadSpread\n";

    fn at_bar(text: &str) -> Vec<&'static str> {
        let (before, after) = text.split_once('|').unwrap();
        completions(before, after).into_iter().map(|completion| completion.label).collect()
    }

    #[test]
    fn offers_the_keys_that_are_not_yet_written() {
        let keys = at_bar(&format!("{BUDGET}spec:\n  selector:\n    matchLabels: {{}}\n  m|\n  minAvailable: 1\n"));
        assert_eq!(keys, ["maxUnavailable", "unhealthyPodEvictionPolicy"]);
    }

    #[test]
    fn each_item_of_a_list_has_its_own_keys() {
        let keys = at_bar(&format!("{SPREAD}spec:\n  subsets:\n  - name: a\n    maxReplicas: 1\n  - name: b\n    |"));
        assert!(keys.contains(&"maxReplicas") && !keys.contains(&"name"), "{keys:?}");
    }

    #[test]
    fn finds_the_kind_in_a_list_and_below_the_cursor() {
        let list = "items:\n- kind: Pod\n- spec:\n    selector:\n      |\n  kind: PodDisruptionBudget\n  apiVersion: policy/v1";
        assert_eq!(at_bar(list), ["matchLabels", "matchExpressions"]);
    }

    #[test]
    fn offers_the_values_of_a_key() {
        let text = format!("{SPREAD}spec:\n  scheduleStrategy:\n    adaptive:\n      disableSimulationSchedule: |");
        assert_eq!(at_bar(&text), ["true", "false"]);
    }

    #[test]
    fn offers_nothing_in_other_kinds() {
        assert!(at_bar(&format!("{BUDGET}---\napiVersion: apps/v1\nkind: Deployment\nspec:\n  |")).is_empty());
    }
}
