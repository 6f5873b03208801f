//! Streams one file into batches of slices that can be parsed in any order, on any thread.

use std::io::{self, Read};
use std::ops::Range;

use super::File;
use super::document::DocumentReader;
use crate::model::Input;
use crate::text::{Cut, Cutter, Form, Position, Unreadable, is_binary};
use crate::value::{Text, Value};

/// Small enough to stay in a core's cache between being framed and being parsed.
const BATCH: usize = 256 << 10;

/// Cuts the UTF-8 bytes of one file into [`Batch`]es, holding little more than one of them at a time.
pub struct Framer<R> {
    file: File,
    bytes: Option<R>,
    cutter: Cutter,
    /// What has been read but not yet cut, and where it starts.
    pending: Vec<u8>,
    position: Position,
    item_type: Option<ItemType>,
}

/// What the items of a list such as `PodList` are, since they do not say.
#[derive(Clone)]
pub(super) struct ItemType {
    pub api_version: Text,
    pub kind: Text,
}

impl ItemType {
    pub fn of(list: &Value) -> Option<Self> {
        let kind = list.get("kind").str().strip_suffix("List").filter(|kind| !kind.is_empty())?;
        Some(Self { api_version: list.get("apiVersion").text(), kind: kind.into() })
    }
}

/// Whole documents and `List` items, not yet parsed.
pub struct Batch {
    file: File,
    bytes: Vec<u8>,
    frames: Vec<Frame>,
}

pub(super) struct Frame {
    slice: Range<usize>,
    pub start: Position,
    pub form: Form,
    pub item_type: Option<ItemType>,
}

impl<R: Read> Framer<R> {
    /// Starts on a file.
    pub fn new(file: File, bytes: R) -> Self {
        let (cutter, position) = (Cutter::default(), Position::START);
        Self { file, bytes: Some(bytes), cutter, pending: Vec::new(), position, item_type: None }
    }

    fn frames(&mut self, bytes: &[u8], at_end: bool) -> Vec<Frame> {
        let (mut frames, mut rest) = (Vec::new(), bytes);
        while let Some(Cut { slice, form }) = self.cutter.cut(rest, at_end) {
            let offset = bytes.len() - rest.len();
            let (passed, after) = rest.split_at(slice.end);
            let (gap, content) = passed.split_at(slice.start);
            let start = self.position.after(gap);
            (self.position, rest) = (start.after(content), after);
            match form {
                Some(Form::JsonHead) => {
                    let list = serde_json::from_slice(&[content, b"]}"].concat());
                    self.item_type = ItemType::of(&list.unwrap_or_default());
                }
                Some(form) => {
                    let item_type = self.item_type.clone().filter(|_| form == Form::JsonItem);
                    frames.push(Frame { slice: offset + slice.start..offset + slice.end, start, form, item_type });
                }
                None => {}
            }
        }
        self.pending = rest.to_vec();
        frames
    }
}

impl<R: Read> Iterator for Framer<R> {
    type Item = io::Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut source = self.bytes.take()?;
        // Doubling keeps the cost of one long document in step with its length.
        let wanted = BATCH.max(self.pending.len());
        let mut bytes = Vec::with_capacity(self.pending.len() + wanted);
        bytes.append(&mut self.pending);
        let at_end = match source.by_ref().take(wanted as u64).read_to_end(&mut bytes) {
            Ok(read) => read < wanted,
            Err(error) => return Some(Err(error)),
        };
        let frames = if self.position == Position::START && is_binary(&bytes) {
            vec![Frame { slice: 0..0, start: self.position, form: Form::Broken(Unreadable::Binary), item_type: None }]
        } else {
            self.bytes = (!at_end).then_some(source);
            self.frames(&bytes, at_end)
        };
        Some(Ok(Batch { file: self.file.clone(), bytes, frames }))
    }
}

impl Batch {
    /// Parses this batch. [`Input::extend`] joins the results, which must be given to it in the order of the batches.
    pub fn parse(&self) -> Input {
        let mut reader = DocumentReader::new(&self.file);
        for frame in &self.frames {
            reader.read(frame, self.bytes.get(frame.slice.clone()).unwrap_or_default());
        }
        reader.finish()
    }
}
