//! Parses slices, and turns what they hold into objects, or into findings where it cannot.

use std::cell::OnceCell;
use std::sync::Arc;

use super::File;
use super::framer::{Frame, ItemType};
use super::header::{self, Header};
use crate::field::{Faults, Field, Step};
use crate::model::{Extent, Input, Kind, Object, View, masks};
use crate::report::{Finding, Location, Locator, Severity};
use crate::text::{Form, Origin, Position, Source, SyntaxError, Unreadable, parse};
use crate::value::{Scratch, Value};

pub(super) struct DocumentReader<'a> {
    file: &'a File,
    input: Input,
    scratch: Scratch,
    locator: Locator,
}

struct Document<'a> {
    text: &'a str,
    start: Position,
    is_json: bool,
    root: &'a Value,
    source: OnceCell<Arc<Source>>,
}

impl<'a> DocumentReader<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, input: Input::default(), scratch: Scratch::for_many_objects(), locator: Locator::default() }
    }

    pub fn finish(self) -> Input {
        self.input
    }

    pub fn read(&mut self, frame: &Frame, bytes: &[u8]) {
        let is_json = frame.form != Form::Yaml;
        let parsed = match (&frame.form, simdutf8::compat::from_utf8(bytes)) {
            (Form::Broken(why), _) => Err(SyntaxError { why: why.clone(), position: Position::START }),
            (_, Err(error)) => {
                let position = Position::START.after(bytes.split_at(error.valid_up_to()).0);
                Err(SyntaxError { why: Unreadable::NotUtf8, position })
            }
            (_, Ok(text)) => parse(text, is_json.then_some(masks::BY_KIND), &mut self.scratch).map(|root| (text, root)),
        };
        match parsed {
            Ok((text, root)) => {
                let document = Document { text, start: frame.start, is_json, root: &root, source: OnceCell::new() };
                self.take(&document, &root, frame.item_type.as_ref(), &mut Vec::new());
            }
            Err(error) => self.refuse(frame, &String::from_utf8_lossy(bytes), error),
        }
    }

    /// Takes in an object, or every object of a list.
    fn take(&mut self, document: &Document, value: &Value, item_type: Option<&ItemType>, within: &mut Vec<Step>) {
        match (value, value.get("items")) {
            (Value::Null, _) => {}
            (Value::List(items), _) => {
                for (index, item) in items.iter().enumerate() {
                    within.push(Step::Index(index));
                    self.take(document, item, item_type, within);
                    within.pop();
                }
            }
            (_, items @ Value::List(_)) => {
                within.push(Step::Key("items".into()));
                self.take(document, items, ItemType::of(value).as_ref(), within);
                within.pop();
                if value.has("apiVersion") && !value.has("kind") {
                    let end = document.start.after(document.text.trim_end().as_bytes());
                    self.report(&Unreadable::CutShort, Location::at(self.file.name.clone(), end));
                }
            }
            _ => match item_type.filter(|_| !value.has("kind")) {
                Some(ItemType { api_version, kind }) => {
                    let mut typed = value.clone();
                    *typed.entry("apiVersion") = api_version.clone().into();
                    *typed.entry("kind") = kind.clone().into();
                    self.take_object(document, &typed, within);
                }
                None => self.take_object(document, value, within),
            },
        }
    }

    fn take_object(&mut self, document: &Document, value: &Value, within: &[Step]) {
        let origin = |keep_text: bool| Origin {
            file: self.file.name.clone(),
            start: document.start,
            source: keep_text.then(|| document.source()),
            within: within.to_vec(),
        };
        match header::recognise(value) {
            Header::Foreign => self.input.skipped += 1,
            Header::Faulty(fault) => {
                let mut finding = Finding::invalid(fault.clone(), None);
                finding.location = Some(self.locator.locate(&origin(true), &fault.place.steps));
                self.input.problems.push(finding);
            }
            Header::Known(kind) => {
                self.input.read += 1;
                let origin = origin(kind.keeps_source() && (self.file.keeps_text || !value.get("metadata").has("uid")));
                let extent =
                    if document.is_json && masks::hides_template(kind) { Extent::Masked } else { Extent::Whole };
                let object = Object::new(kind, value, &self.file.namespace, Some(origin), extent);
                self.input
                    .problems
                    .extend(object.as_ref().and_then(|object| unreadable_size(object, &mut self.locator)));
                self.input.objects.extend(object);
            }
        }
    }

    fn refuse(&mut self, frame: &Frame, text: &str, SyntaxError { mut why, mut position }: SyntaxError) {
        let is_manifest = matches!(frame.form, Form::JsonItem) || text.contains("apiVersion");
        if self.file.found_in_folder && !is_manifest && !matches!(why, Unreadable::CutShort | Unreadable::BadList) {
            self.input.skipped += 1;
            return;
        }
        if let Some(cause) = likely_cause(text, position).filter(|_| frame.form == Form::Yaml) {
            (why, position) = cause;
        }
        let mut location = Location::at(self.file.name.clone(), frame.start.offset_by(position));
        // The line is shown only where it is certain that it is no part of a Secret.
        let names_a_kind =
            text.lines().any(|line| line.strip_prefix("kind:").and_then(|kind| Kind::named(kind.trim())).is_some());
        if names_a_kind && !text.contains("Secret") {
            location.show(text, position, 1);
        }
        self.report(&why, location);
    }

    fn report(&mut self, why: &Unreadable, location: Location) {
        let repeats = |earlier: &Finding| *why == Unreadable::Template && earlier.rule == why.rule();
        if !self.input.problems.iter().rev().take(1).any(repeats) {
            self.input.problems.push(Finding::unreadable(why.rule(), why.to_string(), why.hint(), location));
        }
    }
}

