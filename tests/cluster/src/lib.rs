//! A real Kubernetes control plane for tests: etcd, the API server and the controller manager on loopback, with a
//! stand-in for the scheduler and the kubelet. `scripts/with kubernetes` puts the programs on the `PATH`.
//!
//! ```no_run
//! use test_cluster::{ControlPlane, Options};
//!
//! # fn main() -> anyhow::Result<()> {
//! let Some(cluster) = ControlPlane::start(Options::default())? else { return Ok(()) };
//! cluster.kubectl("create deployment web --image=web:1 --replicas=3")?.success()?;
//! cluster.kubectl("rollout status deployment/web")?.success()?;
//! assert_eq!(cluster.api().list("/api/v1/namespaces/default/pods")?.len(), 3);
//! # Ok(())
//! # }
//! ```

mod api;
mod control_plane;
mod crds;
mod kubelet;
mod process;
mod relay;
mod server;
mod slow_post;
mod tls;
mod wait;

pub use api::{Api, Reply, collection_path, object_path};
pub use control_plane::{ControlPlane, Options};
pub use kubelet::NEVER_READY;
pub use process::{Daemon, Output, available, free_port, leeway, run};
pub use relay::Relay;
pub use server::{Server, budget, creation, workload};
pub use slow_post::SlowPost;
pub use tls::Identity;
pub use wait::{eventually, until};
