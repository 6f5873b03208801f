//! WorkloadSpreads, and Kruise's list of the custom workloads that they may target.

use super::{Amount, Meta, Reference, Selector};
use crate::value::{Text, Value};

#[derive(Clone, Debug)]
pub(crate) struct Spread {
    pub meta: Meta,
    pub object: Value,
    pub target: Reference,
    subsets: Value,
    is_beta: bool,
}

/// One subset of a spread.
#[derive(Clone, Copy)]
pub(crate) struct Subset<'a> {
    pub value: &'a Value,
    pub keys: &'static TermKeys,
}

/// The two versions name a subset's node terms differently.
pub(crate) struct TermKeys {
    pub required: &'static str,
    pub preferred: &'static str,
    /// v1alpha1 reports preferred terms under a name that is no key.
    pub preferred_as_reported: &'static str,
}

impl Spread {
    pub fn new(meta: Meta, object: &Value) -> Self {
        let (spec, is_beta) = (object.get("spec"), meta.id.api_version.ends_with("v1beta1"));
        let (target, subsets) = (Reference::new(spec.get("targetRef")), spec.get("subsets").clone());
        Self { meta, object: object.clone(), target, subsets, is_beta }
    }

    pub fn spec(&self) -> &Value {
        self.object.get("spec")
    }

    pub fn subsets(&self) -> impl ExactSizeIterator<Item = Subset<'_>> + DoubleEndedIterator + Clone {
        let keys = if self.is_beta {
            &TermKeys {
                required: "requiredNodeSelector",
                preferred: "preferredNodeSelector",
                preferred_as_reported: "preferredNodeSelector",
            }
        } else {
            &TermKeys {
                required: "requiredNodeSelectorTerm",
                preferred: "preferredNodeSelectorTerms",
                preferred_as_reported: "preferredSchedulingTerms",
            }
        };
        self.subsets.items().iter().map(move |value| Subset { value, keys })
    }

    /// Its `targetFilter`, if it has one, and that filter's selector, if that has one.
    pub fn filter(&self) -> Option<Option<Selector>> {
        self.spec().get("targetFilter").present().map(|filter| Selector::new(filter.get("selector")))
    }

    /// Whether a pod that cannot be scheduled moves on to the next subset.
    pub fn reschedules(&self) -> bool {
        let strategy = self.spec().get("scheduleStrategy");
        strategy.get("type").str() == "Adaptive" && strategy.at("adaptive.rescheduleCriticalSeconds").int() > Some(0)
    }
}

impl<'a> Subset<'a> {
    pub fn name(self) -> &'a str {
        self.value.get("name").str()
    }

    pub fn cap(self) -> Option<Amount> {
        Amount::new(self.value.get("maxReplicas"))
    }

    pub fn patch(self) -> Option<&'a Value> {
        self.value.get("patch").present()
    }

    pub fn required_term(self) -> Option<&'a Value> {
        self.value.get(self.keys.required).present()
    }

    pub fn preferred_terms(self) -> &'a Value {
        self.value.get(self.keys.preferred)
    }
}

/// The custom workloads that Kruise has been told about.
#[derive(Clone, Debug, Default)]
pub(crate) struct CustomWorkloads(Vec<CustomWorkload>);

#[derive(Clone, Debug)]
pub(crate) struct CustomWorkload {
    group: Text,
    kind: Text,
    pub replicas_path: Text,
}

impl CustomWorkloads {
    pub const NAMESPACE: &str = "kruise-system";
    pub const CONFIG_MAP: &str = "kruise-configuration";
    pub const KEY: &str = "WorkloadSpread_Watch_Custom_Workload_WhiteList";

    /// A list that is not JSON admits nothing.
    pub fn new(config_map: &Value) -> Self {
        // Go matches JSON keys in any case.
        fn field(object: &Value, name: &str) -> Value {
            let entry = object.entries().iter().rev().find(|(key, _)| key.eq_ignore_ascii_case(name));
            entry.map(|(_, value)| value.clone()).unwrap_or_default()
        }
        let list: Value = config_map.get("data").get(Self::KEY).str().parse().unwrap_or_default();
        let entry = |entry| {
            let [group, kind, replicas_path] = ["group", "kind", "replicasPath"].map(|name| field(entry, name).text());
            CustomWorkload { group, kind, replicas_path }
        };
        let workloads = field(&list, "workloads");
        Self(workloads.items().iter().map(entry).collect())
    }

    pub fn find(&self, target: &Reference) -> Option<&CustomWorkload> {
        let group = super::group_of(&target.api_version)?;
        self.0.iter().find(|entry| entry.group == group && entry.kind == target.kind_name)
    }
}
