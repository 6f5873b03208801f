//! Gives an edited text back as its file had it.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = UTF_8.decode(bytes);
    (!malformed).then(|| text.into_owned())
}

/// In the encoding of `original`, and with its byte order mark.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = || std::iter::once(0xfeff).chain(text.encode_utf16());
    match Encoding::for_bom(original) {
        Some((encoding, _)) if encoding == UTF_16LE => marked().flat_map(u16::to_le_bytes).collect(),
        Some((encoding, _)) if encoding == UTF_16BE => marked().flat_map(u16::to_be_bytes).collect(),
        Some(_) => format!("\u{feff}{text}").into_bytes(),
        None => text.into(),
    }
}

/// Replaces a file in one step, behind any link to it, and keeps its permissions.
pub fn replace(path: &Path, before: &[u8], after: &[u8]) -> Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(after)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    ensure!(std::fs::read(&path)? == before, "it has changed since it was read");
    file.persist(&path)?;
    Ok(())
}
