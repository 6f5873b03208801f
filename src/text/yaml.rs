//! Builds one YAML document into a value, with kubectl's rules for keys, aliases and merges.

use foldhash::{HashMap, HashSet};
use granit_parser::{ErrorKind, Event, Marker, Options, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::source::Position;
use super::{DEEPEST_NESTING, LARGEST_OBJECT, SyntaxError, Unreadable, scalar};
use crate::value::{Interner, Text, Value};

pub(super) const MERGE_KEY: &str = "<<";

/// A parser that agrees with libyaml, on which kubectl's is modelled.
pub(super) fn events(text: &str) -> Parser<'_, StrInput<'_>> {
    let mut options = Options::default();
    options.block_scalar_eof_without_line_feed = true;
    Parser::new_from_str_with_options(text, options)
}

pub(super) fn load(text: &str, strings: &mut Interner) -> Result<Value, SyntaxError> {
    let mut loader = Loader::default();
    let mut document = None;
    for event in events(text) {
        let (event, span) = event?;
        let fail = |why| SyntaxError { why, position: span.start.into() };
        if document.is_some() && matches!(event, Event::DocumentStart { .. }) {
            return Err(fail(Unreadable::SecondDocument));
        }
        if let Some(root) = loader.take(event, strings).map_err(fail)? {
            document = Some(root);
        }
    }
    Ok(document.unwrap_or_default())
}

#[derive(Default)]
struct Loader {
    open: Vec<Collection>,
    /// The finished children of every open collection; a mapping's alternate between key and value.
    children: Vec<Value>,
    anchors: HashMap<usize, (Value, Extent)>,
    /// About how many bytes the document would take with every alias written out.
    size: usize,
}

struct Collection {
    is_mapping: bool,
    first_child: usize,
    anchor: usize,
    size_before: usize,
    deepest_child: usize,
}

#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    depth: usize,
}

impl Loader {
    const NODE_SIZE: usize = 8;

    /// Takes one event, and returns the document if that finishes it.
    fn take(&mut self, event: Event, strings: &mut Interner) -> Result<Option<Value>, Unreadable> {
        let size_before = self.size;
        let (value, anchor, size_before, depth) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.size += Self::NODE_SIZE + value.len();
                (scalar_value(&value, &style, tag.as_deref(), strings), anchor_id, size_before, 0)
            }
            Event::Alias { anchor_id, .. } => {
                let (value, extent) = self.anchors.get(&anchor_id).ok_or(Unreadable::AliasInsideAnchor)?;
                self.size += extent.size;
                if self.size > LARGEST_OBJECT {
                    return Err(Unreadable::AliasBomb);
                }
                (value.clone(), 0, size_before, extent.depth)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let (is_mapping, first_child) = (matches!(event, Event::MappingStart { .. }), self.children.len());
                self.open.push(Collection {
                    is_mapping,
                    first_child,
                    anchor: anchor_id,
                    size_before,
                    deepest_child: 0,
                });
                self.size += Self::NODE_SIZE;
                return if self.open.len() > DEEPEST_NESTING { Err(Unreadable::TooDeep) } else { Ok(None) };
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(closed) = self.open.pop() else { return Ok(None) };
                let children = self.children.drain(closed.first_child..);
                let value = if closed.is_mapping { mapping(children)? } else { children.collect() };
                (value, closed.anchor, closed.size_before, closed.deepest_child + 1)
            }
            _ => return Ok(None),
        };
        if self.open.len() + depth > DEEPEST_NESTING {
            return Err(Unreadable::TooDeep);
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), Extent { size: self.size - size_before, depth }));
        }
        let Some(parent) = self.open.last_mut() else { return Ok(Some(value)) };
        let is_key = parent.is_mapping && (self.children.len() - parent.first_child).is_multiple_of(2);
        if is_key && depth > 0 {
            return Err(Unreadable::ComplexKey);
        }
        parent.deepest_child = parent.deepest_child.max(depth);
        self.children.push(value);
        Ok(None)
    }
}

fn scalar_value(text: &str, style: &ScalarStyle, tag: Option<&Tag>, strings: &mut Interner) -> Value {
    let resolves = match tag.and_then(Tag::core_suffix) {
        Some(suffix) => matches!(suffix, "int" | "float" | "bool" | "null"),
        None => matches!(style, ScalarStyle::Plain { .. }),
    };
    resolves.then(|| scalar::resolve(text)).flatten().unwrap_or_else(|| strings.text(text).into())
}

fn mapping(mut children: std::vec::Drain<Value>) -> Result<Value, Unreadable> {
    let merges = children.as_slice().iter().step_by(2).any(|key| key.as_str() == Some(MERGE_KEY));
    let entries = (0..children.len() / 2).map(|_| {
        let key = match children.next().unwrap_or_default() {
            Value::Text(key) => key,
            other => other.to_string().into(),
        };
        (key, children.next().unwrap_or_default())
    });
    if merges { merged(entries.collect()) } else { Ok(entries.collect()) }
}

/// kubectl applies entries in their written order, so a merge also overrides the keys that stand before it.
fn merged(entries: Vec<(Text, Value)>) -> Result<Value, Unreadable> {
    let (mut written, mut merged_in) = (HashSet::default(), HashSet::default());
    let mut kept = Vec::new();
    for (key, value) in entries.iter().rev() {
        if key != MERGE_KEY {
            written.insert(key);
            kept.extend((!merged_in.contains(key)).then_some((key, value)));
            continue;
        }
        for source in if let Value::List(sources) = value { sources } else { std::slice::from_ref(value) } {
            let entries = source.as_map().ok_or(Unreadable::BadMerge)?.entries().iter().rev();
            let new = entries.filter(|(key, _)| !written.contains(key) && merged_in.insert(key));
            kept.extend(new.map(|(key, value)| (key, value)));
        }
    }
    Ok(kept.into_iter().rev().map(|(key, value)| (key.clone(), value.clone())).collect())
}

impl From<Marker> for Position {
    fn from(marker: Marker) -> Self {
        Self { line: marker.line(), column: marker.col() + 1 }
    }
}

impl From<ScanError> for SyntaxError {
    fn from(error: ScanError) -> Self {
        let too_deep = matches!(error.kind(), ErrorKind::RecursionLimitExceeded);
        Self {
            why: if too_deep { Unreadable::TooDeep } else { Unreadable::Yaml(error.info()) },
            position: (*error.marker()).into(),
        }
    }
}
