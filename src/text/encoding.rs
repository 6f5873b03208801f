//! From the bytes of a whole file to its text, for a host that shows the text as well as reading it.

use super::{ParseError, Position, Unreadable};

/// Reads UTF-8, or UTF-16 with a byte order mark. The mark is dropped.
pub fn decode(bytes: &[u8]) -> Result<String, ParseError> {
    let refuse = |why: Unreadable, read: &[u8]| ParseError {
        position: Position::START.after(read),
        cause: format!("{why}; {}", why.hint()),
    };
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit))
            .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => Ok(utf16(rest, u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] => Ok(utf16(rest, u16::from_be_bytes)),
        _ if is_binary(bytes) => Err(refuse(Unreadable::Binary, &[])),
        _ => match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
            Err(error) => Err(refuse(Unreadable::NotUtf8, bytes.split_at(error.valid_up_to()).0)),
        },
    }
}

/// Whether the start of a file shows that it is not text.
pub(crate) fn is_binary(start: &[u8]) -> bool {
    start.iter().take(512).any(|byte| *byte == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_same_text() {
        let marked = "\u{feff}a: é🙂\r\n";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [marked.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(decode(&bytes).unwrap(), "a: é🙂\r\n");
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_place() {
        let refusal = |bytes| decode(bytes).unwrap_err().to_string();
        assert!(refusal(b"a: b\nc: \xe9\n").starts_with("line 2, column 4: this line is not UTF-8"));
        assert!(refusal(b"\x1f\x8b\x08\0").contains("not text"));
    }
}
