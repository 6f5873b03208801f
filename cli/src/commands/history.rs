use std::io::{self, Write};

use anyhow::Result;
use leeway::words::printable;
use leeway::{Question, Target, TargetError};

use crate::options::Options;
use crate::render::{self, Output};

#[derive(clap::Args)]
pub struct History {
    /// A workload, such as deploy/web or statefulset.apps.kruise.io/db
    #[arg(value_name = "KIND/NAME")]
    target: String,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

impl History {
    pub fn run(self) -> Result<bool> {
        let target = Target { path: self.target, namespace: self.options.namespace.clone() };
        self.options.ask(Question::History(&target), |cluster, _| match leeway::history(cluster, &target) {
            Ok(history) => self.output.print(&history, text).map(|()| true),
            Err(error) => no_such_workload(error, self.output.is_json()),
        })
    }
}

/// A workload that is not there is a no. A name that is malformed or ambiguous is no question at all.
pub fn no_such_workload(error: TargetError, as_json: bool) -> Result<bool> {
    let TargetError::NotFound { .. } = error else { return Err(error.into()) };
    render::complain(&error.to_string());
    if as_json {
        render::json(
            &serde_json::json!({"outcome": "error", "message": error.to_string(), "revisions": [], "history": [], "historyAfter": []}),
        )?;
    }
    Ok(false)
}

fn text(out: &mut dyn Write, history: &leeway::History) -> io::Result<()> {
    if history.revisions.is_empty() {
        return writeln!(
            out,
            "{} has no revisions in the input; add its ReplicaSets or ControllerRevisions.",
            history.object
        );
    }
    let rows = history.revisions.iter().map(|revision| {
        let number = format!("{}{}", revision.revision, if revision.current { " (current)" } else { "" });
        [
            number,
            printable(&revision.images.join(", ")).into(),
            printable(revision.change_cause.as_deref().unwrap_or("<none>")).into(),
        ]
    });
    render::table(out, ["REVISION", "IMAGES", "CHANGE-CAUSE"], rows)
}
