//! Finds the brackets of JSON text without parsing it, 64 bytes at a time.

use super::block::{BLOCK, brackets, positions};

/// Yields the offset of each bracket outside a string, and of each line end inside one, where JSON allows none.
pub(super) struct Brackets<'a> {
    bytes: &'a [u8],
    /// Where the block after the one in `found` starts.
    next_block: usize,
    /// One bit for each byte of the current block that is still to be yielded.
    found: u64,
    in_string: bool,
    after_backslash: bool,
}

impl<'a> Brackets<'a> {
    /// `bytes` must start outside a string.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, next_block: 0, found: 0, in_string: false, after_backslash: false }
    }

    fn scan(&mut self, block: &[u8; BLOCK]) {
        let inside = self.inside_strings(positions(block, b'"'), positions(block, b'\\'));
        self.found = (brackets(block) & !inside) | (positions(block, b'\n') & inside);
    }

    fn inside_strings(&mut self, quotes: u64, backslashes: u64) -> u64 {
        let escaped = self.escaped(backslashes);
        // A running exclusive-or sets each bit that has an odd number of quotes at or before it.
        let odd = [1, 2, 4, 8, 16, 32].into_iter().fold(quotes & !escaped, |bits, shift| bits ^ (bits << shift));
        let inside = if self.in_string { !odd } else { odd };
        self.in_string = inside.leading_zeros() == 0;
        inside
    }

    /// The bytes that follow an odd number of backslashes, but for backslashes.
    fn escaped(&mut self, backslashes: u64) -> u64 {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let first = u64::from(self.after_backslash);
        let runs = backslashes & !first;
        let starts = runs & !(runs << 1);
        // Adding its start to a run carries a bit just past its end. The run is odd if those two differ in parity.
        let past_even = runs.wrapping_add(starts & EVEN) & !runs;
        let (past_odd, runs_on) = runs.overflowing_add(starts & !EVEN);
        self.after_backslash = runs_on;
        first | (past_even & !EVEN) | (past_odd & !runs & EVEN)
    }
}

impl Iterator for Brackets<'_> {
    type Item = (usize, u8);

    fn next(&mut self) -> Option<Self::Item> {
        while self.found == 0 {
            let rest = self.bytes.get(self.next_block..).filter(|rest| !rest.is_empty())?;
            match rest.first_chunk() {
                Some(block) => self.scan(block),
                None => self.scan(&std::array::from_fn(|index| rest.get(index).copied().unwrap_or(b' '))),
            }
            self.next_block += BLOCK;
        }
        let offset = self.next_block - BLOCK + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some((offset, *self.bytes.get(offset)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_hide_brackets_wherever_the_blocks_fall() {
        for padding in 0..130 {
            let json = format!(r#"{}{{"a\\":"\"}}[\\\"","b":[]}}"#, " ".repeat(padding));
            let found: Vec<u8> = Brackets::new(json.as_bytes()).map(|(_, byte)| byte).collect();
            assert_eq!(found, b"{[]}", "after {padding} spaces");
        }
    }

    #[test]
    fn a_quote_ends_a_string_after_any_even_run_of_backslashes() {
        for (padding, pairs) in (0..70).flat_map(|padding| (0..70).map(move |pairs| (padding, pairs))) {
            let run = r"\\".repeat(pairs);
            let json = format!(r#"{}["{run}\"}}{run}"]"#, " ".repeat(padding));
            let found: Vec<u8> = Brackets::new(json.as_bytes()).map(|(_, byte)| byte).collect();
            assert_eq!(found, b"[]", "{json}");
        }
    }
}
