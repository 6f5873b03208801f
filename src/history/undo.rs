//! `kubectl rollout undo`, as a dry run.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

use super::revisions::{CHANGE_CAUSE, revisions};
use super::{Revision, Target, TargetError};
use crate::model::{Cluster, Kind, Object, View, Workload};
use crate::report::{DiffLine, ObjectName, diff};
use crate::settings::Settings;
use crate::simulate::rollout::{Rollout, rollout, same_template};
use crate::value::Value;
use crate::words::listed;

/// What undoing would do.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Undo {
    /// To which workload.
    #[serde(flatten)]
    pub object: ObjectName,
    /// The workload's kind, with its group.
    #[serde(skip)]
    pub kind: Kind,
    /// Whether it can be done.
    pub outcome: Outcome,
    /// The outcome, in words.
    pub message: String,
    /// The revisions that exist.
    pub history: Vec<i64>,
    /// The revisions once it has settled: the restored one is renumbered.
    pub history_after: Vec<i64>,
    /// The template that the workload has afterwards.
    pub template: Value,
    /// That template against the present one.
    pub diff: Vec<DiffLine>,
    /// The patch that does it.
    pub patch: Option<Patch>,
    /// The rollout that would follow.
    pub rollout: Option<Rollout>,
    /// The workload for which all this was worked out.
    #[serde(skip)]
    seen: Workload,
}

/// Why an undo no longer does what it showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Changed {
    /// Another object has its name now.
    #[error("it has been deleted and created again since it was read")]
    Replaced,
    /// Someone else has rolled it out or back.
    #[error("its template has changed since it was read")]
    Template,
}

impl Undo {
    /// The patch for the workload as it is stored now, which a cluster takes only if nothing is written in between.
    pub fn patch_for(&self, stored: &Value) -> Result<Option<Patch>, Changed> {
        if stored.at("metadata.uid").str() != self.seen.meta.id.uid {
            return Err(Changed::Replaced);
        } else if !same_template(self.kind, stored.at("spec.template"), self.seen.template()) {
            return Err(Changed::Template);
        }
        let version = stored.at("metadata.resourceVersion").clone();
        Ok(self.patch.clone().map(|patch| match patch {
            Patch::Strategic(mut patch) => {
                *patch.entry_at("metadata.resourceVersion") = version;
                Patch::Strategic(patch)
            }
            // Replacing the version makes a stale one a conflict, where a `test` would make it an invalid request.
            Patch::Json(steps) => Patch::Json(
                steps.items().iter().cloned().chain([replace("/metadata/resourceVersion", version)]).collect(),
            ),
        }))
    }
}

/// Whether an undo can be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// The template is restored.
    RolledBack,
    /// The workload already has that template.
    Skipped,
    /// It cannot be done.
    Error,
}

/// What `kubectl patch` takes.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", content = "patch", rename_all = "lowercase")]
pub enum Patch {
    /// For Kubernetes' own kinds.
    Strategic(Value),
    /// For custom resources, which take no strategic patch.
    Json(Value),
}

/// Works out what going back to a revision would do. Revision 0 is the one before the latest.
pub fn undo(
    cluster: &Cluster,
    target: &Target,
    to_revision: i64,
    settings: &Settings,
    now: Timestamp,
) -> Result<Undo, TargetError> {
    let (namespace, workload) = target.find(cluster)?;
    let revisions = revisions(namespace, workload);
    let history: Vec<i64> = revisions.iter().map(|revision| revision.revision).collect();
    let unchanged = |outcome, message| Undo {
        object: (&workload.meta).into(),
        kind: workload.kind(),
        outcome,
        message,
        history: history.clone(),
        history_after: history.clone(),
        template: workload.template().clone(),
        diff: Vec::new(),
        patch: None,
        rollout: None,
        seen: workload.clone(),
    };
    let revision = match choose(workload, &revisions, to_revision) {
        Ok(revision) if revision.current => {
            return Ok(unchanged(
                Outcome::Skipped,
                format!("revision {} is already the current template", revision.revision),
            ));
        }
        Ok(revision) => revision,
        Err(message) => return Ok(unchanged(Outcome::Error, message)),
    };

    let renumbered = history.last().map_or(1, |latest| latest.saturating_add(1));
    let restored = Object(View::Workload(Arc::new(workload.with_spec_field("template", revision.template.clone()))));
    let played = rollout(cluster, &[restored].into_iter().collect(), true, settings, now);
    Ok(Undo {
        history_after: history
            .iter()
            .copied()
            .filter(|number| *number != revision.revision)
            .chain([renumbered])
            .collect(),
        template: revision.template.clone(),
        diff: diff(workload.template(), &revision.template),
        patch: Some(patch(workload.kind(), revision)),
        rollout: played.ok().and_then(|played| played.rollouts.into_iter().next()),
        ..unchanged(Outcome::RolledBack, format!("revision {} is restored as revision {renumbered}", revision.revision))
    })
}

fn choose<'a>(workload: &Workload, revisions: &'a [Revision], wanted: i64) -> Result<&'a Revision, String> {
    let found = match wanted {
        0 => revisions.iter().nth_back(1),
        _ => revisions.iter().find(|revision| revision.revision == wanted),
    };
    let holder = workload.kind().revisions();
    match (found, revisions) {
        (Some(_), _) if workload.spec.get("paused").is_true() => {
            Err("a paused Deployment cannot be rolled back; resume it first".to_owned())
        }
        (Some(revision), _) => Ok(revision),
        (None, []) => Err(format!("it has no revisions in the input; they are kept in its {}s", holder.name())),
        (None, [only]) if wanted == 0 => Err(format!("there is no earlier revision than {}", only.revision)),
        (None, _) => Err(format!(
            "there is no revision {wanted}; there are {}",
            listed(revisions.iter().rev().map(|revision| revision.revision))
        )),
    }
}

fn replace(path: &str, value: Value) -> Value {
    Value::from_iter([("op", "replace".into()), ("path", path.into()), ("value", value)])
}

fn patch(kind: Kind, revision: &Revision) -> Patch {
    let mut template = revision.template.clone();
    if matches!(kind, Kind::CloneSet | Kind::AdvancedStatefulSet) {
        return Patch::Json(Value::from_iter([replace("/spec/template", template)]));
    }
    *template.entry("$patch") = "replace".into();
    let mut patch = Value::Null;
    *patch.entry_at("spec.template") = template;
    if kind == Kind::Deployment {
        *patch.entry_at("metadata.annotations").entry(CHANGE_CAUSE) =
            revision.change_cause.clone().map(Value::from).unwrap_or_default();
    }
    Patch::Strategic(patch)
}
