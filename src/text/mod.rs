//! YAML and JSON as text: where documents end, what they hold, and where each key stands. It knows no kinds.

mod block;
mod brackets;
mod cut;
mod encoding;
mod list;
pub(crate) mod outline;
mod parse;
pub(crate) mod scalar;
mod source;
mod unindent;
mod unreadable;
mod yaml;

pub(crate) use cut::{Cut, Cutter, Form};
pub use encoding::decode;
pub(crate) use encoding::is_binary;
pub(crate) use list::list_items;
pub(crate) use parse::parse;
pub use parse::{ParseError, parse_document};
pub use source::Position;
pub(crate) use source::{Origin, Source};
pub(crate) use unreadable::{SyntaxError, Unreadable};

/// In bytes, as written and with its aliases expanded. etcd stores at most 1.5 MiB.
const LARGEST_OBJECT: usize = 16 << 20;
const DEEPEST_NESTING: usize = 128;
/// A YAML `List` of up to this many bytes can be parsed whole, so that its items can share anchors.
const LARGEST_WHOLE_LIST: usize = 1 << 20;
/// Helm starts each document that it renders with this, and the path of its template.
pub(crate) const HELM_SOURCE: &str = "# Source: ";
