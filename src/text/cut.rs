//! Decides where documents and `List` items end, by their indentation or their brackets alone.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::brackets::Brackets;
use super::{HELM_SOURCE, LARGEST_OBJECT, LARGEST_WHOLE_LIST, Unreadable};

/// A YAML `List` of up to this many bytes costs too little to be worth cutting.
const SHORT_LIST: usize = 8 << 10;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// What a slice of the input holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Yaml,
    Json,
    /// The start of a JSON `List`, up to and with the bracket that opens its items.
    JsonHead,
    JsonItem,
    Broken(Unreadable),
}

/// Where in the stream the next byte is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Cutter {
    #[default]
    BetweenDocuments,
    JsonItems {
        in_object: bool,
    },
    AfterJsonItems,
    /// kubectl prints a list's `kind` after its items, so a list that lacks one was cut short.
    YamlItems {
        has_kind: bool,
    },
    AfterYamlItems {
        has_kind: bool,
    },
    /// In a document that was given up.
    Skipping,
}

/// One step of progress. Its slice ends where the next step starts.
pub(crate) struct Cut {
    pub slice: Range<usize>,
    /// Nothing for bytes that need no parsing.
    pub form: Option<Form>,
}

impl Cutter {
    /// The next step through `bytes`, or nothing if more bytes are needed or none are left.
    pub fn cut(&mut self, bytes: &[u8], at_end: bool) -> Option<Cut> {
        let text = Text { bytes, at_end };
        let step = match *self {
            Self::BetweenDocuments => text.document(),
            Self::JsonItems { in_object } => text.json_item(in_object),
            Self::AfterJsonItems => text.json_tail(),
            Self::YamlItems { has_kind } => text.yaml_item(has_kind),
            Self::AfterYamlItems { has_kind } => text.yaml_tail(has_kind),
            Self::Skipping => text.skipped(),
        };
        let too_large = Some(Form::Broken(Unreadable::TooLarge));
        let (slice, form, next) = match step {
            Some((slice, Some(_), next)) if slice.len() > LARGEST_OBJECT => (slice, too_large, next),
            None if bytes.len() > LARGEST_OBJECT => (0..bytes.len(), too_large, Self::Skipping),
            step => step?,
        };
        *self = next;
        Some(Cut { slice, form })
    }
}

type Step = Option<(Range<usize>, Option<Form>, Cutter)>;

#[derive(Clone, Copy)]
struct Text<'a> {
    bytes: &'a [u8],
    at_end: bool,
}

enum JsonEnd {
    Closed(usize),
    /// Just past the bracket that opens a list's items.
    Items(usize),
    /// Where it can be seen that the value never closes.
    Broken(usize),
}

