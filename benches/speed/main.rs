//! Times the command and the engine beside their peers, and prints Markdown tables. `make bench` runs it.
//!
//! `LEEWAY` names the command, `SEED` repeats an earlier run's inputs, and arguments pick sections by name.

mod process;
mod requests;

use std::path::PathBuf;

use process::{Cost, Run};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCES: [&str; 2] = ["file", "pipe"];
const SNAPSHOT_QUESTIONS: [&str; 3] = ["budget", "check", "drain --all"];

struct Bench {
    leeway: String,
    seed: u32,
    folder: PathBuf,
}

fn main() -> Result {
    let seed = std::env::var("SEED").map_or(Ok(fastrand::u32(..)), |seed| seed.parse())?;
    let bench = Bench { leeway: std::env::var("LEEWAY")?, seed, folder: env!("CARGO_TARGET_TMPDIR").into() };
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("Inputs are generated with the seed {seed}.");
    for (name, section) in [
        ("peers", Bench::peers as fn(&Bench) -> Result),
        ("requests", |bench| requests::table(&bench.folder)),
        ("growth", Bench::growth),
        ("limit", Bench::limit),
    ] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section(&bench)?;
        }
    }
    Ok(())
}

fn heading(columns: &str) {
    println!("\n| {columns} |\n{}|", "|---".repeat(columns.split('|').count()));
}

impl Bench {
    /// Writes an input over the last one of that name, and returns its path.
    fn generate(&self, name: &str, what: &str) -> Result<String> {
        let path = self.folder.join(name).display().to_string();
        Run::new("benches/generate", &format!("{what} --seed {}", self.seed)).save(&path)?;
        Ok(path)
    }

    fn write(&self, name: &str, text: &str) -> Result<String> {
        let path = self.folder.join(name).display().to_string();
        Ok(std::fs::write(&path, text).map(|()| path)?)
    }

    fn run(&self, question: &str, input: &str) -> Run {
        Run::new(&self.leeway, question).path(input)
    }

    fn run_from(&self, source: &str, question: &str, input: &str) -> Run {
        if source == "pipe" { self.run(question, "-").piped_from(input) } else { self.run(question, input) }
    }

    fn peers(&self) -> Result {
        heading("Work | leeway | Peer | Speed | Memory");
        let row = |work: &str, own: Cost, name: &str, peer: Cost| {
            println!(
                "| {work} | {own} | {name}: {peer} | {:.1}x | 1/{:.1} |",
                peer.seconds / own.seconds,
                peer.megabytes / own.megabytes
            );
        };
        let spreads = self.generate("spreads.yaml", "spreads 10000")?;
        let conftest =
            Run::new("conftest", "test --namespace spread -p benches/inputs/spread.rego").path(&spreads).median(1)?;
        row("`check`, 10,000 spreads", self.run("check", &spreads).median(7)?, "conftest", conftest);

        let snapshot = self.generate("cluster.json", "cluster 15000")?;
        let jq = || Run::new("jq", "empty");
        for (source, jq) in SOURCES.into_iter().zip([jq().path(&snapshot), jq().piped_from(&snapshot)]) {
            let [budget, check, drain] = SNAPSHOT_QUESTIONS.map(|question| self.run_from(source, question, &snapshot));
            let [jq, own @ ..] = Run::medians([jq, budget, check, drain], 7)?;
            for (question, cost) in SNAPSHOT_QUESTIONS.into_iter().zip(own) {
                row(&format!("`{question}`, 15,000 pods, {source}"), cost, "`jq empty`", jq);
            }
        }
        for question in ["check", "budget"] {
            println!(
                "| `{question}`, one small file | {} | | | |",
                self.run(question, "examples/blocked-drain.yaml").median(101)?
            );
        }
        Ok(())
    }

    /// Kubernetes' own limit. The input takes 4 GB of disk while this runs.
    fn limit(&self) -> Result {
        heading("Work | 15,000 pods | 150,000 pods | Growth");
        for teams in [100, 1] {
            let small = self.generate("cluster.json", &format!("cluster 15000 --teams {teams}"))?;
            let large = self.generate("largest.json", &format!("cluster 150000 --teams {teams}"))?;
            for question in SNAPSHOT_QUESTIONS {
                for source in SOURCES {
                    let runs = [&small, &large].map(|input| self.run_from(source, question, input));
                    growth_row(&format!("`{question}`, `--teams {teams}`, {source}"), Run::medians(runs, 5)?);
                }
            }
            std::fs::remove_file(large)?;
        }
        Ok(())
    }

    fn growth(&self) -> Result {
        heading("Work | Usual | Ten times that | Growth");
        let row = |work: &str, question: &str, inputs: &[String; 2]| -> Result {
            growth_row(work, Run::medians(inputs.each_ref().map(|input| self.run(question, input)), 3)?);
            Ok(())
        };
        let repos =
            [self.generate("small.yaml", "repo 2000 --teams 1")?, self.generate("large.yaml", "repo 20000 --teams 1")?];
        for question in ["check", "check -o sarif", "check --diff", "budget", "spread", "drain --all"] {
            row(&format!("`{question}`, 2,000 applications"), question, &repos)?;
        }
        let [small, large] =
            repos.each_ref().map(|repo| self.run("rollout", repo).path("--apply").path(repo).median(3));
        growth_row("`rollout`, applying 2,000 applications", [small?, large?]);

        let snapshots = [
            self.generate("small.json", "cluster 1500 --teams 1")?,
            self.generate("large.json", "cluster 15000 --teams 1")?,
        ];
        for question in [
            "status",
            "history deploy/storefront-c7",
            "undo deploy/storefront-c7",
            "drain --node=worker-7",
            "admit benches/inputs/review.json",
        ] {
            row(&format!("`{}`, 1,500 pods", question.split(' ').next().unwrap_or(question)), question, &snapshots)?;
        }

        for (kind, strategy) in
            [("Deployment", "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"), ("StatefulSet", "")]
        {
            let manifest = |replicas: &str, image| {
                format!(
                    "apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: web}}\nspec: {{{replicas} template: {{spec: {{containers: [{{image: {image}}}]}}}}, {strategy}}}"
                )
            };
            let change = self.write("change.yaml", &manifest("", "new"))?;
            let [small, large] = [10_000, 100_000].map(|replicas| {
                let live = self.write("live.yaml", &manifest(&format!("replicas: {replicas},"), "old"))?;
                self.run("rollout", &live).path("--apply").path(&change).median(9)
            });
            growth_row(&format!("`rollout`, a {kind} of 10,000, one at a time"), [small?, large?]);
        }
        Ok(())
    }
}

fn growth_row(work: &str, [small, large]: [Cost; 2]) {
    println!("| {work} | {small} | {large} | {:.1}x |", large.seconds / small.seconds);
}
