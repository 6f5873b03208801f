//! Lists the kinds that a question needs, page by page.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use kube::api::{GetParams, ListParams};
use kube::core::ApiResource;
use leeway::words::{listed, quoted};
use leeway::{File, Input, KRUISE_CONFIGURATION, Kind, Text};

use super::connection::{custom_resource, name_of, resource, usual_resource};
use super::progress::Progress;
use super::{Live, Refusal, requests};

const PAGE: u32 = 500;
const KINDS_AT_ONCE: usize = 6;
/// How often a list starts over because the snapshot that its pages came from has expired.
const RESTARTS: usize = 3;

/// Nothing stands for all of them.
pub type Namespaces = Option<BTreeSet<Text>>;

impl Live {
    /// The stored objects of these kinds. Custom kinds are read where a stored object or one of `files` refers to them.
    pub fn read(&self, kinds: &BTreeSet<Kind>, namespaces: &Namespaces, files: &Input) -> Result<Input> {
        let reader = Reader { live: self, namespaces, progress: Progress::default() };
        let parts = self.runtime.block_on(reader.everything(kinds, files));
        drop(reader);
        let parts = parts?;

        parts.iter().flat_map(|part| &part.forbidden).for_each(|what| self.tell(format!("warning: {what}")));
        let is_withheld = |part: &Part| part.input.read == 0 && part.forbidden.is_some();
        ensure!(parts.is_empty() || !parts.iter().all(is_withheld), "nothing that is needed may be read");
        let mut input = Input::default();
        input.extend(parts.into_iter().map(|part| part.input));
        let is_empty = |namespace: &&Text| input.objects.iter().all(|object| object.namespace() != *namespace);
        for namespace in namespaces.iter().flatten().filter(is_empty).filter(|_| input.unread.is_empty()) {
            self.tell(format!("nothing was found in the namespace {}", quoted(namespace)));
        }
        Ok(input)
    }
}

struct Reader<'a> {
    live: &'a Live,
    namespaces: &'a Namespaces,
    progress: Progress,
}

/// What was read of one resource that the cluster serves.
#[derive(Default)]
struct Part {
    input: Input,
    forbidden: Option<String>,
}

impl Part {
    fn forbid(&mut self, kind: Kind, what: String) {
        self.input.unread.insert(kind);
        self.forbidden = Some(format!("{what} is forbidden"));
    }
}

impl Reader<'_> {
    async fn everything(&self, kinds: &BTreeSet<Kind>, files: &Input) -> Result<Vec<Part>> {
        let named = stream::iter(kinds.iter().filter(|kind| **kind != Kind::Custom)).map(|kind| self.kind(*kind));
        let parts: Vec<_> = named.buffered(KINDS_AT_ONCE).try_collect().await?;
        let mut parts: Vec<Part> = parts.into_iter().flatten().collect();
        if kinds.contains(&Kind::Custom) {
            let inputs = parts.iter().map(|part| &part.input).chain([files]);
            let by_group = inputs.flat_map(Input::custom_kinds).map(|(at, kind)| ((at.split('/').next(), kind), at));
            let mut owners = Vec::new();
            for ((_, kind), api_version) in by_group.collect::<BTreeMap<_, _>>() {
                if let Some(resource) =
                    self.live.answer(custom_resource(&self.live.client, api_version, kind)).await??
                {
                    owners.push(self.list(Kind::Custom, &resource).await?);
                    owners.push(self.get(Kind::CustomResourceDefinition, None, &name_of(&resource)).await?);
                }
            }
            parts.append(&mut owners);
        }
        Ok(parts)
    }

    /// Nothing if the cluster does not serve it.
    async fn kind(&self, kind: Kind) -> Result<Option<Part>> {
        // Kruise's configuration matters only to WorkloadSpreads.
        let sought = if kind == Kind::ConfigMap { Kind::WorkloadSpread } else { kind };
        let Some(resource) = self.live.answer(resource(&self.live.client, sought)).await?? else { return Ok(None) };
        let (namespace, name) = KRUISE_CONFIGURATION;
        match kind {
            Kind::ConfigMap => self.get(kind, Some(namespace), name).await.map(Some),
            _ => self.list(kind, &resource).await.map(Some),
        }
    }

    async fn get(&self, kind: Kind, namespace: Option<&str>, name: &str) -> Result<Part> {
        let request = requests(&usual_resource(kind), namespace).get(name, &GetParams::default())?;
        let (mut part, what) = (Part::default(), format!("reading the {} {}", kind.name(), quoted(name)));
        match self.live.answer(self.live.client.request_text(request)).await? {
            Err(Refusal { code: 403, .. }) => part.forbid(kind, what),
            Err(Refusal { code: 404, .. }) => {}
            json => part.input = Input::from_text(File::cluster(), &json.context(what)?),
        }
        Ok(part)
    }

    async fn list(&self, kind: Kind, resource: &ApiResource) -> Result<Part> {
        let scopes: Vec<Option<&str>> = match self.namespaces {
            Some(namespaces) if kind.is_namespaced() => namespaces.iter().map(|name| Some(name.as_str())).collect(),
            _ => vec![None],
        };
        let (mut part, mut closed, what) = (Part::default(), Vec::new(), format!("listing {}", name_of(resource)));
        for namespace in scopes {
            match self.pages(resource, namespace).await? {
                Err(Refusal { code: 403, .. }) => closed.push(namespace.map_or("the whole cluster".into(), quoted)),
                input => part.input.extend([input.with_context(|| what.clone())?]),
            }
        }
        if !closed.is_empty() {
            part.forbid(kind, format!("{what} in {}", listed(closed)));
        }
        Ok(part)
    }

    async fn pages(&self, resource: &ApiResource, namespace: Option<&str>) -> Result<Result<Input, Refusal>> {
        #[derive(serde::Deserialize)]
        struct Page {
            metadata: kube::core::ListMeta,
        }

        let (mut input, mut params, mut restarts) = (Input::default(), ListParams::default().limit(PAGE), 0..RESTARTS);
        loop {
            let request = requests(resource, namespace).list(&params)?;
            let json = match self.live.answer(self.live.client.request_text(request)).await? {
                Ok(json) => json,
                Err(Refusal { code: 410, .. }) if restarts.next().is_some() => {
                    (input, params.continue_token) = (Input::default(), None);
                    continue;
                }
                Err(refusal) => return Ok(Err(refusal)),
            };
            let Page { metadata } = serde_json::from_str(&json).context("the cluster's answer is not a list")?;
            let page = Input::from_text(File::cluster(), &json);
            self.progress.add(page.read, &resource.plural);
            input.extend([page]);
            params.continue_token = metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(Ok(input));
            }
        }
    }
}
