//! Generated objects go to the real control plane and to `leeway`, and the answers must agree.
//!
//! Each seed gives a request for a budget, and a namespace of workloads, pods and budgets in which the statuses and a
//! few evictions are compared. `LEEWAY_SEEDS` says how many seeds to try, and `LEEWAY_FIRST_SEED` where to start.
//! Disagreements are written out in the format of `tests/cases`.
#![cfg(test)]

mod case;
mod dice;
mod owners;
mod scene;
mod specs;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use test_cluster::{ControlPlane, Options};

use case::Case;
use scene::Scene;

const SEEDS: u64 = 300;
/// Nothing is ever deleted, so a long run takes a fresh control plane now and then.
const SEEDS_PER_CLUSTER: usize = 1000;
const THREADS: usize = 8;

#[test]
fn verdicts_statuses_and_evictions_agree() -> Result<()> {
    let first = variable("LEEWAY_FIRST_SEED", 0)?;
    let seeds: Vec<_> = (first..first + variable("LEEWAY_SEEDS", SEEDS)?).collect();
    let (mut outcomes, mut disagreements) = (BTreeMap::<_, usize>::new(), String::new());
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("disagreements.jsonl");
    for seeds in seeds.chunks(SEEDS_PER_CLUSTER) {
        let Some(cases) = ask_the_cluster(seeds)? else { return Ok(()) };
        for (case, difference) in cases.iter().zip(in_parallel(&cases, Case::difference)?) {
            *outcomes.entry(case.outcome()).or_default() += 1;
            if let Some(difference) = difference {
                println!("{difference}");
                disagreements += &format!("{}\n", case.0);
            }
        }
        fs::write(&file, &disagreements)?;
        println!("{outcomes:?}");
    }
    ensure!(disagreements.is_empty(), "{} cases disagree; see {}", disagreements.lines().count(), file.display());
    if seeds.len() as u64 >= SEEDS {
        for outcome in ["201", "404", "429", "500", "allowed", "denied", "fails", "has room", "has no room"] {
            assert!(outcomes.contains_key(outcome), "no generated case came to `{outcome}`");
        }
    }
    Ok(())
}

fn ask_the_cluster(seeds: &[u64]) -> Result<Option<Vec<Case>>> {
    let options = Options { controllers: &[], kubelet: false, nodes: 0, ..Options::default() };
    let Some(mut cluster) = ControlPlane::start(options)? else { return Ok(None) };
    cluster.install_crds()?;
    let mut cases = in_parallel(seeds, |&seed| specs::ask(cluster.api(), seed))?;
    let scenes = in_parallel(seeds, |&seed| Scene::create(&cluster, seed))?;
    // Started last, the controller knows every pod and owner, so its first answer for a budget is final.
    cluster.start_controllers(&["disruption"])?;
    cases.extend(in_parallel(&scenes, |scene| scene.ask(cluster.api()))?.into_iter().flatten());
    Ok(Some(cases))
}

/// The threads mostly wait for the API server, so there are more of them than cores.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()?.install(|| items.par_iter().map(work).collect())
}

fn variable(name: &str, default: u64) -> Result<u64> {
    env::var(name).map_or(Ok(default), |text| text.parse().with_context(|| format!("`{name}` is not a number")))
}
