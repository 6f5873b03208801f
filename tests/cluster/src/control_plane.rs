//! Starts and stops the control plane.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::Sender;
use std::{fs, iter};

use anyhow::{Context, Result};
use serde_json::json;
use tempfile::TempDir;

use crate::api::{Api, object_path};
use crate::kubelet::Kubelet;
use crate::process::{Daemon, Output, available, free_port, run};
use crate::tls::Identity;
use crate::{crds, until};

const ADMIN: &str = "admin";

/// What to start.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The controllers to run, as the controller manager names them. No garbage collector runs by default.
    pub controllers: &'static [&'static str],
    /// Whether a stand-in binds pods, turns them ready and finishes their deletion.
    pub kubelet: bool,
    /// How many nodes there are: `node-1`, `node-2` and so on.
    pub nodes: usize,
    /// Users besides `admin`, each with a context of that name in the kubeconfig and no rights until RBAC grants some.
    pub users: &'static [&'static str],
}

impl Default for Options {
    fn default() -> Self {
        let controllers = &["deployment", "replicaset", "statefulset", "daemonset", "disruption"];
        Self { controllers, kubelet: true, nodes: 3, users: &[] }
    }
}

/// A running control plane. Dropping it, as a panic does too, kills its programs and removes its files, so never keep
/// one in a `static`.
#[derive(Debug)]
pub struct ControlPlane {
    // Fields are dropped in this order: each before what it depends on.
    kubelet: Option<Sender<()>>,
    controller_manager: Option<Daemon>,
    api_server: Daemon,
    etcd: Daemon,
    folder: TempDir,
    api_server_command: Command,
    api: Api,
    secret: String,
}

impl ControlPlane {
    /// Starts one and waits until it is ready. Returns nothing if the test is to be skipped, as [`available`] decides.
    pub fn start(options: Options) -> Result<Option<Self>> {
        if !available(&["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"])? {
            return Ok(None);
        }
        let folder = tempfile::Builder::new().prefix("leeway-cluster-").tempdir()?;
        let home = folder.path();
        let (etcd_url, port) = (format!("http://127.0.0.1:{}", free_port()?), free_port()?);
        let identity = Identity::generate(home, "api-server")?;
        let secret: String = iter::repeat_with(fastrand::alphanumeric).take(24).collect();
        let api =
            Api { agent: identity.client()?, url: format!("https://127.0.0.1:{port}"), token: token(ADMIN, &secret) };
        write_credentials(home, &api.url, &identity, options.users, &secret)?;

        let mut api_server_command = api_server(home, &etcd_url, port, &identity);
        let mut cluster = Self {
            kubelet: None,
            controller_manager: None,
            etcd: Daemon::start(&mut etcd(home, &etcd_url)?, &home.join("etcd.log"))?,
            api_server: Daemon::start(&mut api_server_command, &home.join("api-server.log"))?,
            folder,
            api_server_command,
            api,
            secret,
        };
        cluster.wait_until_ready()?;
        for name in (1..=options.nodes).map(|number| format!("node-{number}")) {
            let metadata = json!({"name": name, "labels": {"kubernetes.io/hostname": name}});
            let status = json!({"conditions": [{"type": "Ready", "status": "True"}]});
            cluster.api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}))?;
        }
        if !options.controllers.is_empty() {
            cluster.start_controllers(options.controllers)?;
        }
        cluster.kubelet = options.kubelet.then(|| Kubelet::spawn(cluster.api.clone()));
        Ok(Some(cluster))
    }

    /// Runs these controllers from now on, in place of any others. They see all that exists before they act.
    pub fn start_controllers(&mut self, controllers: &[&str]) -> Result<()> {
        self.controller_manager = None;
        let mut command = controller_manager(self.folder(), controllers);
        self.controller_manager = Some(Daemon::start(&mut command, &self.folder().join("controllers.log"))?);
        Ok(())
    }

    /// A client that may do everything.
    pub fn api(&self) -> &Api {
        &self.api
    }

    /// A client for one of [`Options::users`].
    pub fn api_as(&self, user: &str) -> Api {
        Api { token: token(user, &self.secret), ..self.api.clone() }
    }

    /// The folder with its logs, which a test may use for files of its own.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The kubeconfig. Its current context is `admin`, and names no namespace.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder().join("kubeconfig")
    }

    /// Runs kubectl with these arguments, split at white space.
    pub fn kubectl(&self, arguments: &str) -> Result<Output> {
        self.kubectl_with_input(arguments, "")
    }

    /// Runs kubectl with this standard input, as for `apply -f -`.
    pub fn kubectl_with_input(&self, arguments: &str, input: &str) -> Result<Output> {
        let mut kubectl = Command::new("kubectl");
        kubectl.env("KUBECONFIG", self.kubeconfig()).env("KUBECACHEDIR", self.folder().join("cache"));
        run(kubectl.args(arguments.split_whitespace()), input)
    }

    /// Creates a namespace.
    pub fn create_namespace(&self, name: &str) -> Result<()> {
        self.api.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).map(drop)
    }

    /// Installs minimal definitions of OpenKruise's and OpenShift's kinds, and waits until they are served.
    pub fn install_crds(&self) -> Result<()> {
        let created = crds::definitions().map(|crd| self.api.create(&crd)).collect::<Result<Vec<_>>>()?;
        created.iter().try_for_each(|crd| {
            until("a custom resource to be served", || {
                let crd = self.api.get(&object_path(crd)?)?;
                let mut conditions =
                    crd.pointer("/status/conditions").and_then(|list| list.as_array()).into_iter().flatten();
                Ok(conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True"))
            })
        })
    }

    /// Kills the API server, starts it again at the same address, and waits until it is ready.
    pub fn restart_api_server(&mut self) -> Result<()> {
        self.api_server.kill();
        self.api_server = Daemon::start(&mut self.api_server_command, &self.folder.path().join("api-server.log"))?;
        self.wait_until_ready()
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        until("the API server to be ready", || {
            self.etcd.ensure_running()?;
            self.api_server.ensure_running()?;
            Ok(["/readyz", "/api/v1/namespaces/default"].iter().all(|path| self.api.get(path).is_ok()))
        })
        .with_context(|| self.api_server.log().unwrap_or_default())
    }
}

