use anyhow::Result;
use clap::CommandFactory;

use crate::{Cli, render};

#[derive(clap::Args)]
pub struct Completions {
    /// Which shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<bool> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "leeway", &mut script);
        render::text(|out| out.write_all(&script)).map(|()| true)
    }
}
