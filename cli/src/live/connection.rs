//! Finds a cluster as kubectl does, and the resources that it serves.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::core::{ApiResource, GroupVersion, GroupVersionKind};
use kube::error::DiscoveryError;
use kube::{Client, Config, discovery};
use leeway::Kind;

#[derive(clap::Args)]
pub struct Connection {
    /// The kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context to use [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

impl Connection {
    pub async fn config(&self) -> Result<Config> {
        let named: Vec<PathBuf> = match (&self.kubeconfig, env::var_os("KUBECONFIG")) {
            (Some(file), _) => vec![file.clone()],
            (None, Some(files)) if !files.is_empty() => env::split_paths(&files).collect(),
            _ => Vec::new(),
        };
        let usual = env::home_dir().filter(|_| named.is_empty()).map(|home| home.join(".kube").join("config"));
        let files: Vec<_> = named.iter().chain(&usual).filter(|file| file.exists()).collect();
        if files.is_empty() {
            // A mistyped name must not lead to whichever cluster this happens to run in.
            ensure!(named.is_empty(), "there is no kubeconfig at {}", env::join_paths(&named)?.display());
            ensure!(self.context.is_none(), "there is no kubeconfig in which to find that context");
            return Config::incluster().context("there is no kubeconfig, and this is not a pod");
        }
        let mut merged = Kubeconfig::default();
        for file in files {
            let read = Kubeconfig::read_from(file).and_then(|next| merged.merge(next));
            merged = read.map_err(without_source).with_context(|| format!("the kubeconfig {}", file.display()))?;
        }
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        Config::from_custom_kubeconfig(merged, &options).await.map_err(without_source).context("the kubeconfig")
    }
}

pub fn client(config: Config) -> Result<Client> {
    Client::try_from(config).map_err(|error| anyhow!("the cluster's credentials cannot be used: {}", cause(&error)))
}

/// A parser's message quotes the lines around the fault, and those may hold a token.
fn without_source(error: KubeconfigError) -> anyhow::Error {
    match error {
        KubeconfigError::Parse(error) => match error.location() {
            Some(at) => anyhow!("line {} is not valid", at.line()),
            None => anyhow!("it is not valid"),
        },
        KubeconfigError::LoadContext(name) => anyhow!("it has no context {}", leeway::words::quoted(&name)),
        error => anyhow!("{error}"),
    }
}

/// The resource at the version that the engine asks for. Only Kubernetes' own kinds are certain to be served so.
pub fn usual_resource(kind: Kind) -> ApiResource {
    let version = kind.api_version().rsplit('/').next().unwrap_or_default();
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(kind.group(), version, kind.name()), kind.plural())
}

/// How a cluster serves a kind, if it does. A list cannot tell that: access is refused before existence is looked at.
pub async fn resource(client: &Client, kind: Kind) -> kube::Result<Option<ApiResource>> {
    if kind.group().contains('.') {
        custom_resource(client, kind.fullest_api_version(), kind.name()).await
    } else {
        Ok(Some(usual_resource(kind)))
    }
}

/// A namespaced custom resource at this version, or else at any.
pub async fn custom_resource(client: &Client, api_version: &str, kind: &str) -> kube::Result<Option<ApiResource>> {
    let Ok(wanted) = api_version.parse::<GroupVersion>() else { return Ok(None) };
    let group = match discovery::group(client, &wanted.group).await {
        Err(kube::Error::Discovery(DiscoveryError::MissingApiGroup(_))) => return Ok(None),
        group => group?,
    };
    let versions = std::iter::once(wanted.version.as_str()).chain(group.versions());
    let found = versions.flat_map(|version| group.versioned_resources(version)).find(|(it, _)| it.kind == kind);
    Ok(found.filter(|(_, can)| can.scope == discovery::Scope::Namespaced).map(|(resource, _)| resource))
}

/// "pods", "clonesets.apps.kruise.io".
pub fn name_of(resource: &ApiResource) -> String {
    format!("{}.{}", resource.plural, resource.group).trim_end_matches('.').to_owned()
}

/// What went wrong, without the layers that it passed through.
pub fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    let root = anyhow::Chain::new(error).last().unwrap_or(error);
    match root.downcast_ref::<Box<kube::core::Status>>() {
        Some(status) => format!("{} ({})", status.message.chars().take(300).collect::<String>(), status.code),
        None => root.to_string(),
    }
}
