//! A cluster that is read once, and asked many questions.

use leeway::admission::{self, NoSuchObject, Review};
use leeway::{Input, Nodes, PodMode};
use wasm_bindgen::prelude::*;

use crate::convert::{Answer, Options, from_js, read, refusal, to_js};

/// Manifests or a snapshot, read and indexed. Call `free()` when you are done with it.
#[wasm_bindgen]
pub struct Cluster {
    model: leeway::Cluster,
    /// Of the objects that name none, in a change too.
    namespace: String,
}

#[wasm_bindgen]
impl Cluster {
    /// Reads YAML streams, JSON, JSON Lines and `List`s. What cannot be read is in `problems()`, and in `check()`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Manifests")] manifests: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "ReadOptions")] options: JsValue,
    ) -> Answer<Self> {
        let Options { namespace, pods, .. } = Options::read(options)?;
        let namespace = namespace.unwrap_or_else(|| "default".to_owned());
        let input = read(manifests, "manifests", &namespace)?;
        Ok(Self { model: leeway::Cluster::new(input, pods.unwrap_or_default()), namespace })
    }

    /// The documents that could not be read. Every other answer lacks what they held.
    #[wasm_bindgen(unchecked_return_type = "Finding[]")]
    pub fn problems(&self) -> Answer {
        to_js(&self.model.problems())
    }

    /// Its specs, workloads and autoscalers, by the names that `budget`, `spread` and `trial` take.
    #[wasm_bindgen(unchecked_return_type = "ObjectName[]")]
    pub fn subjects(&self) -> Answer {
        to_js(&admission::subjects(&self.model))
    }

    /// What the cluster would refuse, and what it would accept but regret.
    #[wasm_bindgen(unchecked_return_type = "Check")]
    pub fn check(&self, #[wasm_bindgen(unchecked_optional_param_type = "Context")] options: JsValue) -> Answer {
        let options = Options::read(options)?;
        to_js(&leeway::check(&self.model, &options.settings()?, options.now()))
    }

    /// The status of every budget.
    #[wasm_bindgen(unchecked_return_type = "Budgets")]
    pub fn budgets(&self, #[wasm_bindgen(unchecked_optional_param_type = "Context")] options: JsValue) -> Answer {
        to_js(&leeway::budgets(&self.model, Options::read(options)?.now()))
    }

    /// One budget, pod by pod and size by size.
    #[wasm_bindgen(unchecked_return_type = "BudgetDetail")]
    pub fn budget(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ObjectName")] name: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "BudgetOptions")] options: JsValue,
    ) -> Answer {
        let name = from_js("the name", name)?;
        let options = Options::read(options)?;
        let unready = options.unready.as_deref().unwrap_or_default();
        to_js(
            &leeway::budget_detail(&self.model, &name, unready, &options.settings()?, options.now())
                .ok_or(NoSuchObject(name))?,
        )
    }

    /// Where every spread puts its target's pods.
    #[wasm_bindgen(unchecked_return_type = "Spreads")]
    pub fn spreads(&self, #[wasm_bindgen(unchecked_optional_param_type = "SpreadOptions")] options: JsValue) -> Answer {
        to_js(&leeway::spreads(&self.model, Options::read(options)?.replicas))
    }

    /// Where one spread puts its target's pods.
    #[wasm_bindgen(unchecked_return_type = "SpreadReport")]
    pub fn spread(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ObjectName")] name: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "SpreadOptions")] options: JsValue,
    ) -> Answer {
        let name = from_js("the name", name)?;
        to_js(&leeway::spread(&self.model, &name, Options::read(options)?.replicas).ok_or(NoSuchObject(name))?)
    }

    /// The names of the nodes that the input knows of.
    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn nodes(&self) -> Answer {
        to_js(&leeway::node_names(&self.model))
    }

    /// Plays a drain of some nodes, or of each in turn.
    #[wasm_bindgen(unchecked_return_type = "Drain")]
    pub fn drain(&self, #[wasm_bindgen(unchecked_optional_param_type = "DrainOptions")] options: JsValue) -> Answer {
        let options = Options::read(options)?;
        let nodes = options.nodes.clone().map_or(Nodes::All, Nodes::Named);
        let (force, steps) = (options.force.unwrap_or(false), options.steps.unwrap_or(0));
        to_js(&leeway::drain_in_steps(&self.model, &nodes, force, steps, &options.settings()?, options.now())?)
    }

    /// Plays what follows from applying `change`.
    #[wasm_bindgen(unchecked_return_type = "Rollouts")]
    pub fn rollout(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Manifests")] change: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "RolloutOptions")] options: JsValue,
    ) -> Answer {
        let options = Options::read(options)?;
        let new_pods_ready = !options.never_ready.unwrap_or(false);
        to_js(&leeway::rollout(
            &self.model,
            &self.change(change)?,
            new_pods_ready,
            &options.settings()?,
            options.now(),
        )?)
    }

    /// One object's manifest, to start a change from. A workload's is marked as `kubectl rollout restart` marks it.
    #[wasm_bindgen(js_name = nextManifest)]
    pub fn next_manifest(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ObjectName")] name: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Context")] options: JsValue,
    ) -> Answer<String> {
        let name = from_js("the name", name)?;
        Ok(admission::next_manifest(&self.model, &name, Options::read(options)?.now())?)
    }

    /// Whether each workload has settled.
    #[wasm_bindgen(unchecked_return_type = "Statuses")]
    pub fn status(&self) -> Answer {
        to_js(&leeway::status(&self.model))
    }

    /// Every workload that has a revision in the input.
    #[wasm_bindgen(unchecked_return_type = "Target[]")]
    pub fn targets(&self) -> Answer {
        to_js(&leeway::targets(&self.model))
    }

    /// The revisions of a workload.
    #[wasm_bindgen(unchecked_return_type = "History")]
    pub fn history(&self, #[wasm_bindgen(unchecked_param_type = "Target")] target: JsValue) -> Answer {
        to_js(&leeway::history(&self.model, &from_js("the target", target)?)?)
    }

    /// What going back to a revision would do.
    #[wasm_bindgen(unchecked_return_type = "Undo")]
    pub fn undo(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Target")] target: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "UndoOptions")] options: JsValue,
    ) -> Answer {
        let options = Options::read(options)?;
        let revision = options.to_revision.unwrap_or(0);
        to_js(&leeway::undo(
            &self.model,
            &from_js("the target", target)?,
            revision,
            &options.settings()?,
            options.now(),
        )?)
    }

    /// Answers the JSON of an AdmissionReview, taking this cluster's objects as all that exists.
    #[wasm_bindgen(unchecked_return_type = "AdmissionReview")]
    pub fn admit(
        &self,
        review: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "Context")] options: JsValue,
    ) -> Answer {
        let options = Options::read(options)?;
        let Review { request } = serde_json::from_str(review).map_err(|error| refusal("the AdmissionReview", error))?;
        to_js(&admission::admit(&request, &options.settings()?, &self.model, options.now()).review(&request.uid))
    }

    /// Answers a create or an update of one object: as `change` has it, or else as this cluster has it.
    #[wasm_bindgen(unchecked_return_type = "AdmissionReview")]
    pub fn trial(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ObjectName")] name: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Operation")] operation: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Manifests")] change: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Context")] options: JsValue,
    ) -> Answer {
        let name = from_js("the name", name)?;
        let options = Options::read(options)?;
        let sent = from_js("the operation", operation)?;
        let change = leeway::Cluster::new(self.change(change)?, PodMode::Auto);
        to_js(&admission::trial(&self.model, &change, &name, sent, &options.settings()?, options.now())?.review(""))
    }
}

impl Cluster {
    /// A change of which a part cannot be read is refused whole, as kubectl refuses it.
    fn change(&self, manifests: JsValue) -> Answer<Input> {
        let change = read(manifests, "change", &self.namespace)?;
        let Some(problem) = change.problems.first() else { return Ok(change) };
        let place = problem.location.as_ref().map(|at| format!("{}, line {}", at.file, at.line));
        Err(refusal(&place.unwrap_or_default(), &problem.message))
    }
}
