//! The items of a list that an API server sent, still as text, so that those which do not matter need no parsing.

use super::Unreadable;
use super::cut::{Cut, Cutter, Form};

pub(crate) fn list_items(json: &str) -> Result<Vec<&str>, Unreadable> {
    let (mut cutter, mut rest, mut items) = (Cutter::default(), json, None);
    while let Some(Cut { slice, form }) = cutter.cut(rest.as_bytes(), true) {
        match (form, &mut items) {
            (Some(Form::JsonHead), None) => items = Some(Vec::new()),
            (Some(Form::JsonItem), Some(items)) if cutter != Cutter::Skipping => items.extend(rest.get(slice.clone())),
            (Some(Form::Broken(why)), _) => return Err(why),
            (Some(_), _) => return Err(Unreadable::NoList),
            (None, _) => {}
        }
        rest = rest.get(slice.end..).unwrap_or_default();
    }
    items.ok_or(Unreadable::NoList)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_list_has_items() {
        let list = r#"{"kind":"PodList","metadata":{},"items":[{"a":"]}"}, {"items":[{}]}]}"#;
        assert_eq!(list_items(list), Ok(vec![r#"{"a":"]}"}"#, r#"{"items":[{}]}"#]));
        assert_eq!(list_items(r#"{"items":[]}"#), Ok(Vec::new()));
        for end in 0..list.len() {
            assert!(list_items(list.split_at(end).0).is_err(), "cut at {end}");
        }
        assert!(list_items(r#"{"kind":"Status"}"#).is_err());
    }
}