impl<'a> Text<'a> {
    fn from(self, offset: usize) -> &'a [u8] {
        self.bytes.get(offset..).unwrap_or_default()
    }

    fn until(self, offset: usize) -> &'a [u8] {
        self.bytes.get(..offset).unwrap_or_default()
    }

    /// The whole lines, each with its offset.
    fn lines(self) -> impl Iterator<Item = (usize, &'a [u8])> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let rest = self.from(offset);
            let last = (self.at_end && !rest.is_empty()).then_some(rest.len());
            let line = rest.get(..memchr(b'\n', rest).map(|end| end + 1).or(last)?)?;
            offset += line.len();
            Some((offset - line.len(), line))
        })
    }

    fn end(self) -> Option<usize> {
        self.at_end.then_some(self.bytes.len())
    }

    fn document(self) -> Step {
        if self.bytes.starts_with(BOM) {
            return Some((0..BOM.len(), None, Cutter::BetweenDocuments));
        }
        let content = self.bytes.trim_ascii_start();
        let start = self.bytes.len() - content.len();
        match signs(content) {
            [Some(b'{'), Some(b'"'), _] => self.json_document(start),
            [Some(b'['), Some(b'{'), Some(b'"')] => Some((0..start + 1, None, Cutter::JsonItems { in_object: false })),
            _ => match self.lines().next()? {
                (_, line) if is_preamble(line) => Some((0..line.len(), None, Cutter::BetweenDocuments)),
                _ => self.yaml_document(),
            },
        }
    }

    fn yaml_document(self) -> Step {
        let (mut items, mut has_kind, mut is_object) = (None, false, false);
        let mut lines = self.lines();
        let end = loop {
            let Some((offset, line)) = lines.next() else { break self.end()? };
            if (offset > 0 && is_marker(line)) || (items.is_some() && offset > LARGEST_WHOLE_LIST) {
                break offset;
            }
            has_kind |= items.is_none() && line.starts_with(b"kind:");
            is_object |= has_kind || line.starts_with(b"apiVersion:");
            if is_object && items.is_none() && line.strip_prefix(b"items:").is_some_and(is_blank) {
                let first =
                    Text { bytes: self.from(offset + line.len()), ..self }.lines().find(|(_, line)| !is_blank(line));
                items = first.filter(|(_, line)| is_item(line)).map(|_| offset + line.len());
            }
        };
        // Items are cut apart so that each is read again by itself, unless they may share anchors.
        match items.filter(|_| end > LARGEST_WHOLE_LIST || (end > SHORT_LIST && !may_have_anchor(self.until(end)))) {
            Some(items) => Some((0..items, None, Cutter::YamlItems { has_kind })),
            None => Some((0..end, Some(Form::Yaml), Cutter::BetweenDocuments)),
        }
    }

    fn yaml_item(self, has_kind: bool) -> Step {
        let mut lines = self.lines().filter(|(_, line)| !is_blank(line));
        let after = Some((0..0, None, Cutter::AfterYamlItems { has_kind }));
        let Some((start, first)) = lines.next() else { return self.end().and(after) };
        if !is_item(first) {
            return after;
        }
        let next = lines.find(|(_, line)| indentation(line) <= indentation(first));
        let end = next.map(|(offset, _)| offset).or(self.end())?;
        Some((start..end, Some(Form::Yaml), Cutter::YamlItems { has_kind }))
    }

    fn yaml_tail(self, has_kind: bool) -> Step {
        let end = self.lines().find(|(_, line)| is_marker(line)).map(|(offset, _)| offset).or(self.end())?;
        let tail = || self.lines().take_while(|(offset, _)| *offset < end).map(|(_, line)| line);
        let fault = if tail().any(|line| line.starts_with(b"- ")) {
            Some(Unreadable::BadList)
        } else {
            (!has_kind && !tail().any(|line| line.starts_with(b"kind:"))).then_some(Unreadable::CutShort)
        };
        Some((0..end, fault.map(Form::Broken), Cutter::BetweenDocuments))
    }

    fn json_document(self, start: usize) -> Step {
        Some(match self.json_end(start, 0)? {
            JsonEnd::Items(end) => (start..end, Some(Form::JsonHead), Cutter::JsonItems { in_object: true }),
            JsonEnd::Closed(end) => (start..end, Some(Form::Json), Cutter::BetweenDocuments),
            JsonEnd::Broken(end) => {
                let end = memmem::find(self.until(end), b"\n---").unwrap_or(end);
                (start..end, Some(Form::Json), Cutter::Skipping)
            }
        })
    }

    fn json_item(self, in_object: bool) -> Step {
        let broken = |at, why| Some((at..at, Some(Form::Broken(why)), Cutter::Skipping));
        let Some(start) = self.bytes.iter().position(|byte| !byte.is_ascii_whitespace() && *byte != b',') else {
            return broken(self.end()?, Unreadable::CutShort);
        };
        match self.from(start) {
            [b']', ..] if in_object => Some((0..start + 1, None, Cutter::AfterJsonItems)),
            [b']', ..] => Some((0..start + 1, None, Cutter::BetweenDocuments)),
            [b'{', ..] => match self.json_end(start, 2)? {
                JsonEnd::Closed(end) => Some((start..end, Some(Form::JsonItem), Cutter::JsonItems { in_object })),
                JsonEnd::Broken(end) | JsonEnd::Items(end) => {
                    Some((start..end, Some(Form::JsonItem), Cutter::Skipping))
                }
            },
            _ => broken(start, Unreadable::BadList),
        }
    }

    fn json_tail(self) -> Step {
        let mut depth = 1;
        let closes = |(_, byte): &(usize, u8)| {
            depth += if matches!(byte, b'{' | b'[') { 1 } else { -1 };
            depth == 0
        };
        match Brackets::new(self.bytes).find(closes) {
            Some((offset, _)) => Some((0..offset + 1, None, Cutter::BetweenDocuments)),
            None => Some((0..self.end()?, Some(Form::Broken(Unreadable::CutShort)), Cutter::Skipping)),
        }
    }

    /// Follows the value that opens at `start`, inside `outer` brackets.
    fn json_end(self, start: usize, outer: usize) -> Option<JsonEnd> {
        let mut depth = outer;
        for (offset, byte) in Brackets::new(self.from(start)) {
            let offset = start + offset;
            match byte {
                b'\n' => return Some(JsonEnd::Broken(offset)),
                b'{' if depth > outer && starts_a_record(self.until(offset)) => {
                    return Some(JsonEnd::Broken(offset - 1));
                }
                b'[' if depth == 1 && ends_in_items_key(self.until(offset)) => match signs(self.from(offset + 1)) {
                    [Some(b'{' | b']'), ..] => return Some(JsonEnd::Items(offset + 1)),
                    _ => depth += 1,
                },
                b'{' | b'[' => depth += 1,
                _ if depth == outer + 1 => return Some(JsonEnd::Closed(offset + 1)),
                _ => depth -= 1,
            }
        }
        self.end().map(JsonEnd::Broken)
    }

    fn skipped(self) -> Step {
        let starts_a_document =
            |line: &[u8]| is_marker(line) || line.starts_with(b"{\"") || line.trim_ascii_end() == b"{";
        if let Some((offset, _)) = self.lines().skip(1).find(|(_, line)| starts_a_document(line)) {
            return Some((0..offset, None, Cutter::BetweenDocuments));
        }
        // The last line end stays, so that the line after it is still seen whole.
        let end = memchr::memrchr(b'\n', self.bytes).filter(|_| !self.at_end).unwrap_or(self.bytes.len());
        (end > 0).then_some((0..end, None, Cutter::Skipping))
    }
}