fn token(user: &str, secret: &str) -> String {
    format!("{user}-{secret}")
}

fn write_credentials(home: &Path, url: &str, server: &Identity, others: &[&str], secret: &str) -> Result<()> {
    let (mut tokens, mut users, mut contexts) = (String::new(), Vec::new(), Vec::new());
    for &user in iter::once(&ADMIN).chain(others) {
        let (token, groups) = (token(user, secret), if user == ADMIN { ",system:masters" } else { "" });
        tokens += &format!("{token},{user},{user}{groups}\n");
        users.push(json!({"name": user, "user": {"token": token}}));
        contexts.push(json!({"name": user, "context": {"cluster": "test", "user": user}}));
    }
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": server.certificate}}],
        "users": users,
        "contexts": contexts,
        "current-context": ADMIN,
    });
    fs::write(home.join("tokens.csv"), tokens)?;
    Ok(fs::write(home.join("kubeconfig"), kubeconfig.to_string())?)
}

fn etcd(home: &Path, url: &str) -> Result<Command> {
    let peer = format!("http://127.0.0.1:{}", free_port()?);
    let mut command = Command::new("etcd");
    command
        .current_dir(home)
        .args(["--data-dir", "etcd", "--unsafe-no-fsync"])
        .args(["--listen-client-urls", url, "--advertise-client-urls", url])
        .args(["--listen-peer-urls", &peer, "--initial-advertise-peer-urls", &peer])
        .arg(format!("--initial-cluster=default={peer}"));
    Ok(command)
}

fn api_server(home: &Path, etcd_url: &str, port: u16, identity: &Identity) -> Command {
    let (certificate, key) = (identity.certificate.display(), identity.key.display());
    let mut command = Command::new("kube-apiserver");
    command
        .current_dir(home)
        // It spends much of its time collecting garbage otherwise.
        .env("GOGC", "300")
        .args([format!("--etcd-servers={etcd_url}"), format!("--secure-port={port}")])
        .args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"])
        .args([format!("--tls-cert-file={certificate}"), format!("--tls-private-key-file={key}")])
        .args([
            format!("--service-account-key-file={certificate}"),
            format!("--service-account-signing-key-file={key}"),
        ])
        .args(["--service-account-issuer=leeway", "--service-cluster-ip-range=10.96.0.0/24"])
        .args(["--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--allow-privileged=true"])
        // No controller runs that makes service accounts, or lifts the taint from a new node.
        .arg("--disable-admission-plugins=ServiceAccount,TaintNodesByCondition");
    command
}

fn controller_manager(home: &Path, controllers: &[&str]) -> Command {
    let mut command = Command::new("kube-controller-manager");
    command
        .current_dir(home)
        .args(["--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0"])
        .args(["--kube-api-qps=1000", "--kube-api-burst=2000"])
        .arg(format!("--controllers={}", controllers.join(",")));
    command
}
