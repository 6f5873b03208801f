//! Answers an admission request. The host fetches the objects that are asked for, and decides nothing.

mod fetcher;
mod hazards;
mod lookup;
mod object;
mod pod;
mod query;
mod request;
mod response;
mod sieve;
mod surroundings;
mod trial;

use jiff::Timestamp;

pub use lookup::{Lookup, LookupError, Nothing};
pub use query::{FETCHED, LISTED, Query, read_object};
pub use request::{Request, Review};
pub use response::{Cause, Response};
pub use trial::{NoSuchObject, Sent, next_manifest, subjects, trial};

use fetcher::Fetcher;

use crate::model::Kind;
use crate::settings::Settings;

/// Judges one request: validity as the cluster would, then the hazards that it introduces, or what a pod's budgets say.
pub fn admit(request: &Request, settings: &Settings, lookup: &dyn Lookup, now: Timestamp) -> Response {
    let lookup = if settings.read_cluster { lookup } else { &Nothing };
    let mut admission = Admission {
        request,
        settings,
        now,
        fetcher: Fetcher::new(lookup, request.namespace()),
        response: Response::default(),
    };
    match (request.subject(), request.sub_resource(), &*request.operation) {
        (Kind::Pod, "eviction", "CREATE") => admission.eviction(),
        (Kind::Pod, "", "DELETE") => admission.deletion(),
        (Kind::Pod, "" | "resize", "UPDATE") => admission.pod_update(),
        (kind, "scale", "UPDATE") if kind.is_scalable() => admission.scale(kind),
        (kind, "", "CREATE" | "UPDATE") if object::is_judged(kind) => admission.object(kind),
        _ => {}
    }
    let Admission { mut response, fetcher, .. } = admission;
    if settings.read_cluster {
        response.warn_first(fetcher.failures());
    }
    response
}

struct Admission<'a> {
    request: &'a Request<'a>,
    settings: &'a Settings,
    now: Timestamp,
    fetcher: Fetcher<'a>,
    response: Response,
}

impl Admission<'_> {
    fn is_exempt(&self) -> bool {
        self.settings.exempts(self.request.user())
    }
}
