//! PodDisruptionBudgets and PodUnavailableBudgets, as one view.

use serde::Serialize;

use super::{Amount, Kind, Meta, Reference, Selector};
use crate::value::Value;

pub(crate) const OPERATIONS_ANNOTATION: &str = "kruise.io/pub-protect-operations";
pub(crate) const TOTAL_ANNOTATION: &str = "pub.kruise.io/protect-total-replicas";

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub meta: Meta,
    pub object: Value,
    pub selector: Option<Selector>,
    /// It wins over the selector.
    pub target: Option<Reference>,
    pub limit: Option<Limit>,
    /// What a PodUnavailableBudget counts against, in place of its workloads' sizes.
    pub total: Option<i64>,
    /// The pods that a PodUnavailableBudget counts but does not protect.
    pub ignored: Option<Selector>,
    operations: Vec<Operation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    MinAvailable(Amount),
    MaxUnavailable(Amount),
}

/// A way to disrupt a pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    /// An eviction, as `kubectl drain` asks for.
    Evict,
    /// A plain delete, as controllers and `kubectl delete` ask for.
    Delete,
    /// A change of its spec.
    Update,
    /// A change of its resources that needs no restart.
    Resize,
}

impl Operation {
    pub(crate) const NAMES: [&str; 4] = ["DELETE", "UPDATE", "EVICT", "RESIZE"];

    pub(crate) fn named(name: &str) -> Option<Self> {
        let mut named = Self::NAMES.into_iter().zip([Self::Delete, Self::Update, Self::Evict, Self::Resize]);
        named.find(|(known, _)| *known == name).map(|(_, operation)| operation)
    }
}

impl Budget {
    pub fn new(meta: Meta, object: &Value) -> Self {
        let spec = object.get("spec");
        let limit = (Amount::new(spec.get("maxUnavailable")).map(Limit::MaxUnavailable))
            .or_else(|| Amount::new(spec.get("minAvailable")).map(Limit::MinAvailable));
        let selector = Selector::new(spec.get("selector"));
        let operations = vec![Operation::Evict];
        let budget = Self {
            meta,
            object: object.clone(),
            selector,
            target: None,
            limit,
            total: None,
            ignored: None,
            operations,
        };
        if budget.is_kruise() { budget.with_kruise_fields(spec) } else { budget }
    }

    fn with_kruise_fields(self, spec: &Value) -> Self {
        let is_alpha = self.meta.id.api_version.ends_with("v1alpha1");
        let annotated = self.meta.annotation(OPERATIONS_ANNOTATION).unwrap_or_default().split(',');
        // Spaces are trimmed only by the conversion from v1alpha1; v1beta1 keeps the annotation as a raw fallback.
        let mut names: Vec<&str> = match spec.get("protectOperations").items() {
            fields @ [_, ..] if !is_alpha => fields.iter().map(Value::str).collect(),
            _ => annotated
                .map(|name| if is_alpha { name.trim() } else { name })
                .filter(|name| !name.is_empty())
                .collect(),
        };
        if names.is_empty() {
            names = vec!["DELETE", "UPDATE", "EVICT"];
        }
        let annotated_total = self.meta.annotation(TOTAL_ANNOTATION).and_then(|total| total.parse::<i32>().ok());
        Self {
            target: spec.get("targetRef").present().map(Reference::new),
            total: if is_alpha { annotated_total.map(i64::from) } else { spec.get("protectTotalReplicas").int32() },
            ignored: Selector::new(spec.get("ignoredPodSelector")).filter(|selector| !is_alpha && !selector.is_empty()),
            operations: names.into_iter().filter_map(Operation::named).collect(),
            ..self
        }
    }

    pub fn kind(&self) -> Kind {
        self.meta.kind()
    }

    pub fn is_kruise(&self) -> bool {
        self.kind() == Kind::PodUnavailableBudget
    }

    /// Whether its spec covers this operation. Feature gates have their say as well.
    pub fn lists(&self, operation: Operation) -> bool {
        self.operations.contains(&operation)
    }

    pub fn always_allows_unready(&self) -> bool {
        self.object.get("spec").get("unhealthyPodEvictionPolicy").str() == "AlwaysAllow"
    }

    /// Whether its limit depends on the size of its workloads.
    pub fn is_relative(&self) -> bool {
        !matches!(self.limit, None | Some(Limit::MinAvailable(Amount::Count(_))))
    }
}

impl Limit {
    pub fn key(&self) -> &'static str {
        match self {
            Self::MinAvailable(_) => "minAvailable",
            Self::MaxUnavailable(_) => "maxUnavailable",
        }
    }

    pub fn amount(&self) -> &Amount {
        let (Self::MinAvailable(amount) | Self::MaxUnavailable(amount)) = self;
        amount
    }
}

/// "`minAvailable: 70%`".
impl std::fmt::Display for Limit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "`{}: {}`", self.key(), self.amount())
    }
}
