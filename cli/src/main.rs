//! The `leeway` command: reads files or a cluster, asks the engine, and prints its answer.

mod commands;
mod fix;
mod live;
mod options;
mod render;
mod serve;
mod sources;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What a cluster will do with your availability specs, before it does it.
#[derive(Parser)]
#[command(name = "leeway", version, after_help = "Exit status: 0 yes, 1 no, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

impl Cli {
    /// Under the name `kubectl-leeway` it is a plugin, and its help says what the user typed.
    fn from_arguments() -> Self {
        let program = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
        let is_plugin = program.file_stem().is_some_and(|name| name == "kubectl-leeway");
        let matches = Self::command().bin_name(if is_plugin { "kubectl leeway" } else { "leeway" }).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

fn main() -> ExitCode {
    match Cli::from_arguments().command.run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            render::complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
