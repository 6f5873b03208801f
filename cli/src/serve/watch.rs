//! Keeps one kind's shelf current, through outages and through its definition coming and going.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use kube::api::DynamicObject;
use kube::core::Status;
use kube::runtime::watcher::{self, Event};
use kube::{Api, Client, ResourceExt};
use leeway::{KRUISE_CONFIGURATION, Kind};
use parking_lot::RwLock;

use super::store::{Objects, Shelf, reduce};
use crate::live::connection::{cause, name_of, resource, usual_resource};
use crate::render;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// Also how long it can take until a new definition or a new permission is noticed.
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// kube's watcher sets no limit on a list or on discovery, so a dead connection would hold either for ever.
const LONGEST_SILENCE: Duration = Duration::from_secs(90);
/// A watch is renewed this often, which also finds out one whose connection has died without a word.
const WATCH_SECONDS: u32 = 60;

/// After any failure it starts over with a list. A watch that resumed would not tell when it is current again.
pub async fn keep(client: Client, kind: Kind, shelf: Arc<RwLock<Shelf>>) {
    let (mut pause, mut told) = (FIRST_PAUSE, None);
    loop {
        let start = Instant::now();
        let failure = follow(&client, kind, &shelf).await.err();
        let why = failure.as_ref().map(|error| cause(error.as_ref()));
        let was_current = matches!(*shelf.read(), Shelf::Current(..));
        if let Some(why) = why.as_ref().filter(|_| was_current || why != told) {
            render::inform(&format!("cannot watch {}: {why}", name_of(&usual_resource(kind))));
        }
        told = why;
        settle(&mut shelf.write(), failure);
        pause = if start.elapsed() > LONGEST_PAUSE { FIRST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
        tokio::time::sleep(pause).await;
    }
}

fn settle(shelf: &mut Shelf, failure: Option<anyhow::Error>) {
    let is_forbidden =
        |error: &anyhow::Error| error.root_cause().downcast_ref::<Box<Status>>().is_some_and(|it| it.code == 403);
    match failure {
        None => *shelf = Shelf::Absent,
        // A kind may be withheld on purpose, so only other failures keep the server from being ready.
        Some(error) if matches!(shelf, Shelf::Awaited) && !is_forbidden(&error) => {}
        Some(error) => *shelf = Shelf::Failed(cause(error.as_ref())),
    }
}

/// Ends without an error only if the cluster does not serve the kind.
async fn follow(client: &Client, kind: Kind, shelf: &RwLock<Shelf>) -> anyhow::Result<()> {
    let Some(resource) = tokio::time::timeout(LONGEST_SILENCE, resource(client, kind)).await?? else { return Ok(()) };
    let (api, config) = (client.clone(), watcher::Config::default().timeout(WATCH_SECONDS));
    let (api, config): (Api<DynamicObject>, _) = match (kind, KRUISE_CONFIGURATION) {
        (Kind::ConfigMap, (namespace, name)) => {
            (Api::namespaced_with(api, namespace, &resource), config.fields(&format!("metadata.name={name}")))
        }
        _ => (Api::all_with(api, &resource), config),
    };
    let mut events = pin!(watcher::watcher(api, config));
    // The list that is coming in. The one before it serves until it is whole.
    let mut listed: Option<Objects> = None;
    loop {
        let limit = if listed.is_some() { LONGEST_SILENCE } else { Duration::MAX };
        let event = match tokio::time::timeout(limit, events.try_next()).await? {
            // Its place in the stream has expired, which is routine: the watcher lists again at once.
            Err(watcher::Error::WatchError(status)) if status.code == 410 => continue,
            event => event?.ok_or_else(|| anyhow::anyhow!("the watch has ended"))?,
        };
        match event {
            Event::Init => listed = Some(Objects::default()),
            Event::InitApply(object) => {
                listed.iter_mut().zip(reduce(&resource, object)).for_each(|(listed, object)| listed.insert(object))
            }
            Event::InitDone => {
                let current = Shelf::Current(resource.clone().into(), listed.take().unwrap_or_default());
                let earlier = std::mem::replace(&mut *shelf.write(), current);
                if !matches!(earlier, Shelf::Current(..)) {
                    render::inform(&format!("watching {}", name_of(&resource)));
                }
            }
            Event::Apply(object) => {
                if let (Some(object), Shelf::Current(_, objects)) = (reduce(&resource, object), &mut *shelf.write()) {
                    objects.insert(object);
                }
            }
            Event::Delete(object) => {
                if let Shelf::Current(_, objects) = &mut *shelf.write() {
                    objects.remove(&object.namespace().unwrap_or_default(), &object.name_any());
                }
            }
        }
    }
}
