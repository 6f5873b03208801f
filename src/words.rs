//! The small parts that messages are made of.

use std::borrow::Cow;
use std::fmt::Display;

const LONGEST_QUOTE: usize = 80;
const LONGEST_LIST: usize = 5;

/// The user's text in backticks, shortened if it is long, and unable to act on a terminal.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("`{}…`", printable(start)),
        None if text.is_empty() => "`\"\"`".to_owned(),
        None => format!("`{}`", printable(text)),
    }
}

/// The text with control, line-separating and direction-changing characters written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// "1 pod", "3 pods".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// "a, b and c", or the first few and how many more.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LONGEST_LIST).map(|item| item.to_string()).collect();
    let more = items.count();
    shown.extend((more > 0).then(|| format!("{more} more")));
    joined(&shown, "and")
}

/// "`a`, `b` or `c`".
pub fn choices<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    joined(&names.into_iter().map(quoted).collect::<Vec<_>>(), "or")
}

fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} {conjunction} {last}", first.join(", ")),
    }
}

/// The candidate that is spelt most like `word`, and how many edits away it is. Case costs nothing.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, usize)> {
    let folded = |text: &str| text.chars().take(LONGEST_QUOTE).flat_map(char::to_lowercase).collect::<String>();
    let word = folded(word);
    let distances = candidates.into_iter().map(|name| (name, strsim::osa_distance(&word, &folded(name))));
    distances.min_by_key(|&(name, distance)| (distance, name))
}

/// The candidate of which `word` is plausibly a misspelling.
pub fn misspelt<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(word, candidates).filter(|(name, distance)| distance * 3 <= name.len()).map(|(name, _)| name)
}

/// A hint for a word that is none of the `candidates`: the likely one, or all of them.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match misspelt(word, candidates.clone()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use {}", choices(candidates)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_cannot_act_on_a_terminal() {
        assert_eq!(quoted("a\x1b[2J\n\u{202e}b"), r"`a\u{1b}[2J\n\u{202e}b`");
        assert_eq!(quoted(&"é".repeat(81)), format!("`{}…`", "é".repeat(80)));
    }

    #[test]
    fn long_lists_are_cut() {
        assert_eq!(listed(1..=2), "1 and 2");
        assert_eq!(listed(1..=9), "1, 2, 3, 4, 5 and 4 more");
    }

    #[test]
    fn only_close_words_are_suggested() {
        assert_eq!(suggestion("MinAvailble", ["minAvailable", "selector"]), "did you mean `minAvailable`?");
        assert_eq!(suggestion("paused", ["minAvailable", "selector"]), "use `minAvailable` or `selector`");
    }
}
