use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::live::connection::{self, Connection};
use crate::live::duration;
use crate::options::read_settings;
use crate::serve::{self, Certificates, Judge, Store};

/// A judgement may wait for the cluster, so there are more of these than cores.
const JUDGING_THREADS: usize = 32;

#[derive(clap::Args)]
pub struct Serve {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    #[command(flatten)]
    certificates: Certificates,
    /// A settings file
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// How long a request may take, and how long a stop waits for those that are under way
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration)]
    timeout: Duration,
    /// Read no cluster, and judge each object alone
    #[arg(long, conflicts_with_all = ["kubeconfig", "context"])]
    no_cluster: bool,
    #[command(flatten)]
    connection: Connection,
}

impl Serve {
    pub fn run(self) -> Result<bool> {
        let settings = self.settings.as_deref().map(read_settings).transpose()?.unwrap_or_default();
        let runtime =
            tokio::runtime::Builder::new_multi_thread().max_blocking_threads(JUDGING_THREADS).enable_all().build()?;
        let served = runtime.block_on(async {
            let client =
                if self.no_cluster { None } else { Some(connection::client(self.connection.config().await?)?) };
            let judge = Judge { settings, store: client.map(Store::watching), timeout: self.timeout };
            serve::run(self.listen, self.certificates, judge).await
        });
        runtime.shutdown_background();
        served.map(|()| true)
    }
}
