//! Keeps a control plane running until a line is entered. With `--crds`, it knows OpenKruise's and OpenShift's kinds.

use std::{env, io};

use anyhow::{Context, Result};
use test_cluster::{ControlPlane, Options};

fn main() -> Result<()> {
    let cluster = ControlPlane::start(Options::default())?.context("there is no control plane to run")?;
    if env::args().any(|argument| argument == "--crds") {
        cluster.install_crds()?;
    }
    println!("export KUBECONFIG={}", cluster.kubeconfig().display());
    eprintln!("Press Enter to stop it.");
    io::stdin().read_line(&mut String::new())?;
    Ok(())
}
