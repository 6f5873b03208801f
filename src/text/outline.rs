//! Where each key and value of a document stands. It is worked out only for documents that have findings.

use std::ops::Range;

use foldhash::HashMap;
use granit_parser::{Event, ScalarStyle, StructureStyle};

use super::Position;
use super::yaml::{self, MERGE_KEY};
use crate::field::Step;

/// The nodes of a document in their written order. JSON is outlined as the YAML that it also is.
pub(crate) struct Outline {
    pub text: String,
    nodes: Vec<Node>,
}

pub(crate) struct Node {
    /// In bytes. Of a block collection, only the start is exact.
    pub span: Range<usize>,
    pub style: Style,
    /// The items of a list, or the keys and values of a mapping in turn.
    children: Vec<usize>,
    scalar: String,
    alias_of: Option<usize>,
    is_list: bool,
    is_aliased: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A key has no value. The span is empty, just past the colon.
    Absent,
    Plain,
    Quoted(char),
    BlockScalar,
    Block,
    Flow,
}

/// How far a path led.
pub(crate) struct Spot<'a> {
    /// Nothing for the root and for an item of a list.
    pub key: Option<&'a Node>,
    pub value: &'a Node,
    pub parent: Option<&'a Node>,
    /// How many steps of the path exist.
    pub depth: usize,
    /// Whether an anchor makes this text stand in more than one place.
    pub shared: bool,
}

impl Outline {
    pub fn new(text: String) -> Self {
        let (mut nodes, mut open) = (Vec::<Node>::new(), Vec::<usize>::new());
        let mut anchors = HashMap::default();
        for (event, span) in yaml::events(&text).map_while(Result::ok) {
            let is_list = matches!(event, Event::SequenceStart { .. });
            let (style, anchor, scalar, alias_of) = match event {
                Event::Scalar { value, style, anchor_id, .. } => (style.into(), anchor_id, value.into_owned(), None),
                Event::Alias { anchor_id, .. } => (Style::Plain, 0, String::new(), anchors.get(&anchor_id).copied()),
                Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                    let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
                    (style, anchor_id, String::new(), None)
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    if let Some(closed) = open.pop().and_then(|id| nodes.get_mut(id)) {
                        closed.span.end = span.byte_range().unwrap_or_default().end;
                    }
                    continue;
                }
                _ => continue,
            };
            let id = nodes.len();
            if let Some(parent) = open.last().and_then(|parent| nodes.get_mut(*parent)) {
                parent.children.push(id);
            }
            if let Some(original) = alias_of.and_then(|original: usize| nodes.get_mut(original)) {
                original.is_aliased = true;
            }
            anchors.extend((anchor != 0).then_some((anchor, id)));
            open.extend(matches!(style, Style::Block | Style::Flow).then_some(id));
            let mut span = span.byte_range().unwrap_or_default();
            if let Some(key) = nodes.last().filter(|_| style == Style::Absent) {
                let rest = text.get(key.span.end..).unwrap_or_default();
                let end = text.len() - rest.trim_start_matches(' ').strip_prefix(':').unwrap_or(rest).len();
                span = end..end;
            }
            nodes.push(Node { span, style, children: Vec::new(), scalar, alias_of, is_list, is_aliased: false });
        }
        Self { text, nodes }
    }

    /// Follows `steps` as far as they exist.
    pub fn find<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Option<Spot<'_>> {
        let mut spot = Spot { key: None, value: self.nodes.first()?, parent: None, depth: 0, shared: false };
        for step in steps {
            let parent = self.resolved(spot.value);
            let found = match step {
                Step::Key(key) => self.entry(parent, key).map(|(key, value, merged)| (Some(key), value, merged)),
                Step::Index(index) => self.children(parent).nth(*index).map(|item| (None, item, false)),
            };
            let Some((key, value, merged)) = found else { return Some(spot) };
            let shared = spot.shared || merged || value.is_aliased || value.alias_of.is_some();
            spot = Spot { key, value, parent: Some(parent), depth: spot.depth + 1, shared };
        }
        Some(spot)
    }

    /// Where a byte stands in the document.
    pub fn position(&self, offset: usize) -> Position {
        Position::START.after(self.text.as_bytes().get(..offset).unwrap_or_default())
    }

    pub fn children<'a>(&'a self, node: &'a Node) -> impl DoubleEndedIterator<Item = &'a Node> {
        node.children.iter().filter_map(|id| self.nodes.get(*id))
    }

    fn resolved<'a>(&'a self, node: &'a Node) -> &'a Node {
        node.alias_of.and_then(|id| self.nodes.get(id)).unwrap_or(node)
    }

    /// The key and the value that count for `name`, and whether they came through a merge.
    fn entry<'a>(&'a self, mapping: &'a Node, name: &str) -> Option<(&'a Node, &'a Node, bool)> {
        mapping.children.as_chunks().0.iter().rev().find_map(|[key, value]| {
            let (key, value) = (self.nodes.get(*key)?, self.nodes.get(*value)?);
            if key.scalar != MERGE_KEY {
                return (key.scalar == name).then_some((key, value, false));
            }
            let merged = self.resolved(value);
            let sources = self.children(merged).filter(|_| merged.is_list).chain((!merged.is_list).then_some(merged));
            let mut found = sources.filter_map(|source| self.entry(self.resolved(source), name));
            found.next().map(|(key, value, _)| (key, value, true))
        })
    }
}

impl From<ScalarStyle> for Style {
    fn from(style: ScalarStyle) -> Self {
        match style {
            ScalarStyle::Plain { implicit: true, .. } => Self::Absent,
            ScalarStyle::Plain { .. } => Self::Plain,
            ScalarStyle::SingleQuoted { .. } => Self::Quoted('\''),
            ScalarStyle::DoubleQuoted { .. } => Self::Quoted('"'),
            _ => Self::BlockScalar,
        }
    }
}
