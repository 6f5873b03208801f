use std::io::{self, Write};

use anyhow::Result;
use leeway::{Outcome, Patch, Target};

use super::history::no_such_workload;
use crate::options::Options;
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
        let settings = self.options.settings()?;
        let target = Target { path: self.target.clone(), namespace: self.options.namespace.clone() };
        self.options.ask(|cluster| {
            match leeway::undo(cluster, &target, self.to_revision, &settings, self.options.now()) {
                Ok(undo) => self.print(&undo).map(|()| undo.outcome != Outcome::Error),
                Err(error) => no_such_workload(error, self.output == Output::Json),
            }
        })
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
