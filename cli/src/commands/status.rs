use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use leeway::{Cluster, Question, Statuses};

use crate::live::{Deadline, duration};
use crate::options::{Options, ensure_whole, laid_over};
use crate::render::{self, Output};

#[derive(clap::Args)]
pub struct Status {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
    /// Wait until every workload has settled
    #[arg(long, requires = "live")]
    wait: bool,
    /// How long to wait
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration, requires = "wait")]
    timeout: Duration,
}

impl Status {
    pub fn run(self) -> Result<bool> {
        self.options.settings()?;
        let (options, deadline) = (&self.options, Deadline::after(self.timeout));
        let files = options.read(&options.sources(&options.paths)?)?;
        let read = || {
            let input = laid_over(options.stored(Question::Status, &files)?, files.clone());
            let cluster = Cluster::new(input, options.pod_mode());
            Ok((leeway::status(&cluster), cluster.problems().to_vec()))
        };
        let (statuses, problems) = deadline.poll(read, |(statuses, _)| !self.wait || statuses.settled())?;
        self.output.print(&statuses, text)?;
        ensure_whole(&problems).map(|()| statuses.settled())
    }
}

fn text(out: &mut dyn Write, Statuses { workloads, not_checked }: &Statuses) -> io::Result<()> {
    render::findings::not_checked(out, not_checked)?;
    if workloads.is_empty() && not_checked.is_empty() {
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
