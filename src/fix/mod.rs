//! Small edits that cure findings. Each is made in the user's own text, read again and checked before it is offered.

mod text;
mod verify;

pub(crate) use verify::offer;

use crate::report::Fix;
use crate::text::Position;

/// Makes fixes in the text that they were found in, and tells which were made.
///
/// A fix that touches an earlier one is left out: check the result again, and it is offered anew if it is still needed.
pub fn apply_fixes<'a>(text: &str, fixes: impl IntoIterator<Item = &'a Fix>) -> (String, Vec<&'a Fix>) {
    let line_starts: Vec<usize> =
        std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
    let offset = |Position { line, column }| {
        let start = *line_starts.get(line.checked_sub(1)?)?;
        text.get(start..)?
            .char_indices()
            .map(|(offset, _)| start + offset)
            .chain([text.len()])
            .nth(column.checked_sub(1)?)
    };
    let mut fixes: Vec<_> = fixes.into_iter().collect();
    fixes.sort_by_key(|fix| fix.edits.first().map(|edit| edit.start));

    let (mut splices, mut made) = (Vec::<text::Splice>::new(), Vec::new());
    for fix in fixes {
        let located = fix
            .edits
            .iter()
            .map(|edit| Some((offset(edit.start)?..offset(edit.end)?, edit.text.clone())))
            .collect::<Option<Vec<_>>>();
        let is_clear = |located: &Vec<text::Splice>| {
            splices.last().zip(located.first()).is_none_or(|((last, _), (first, _))| last.end < first.start)
        };
        if let Some(located) = located.filter(is_clear) {
            splices.extend(located);
            made.push(fix);
        }
    }
    (text::spliced(text, &splices), made)
}
