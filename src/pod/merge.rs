//! Kubernetes' strategic merge patch, driven by a schema.

use foldhash::{HashMap, HashSet};

use crate::field::{Fault, Field};
use crate::shape::Shape;
use crate::value::{Map, Text, Value};
use crate::words::quoted;

const DIRECTIVE: &str = "$patch";
const RETAIN: &str = "$retainKeys";
const ORDER: &str = "$setElementOrder";
const DELETE_FROM: &str = "$deleteFromPrimitiveList";

type Merged<T> = Result<T, Box<Fault>>;

fn refusal(at: &Field, message: impl Into<String>, hint: impl Into<String>) -> Box<Fault> {
    Box::new(Fault {
        rule: "invalid-value",
        place: at.place(),
        message: message.into(),
        hint: hint.into(),
        meant: None,
    })
}

/// Merges the mapping `patch`, which stands at `at`, into `original`.
pub(super) fn merge(original: &Value, patch: &Value, shape: &Shape, at: &Field) -> Merged<Value> {
    if patch.as_map().is_none() && !patch.is_null() {
        let message = format!("a patch is a mapping, not {}", patch.type_name());
        return Err(refusal(at, message, "write the part of the pod to change, under `metadata` or `spec`"));
    }
    match directive(patch, at)? {
        Some(Directive::Replace) => {
            return Ok(patch.entries().iter().filter(|(key, _)| key != DIRECTIVE).cloned().collect());
        }
        Some(Directive::Delete) => return Ok(Value::Map(Map::default())),
        None => {}
    }
    let retained = retained_keys(patch, at)?;
    let mut draft = Draft::default();
    for (key, value) in original.entries() {
        if retained.as_ref().is_none_or(|keys| keys.contains(key.as_str())) {
            *draft.slot(key) = value.clone();
        }
    }
    let mut orders = Vec::new();
    for (key, value) in patch.entries() {
        let at = at.key(key);
        if let Some(list) = list_named_by(key, ORDER, &at)? {
            orders.push((key, list, value));
        } else if let Some(list) = list_named_by(key, DELETE_FROM, &at)? {
            let unwanted: HashSet<_> = value.items().iter().filter_map(|item| identity(item, "")).collect();
            if let Value::List(items) = draft.slot(list) {
                let stays = |item: &&Value| identity(item, "").is_none_or(|item| !unwanted.contains(&item));
                *items = items.iter().filter(stays).cloned().collect();
            }
        } else if key != RETAIN {
            let (slot, shape) = (draft.slot(key), shape.key(key).unwrap_or(&Shape::Any));
            // The cluster has filled in its defaults by then, so there is a `securityContext` to merge into.
            if let (Value::Null, Shape::Defaulted(_, default)) = (&slot, shape) {
                *slot = default(original);
            }
            *slot = merge_value(slot, value, shape, &at)?;
        }
    }
    for (key, list, order) in orders {
        // An order for a list that we do not know changes nothing that we keep.
        let merge_key = match shape.key(list) {
            Some(Shape::Keyed(key, _)) => key,
            Some(_) => "",
            None => continue,
        };
        let at = at.key(key);
        let order = identities(as_list(order, &at)?, merge_key, &at)?;
        check_order(patch.get(list).items(), &order, merge_key, &at)?;
        if let Value::List(items) = draft.slot(list) {
            *items = arranged(items, &order, original.get(list).items(), merge_key).into();
        }
    }
    Ok(draft.entries.into_iter().filter(|(_, value)| !value.is_null()).collect())
}

