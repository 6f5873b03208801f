use std::io::{self, Write};

use anyhow::Result;
use leeway::words::{count, printable};
use leeway::{Question, SpreadReport, Spreads};

use crate::options::Options;
use crate::render::{self, ADDED, BOLD, ERROR, Output, WARNING, bar};

#[derive(clap::Args)]
pub struct Spread {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
    /// Place this many pods, whatever the size of each target
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(i32::MAX)))]
    replicas: Option<u32>,
}

impl Spread {
    pub fn run(self) -> Result<bool> {
        self.options.ask(Question::Spreads, |cluster, _| {
            self.output.print(&leeway::spreads(cluster, self.replicas), text).map(|()| true)
        })
    }
}

fn text(out: &mut dyn Write, Spreads { spreads, not_checked }: &Spreads) -> io::Result<()> {
    render::findings::not_checked(out, not_checked)?;
    if spreads.is_empty() && not_checked.is_empty() {
        return writeln!(out, "The input has no WorkloadSpreads.");
    }
    render::sections(out, spreads, spread)
}

fn spread(out: &mut dyn Write, spread: &SpreadReport) -> io::Result<()> {
    let (namespace, name) = (printable(&spread.namespace), printable(&spread.name));
    writeln!(
        out,
        "{BOLD}WorkloadSpread {namespace}/{name}{BOLD:#}: {} of {}",
        count(spread.replicas, "pod"),
        spread.target
    )?;
    if let Some(note) = &spread.note {
        writeln!(out, "{WARNING}{note}{WARNING:#}")?;
    }
    let row = |name: &str, cap: &str, pods: i64, style| {
        [printable(name).into(), cap.to_owned(), pods.to_string(), bar(&[(pods, '█', style)], spread.replicas)]
    };
    let subsets = spread
        .subsets
        .iter()
        .map(|subset| row(&subset.name, subset.cap.as_deref().unwrap_or("none"), subset.pods, ADDED));
    let unassigned = (spread.unassigned > 0).then(|| row("(no subset)", "", spread.unassigned, ERROR));
    render::table(out, ["SUBSET", "CAP", "PODS", ""], subsets.chain(unassigned))?;

    if let Some(sizes) = spread.autoscaler {
        writeln!(out, "\nAs it scales from {} to {}:", sizes.floor, sizes.ceiling)?;
        let rows = spread.changes.iter().map(|at| {
            [
                at.replicas.to_string(),
                at.pods.iter().map(ToString::to_string).collect::<Vec<_>>().join(" / "),
                at.unassigned.to_string(),
            ]
        });
        render::table(out, ["REPLICAS", "SPLIT", "NO SUBSET"], rows)?;
    }
    for subset in &spread.subsets {
        let name = printable(&subset.name);
        if let Some(error) = &subset.error {
            writeln!(out, "\n{ERROR}The patch of {name} does not apply{ERROR:#}: {error}")?;
        } else if !subset.diff.is_empty() {
            writeln!(out, "\nA pod in {BOLD}{name}{BOLD:#}:")?;
            render::diff(out, &subset.diff)?;
        }
    }
    Ok(())
}
