//! Stands between a client and the API server, so that another writer can get in just before each of its patches.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Result, anyhow};
use serde_json::json;

use crate::{ControlPlane, Daemon, Output, free_port, run, until};

/// It goes through `kubectl proxy`, which adds TLS and credentials, so what passes here can be read.
#[derive(Debug)]
pub struct Relay<'a> {
    /// Where it leads.
    pub cluster: &'a ControlPlane,
    _proxy: Daemon,
    port: u16,
}

impl<'a> Relay<'a> {
    /// Starts it on loopback.
    pub fn start(cluster: &'a ControlPlane) -> Result<Self> {
        let (mut command, port) = (Command::new("kubectl"), free_port()?);
        command.env("KUBECONFIG", cluster.kubeconfig()).args([
            "proxy",
            "--address=127.0.0.1",
            &format!("--port={port}"),
        ]);
        let mut proxy = Daemon::start(&mut command, &cluster.folder().join("proxy.log"))?;
        until("kubectl's proxy", || {
            proxy.ensure_running().map(|()| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok())
        })?;
        Ok(Self { cluster, _proxy: proxy, port })
    }

    /// Runs a client, calling `before_patch` with the number of each patch, from 0. Also counts the 409s that it got.
    pub fn run(&self, mut client: Command, before_patch: impl Fn(usize) + Sync) -> Result<(Output, usize)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let kubeconfig = json!({
            "clusters": [{"name": "relay", "cluster": {"server": format!("http://{}", listener.local_addr()?)}}],
            "contexts": [{"name": "relay", "context": {"cluster": "relay"}}],
            "current-context": "relay",
        });
        let file = self.cluster.folder().join("relay.kubeconfig");
        fs::write(&file, kubeconfig.to_string())?;

        let (patches, conflicts) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let on_patch = || before_patch(patches.fetch_add(1, Ordering::Relaxed));
        let on_conflict = || _ = conflicts.fetch_add(1, Ordering::Relaxed);
        let output = thread::scope(|scope| {
            let client = scope.spawn(|| run(client.env("KUBECONFIG", &file), ""));
            while !client.is_finished() {
                let Ok((near, _)) = listener.accept() else {
                    thread::sleep(Duration::from_millis(5));
                    continue;
                };
                near.set_nonblocking(false)?;
                let far = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
                let (near_too, far_too) = (near.try_clone()?, far.try_clone()?);
                scope.spawn(|| pass(near, far, b"PATCH ", on_patch));
                scope.spawn(|| pass(far_too, near_too, b"HTTP/1.1 409", on_conflict));
            }
            client.join().map_err(|_| anyhow!("the client could not be run"))?
        })?;
        Ok((output, conflicts.load(Ordering::Relaxed)))
    }
}

/// Each side waits for the other's message before it sends its next, so a message starts a read.
fn pass(mut from: TcpStream, mut to: TcpStream, start: &[u8], before: impl Fn()) {
    let mut buffer = [0; 1 << 14];
    let mut step = || -> io::Result<bool> {
        let length = from.read(&mut buffer)?;
        let (bytes, _) = buffer.split_at(length);
        if bytes.starts_with(start) {
            before();
        }
        to.write_all(bytes).map(|()| length > 0)
    };
    while step().unwrap_or(false) {}
    // It fails only if the other side has gone already.
    to.shutdown(Shutdown::Both).ok();
}
