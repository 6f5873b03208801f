use std::io::{self, Write};

use anyhow::Result;
use leeway::Statuses;

use crate::options::Options;
use crate::render::{self, Output};

#[derive(clap::Args)]
pub struct Status {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

impl Status {
    pub fn run(self) -> Result<bool> {
        self.options.settings()?;
        self.options.ask(|cluster| {
            let statuses = leeway::status(cluster);
            self.output.print(&statuses, text).map(|()| statuses.settled())
        })
    }
}

fn text(out: &mut dyn Write, Statuses { workloads }: &Statuses) -> io::Result<()> {
    if workloads.is_empty() {
        return writeln!(out, "The input has no workloads.");
    }
    let shown = workloads.iter().filter(|workload| !(workload.owned && workload.settled));
    let rows = shown.map(|workload| {
        [
            workload.object.to_string(),
            if workload.settled { "yes" } else { "no" }.to_owned(),
            workload.why.clone().unwrap_or_default(),
        ]
    });
    render::table(out, ["WORKLOAD", "SETTLED", "WHY NOT"], rows)
}
