//! `undo --commit`: the only write that the command ever makes.

use anyhow::{Context, Result};
use kube::api::{GetParams, PatchParams};
use kube::core::Request;
use leeway::{Changed, Cluster, File, Input, Patch, PodMode, Statuses, Undo};

use super::connection::resource;
use super::{Deadline, Live, Refusal, requests};

/// Why a rollback was not written.
#[derive(Debug, thiserror::Error)]
pub enum Abandoned {
    #[error(transparent)]
    Changed(#[from] Changed),
    #[error("other writers got there first until the time was up")]
    Conflict,
}

/// An undo, and the stored workload that it is for.
pub struct Commit<'a> {
    live: &'a Live,
    undo: &'a Undo,
    requests: Request,
}

impl<'a> Commit<'a> {
    pub fn new(live: &'a Live, undo: &'a Undo) -> Result<Self> {
        let served = live.runtime.block_on(live.answer(resource(&live.client, undo.kind)))??;
        let served = served.with_context(|| format!("the cluster no longer serves {}", undo.kind.plural()))?;
        Ok(Self { live, undo, requests: requests(&served, Some(&undo.object.namespace)) })
    }

    /// Writes the rollback, and reads again whenever another writer got there first.
    pub fn write(&self, deadline: &Deadline) -> Result<Result<(), Abandoned>> {
        deadline.poll(|| self.attempt(), |outcome| !matches!(outcome, Err(Abandoned::Conflict)))
    }

    /// The workload's status once it has settled, or at the deadline.
    pub fn wait(&self, deadline: &Deadline) -> Result<Statuses> {
        let status =
            |json: String| leeway::status(&Cluster::new(Input::from_text(File::cluster(), &json), PodMode::Given));
        deadline.poll(|| self.stored().map(status), Statuses::settled)
    }

    fn attempt(&self) -> Result<Result<(), Abandoned>> {
        let (patch, content_type) = match self.undo.patch_for(&leeway::parse_document(&self.stored()?)?) {
            Ok(Some(Patch::Strategic(patch))) => (patch, "application/strategic-merge-patch+json"),
            Ok(Some(Patch::Json(patch))) => (patch, "application/json-patch+json"),
            Ok(None) => return Ok(Ok(())),
            Err(changed) => return Ok(Err(changed.into())),
        };
        // The body is sent as it is. Only the content type tells the forms of a patch apart.
        let params = PatchParams { field_manager: Some("leeway".to_owned()), ..PatchParams::default() };
        let mut request = self.requests.patch(&self.undo.object.name, &params, &kube::api::Patch::Merge(patch))?;
        request.headers_mut().insert(hyper::header::CONTENT_TYPE, content_type.try_into()?);
        match self.send(request)? {
            Err(Refusal { code: 409, .. }) => Ok(Err(Abandoned::Conflict)),
            written => written.map(|_| Ok(())).with_context(|| format!("cannot roll {} back", self.undo.object)),
        }
    }

    fn stored(&self) -> Result<String> {
        let request = self.requests.get(&self.undo.object.name, &GetParams::default())?;
        self.send(request)?.with_context(|| format!("cannot read {}", self.undo.object))
    }

    fn send(&self, request: hyper::Request<Vec<u8>>) -> Result<Result<String, Refusal>> {
        self.live.runtime.block_on(self.live.answer(self.live.client.request_text(request)))
    }
}