/// The first three bytes that are not white space.
fn signs(bytes: &[u8]) -> [Option<u8>; 3] {
    let mut signs = bytes.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
    std::array::from_fn(|_| signs.next())
}

fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn is_blank(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

fn is_item(line: &[u8]) -> bool {
    line.trim_ascii_start().strip_prefix(b"-").is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

fn may_have_anchor(text: &[u8]) -> bool {
    memchr::memchr_iter(b'&', text).any(|at| matches!(text.get(at.saturating_sub(1)..at + 2), Some([b' ' | b'[' | b'{' | b',', _, name]) if !b"& ".contains(name)))
}

fn after_marker(line: &[u8]) -> Option<&[u8]> {
    // Files that were joined with `cat` keep their byte order marks.
    let line = line.strip_prefix(BOM).unwrap_or(line);
    let rest = line.strip_prefix(b"---").or_else(|| line.strip_prefix(b"..."))?;
    rest.first().is_none_or(u8::is_ascii_whitespace).then_some(rest)
}

fn is_marker(line: &[u8]) -> bool {
    after_marker(line).is_some()
}

/// Whether this line can come before a document and says nothing about it.
fn is_preamble(line: &[u8]) -> bool {
    // To the parser a bare CR ends a line too, so more than a comment may follow.
    let is_one_line = || !line.trim_ascii_end().contains(&b'\r');
    let is_empty = is_blank(after_marker(line).unwrap_or(line)) && !line.starts_with(HELM_SOURCE.as_bytes());
    (is_empty || line.starts_with(b"%YAML")) && is_one_line()
}

/// A brace at the start of a line, where no value is due, is the next of JSON Lines after a broken one.
fn starts_a_record(before: &[u8]) -> bool {
    before.ends_with(b"\n") && !matches!(before.trim_ascii_end().last(), Some(b'[' | b',' | b':'))
}

fn ends_in_items_key(before: &[u8]) -> bool {
    before.trim_ascii_end().strip_suffix(b":").is_some_and(|key| key.trim_ascii_end().ends_with(b"\"items\""))
}
