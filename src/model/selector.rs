//! Label selectors.

use std::fmt;

use super::Labels;
use crate::value::{Text, Value};
use crate::words::printable;

/// Requirements that must all hold: the expressions, then the labels. With none, everything matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Selector(pub Vec<Requirement>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Requirement {
    pub key: Text,
    pub operator: Operator,
    pub values: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    /// It matches nothing.
    Unknown,
}

impl Selector {
    pub fn new(selector: &Value) -> Option<Self> {
        let labels = selector.as_map()?.get("matchLabels").and_then(Value::as_map).map(|map| map.sorted());
        let labels = labels.into_iter().flatten().map(|(key, value)| Requirement {
            key: key.clone(),
            operator: Operator::In,
            values: vec![value.text()],
        });
        Some(Self(selector.get("matchExpressions").items().iter().map(Requirement::new).chain(labels).collect()))
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|requirement| requirement.holds(labels))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The requirements that name every value they accept, and so can be looked up in an index.
    pub fn enumerated(&self) -> impl Iterator<Item = &Requirement> {
        self.0.iter().filter(|requirement| requirement.operator == Operator::In)
    }
}

impl Requirement {
    fn new(expression: &Value) -> Self {
        let operator = match expression.get("operator").str() {
            "In" => Operator::In,
            "NotIn" => Operator::NotIn,
            "Exists" => Operator::Exists,
            "DoesNotExist" => Operator::DoesNotExist,
            _ => Operator::Unknown,
        };
        let mut values: Vec<_> = expression.get("values").items().iter().map(Value::text).collect();
        values.sort();
        values.dedup();
        Self { key: expression.get("key").text(), operator, values }
    }

    pub fn lists(&self, value: &str) -> bool {
        self.values.binary_search_by(|listed| listed.as_str().cmp(value)).is_ok()
    }

    pub fn holds(&self, labels: &Labels) -> bool {
        let label = labels.get(&self.key);
        match self.operator {
            Operator::In => label.is_some_and(|value| self.lists(value)),
            Operator::NotIn => !label.is_some_and(|value| self.lists(value)),
            Operator::Exists => label.is_some(),
            Operator::DoesNotExist => label.is_none(),
            Operator::Unknown => false,
        }
    }
}

/// As `kubectl get -l` takes it.
impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (key, values) = (printable(&self.key), self.values.join(","));
        let values = printable(&values);
        match self.operator {
            Operator::In if self.values.len() == 1 => write!(formatter, "{key}={values}"),
            Operator::In => write!(formatter, "{key} in ({values})"),
            Operator::NotIn => write!(formatter, "{key} notin ({values})"),
            Operator::Exists | Operator::Unknown => write!(formatter, "{key}"),
            Operator::DoesNotExist => write!(formatter, "!{key}"),
        }
    }
}
