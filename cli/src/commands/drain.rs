use std::io::{self, Write};

use anyhow::Result;
use leeway::words::{count, listed, printable};
use leeway::{Cause, Kubectl, Nodes};

use crate::options::Options;
use crate::render::{self, ADDED, BOLD, DIM, ERROR, Output};

/// So that the report of a large cluster fits a screen. JSON has them all.
const CAUSES_SHOWN: usize = 6;
const WORKLOADS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Drain {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    output: Output,
    /// Drain this node; repeat it, or use commas, for several in one command
    #[arg(long, value_name = "NAME", value_delimiter = ',', num_args = 1.., required_unless_present = "all")]
    node: Vec<String>,
    /// Drain every node in turn, as an upgrade does
    #[arg(long, conflicts_with = "node")]
    all: bool,
    /// Also evict pods that no controller would replace
    #[arg(long)]
    force: bool,
}

impl Drain {
    pub fn run(self) -> Result<bool> {
        let (nodes, settings) = (if self.all { Nodes::All } else { Nodes::Named(self.node) }, self.options.settings()?);
        self.options.ask(|cluster| {
            let drain = leeway::drain(cluster, &nodes, self.force, &settings, self.options.now())?;
            self.output.print(&drain, text).map(|()| drain.completes)
        })
    }
}

fn text(out: &mut dyn Write, drain: &leeway::Drain) -> io::Result<()> {
    let what =
        if drain.nodes == 0 { "A drain".to_owned() } else { format!("The drain of {}", count(drain.nodes, "node")) };
    if drain.completes {
        writeln!(
            out,
            "{ADDED}{what} ends{ADDED:#}, after {} of waiting for replacements.",
            count(drain.rounds, "round")
        )?;
        let rows = drain
            .workloads
            .iter()
            .take(WORKLOADS_SHOWN)
            .map(|low| [low.object.to_string(), low.ready.to_string(), low.fewest_ready.to_string()]);
        if !drain.workloads.is_empty() {
            writeln!(out)?;
            render::table(out, ["WORKLOAD", "READY", "FEWEST READY"], rows)?;
        }
        render::more(out, drain.workloads.len(), WORKLOADS_SHOWN, "workload")?;
    } else {
        let pods: i64 = drain.causes.iter().map(|cause| cause.pods).sum();
        writeln!(
            out,
            "{ERROR}{what} would not end{ERROR:#}: {} blocked, by {}.",
            count(pods, "pod"),
            count(drain.causes.len(), "cause")
        )?;
        drain.causes.iter().take(CAUSES_SHOWN).try_for_each(|one| cause(out, one))?;
        render::more(out, drain.causes.len(), CAUSES_SHOWN, "cause")?;
    }
    writeln!(out)?;
    drain.assumptions.iter().try_for_each(|assumption| writeln!(out, "{DIM}Assumed: {assumption}.{DIM:#}"))
}

fn cause(out: &mut dyn Write, cause: &Cause) -> io::Result<()> {
    let kubectl = if cause.kubectl == Kubectl::Hangs { "hangs" } else { "fails" };
    let nodes = if cause.nodes > 0 { format!(" on {}", count(cause.nodes, "node")) } else { String::new() };
    let examples = listed(cause.examples.iter().map(|pod| printable(pod)));
    let among = if cause.examples.len() < 5 { ":" } else { ", such as" };
    writeln!(
        out,
        "\n{BOLD}kubectl {kubectl}{BOLD:#} for {}{nodes}{among} {examples}\n  why: {}",
        count(cause.pods, "pod"),
        cause.why
    )?;
    if !cause.holding_room.is_empty() {
        writeln!(out, "  room used up by: {}", listed(cause.holding_room.iter().map(|pod| printable(pod))))?;
    }
    writeln!(out, "  to free: {}", cause.remedy)
}
