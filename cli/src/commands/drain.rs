use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use leeway::words::{count, listed, printable};
use leeway::{Cause, Kubectl, Nodes, Question};

use crate::options::Options;
use crate::render::{self, ADDED, BOLD, DIM, ERROR, Output};

/// So that the report of a large cluster fits a screen. JSON has them all.
const CAUSES_SHOWN: usize = 6;
const WORKLOADS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("nodes").required(true))]
pub struct Drain {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    output: Output,
    /// Drain this node; repeat it, or use commas, for several in one command
    #[arg(long, value_name = "NAME", value_delimiter = ',', num_args = 1.., group = "nodes")]
    node: Vec<String>,
    /// Drain every node in turn, as an upgrade does
    #[arg(long, group = "nodes")]
    all: bool,
    /// Also evict pods that no controller would replace
    #[arg(long)]
    force: bool,
}

impl Drain {
    pub fn run(mut self) -> Result<bool> {
        // `--node` takes several names, and so would swallow a path that follows it.
        let paths = self.node.extract_if(1.min(self.node.len()).., |word| word == "-" || Path::new(word).exists());
        self.options.paths.extend(paths.map(Into::into));
        let nodes = if self.all { Nodes::All } else { Nodes::Named(self.node) };
        self.options.ask(Question::Drain, |cluster, settings| {
            let drain = leeway::drain(cluster, &nodes, self.force, settings, self.options.now())?;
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
        let groups = by_remedy(&drain.causes);
        groups.iter().take(CAUSES_SHOWN).try_for_each(|alike| causes(out, alike))?;
        let shown = groups.iter().take(CAUSES_SHOWN).map(Vec::len).sum();
        render::more(out, drain.causes.len(), shown, "cause")?;
    }
    writeln!(out)?;
    drain.assumptions.iter().try_for_each(|assumption| writeln!(out, "{DIM}Assumed: {assumption}.{DIM:#}"))
}

/// The same mistake is often made in many budgets. The groups that block most pods come first.
fn by_remedy(causes: &[Cause]) -> Vec<Vec<&Cause>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for cause in causes {
        groups.entry((&cause.remedy, cause.budgets.is_empty().then_some(&cause.why))).or_default().push(cause);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|alike| -alike.iter().map(|cause| cause.pods).sum::<i64>());
    groups
}

fn causes(out: &mut dyn Write, alike: &[&Cause]) -> io::Result<()> {
    let [cause, others @ ..] = alike else { return Ok(()) };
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
    writeln!(out, "  to free: {}", cause.remedy)?;
    if !others.is_empty() {
        let budgets = others.iter().filter_map(|other| other.budgets.first());
        let names =
            listed(budgets.map(|budget| format!("{}/{}", printable(&budget.namespace), printable(&budget.name))));
        writeln!(
            out,
            "  the same frees {}, under {names}",
            count(others.iter().map(|other| other.pods).sum::<i64>(), "more pod")
        )?;
    }
    Ok(())
}
