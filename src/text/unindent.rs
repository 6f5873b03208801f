//! Drops the indentation of JSON. It is three fifths of what kubectl prints, and the parser would skip it byte by byte.

use super::block::{BLOCK, positions};

/// Copies `json` into `out` without the spaces that start its lines, but for the last few. No valid string spans
/// lines, so the meaning stays.
pub(super) fn unindent<'a>(json: &str, out: &'a mut Vec<u8>) -> &'a str {
    out.clear();
    let (mut rest, mut in_indentation) = (json.as_bytes(), false);
    while let Some((block, after)) = rest.split_first_chunk::<BLOCK>().filter(|(_, after)| after.len() >= BLOCK) {
        let (line_ends, spaces) = (positions(block, b'\n'), positions(block, b' '));
        // Adding one at the start of a run of spaces clears the whole run.
        let (cleared, runs_on) = spaces.overflowing_add((line_ends << 1 | u64::from(in_indentation)) & spaces);
        in_indentation = runs_on || line_ends.leading_zeros() == 0;

        let kept = !spaces | cleared;
        let (mut firsts, mut lasts) = (kept & !(kept << 1), kept & !(kept >> 1));
        while firsts != 0 {
            let (first, last) = (firsts.trailing_zeros() as usize, lasts.trailing_zeros() as usize);
            let length = out.len() + last + 1 - first;
            // A copy of a fixed size is a few instructions, and one of any size is a call.
            out.extend_from_slice(rest.get(first..first + BLOCK).unwrap_or(block));
            out.truncate(length);
            (firsts, lasts) = (firsts & (firsts - 1), lasts & lasts.wrapping_sub(1));
        }
        rest = after;
    }
    out.extend_from_slice(rest);
    simdutf8::basic::from_utf8(out).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_indentation_goes_wherever_the_blocks_fall() {
        let (mut random, tail) = (fastrand::Rng::with_seed(1), "x".repeat(2 * BLOCK));
        let pieces = ["\n", "\r\n", " ", "    ", &" ".repeat(70), "\"a b\": 1,", "é", "\t", &"y".repeat(70)];
        for _ in 0..2000 {
            let lines: String = (0..30).map(|_| random.choice(pieces).unwrap()).collect();
            let json = format!("{{{lines}{tail}");
            let expected: String = json.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).collect();
            assert_eq!(unindent(&json, &mut Vec::new()), expected, "{json:?}");
        }
    }
}
