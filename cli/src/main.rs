//! The `leeway` command: reads files, asks the engine, and prints its answer.

mod commands;
mod options;
mod render;
mod sources;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What a cluster will do with your availability specs, before it does it.
#[derive(Parser)]
#[command(name = "leeway", version, after_help = "Exit status: 0 yes, 1 no, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            render::complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
