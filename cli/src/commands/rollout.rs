use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use leeway::{Question, Rollouts};

use crate::options::{Options, ensure_whole};
use crate::render::{self, Output, findings, waves};

#[derive(clap::Args)]
pub struct Rollout {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
    /// The changed manifests: a file, a folder or `-`
    #[arg(long, value_name = "FILE")]
    apply: PathBuf,
    /// Let no new pod turn ready, to see how far a bad release gets
    #[arg(long)]
    never_ready: bool,
}

impl Rollout {
    pub fn run(self) -> Result<bool> {
        let change = self.options.sources(&[self.apply])?.read()?;
        ensure_whole(&change.problems)?;
        self.options.ask(Question::Rollout(&change), |cluster, settings| {
            let rollouts = leeway::rollout(cluster, &change, !self.never_ready, settings, self.options.now())?;
            self.output.print(&rollouts, text).map(|()| rollouts.succeed())
        })
    }
}

fn text(out: &mut dyn Write, Rollouts { rollouts, refused }: &Rollouts) -> io::Result<()> {
    refused.iter().try_for_each(|refusal| findings::finding(out, refusal))?;
    render::sections(out, rollouts, waves::rollout)
}
