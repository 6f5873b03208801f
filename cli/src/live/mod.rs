//! `--live`: a cluster in place of files. Nothing here is set up unless it is asked for.

mod commit;
pub mod connection;
mod progress;
mod read;
mod wait;

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use kube::api::DynamicObject;
use kube::core::{ApiResource, Request};
use kube::{Client, Resource};
use tokio::runtime::Runtime;

pub use commit::Commit;
use connection::Connection;

pub use wait::{Deadline, duration};

use crate::render;

#[derive(clap::Args)]
#[group(requires = "live", args = ["all_namespaces", "kubeconfig", "context", "request_timeout"])]
pub struct LiveOptions {
    /// Read a cluster, and lay any files over it
    #[arg(long)]
    pub live: bool,
    /// Read every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    #[command(flatten)]
    connection: Connection,
    /// How long to wait for each answer of the cluster
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = duration)]
    request_timeout: Duration,
}

/// A cluster, behind calls that block.
pub struct Live {
    client: Client,
    runtime: Runtime,
    server: String,
    request_timeout: Duration,
    /// A command that polls meets the same refusals again and again.
    told: RefCell<HashSet<String>>,
}

impl Live {
    pub fn connect(options: &LiveOptions) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (server, client) = runtime.block_on(async {
            let config = options.connection.config().await?;
            let server = config.cluster_url.authority().map_or("", |it| it.as_str()).rsplit('@').next().map(Into::into);
            anyhow::Ok((server.unwrap_or_default(), connection::client(config)?))
        })?;
        Ok(Self { client, runtime, server, request_timeout: options.request_timeout, told: RefCell::default() })
    }

    /// The context's namespace.
    pub fn namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// Waits for an answer, which may be a refusal: the caller knows which of those to expect.
    async fn answer<T>(&self, call: impl Future<Output = kube::Result<T>>) -> Result<Result<T, Refusal>> {
        let answer = match tokio::time::timeout(self.request_timeout, call).await {
            Ok(Ok(value)) => Ok(Ok(value)),
            Ok(Err(kube::Error::Api(status))) => {
                Ok(Err(Refusal { code: status.code, why: connection::cause(&status) }))
            }
            Ok(Err(error)) => Err(anyhow!(connection::cause(&error))),
            Err(_) => Err(anyhow!("there was no answer in {:?}", self.request_timeout)),
        };
        answer.with_context(|| format!("the cluster at {}", self.server))
    }

    fn tell(&self, message: String) {
        if self.told.borrow_mut().insert(message.clone()) {
            render::inform(&message);
        }
    }
}

/// An API server's answer that is no success.
#[derive(Debug, thiserror::Error)]
#[error("{why}")]
struct Refusal {
    code: u16,
    why: String,
}

fn requests(resource: &ApiResource, namespace: Option<&str>) -> Request {
    Request::new(DynamicObject::url_path(resource, namespace))
}
