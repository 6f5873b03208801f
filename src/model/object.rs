//! One object of any kind, reduced to its view.

use std::sync::Arc;

use super::{Autoscaler, Budget, CustomWorkloads, Extent, Kind, Meta, Pod, Spread, Workload};
use crate::text::Origin;
use crate::value::{Text, Value};

/// An object, reduced to the fields that decide something. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Object(pub(crate) View);

#[derive(Clone, Debug)]
pub(crate) enum View {
    Pod(Arc<Pod>),
    Workload(Arc<Workload>),
    Budget(Arc<Budget>),
    Spread(Arc<Spread>),
    Autoscaler(Arc<Autoscaler>),
    Record(Arc<Record>),
}

/// An object that is kept as it was read, since few exist or little is asked of it.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub meta: Meta,
    pub object: Value,
}

impl Record {
    /// Whether the scheduler could put a pod with this spec on this Node.
    pub fn fits(&self, spec: &Value) -> bool {
        !self.object.at("spec.unschedulable").is_true()
            && crate::pod::fits(spec, self.meta.name(), &self.meta.labels.0, self.object.at("spec.taints"))
    }

    /// A ControllerRevision with its data.
    pub fn whole(&self) -> Value {
        self.meta.origin.as_ref().and_then(Origin::reread).unwrap_or_else(|| self.object.clone())
    }
}

impl Object {
    /// Reads an object that a cluster sent. Nothing if its kind decides nothing.
    pub fn from_value(object: &Value) -> Option<Self> {
        let kind = Kind::of(object.get("apiVersion").str(), object.get("kind").str());
        Self::of_kind(kind, object)
    }

    /// Like [`Self::from_value`] for an item of a list, which need not say what it is.
    pub fn of_kind(kind: Kind, object: &Value) -> Option<Self> {
        Self::new(kind, object, &"default".into(), None, Extent::Whole)
    }

    pub(crate) fn new(
        kind: Kind,
        object: &Value,
        namespace: &Text,
        origin: Option<Origin>,
        extent: Extent,
    ) -> Option<Self> {
        let meta = Meta::new(kind, object, namespace, origin);
        let only = |keys: &[&str]| keys.iter().map(|key| (*key, object.get(key).clone())).collect();
        let record = |meta, object| View::Record(Arc::new(Record { meta, object }));
        Some(Self(match kind {
            Kind::Irrelevant => return None,
            Kind::ConfigMap
                if meta.namespace != CustomWorkloads::NAMESPACE || meta.name() != CustomWorkloads::CONFIG_MAP =>
            {
                return None;
            }
            Kind::Pod => View::Pod(Arc::new(Pod::new(meta, object))),
            Kind::PodDisruptionBudget | Kind::PodUnavailableBudget => View::Budget(Arc::new(Budget::new(meta, object))),
            Kind::WorkloadSpread => View::Spread(Arc::new(Spread::new(meta, object))),
            Kind::HorizontalPodAutoscaler | Kind::ScaledObject => {
                View::Autoscaler(Arc::new(Autoscaler::new(meta, object)))
            }
            Kind::Node | Kind::PersistentVolumeClaim => record(meta, only(&["spec"])),
            Kind::ControllerRevision if extent == Extent::Masked => record(meta, only(&["revision"])),
            Kind::CustomResourceDefinition => record(meta, without_schemas(object)),
            _ if kind.is_workload() || kind == Kind::Custom => {
                View::Workload(Arc::new(Workload::new(meta, object, extent)))
            }
            _ => record(meta, object.clone()),
        }))
    }

    /// Its kind.
    pub fn kind(&self) -> Kind {
        self.meta().kind()
    }

    /// Its namespace; empty if its kind has none.
    pub fn namespace(&self) -> &str {
        &self.meta().namespace
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.meta().name()
    }

    pub(crate) fn meta(&self) -> &Meta {
        match &self.0 {
            View::Pod(pod) => &pod.meta,
            View::Workload(workload) => &workload.meta,
            View::Budget(budget) => &budget.meta,
            View::Spread(spread) => &spread.meta,
            View::Autoscaler(autoscaler) => &autoscaler.meta,
            View::Record(record) => &record.meta,
        }
    }
}

fn without_schemas(definition: &Value) -> Value {
    let mut spec = definition.get("spec").clone();
    let versions = spec.get("versions").items().iter().cloned().map(|mut version| {
        version.remove("schema");
        version
    });
    *spec.entry("versions") = versions.collect();
    Value::from_iter([("spec", spec)])
}
