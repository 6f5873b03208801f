//! Puts requests to the engine.

use std::sync::Arc;
use std::time::Duration;

use leeway::admission::{Nothing, Request, Response, admit};
use leeway::{Settings, Timestamp};

use super::Store;

pub struct Judge {
    pub settings: Settings,
    /// Nothing under `--no-cluster`.
    pub store: Option<Arc<Store>>,
    /// For a whole request.
    pub timeout: Duration,
}

impl Judge {
    /// It may block on the cluster, but for no more than half the time, so that there is still a verdict to give.
    pub fn admit(&self, request: &Request, now: Timestamp) -> Response {
        match &self.store {
            Some(store) => admit(request, &self.settings, &store.lookup(self.timeout / 2), now),
            None => admit(request, &self.settings, &Nothing, now),
        }
    }
}
