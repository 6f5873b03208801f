//! Validation as tables. A check walks the keys that are present.

use foldhash::HashSet;

use super::form::Form;
use crate::field::{Faults, Field};
use crate::forms::names::Name;
use crate::value::Value;
use crate::words::{choices, quoted, suggestion};

pub(super) type Table = &'static [(&'static str, Rule)];

/// What a well-typed value must satisfy.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    Anything,
    Named(Name),
    Formed(Form),
    OneOf(&'static [&'static str]),
    /// An integer within these bounds, inclusive.
    Within(i64, i64),
    Each(&'static Rule),
    /// For each item, where the cluster reports no index.
    EachUnindexed(&'static Rule),
    /// No two items of a list may have the same string under this key.
    Unique(&'static str),
    /// For the keys that are set. An empty string is unset, and so stands for the default.
    Keys(Table),
    /// Like [`Rule::Keys`], for keys of which only one may be set. The first in the table is the one that counts.
    Choice(Table),
    /// One of these keys must be set.
    AnyOf(&'static [&'static str]),
    /// Only one of these keys may be set. The cluster reports a clash at the object that holds them.
    AtMostOne(&'static [&'static str]),
    ExactlyOne(&'static [&'static str]),
    /// For a key that must be set.
    Needed(&'static Rule),
    /// For a key at which an empty string is a value.
    EvenEmpty(&'static Rule),
    /// For a key that the cluster reports under another name.
    ReportedAs(&'static str, &'static Rule),
    /// For a choice whose own faults the cluster reports under another name, unlike its clashes with other choices.
    Inside(&'static str, &'static Rule),
    /// A key that may not be set, and the remedy.
    Forbidden(&'static str),
    All(&'static [Rule]),
    With(fn(&Value, &Field, &mut Faults)),
}

pub(super) const SET: Rule = Rule::Needed(&Rule::Anything);
pub(super) const DNS_LABEL: Rule = Rule::Named(Name::DnsLabel);
pub(super) const SUBDOMAIN: Rule = Rule::Named(Name::DnsSubdomain);
pub(super) const QUALIFIED: Rule = Rule::Named(Name::Qualified);
pub(super) const NATURAL: Rule = Rule::Within(0, i32::MAX as i64);
pub(super) const POSITIVE: Rule = Rule::Within(1, i32::MAX as i64);
pub(super) const PORT: Rule = Rule::Within(1, 65535);
pub(super) const PULL_POLICY: Rule = Rule::OneOf(&["Always", "IfNotPresent", "Never"]);

impl Rule {
    pub fn check(&self, value: &Value, at: &Field, faults: &mut Faults) {
        match *self {
            Self::Anything => {}
            Self::Named(name) => name.check(value.str(), at, faults),
            Self::Formed(form) => form.check(value.str(), at, faults),
            Self::OneOf(names) if names.contains(&value.str()) => {}
            Self::OneOf(names) => {
                let hint = suggestion(value.str(), names.iter().copied());
                faults.add(at, format!("{} is not a known value", quoted(value.str())), hint);
            }
            Self::Within(least, most) => {
                let number = value.int().unwrap_or(0);
                if !(least..=most).contains(&number) {
                    faults.add(at, format!("{number} is out of range"), format!("use {least} to {most}"));
                }
            }
            Self::Each(rule) => indexed(value).for_each(|(index, item)| rule.check(item, &at.index(index), faults)),
            Self::EachUnindexed(rule) => {
                indexed(value).for_each(|(index, item)| rule.check(item, &at.unreported_index(index), faults))
            }
            Self::Unique(key) if value.items().len() > 1 => {
                let mut seen = Seen::default();
                indexed(value)
                    .for_each(|(index, item)| seen.check(item.get(key).str(), &at.index(index).key(key), faults));
            }
            Self::Unique(_) => {}
            Self::Keys(table) => check_keys(table, value, at, faults),
            Self::Choice(table) => check_choice(table, value, at, faults),
            Self::AnyOf(keys) if keys.iter().any(|key| value.has(key)) => {}
            Self::AnyOf(keys) => {
                faults
                    .add(at, "none of the alternatives is set", format!("add {}", choices(keys.iter().copied())))
                    .rule("missing-field");
            }
            Self::AtMostOne(keys) => {
                let mut set = keys.iter().filter(|key| value.has(key));
                if let (Some(first), Some(second)) = (set.next(), set.next()) {
                    report_clash(first, second, at, faults);
                }
            }
            Self::ExactlyOne(keys) => {
                Self::AnyOf(keys).check(value, at, faults);
                Self::AtMostOne(keys).check(value, at, faults);
            }
            Self::Needed(rule) | Self::EvenEmpty(rule) | Self::ReportedAs(_, rule) | Self::Inside(_, rule) => {
                rule.check(value, at, faults)
            }
            Self::Forbidden(hint) => _ = faults.add(at, "this field may not be set here", hint),
            Self::All(rules) => rules.iter().for_each(|rule| rule.check(value, at, faults)),
            Self::With(check) => check(value, at, faults),
        }
    }

    fn place<'a>(&self, key: &'a str, parent: &'a Field) -> Field<'a> {
        if let Self::ReportedAs(name, _) = self { parent.renamed(key, name) } else { parent.key(key) }
    }
}

pub(super) fn indexed(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.items().iter().enumerate()
}

fn is_unset(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        _ => value.is_null(),
    }
}

fn check_keys(table: Table, object: &Value, at: &Field, faults: &mut Faults) {
    for (key, value) in object.entries() {
        if let Some((_, rule)) = table.iter().find(|(name, _)| name == key)
            && (!is_unset(value) || matches!(rule, Rule::EvenEmpty(_)) && !value.is_null())
        {
            rule.check(value, &rule.place(key, at), faults);
        }
    }
    for (key, rule) in table {
        if matches!(rule, Rule::Needed(_)) && is_unset(object.get(key)) {
            faults
                .add(&at.key(key), format!("the patched pod lacks `{key}` here"), format!("set `{key}`"))
                .rule("missing-field");
        }
    }
}

fn check_choice(table: Table, object: &Value, at: &Field, faults: &mut Faults) {
    let set = || object.entries().iter().filter(|(_, value)| !value.is_null());
    let known = || set().filter_map(|(key, value)| Some((table.iter().position(|(name, _)| name == key)?, value)));
    let Some((first, value)) = known().min_by_key(|(position, _)| *position) else { return };
    let Some((chosen, rule)) = table.get(first) else { return };
    let reported = if let Rule::Inside(name, _) = rule { name } else { chosen };
    rule.check(value, &at.renamed(chosen, reported), faults);
    for (key, rule) in
        known().filter(|(position, _)| *position != first).filter_map(|(position, _)| table.get(position))
    {
        report_clash(chosen, key, &rule.place(key, at), faults);
    }
}

pub(super) fn report_clash(first: &str, second: &str, at: &Field, faults: &mut Faults) {
    let hint = "keep one; a patch adds to the template, so set the other to `null`";
    faults.add(at, format!("`{first}` and `{second}` exclude each other"), hint);
}

/// Names that may be used only once.
#[derive(Default)]
pub(super) struct Seen<'a> {
    /// Most lists have one name, which then needs no table.
    first: Option<&'a str>,
    others: HashSet<&'a str>,
}

impl<'a> Seen<'a> {
    pub fn check(&mut self, name: &'a str, at: &Field, faults: &mut Faults) {
        if name.is_empty() {
            return;
        }
        match self.first {
            None => self.first = Some(name),
            Some(first) if first != name && self.others.insert(name) => {}
            Some(_) => _ = faults.add(at, format!("{} is used twice", quoted(name)), "rename or remove one of them"),
        }
    }
}
