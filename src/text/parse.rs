//! One document to a value, through serde_json or the YAML parser.

use serde::de::DeserializeSeed;

use super::unindent::unindent;
use super::{LARGEST_OBJECT, Position, SyntaxError, Unreadable, yaml};
use crate::value::{Mask, Masked, Scratch, Value};

/// A document that is neither YAML nor JSON.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {}, column {}: {cause}", position.line, position.column)]
pub struct ParseError {
    pub(super) position: Position,
    pub(super) cause: String,
}

/// Parses one YAML or JSON document that is no manifest, such as a settings file.
pub fn parse_document(text: &str) -> Result<Value, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    let parsed = if text.len() > LARGEST_OBJECT {
        Err(SyntaxError { why: Unreadable::TooLarge, position: Position::START })
    } else {
        parse(text, text.trim_start().starts_with('{').then_some(Mask::All), &mut Scratch::default())
    };
    parsed.map_err(|error| ParseError { position: error.position, cause: error.why.to_string() })
}

/// Parses one document, as JSON if a mask is given. Like kubectl, it tries YAML on what only looks like JSON.
pub(crate) fn parse(text: &str, json: Option<Mask>, scratch: &mut Scratch) -> Result<Value, SyntaxError> {
    let Some(mask) = json else { return yaml::load(text, &mut scratch.strings) };
    let mut buffer = std::mem::take(&mut scratch.buffer);
    let mut json = |text| {
        let mut parser = serde_json::Deserializer::from_str(text);
        let value = Masked { mask: &mask, float: Value::number_from_file, scratch }.deserialize(&mut parser)?;
        parser.end().map(|()| value)
    };
    // An error must have the column of the text as it was written.
    let value = json(unindent(text, &mut buffer)).or_else(|_| json(text));
    scratch.buffer = buffer;
    value.or_else(|error| {
        *scratch = Scratch::default();
        yaml::load(text, &mut scratch.strings)
            .map_err(|as_yaml| if as_yaml.why == Unreadable::TooDeep { as_yaml } else { error.into() })
    })
}

impl From<serde_json::Error> for SyntaxError {
    fn from(error: serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let why = if error.is_eof() { Unreadable::CutShort } else { Unreadable::Json(cause.to_owned()) };
        Self { why, position: Position { line: error.line(), column: error.column().max(1) } }
    }
}
