//! The limits of a CRD that a [`crate::shape::Shape`] does not express.

use std::ops::RangeInclusive;

use crate::field::{Faults, Field};
use crate::value::Value;
use crate::words::{count, quoted};

/// The string under `key`, if it is one and its length is allowed. `at` is the place of `object`.
pub(super) fn text<'a>(
    object: &'a Value,
    key: &str,
    allowed: RangeInclusive<usize>,
    at: &Field,
    faults: &mut Faults,
) -> Option<&'a str> {
    let text = object.get(key).as_str()?;
    let length = text.chars().count();
    if allowed.contains(&length) {
        return Some(text);
    }
    let hint = format!("use {} to {} characters", allowed.start(), allowed.end());
    faults.add(&at.key(key), format!("`{key}` has {}", count(length, "character")), hint);
    None
}

/// Runs `check` on each mapping of a list. A null, which elsewhere stands for absence, is refused as an item.
pub(super) fn each(list: &Value, at: &Field, faults: &mut Faults, check: fn(&Value, &Field, &mut Faults)) {
    for (index, item) in list.items().iter().enumerate() {
        match item {
            Value::Map(_) => check(item, &at.index(index), faults),
            Value::Null => faults.add(&at.index(index), "this item is null", "remove it").rule("wrong-type"),
            _ => {}
        }
    }
}

/// No two items of `list` may agree in `key`.
pub(super) fn unique(list: &Value, key: &str, at: &Field, faults: &mut Faults) {
    let mut seen = foldhash::HashSet::default();
    for (index, item) in list.items().iter().enumerate() {
        if let Some(name) = item.get(key).as_str().filter(|name| !seen.insert(*name)) {
            let hint = format!("remove this item, or give it another `{key}`");
            faults.add(&at.index(index), format!("{} is listed more than once", quoted(name)), hint);
        }
    }
}

/// A union has the member that its `selector` key names, and no other. `members` pairs each name with its key.
pub(super) fn union(object: &Value, selector: &str, members: &[(&str, &str)], at: &Field, faults: &mut Faults) {
    let chosen = object.get(selector).str();
    for (name, key) in members {
        if *name == chosen && !object.has(key) {
            let message = format!("`{selector}` is `{name}`, but `{key}` is missing");
            faults.add(at, message, format!("add `{key}`")).rule("missing-field");
        } else if *name != chosen && object.has(key) {
            let message = format!("`{key}` is set, but `{selector}` is {}", quoted(chosen));
            faults.add(&at.unreported(key), message, format!("remove `{key}`, or write `{selector}: {name}`"));
        }
    }
}
