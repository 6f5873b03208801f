//! What a host has to fetch from a cluster for each question, so that it fetches no more.

use std::collections::BTreeSet;

use crate::admission::{LISTED, Request};
use crate::history::Target;
use crate::model::{CustomWorkloads, Input, Kind, Object, PodMode, View};
use crate::value::Text;

/// The namespace and the name of the only ConfigMap that is ever read.
pub const KRUISE_CONFIGURATION: (&str, &str) = (CustomWorkloads::NAMESPACE, CustomWorkloads::CONFIG_MAP);

/// A question that is about to be asked of a cluster.
#[derive(Clone, Copy, Debug)]
pub enum Question<'a> {
    /// [`crate::check()`].
    Check,
    /// [`crate::budgets`].
    Budgets,
    /// [`crate::spreads`].
    Spreads,
    /// [`crate::drain`].
    Drain,
    /// [`crate::rollout`], of this change.
    Rollout(&'a Input),
    /// [`crate::status`].
    Status,
    /// [`crate::history()`].
    History(&'a Target),
    /// [`crate::undo`].
    Undo(&'a Target),
    /// [`crate::admission::admit`].
    Admit(&'a Request<'a>),
}

impl Question<'_> {
    /// The kinds that its answer can depend on. [`Kind::Custom`] stands for those of [`Input::custom_kinds`], each
    /// with its definition, and [`Kind::ConfigMap`] for [`KRUISE_CONFIGURATION`].
    pub fn kinds(self, mode: PodMode) -> BTreeSet<Kind> {
        use Kind::*;
        let workloads = || Kind::all().filter(|kind| kind.is_workload());
        let autoscalers = [HorizontalPodAutoscaler, ScaledObject];
        // These decide how many pods are assumed, and with which labels.
        let to_assume = autoscalers.into_iter().chain([WorkloadSpread, Node]).filter(|_| mode != PodMode::Given);
        let budgets = || workloads().chain(Kind::BUDGETS).chain([Pod, Custom]).chain(to_assume.clone());
        let to_roll =
            |kinds: &[Kind]| kinds.iter().flat_map(|kind| kind.rolls_with()).chain(to_assume.clone()).collect();
        match self {
            Self::Check => Kind::all().filter(|kind| *kind != CustomResourceDefinition).chain([Custom]).collect(),
            Self::Budgets => budgets().collect(),
            Self::Drain => budgets().chain([Node]).collect(),
            Self::Spreads => workloads().chain(autoscalers).chain([WorkloadSpread, ConfigMap, Custom]).collect(),
            Self::Rollout(change) => to_roll(&change.objects.iter().map(Object::kind).collect::<Vec<_>>()),
            Self::Status => Kind::all().filter(|kind| kind.settles()).collect(),
            Self::History(target) => target.kinds().into_iter().flat_map(|kind| [kind, kind.revisions()]).collect(),
            Self::Undo(target) => to_roll(&target.kinds()),
            Self::Admit(_) => LISTED.into_iter().chain([Node, ConfigMap, Custom]).collect(),
        }
    }

    /// Whether its answer can show a stored object's line or whole template. Keeping that text is a tenth of reading it.
    pub fn needs_text(self) -> bool {
        !matches!(self, Self::Budgets | Self::Drain)
    }

    /// The namespaces that it is about, with `files` laid over the cluster; nothing if it needs them all.
    pub fn namespaces(self, files: &Input) -> Option<BTreeSet<Text>> {
        let of = |input: &Input| input.objects.iter().map(|object| object.meta().namespace.clone()).collect();
        let mut namespaces: BTreeSet<Text> = of(files);
        match self {
            // A node runs pods of every namespace.
            Self::Drain => return None,
            Self::Rollout(change) => namespaces.append(&mut of(change)),
            Self::Admit(request) => _ = namespaces.insert(request.namespace().into()),
            _ => {}
        }
        namespaces.remove("");
        Some(namespaces)
    }
}

impl Input {
    /// The `apiVersion` and `kind` of each custom resource that controls a pod, or that a budget or a spread targets.
    pub fn custom_kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        let references = self.objects.iter().filter_map(|object| match &object.0 {
            View::Pod(pod) => pod.meta.controller(),
            View::Budget(budget) => budget.target.as_ref(),
            View::Spread(spread) => Some(&spread.target),
            _ => None,
        });
        references.filter(|to| to.kind == Kind::Custom).map(|to| (to.api_version.as_str(), to.kind_name.as_str()))
    }
}
