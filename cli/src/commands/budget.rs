use std::io::{self, Write};

use anyhow::Result;
use leeway::words::printable;
use leeway::{BudgetReport, Budgets, Question};

use crate::options::Options;
use crate::render::{self, DIM, ERROR, Output, WARNING};

#[derive(clap::Args)]
pub struct Budget {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

impl Budget {
    pub fn run(self) -> Result<bool> {
        self.options.ask(Question::Budgets, |cluster, _| {
            self.output.print(&leeway::budgets(cluster, self.options.now()), text).map(|()| true)
        })
    }
}

fn text(out: &mut dyn Write, Budgets { budgets, not_checked }: &Budgets) -> io::Result<()> {
    render::findings::not_checked(out, not_checked)?;
    if budgets.is_empty() && not_checked.is_empty() {
        return writeln!(out, "The input has no budgets.");
    }
    let heads = [
        "NAMESPACE",
        "NAME",
        "MIN AVAILABLE",
        "MAX UNAVAILABLE",
        "EXPECTED",
        "HEALTHY",
        "DESIRED",
        "ALLOWED DISRUPTIONS",
    ];
    render::table(out, heads, budgets.iter().map(row))?;
    let mut gap = "\n";
    for budget in budgets {
        let (style, why) = match (&budget.error, &budget.status, &budget.sum) {
            (Some(error), ..) => (ERROR, error),
            (_, Some(status), Some(sum)) if status.allowed == 0 => (WARNING, sum),
            _ => continue,
        };
        writeln!(out, "{}{style}{}{style:#}: {why}", std::mem::take(&mut gap), budget.object)?;
    }
    match budgets.iter().filter(|budget| budget.assumed).count() {
        0 => Ok(()),
        assumed => writeln!(
            out,
            "\n{DIM}Assumed for {assumed} of {}: every replica exists and is healthy.{DIM:#}",
            budgets.len()
        ),
    }
}

fn row(budget: &BudgetReport) -> [String; 8] {
    let short = if budget.object.kind == "PodDisruptionBudget" { "pdb" } else { "pub" };
    let limit = |limit: &Option<String>| limit.clone().unwrap_or_else(|| "N/A".to_owned());
    let [total, healthy, desired, allowed] = match &budget.status {
        Some(status) => [status.total, status.healthy, status.desired, status.allowed].map(|number| number.to_string()),
        None => ["?", "?", "?", "error"].map(str::to_owned),
    };
    let (namespace, name) =
        (printable(&budget.object.namespace).into(), format!("{short}/{}", printable(&budget.object.name)));
    [namespace, name, limit(&budget.min_available), limit(&budget.max_unavailable), total, healthy, desired, allowed]
}