/// Workloads are not validated, but no answer should rest in silence on a size that was guessed.
fn unreadable_size(object: &Object, locator: &mut Locator) -> Option<Finding> {
    let View::Workload(workload) = &object.0 else { return None };
    let key = workload.unreadable_size()?;
    let mut faults = Faults::default();
    faults
        .add(
            &Field::SPEC.key(key),
            format!("`{key}` is not a number, so its size is unknown"),
            "render the manifest first",
        )
        .rule("wrong-type");
    object.meta().findings(faults.0, locator).pop().map(|finding| Finding { severity: Severity::Warning, ..finding })
}

/// What is likely behind a YAML error at `error`, where it stands on that line or next to it.
fn likely_cause(text: &str, error: Position) -> Option<(Unreadable, Position)> {
    let signs = [("{{", Unreadable::Template), ("\u{a0}", Unreadable::NoBreakSpace), ("```", Unreadable::Markdown)];
    // Further off, these stand in strings that parse well, as the actions of alerting rules do.
    let mut near = text.lines().zip(1..).take(error.line + 1).skip(error.line.saturating_sub(2));
    near.find_map(|(content, line)| {
        let found = signs.iter().find_map(|(sign, why)| Some((content.split_once(sign)?.0, why.clone())));
        found.map(|(before, why)| (why, Position { line, column: before.chars().count() + 1 }))
    })
}

impl Document<'_> {
    fn source(&self) -> Arc<Source> {
        self.source.get_or_init(|| Arc::new(Source::new(self.text, self.is_json, holds_secret(self.root)))).clone()
    }
}

pub(super) fn holds_secret(value: &Value) -> bool {
    // Where a `---` is missing, one mapping has the keys of several objects.
    let mut kinds = value.entries().iter().filter(|(key, _)| key == "kind").map(|(_, kind)| kind.str());
    let has_data = || value.has("data") || value.has("stringData");
    let mut is_secret =
        || kinds.any(|kind| kind == "Secret") || (Kind::named(value.get("kind").str()).is_none() && has_data());
    is_secret() || value.items().iter().chain(value.get("items").items()).any(holds_secret)
}
