//! Where in a file a finding points.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;

use crate::field::Step;
use crate::text::outline::Outline;
use crate::text::{HELM_SOURCE, Origin, Position, Source};
use crate::value::Text;
use crate::words::printable;

/// A key in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    /// As it was named.
    pub file: Text,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// Just past the key.
    pub end_column: usize,
    /// The chart's file that Helm rendered its document from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Text>,
    /// Its line, unless that could be part of a Secret.
    #[serde(skip)]
    pub snippet: Option<Snippet>,
}

/// A line of the input, shortened around its key and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snippet {
    /// What stands before the key.
    pub before: String,
    /// The key.
    pub key: String,
    /// What stands after it.
    pub after: String,
}

impl Location {
    /// How many characters a snippet shows on each side.
    const CONTEXT: usize = 60;

    pub(crate) fn at(file: Text, Position { line, column }: Position) -> Self {
        Self { file, line, column, end_column: column + 1, template: None, snippet: None }
    }

    /// Takes the snippet from `text`, in which the key is `length` characters at `position`.
    pub(crate) fn show(&mut self, text: &str, position: Position, length: usize) {
        let Some(line) = text.lines().nth(position.line.saturating_sub(1)) else { return };
        let start = position.column.saturating_sub(1);
        let part = |characters: Range<usize>| {
            let part: String = line.chars().skip(characters.start).take(characters.len()).collect();
            printable(&part.replace('\t', " ")).into_owned()
        };
        let end = start + length.min(Self::CONTEXT);
        let before = part(start.saturating_sub(Self::CONTEXT)..start);
        self.snippet = Some(Snippet { before, key: part(start..end), after: part(end..end + Self::CONTEXT) });
    }
}

/// Finds keys, and outlines each document once for the findings that follow one another in it.
#[derive(Default)]
pub(crate) struct Locator {
    outlines: foldhash::HashMap<*const Source, (Arc<Source>, Rc<Outline>)>,
    latest_small: Option<*const Source>,
}

impl Locator {
    /// A document longer than this is probably a `List`, to which findings will return.
    const WORTH_KEEPING: usize = 32 << 10;

    pub fn outline(&mut self, source: &Arc<Source>) -> Rc<Outline> {
        let key = Arc::as_ptr(source);
        if let Some((_, outline)) = self.outlines.get(&key) {
            return outline.clone();
        }
        let outline = Rc::new(Outline::new(source.text()));
        if outline.text.len() < Self::WORTH_KEEPING
            && let Some(earlier) = self.latest_small.replace(key)
        {
            self.outlines.remove(&earlier);
        }
        self.outlines.insert(key, (source.clone(), outline.clone()));
        outline
    }

    /// The key at `steps`, or the deepest one on the way that exists.
    pub fn locate(&mut self, origin: &Origin, steps: &[Step]) -> Location {
        let whole = || Location::at(origin.file.clone(), origin.start);
        let Some(source) = &origin.source else { return whole() };
        let outline = self.outline(source);
        let Some(spot) = outline.find(origin.within.iter().chain(steps)) else { return whole() };
        let node = spot.key.or_else(|| outline.children(spot.value).next()).unwrap_or(spot.value);
        let position = outline.position(node.span.start);
        let key = outline.text.get(node.span.clone()).and_then(|key| key.lines().next()).unwrap_or_default();
        let length = key.chars().count().max(1);

        let mut location = Location::at(origin.file.clone(), origin.start.offset_by(position));
        location.end_column = location.column + length;
        if !source.confidential {
            location.show(&outline.text, position, length);
            location.template =
                outline.text.strip_prefix(HELM_SOURCE).and_then(|rest| rest.lines().next()).map(Into::into);
        }
        location
    }
}
