//! Why a document could not be read, in the user's words.

use super::source::Position;
use super::{DEEPEST_NESTING, LARGEST_OBJECT};

pub(crate) struct SyntaxError {
    pub why: Unreadable,
    /// Within the text that was parsed.
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("this is not valid YAML: {0}")]
    Yaml(String),
    #[error("this is not valid JSON: {0}")]
    Json(String),
    #[error("this is a template that has not been rendered")]
    Template,
    #[error("this is a no-break space, which YAML does not take for a space")]
    NoBreakSpace,
    #[error("this is a fence of Markdown, not YAML")]
    Markdown,
    #[error("this file is not text")]
    Binary,
    #[error("this line is not UTF-8")]
    NotUtf8,
    #[error("the input ends in the middle of a document")]
    CutShort,
    #[error("this is not an item of the list, so what follows it was not read")]
    BadList,
    #[error("this is not a JSON list of objects")]
    NoList,
    #[error("this document is larger than {} MiB", LARGEST_OBJECT >> 20)]
    TooLarge,
    #[error("this document nests more than {DEEPEST_NESTING} levels deep")]
    TooDeep,
    #[error("the aliases of this document expand to more than {} MiB", LARGEST_OBJECT >> 20)]
    AliasBomb,
    #[error("this alias stands inside the value that it refers to")]
    AliasInsideAnchor,
    #[error("a key must be a string, not a list or a mapping")]
    ComplexKey,
    #[error("`<<` can merge only mappings")]
    BadMerge,
    #[error("a second document starts here, but not on a line of its own")]
    SecondDocument,
}

impl Unreadable {
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Template => "unrendered-template",
            Self::TooLarge | Self::TooDeep | Self::AliasBomb => "over-limit",
            _ => "syntax",
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Yaml(_) => "check the indentation and the quotes here and on the line before",
            Self::NoBreakSpace => "replace it with a plain space; text that is copied from a web page often has them",
            Self::Markdown => "remove the lines of backticks",
            Self::Json(_) | Self::BadList | Self::NoList => "check the commas, quotes and brackets before this place",
            Self::Template => "render it first: `helm template CHART | leeway check -`",
            Self::Binary => "give YAML or JSON, unpacked, in UTF-8 or in UTF-16 with a byte order mark",
            Self::NotUtf8 => "save the file as UTF-8",
            Self::CutShort => "the file was cut short: fetch or copy it again",
            Self::TooLarge => {
                "no cluster stores an object this large: separate objects with `---` or put them in a `List`"
            }
            Self::TooDeep | Self::AliasBomb => "no manifest needs this much: check how the file was made",
            Self::AliasInsideAnchor => "move the alias out of the anchored value",
            Self::ComplexKey => "put the text in quotes",
            Self::BadMerge => "let it refer to a mapping, or to a list of mappings",
            Self::SecondDocument => "save the file with LF or CRLF line ends",
        }
    }
}