/// A mapping under change, in which a key is found at once. Null stands for a removed entry.
#[derive(Default)]
struct Draft<'a> {
    entries: Vec<(&'a str, Value)>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Draft<'a> {
    #[expect(clippy::indexing_slicing, reason = "positions are those of pushed entries")]
    fn slot(&mut self, key: &'a str) -> &mut Value {
        let position = *self.positions.entry(key).or_insert_with(|| {
            self.entries.push((key, Value::Null));
            self.entries.len() - 1
        });
        &mut self.entries[position].1
    }
}

fn merge_value(original: &Value, patch: &Value, shape: &Shape, at: &Field) -> Merged<Value> {
    match (original, patch, shape) {
        // Go writes out a plain struct such as `resources` even when it is empty, so there is something to merge into.
        (Value::Map(_), Value::Map(_), _) | (Value::Null, Value::Map(_), Shape::Object(_)) => {
            merge(original, patch, shape, at)
        }
        (Value::List(original), Value::List(patch), Shape::Keyed(key, item)) if !original.is_empty() => {
            merge_list(original, patch, key, item, at).map(Value::from_iter)
        }
        (Value::List(original), Value::List(_), _) if !original.is_empty() => Ok(patch.clone()),
        _ => Ok(adopted(patch).unwrap_or_default()),
    }
}

/// A part of a patch that has nothing to merge into. Upstream drops each mapping with a directive, even `replace`.
fn adopted(patch: &Value) -> Option<Value> {
    let entry = |(key, value): &(Text, Value)| Some((key.clone(), adopted(value.present()?)?));
    match patch {
        Value::Map(map) => map.get(DIRECTIVE).is_none().then(|| map.entries().iter().filter_map(entry).collect()),
        Value::List(items) => Some(items.iter().filter_map(adopted).collect()),
        _ => Some(patch.clone()),
    }
}

fn merge_list(original: &[Value], patch: &[Value], key: &str, shape: &Shape, at: &Field) -> Merged<Vec<Value>> {
    let (mut changes, mut deleted, mut replace) = (Vec::new(), HashSet::default(), false);
    for (index, item) in patch.iter().enumerate() {
        let at = at.index(index);
        match directive(item, &at)? {
            Some(Directive::Replace) => replace = true,
            Some(Directive::Delete) => _ = deleted.insert(required_identity(item, key, &at)?),
            None => changes.push((index, required_identity(item, key, &at)?, item)),
        }
    }
    if replace {
        return Ok(changes.into_iter().map(|(_, _, item)| item.clone()).collect());
    }
    let survives = |item: &&Value| identity(item, key).is_none_or(|item| !deleted.contains(&item));
    let survivors: Vec<Value> = original.iter().filter(survives).cloned().collect();
    let mut positions = first_positions(survivors.iter().map(|item| identity(item, key)));
    let mut merged = survivors.clone();
    for &(index, name, item) in &changes {
        let position = *positions.entry(name).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(_) if key.is_empty() => {}
            Some(old) => *old = merge(old, item, shape, &at.index(index))?,
            None => merged.push(item.clone()),
        }
    }
    let order: Vec<_> = changes.iter().map(|&(_, name, _)| name).collect();
    Ok(arranged(&merged, &order, &survivors, key))
}

/// Puts the items that `order` names in that order, and weaves the others in. An untouched item goes first only
/// if it stood before the next named one in `original`, so a new item goes ahead of every untouched one left.
fn arranged(items: &[Value], order: &[Identity], original: &[Value], key: &str) -> Vec<Value> {
    let wanted = first_positions(order.iter().copied().map(Some));
    let before = first_positions(original.iter().map(|item| identity(item, key)));
    let rank = |item: &Value, ranks: &HashMap<Identity, usize>| ranks.get(&identity(item, key)?).copied();
    let mut sorted: Vec<_> = items
        .iter()
        .enumerate()
        .map(|(index, item)| match rank(item, &wanted) {
            Some(position) => (true, Some(position), index),
            None => (false, rank(item, &before), index),
        })
        .collect();
    sorted.sort_unstable();
    let (untouched, named) = sorted.split_at(sorted.partition_point(|&(is_named, ..)| !is_named));
    let item = |&(_, _, index): &(bool, Option<usize>, usize)| items.get(index);
    let mut untouched = untouched.iter().filter_map(item).peekable();
    let mut woven = Vec::with_capacity(items.len());
    for next in named.iter().filter_map(item) {
        let stood = rank(next, &before);
        woven.extend(std::iter::from_fn(|| untouched.next_if(|item| rank(item, &before) < stood)).cloned());
        woven.push(next.clone());
    }
    woven.extend(untouched.cloned());
    woven
}

