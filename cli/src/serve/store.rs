//! The objects that the watches keep, and the engine's look-ups among them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::api::{ApiResource, DynamicObject};
use kube::{Api, Client};
use leeway::admission::{FETCHED, LISTED, Lookup, LookupError, Query};
use leeway::{File, Input, Kind, Object};
use parking_lot::RwLock;
use tokio::runtime::Handle;

use super::watch;
use crate::live::connection::{cause, name_of, usual_resource};

pub struct Store {
    client: Client,
    runtime: Handle,
    shelves: BTreeMap<Kind, Arc<RwLock<Shelf>>>,
}

/// What is known of one kind.
pub enum Shelf {
    /// Its first list has yet to come.
    Awaited,
    /// The cluster does not serve it, so it has no objects.
    Absent,
    Current(Box<ApiResource>, Objects),
    /// It is forbidden, or its watch has broken. Stale objects would give wrong verdicts, so none are kept.
    Failed(String),
}

/// By namespace and name.
#[derive(Default)]
pub struct Objects(HashMap<String, BTreeMap<String, Object>>);

impl Objects {
    pub fn insert(&mut self, object: Object) {
        self.0.entry(object.namespace().to_owned()).or_default().insert(object.name().to_owned(), object);
    }

    pub fn remove(&mut self, namespace: &str, name: &str) {
        let Some(objects) = self.0.get_mut(namespace) else { return };
        objects.remove(name);
        if objects.is_empty() {
            self.0.remove(namespace);
        }
    }
}

/// Reduces an object to what the engine keeps: its lean view, and its compressed text where all of it may be needed.
pub fn reduce(resource: &ApiResource, mut object: DynamicObject) -> Option<Object> {
    object.metadata.managed_fields = None;
    object.types =
        Some(kube::core::TypeMeta { api_version: resource.api_version.clone(), kind: resource.kind.clone() });
    Input::from_text(File::cluster(), &serde_json::to_string(&object).ok()?).objects.pop()
}

impl Store {
    /// Starts a watch for each kind that the engine may ask for.
    pub fn watching(client: Client) -> Arc<Self> {
        let mut shelves = BTreeMap::new();
        for kind in LISTED.into_iter().chain(FETCHED) {
            shelves.entry(kind).or_insert_with(|| {
                let shelf = Arc::new(RwLock::new(Shelf::Awaited));
                tokio::spawn(watch::keep(client.clone(), kind, shelf.clone()));
                shelf
            });
        }
        Arc::new(Self { client, runtime: Handle::current(), shelves })
    }

    /// The resources that have never been listed.
    pub fn awaited(&self) -> Vec<String> {
        let awaited = self.shelves.iter().filter(|(_, shelf)| matches!(*shelf.read(), Shelf::Awaited));
        awaited.map(|(kind, _)| name_of(&usual_resource(*kind))).collect()
    }

    /// How many objects each resource has, where that is known.
    pub fn sizes(&self) -> impl Iterator<Item = (String, Option<usize>)> {
        self.shelves.iter().map(|(kind, shelf)| {
            let size = shelf
                .read()
                .current()
                .ok()
                .map(|kept| kept.map_or(0, |(_, all)| all.0.values().map(BTreeMap::len).sum()));
            (name_of(&usual_resource(*kind)), size)
        })
    }

    /// The look-ups of one request, which together wait no longer than `patience` for the cluster.
    pub fn lookup(&self, patience: Duration) -> impl Lookup {
        Lookups { store: self, start: Instant::now(), patience }
    }

    fn shelf(&self, kind: Kind) -> Result<&RwLock<Shelf>, LookupError> {
        self.shelves.get(&kind).map(Arc::as_ref).ok_or_else(|| LookupError("they are not watched".to_owned()))
    }
}

impl Shelf {
    /// Nothing if the kind is absent.
    fn current(&self) -> Result<Option<(&ApiResource, &Objects)>, LookupError> {
        match self {
            Self::Current(resource, objects) => Ok(Some((resource, objects))),
            Self::Absent => Ok(None),
            Self::Awaited => Err(LookupError("they are still being read".to_owned())),
            Self::Failed(why) => Err(LookupError(why.clone())),
        }
    }
}

struct Lookups<'a> {
    store: &'a Store,
    start: Instant,
    patience: Duration,
}

impl Lookup for Lookups<'_> {
    fn list(&self, &Query { kind, namespace, .. }: &Query) -> Result<Vec<Object>, LookupError> {
        let shelf = self.store.shelf(kind)?.read();
        let objects = shelf.current()?.and_then(|(_, all)| all.0.get(namespace));
        Ok(objects.into_iter().flat_map(BTreeMap::values).cloned().collect())
    }

    /// A watch lags, so only the API server can say that an object is missing.
    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError> {
        let resource = match self.store.shelf(kind)?.read().current() {
            Ok(Some((resource, all))) => match all.0.get(namespace).and_then(|objects| objects.get(name)) {
                Some(object) => return Ok(Some(object.clone())),
                None => resource.clone(),
            },
            Ok(None) => return Ok(None),
            Err(_) => usual_resource(kind),
        };
        let api = Api::<DynamicObject>::namespaced_with(self.store.client.clone(), namespace, &resource);
        let left = self.patience.saturating_sub(self.start.elapsed());
        match self.store.runtime.block_on(async { tokio::time::timeout(left, api.get_opt(name)).await }) {
            Ok(Ok(object)) => Ok(object.and_then(|object| reduce(&resource, object))),
            Ok(Err(error)) => Err(LookupError(cause(&error))),
            Err(_) => Err(LookupError("the cluster did not answer in time".to_owned())),
        }
    }
}
