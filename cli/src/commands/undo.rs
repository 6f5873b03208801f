use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use leeway::{Outcome, Patch, Question, Target};

use super::history::no_such_workload;
use crate::live::{Commit, Deadline, duration};
use crate::options::{Options, ensure_whole};
use crate::render::{self, BOLD, ERROR, waves};

#[derive(clap::Args)]
pub struct Undo {
    /// A workload, such as deploy/web or statefulset.apps.kruise.io/db
    #[arg(value_name = "KIND/NAME")]
    target: String,
    #[command(flatten)]
    options: Options,
    /// The form of the answer
    #[arg(short, long, value_enum, default_value_t)]
    output: Output,
    /// The revision to go back to; 0 is the one before the latest
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    to_revision: i64,
    /// Apply the rollback to the cluster
    #[arg(long, requires = "live", conflicts_with = "paths")]
    commit: bool,
    /// Then wait until the workload has settled
    #[arg(long, requires = "commit")]
    wait: bool,
    /// How long to retry a write that conflicts, and to wait
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration, requires = "commit")]
    timeout: Duration,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
    /// What `kubectl patch --patch-file` takes
    Patch,
}

impl Undo {
    pub fn run(self) -> Result<bool> {
        let target = Target { path: self.target.clone(), namespace: self.options.namespace.clone() };
        self.options.ask(Question::Undo(&target), |cluster, settings| {
            match leeway::undo(cluster, &target, self.to_revision, settings, self.options.now()) {
                Ok(undo) if self.commit && undo.outcome != Outcome::Error => {
                    ensure_whole(cluster.problems()).and_then(|()| self.commit(undo))
                }
                Ok(undo) => self.print(&undo).map(|()| undo.outcome != Outcome::Error),
                Err(error) => no_such_workload(error, self.output == Output::Json),
            }
        })
    }

    /// Text shows the rollback before it is written. JSON comes last, so that it can say how things went.
    fn commit(&self, mut undo: leeway::Undo) -> Result<bool> {
        #[derive(serde::Serialize)]
        struct Committed {
            #[serde(flatten)]
            undo: leeway::Undo,
            committed: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            settled: Option<bool>,
        }

        if self.output != Output::Json {
            self.print(&undo)?;
        }
        let live = self.options.live()?.context("`--commit` needs `--live`")?;
        let (commit, deadline) = (Commit::new(live, &undo)?, Deadline::after(self.timeout));
        let written = commit.write(&deadline)?;
        let committed = written.is_ok() && undo.patch.is_some();
        if committed {
            render::inform(&format!("{} is rolled back", undo.object));
        }
        let statuses = (self.wait && written.is_ok()).then(|| commit.wait(&deadline)).transpose()?;
        for workload in statuses.iter().flat_map(|statuses| &statuses.workloads) {
            match &workload.why {
                Some(why) => render::complain(&format!("{} has not settled in time: {why}", workload.object)),
                None => render::inform(&format!("{} has settled", workload.object)),
            }
        }
        if let Err(why) = &written {
            render::complain(&format!("{} is not rolled back: {why}", undo.object));
            (undo.outcome, undo.message) = (Outcome::Error, why.to_string());
        }
        let settled = statuses.map(|statuses| statuses.settled());
        if self.output == Output::Json {
            render::json(&Committed { undo, committed, settled })?;
        }
        Ok(written.is_ok() && settled != Some(false))
    }

    fn print(&self, undo: &leeway::Undo) -> Result<()> {
        match (self.output, &undo.patch) {
            (Output::Text, _) => render::text(|out| text(out, undo)),
            (Output::Json, _) => render::json(undo),
            (Output::Patch, Some(Patch::Strategic(patch))) => render::json(patch),
            (Output::Patch, Some(Patch::Json(patch))) => {
                render::inform("this is a custom resource, so give `kubectl patch` the option `--type=json`");
                render::json(patch)
            }
            (Output::Patch, None) => {
                render::inform(&undo.message);
                Ok(())
            }
        }
    }
}

fn text(out: &mut dyn Write, undo: &leeway::Undo) -> io::Result<()> {
    match undo.outcome {
        Outcome::Error => {
            return writeln!(out, "{ERROR}{} cannot be rolled back{ERROR:#}: {}", undo.object, undo.message);
        }
        Outcome::Skipped => return writeln!(out, "{BOLD}{} is skipped{BOLD:#}: {}", undo.object, undo.message),
        Outcome::RolledBack => writeln!(out, "{BOLD}{} can be rolled back{BOLD:#}: {}\n", undo.object, undo.message)?,
    }
    render::diff(out, &undo.diff)?;
    undo.rollout.iter().try_for_each(|rollout| writeln!(out).and_then(|()| waves::rollout(out, rollout)))
}
