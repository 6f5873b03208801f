//! Turns an edit of an object into a change of its text that leaves comments, order, quoting and line ends alone.

use std::ops::Range;

use crate::field::Step;
use crate::report::{yaml_lines, yaml_scalar};
use crate::rules::Edit;
use crate::text::outline::{Node, Outline, Spot, Style};
use crate::value::Value;

pub(super) type Splice = (Range<usize>, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// An anchor would carry the change to other places.
    Shared,
    /// The text has a form that is not edited here.
    Form,
}

/// `splices` must be in order.
pub(super) fn spliced(text: &str, splices: &[Splice]) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in splices {
        result.extend([text.get(done..range.start).unwrap_or_default(), replacement]);
        done = range.end;
    }
    result + text.get(done..).unwrap_or_default()
}

pub(super) struct Editor<'a> {
    pub outline: &'a Outline,
    /// The way from the document to the object.
    pub within: &'a [Step],
    pub is_json: bool,
}

impl Editor<'_> {
    pub fn splices(&self, edit: &Edit) -> Result<Vec<Splice>, Obstacle> {
        let spot = self.outline.find(self.within.iter().chain(edit.steps())).ok_or(Obstacle::Form)?;
        if spot.shared {
            return Err(Obstacle::Shared);
        }
        let missing = edit.steps().get(spot.depth.saturating_sub(self.within.len())..).unwrap_or_default();
        let splices = match (edit, missing) {
            (Edit::Set { value, .. }, []) => self.scalar(spot.value, value).map(|splice| vec![splice]),
            (Edit::Set { value, .. }, _) => self.add(spot.value, missing, value.clone()),
            (Edit::Append { item, .. }, []) => self.insert(spot.value, &Value::from_iter([item.clone()])),
            (Edit::Append { item, .. }, _) => self.add(spot.value, missing, Value::from_iter([item.clone()])),
            (Edit::Replace { key, value, .. }, []) => {
                let key = spot.key.and_then(|node| self.scalar(node, &key.clone().into()));
                [key].into_iter().chain(value.present().map(|value| self.scalar(spot.value, value))).collect()
            }
            (Edit::Remove { .. }, []) => self.remove(&spot).map(|range| vec![(range, String::new())]),
            _ => None,
        };
        splices.ok_or(Obstacle::Form)
    }

    fn text(&self, range: Range<usize>) -> &str {
        self.outline.text.get(range).unwrap_or_default()
    }

    fn line_end(&self) -> &'static str {
        if self.outline.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// The line that holds `offset`, without its end.
    fn line(&self, offset: usize) -> Range<usize> {
        let rest = self.text(offset..self.outline.text.len());
        self.text(0..offset).rfind('\n').map_or(0, |end| end + 1)
            ..offset + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }

    fn scalar(&self, node: &Node, value: &Value) -> Option<Splice> {
        let written = match (node.style, value) {
            (Style::Block | Style::Flow | Style::BlockScalar, _) => return None,
            (Style::Quoted(quote), Value::Text(text)) => format!("{quote}{text}{quote}"),
            (Style::Absent, _) => format!(" {}", self.inline(value)),
            _ => self.inline(value),
        };
        Some((node.span.clone(), written))
    }

    /// A value on one line.
    fn inline(&self, value: &Value) -> String {
        match value {
            Value::Map(_) => format!("{{{}}}", self.inline_content(value)),
            Value::List(_) => format!("[{}]", self.inline_content(value)),
            _ if self.is_json => value.to_string(),
            _ => yaml_scalar(value),
        }
    }

    fn inline_content(&self, collection: &Value) -> String {
        let entries = collection
            .entries()
            .iter()
            .map(|(key, value)| format!("{}: {}", self.inline(&key.clone().into()), self.inline(value)));
        entries.chain(collection.items().iter().map(|item| self.inline(item))).collect::<Vec<_>>().join(", ")
    }

    fn add(&self, mapping: &Node, path: &[Step], value: Value) -> Option<Vec<Splice>> {
        let nested = path.iter().rev().try_fold(value, |inner, step| match step {
            Step::Key(key) => Some(Value::from_iter([(key.clone(), inner)])),
            Step::Index(_) => None,
        })?;
        self.insert(mapping, &nested)
    }

    /// Puts the entries or items of `more` at the end of a collection.
    fn insert(&self, collection: &Node, more: &Value) -> Option<Vec<Splice>> {
        let last = self.outline.children(collection).next_back();
        let first = self.outline.children(collection).next().map_or(collection.span.start, |first| first.span.start);
        let lead = self.text(self.line(first).start..first);
        let (offset, text) = match (collection.style, last) {
            (Style::Flow, None) => (collection.span.start + 1, self.inline_content(more)),
            (Style::Flow, Some(last)) if lead.trim().is_empty() => {
                (last.span.end, format!(",{}{lead}{}", self.line_end(), self.inline_content(more)))
            }
            (Style::Flow, Some(last)) => (last.span.end, format!(", {}", self.inline_content(more))),
            (Style::Block, Some(last)) => {
                let lead = if more.as_map().is_some() { lead } else { lead.rsplit_once('-')?.0 };
                let indentation = " ".repeat(lead.chars().count());
                let lines = yaml_lines(more).into_iter().map(|line| format!("{}{indentation}{line}", self.line_end()));
                (self.line(self.end(last)).end, lines.collect())
            }
            _ => return Some(vec![self.scalar(collection, more)?]),
        };
        Some(vec![(offset..offset, text)])
    }

    /// Just past the last character of a node.
    fn end(&self, node: &Node) -> usize {
        match self.outline.children(node).next_back() {
            Some(last) if node.style == Style::Block => self.end(last),
            _ => self.text(0..node.span.end).trim_end().len(),
        }
    }

    fn remove(&self, spot: &Spot) -> Option<Range<usize>> {
        let (start, end) = (spot.key?.span.start, self.end(spot.value));
        let siblings = || self.outline.children(spot.parent.unwrap_or(spot.value));
        let next = siblings().map(|node| node.span.start).find(|next| *next >= end);
        let (first_line, last_line) = (self.line(start), self.line(end));
        let stands_alone = spot.parent?.style == Style::Block && self.text(first_line.start..start).trim().is_empty();
        match (stands_alone, self.text(end..last_line.end).find('#')) {
            (true, Some(comment)) => Some(start..end + comment),
            (true, None) => Some(first_line.start.checked_sub(self.line_end().len())?..last_line.end),
            (false, _) => {
                let previous = || siblings().map(|node| self.end(node)).rfind(|previous| *previous <= start);
                next.map(|next| start..next)
                    .or_else(|| Some(previous()?..end))
                    .filter(|range| !self.text(range.clone()).contains('#'))
            }
        }
    }
}