fn check_order(patch: &[Value], order: &[Identity], key: &str, at: &Field) -> Merged<()> {
    let mut rest = order.iter();
    let mut items = patch.iter().filter(|item| !item.has(DIRECTIVE)).filter_map(|item| identity(item, key));
    if order.is_empty() || items.all(|item| rest.any(|named| *named == item)) {
        return Ok(());
    }
    Err(refusal(at, "this order disagrees with the patch's own list", "name each of its items, in the same order"))
}

/// What pairs an item of a patch with one of the original.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    Text(&'a str),
    Int(i64),
}

pub(super) fn identity<'a>(item: &'a Value, key: &str) -> Option<Identity<'a>> {
    match if key.is_empty() { item } else { item.get(key) } {
        Value::Text(text) => Some(Identity::Text(text)),
        Value::Int(number) => Some(Identity::Int(*number)),
        _ => None,
    }
}

fn required_identity<'a>(item: &'a Value, key: &str, at: &Field) -> Merged<Identity<'a>> {
    identity(item, key).ok_or_else(|| match key {
        "" => refusal(at, format!("expected a string, found {}", item.type_name()), "write a string"),
        _ => refusal(at, format!("this item has no `{key}` to be merged by"), format!("add `{key}`")),
    })
}

fn identities<'a>(items: &'a [Value], key: &str, at: &Field) -> Merged<Vec<Identity<'a>>> {
    items.iter().enumerate().map(|(index, item)| required_identity(item, key, &at.index(index))).collect()
}

fn first_positions<'a>(names: impl Iterator<Item = Option<Identity<'a>>>) -> HashMap<Identity<'a>, usize> {
    let mut positions = HashMap::default();
    for (position, name) in names.enumerate().filter_map(|(position, name)| Some((position, name?))) {
        positions.entry(name).or_insert(position);
    }
    positions
}

enum Directive {
    Replace,
    Delete,
}

fn directive(patch: &Value, at: &Field) -> Merged<Option<Directive>> {
    let Some(word) = patch.as_map().and_then(|map| map.get(DIRECTIVE)) else { return Ok(None) };
    match word.str() {
        "replace" => Ok(Some(Directive::Replace)),
        "delete" => Ok(Some(Directive::Delete)),
        other => {
            let hint = "use `replace` or `delete`, or remove `$patch` to merge";
            Err(refusal(&at.key(DIRECTIVE), format!("`$patch` cannot be {}", quoted(other)), hint))
        }
    }
}

fn retained_keys<'a>(patch: &'a Value, at: &Field) -> Merged<Option<HashSet<&'a str>>> {
    let Some(list) = patch.as_map().and_then(|map| map.get(RETAIN)) else { return Ok(None) };
    let keys: HashSet<_> = as_list(list, &at.key(RETAIN))?.iter().map(Value::str).collect();
    let is_directive = |key: &str| [RETAIN, ORDER, DELETE_FROM].iter().any(|prefix| key.starts_with(prefix));
    match patch
        .entries()
        .iter()
        .find(|(key, value)| !value.is_null() && !is_directive(key) && !keys.contains(key.as_str()))
    {
        Some((key, _)) => {
            Err(refusal(&at.key(key), format!("{} is set but not retained", quoted(key)), "add it to `$retainKeys`"))
        }
        None => Ok(Some(keys)),
    }
}

/// The list in a key such as `$setElementOrder/containers`.
fn list_named_by<'a>(key: &'a str, prefix: &str, at: &Field) -> Merged<Option<&'a str>> {
    let malformed =
        || refusal(at, format!("{} names no list", quoted(key)), format!("write `{prefix}/` and the list's key"));
    key.strip_prefix(prefix).map(|rest| rest.strip_prefix('/').ok_or_else(malformed)).transpose()
}

fn as_list<'a>(value: &'a Value, at: &Field) -> Merged<&'a [Value]> {
    match value {
        Value::List(items) => Ok(items),
        _ => Err(refusal(at, format!("expected a list, found {}", value.type_name()), "start each item with `- `")),
    }
}
