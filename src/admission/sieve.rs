//! Rules most of a list out, where it can from the text alone. A namespace has far more than bears on one request.

use memchr::memmem::Finder;
use serde::Deserialize;

use crate::model::{Kind, Labels, Object, Requirement, Selector, TEMPLATE_HASH, UNKNOWN, View};
use crate::value::{Text, Value};

/// Which objects of a list can decide something.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sieve<'a> {
    All,
    /// The pods that one of these selects, or the workloads whose templates it does.
    SelectedBy(&'a [&'a Selector]),
    /// The PodDisruptionBudgets that select a pod with one of these sets of labels.
    Selecting(&'a [Labels]),
    /// The ReplicaSets that no Deployment made.
    OfNoDeployment,
}

impl Sieve<'_> {
    /// For a cluster to apply. It is the same for every request, so that a host's watches stay few.
    pub fn label_selector(self) -> Option<String> {
        matches!(self, Self::OfNoDeployment).then(|| format!("!{TEMPLATE_HASH}"))
    }

    pub fn keeps(self, object: &Object) -> bool {
        let may_select = |selector: &Selector, labels: &Labels| {
            selector.enumerated().all(|wanted| wanted.values.iter().any(|value| may_have(labels, &wanted.key, value)))
        };
        match (self, &object.0) {
            (Self::SelectedBy(selectors), View::Pod(pod)) => selectors.iter().any(|it| it.matches(&pod.meta.labels)),
            (Self::SelectedBy(selectors), View::Workload(workload)) => {
                let labels = workload.pod_labels();
                selectors.iter().any(|selector| may_select(selector, &labels))
            }
            (Self::Selecting(pods), View::Budget(budget)) if !budget.is_kruise() => {
                budget.selector.iter().any(|selector| pods.iter().any(|labels| may_select(selector, labels)))
            }
            (Self::OfNoDeployment, _) => object.meta().labels.get(TEMPLATE_HASH).is_none(),
            _ => true,
        }
    }

    /// Drops items whose JSON shows that [`Self::keeps`] would not keep them.
    pub fn sift(self, kind: Kind, items: &mut Vec<&str>) {
        match self {
            Self::SelectedBy(selectors) => {
                let signs: Vec<_> = selectors.iter().map(|selector| signs_of(selector, kind)).collect();
                let shows = |item: &str, any_of: &[Finder]| any_of.iter().any(|it| it.find(item.as_bytes()).is_some());
                items.retain(|item| signs.iter().any(|all_of| all_of.iter().all(|any_of| shows(item, any_of))));
            }
            Self::Selecting(pods) if kind == Kind::PodDisruptionBudget => {
                let key = Finder::new(r#""matchLabels":"#);
                items.retain(|item| {
                    let wanted = value_after(&key, item).unwrap_or_default();
                    let wanted = || wanted.entries().iter();
                    pods.iter().any(|labels| wanted().all(|(key, value)| may_have(labels, key, value.str())))
                });
            }
            _ => {}
        }
    }
}

/// For each requirement, the strings of which a match has one. No label's value has a character that JSON escapes.
fn signs_of(selector: &Selector, kind: Kind) -> Vec<Vec<Finder<'static>>> {
    let in_quotes = |value: &Text| Finder::new(&format!("\"{value}\"")).into_owned();
    let is_written = |wanted: &&Requirement| !kind.added_labels().contains(&wanted.key.as_str());
    selector.enumerated().filter(is_written).map(|wanted| wanted.values.iter().map(in_quotes).collect()).collect()
}

fn value_after(key: &Finder, json: &str) -> Option<Value> {
    let rest = json.get(key.find(json.as_bytes())? + key.needle().len()..)?;
    Value::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()
}

fn may_have(labels: &Labels, key: &str, value: &str) -> bool {
    labels.get(key).is_some_and(|own| own == value || own == UNKNOWN)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The positions of the items that get through.
    fn kept(sieve: Sieve, kind: Kind, items: &[&str]) -> Vec<usize> {
        let mut left = items.to_vec();
        sieve.sift(kind, &mut left);
        (0..items.len()).filter(|index| left.contains(&items[*index])).collect()
    }

    #[test]
    fn only_what_no_selector_can_match_is_left_unread() {
        let items = [r#"{"labels": {"tier": "web"}}"#, r#"{"labels": {"tier": "web-2"}}"#];
        let selected_by = |selector: &str| {
            let selector = Selector::new(&selector.parse().unwrap()).unwrap();
            kept(Sieve::SelectedBy(&[&selector]), Kind::StatefulSet, &items)
        };
        assert_eq!(selected_by(r#"{"matchLabels": {"tier": "web"}}"#), [0]);
        assert_eq!(selected_by(r#"{"matchLabels": {"statefulset.kubernetes.io/pod-name": "b-0"}}"#), [0, 1]);
        assert_eq!(
            selected_by(r#"{"matchExpressions": [{"key": "a", "operator": "NotIn", "values": ["b"]}]}"#),
            [0, 1]
        );
    }

    #[test]
    fn the_text_rules_out_nothing_that_would_be_kept() {
        let labels = [r#"{}"#, r#"{"app":"web"}"#, r#"{"app":"db","tier":"web"}"#, r#"{"app":"web","tier":""}"#];
        let expression = |operator| {
            format!(r#"{{"matchExpressions":[{{"key":"app","operator":"{operator}","values":["a","web"]}}]}}"#)
        };
        let selectors = labels.map(|labels| format!(r#"{{"matchLabels":{labels}}}"#));
        let selectors: Vec<_> = selectors.into_iter().chain(["In", "NotIn"].map(expression)).collect();
        let agree = |sieve: Sieve, kind, item: &str| {
            let is_kept = sieve.keeps(&Object::of_kind(kind, &item.parse().unwrap()).unwrap());
            assert!(!is_kept || kept(sieve, kind, &[item]) == [0], "{sieve:?} on {item}");
        };
        for (labels, written) in labels.iter().flat_map(|labels| selectors.iter().map(move |it| (labels, it))) {
            let (selector, pod) =
                (Selector::new(&written.parse().unwrap()).unwrap(), format!(r#"{{"metadata":{{"labels":{labels}}}}}"#));
            agree(Sieve::SelectedBy(&[&selector]), Kind::Pod, &pod);
            agree(Sieve::SelectedBy(&[&selector]), Kind::Deployment, &format!(r#"{{"spec":{{"template":{pod}}}}}"#));
            let budget = format!(r#"{{"spec":{{"selector":{written}}}}}"#);
            agree(Sieve::Selecting(&[Labels(labels.parse().unwrap())]), Kind::PodDisruptionBudget, &budget);
        }
    }

    #[test]
    fn only_budgets_that_cannot_select_a_pod_are_left_unread() {
        let pods = [Labels(r#"{"app": "web", "index": "*"}"#.parse().unwrap())];
        let budgets = [
            r#"{"spec":{"selector":{"matchLabels":{"app":"web","index":"3"}}}}"#,
            r#"{"spec":{"selector":{"matchLabels":{"app":"web","tier":"front"}}}}"#,
            r#"{"spec":{"selector":{"matchLabels":{"app":"db"}}}}"#,
            r#"{"spec":{"selector":{"matchExpressions":[]}}}"#,
            r#"{"metadata":{"annotations":{"was":"{\"matchLabels\":{\"app\":\"db\"}}"}},"spec":{"selector":{}}}"#,
        ];
        assert_eq!(kept(Sieve::Selecting(&pods), Kind::PodDisruptionBudget, &budgets), [0, 3, 4]);
    }
}
