//! One file for each subcommand. Each tells whether its answer is yes.

mod admit;
mod budget;
mod check;
mod completions;
mod drain;
mod explain;
mod history;
mod rollout;
mod serve;
mod spread;
mod status;
mod undo;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find specs that a cluster would refuse, or would accept and regret
    Check(check::Check),
    /// Compute every budget's status
    Budget(budget::Budget),
    /// Show where each WorkloadSpread puts its pods, and what it does to them
    Spread(spread::Spread),
    /// Play a node drain or a whole upgrade through
    Drain(drain::Drain),
    /// Play the rollouts of a change through, wave by wave
    Rollout(rollout::Rollout),
    /// Tell whether each workload has settled
    Status(status::Status),
    /// List a workload's revisions
    History(history::History),
    /// Show what going back to an earlier revision would do, or do it
    Undo(undo::Undo),
    /// Answer an AdmissionReview, taking the input as all that exists
    Admit(admit::Admit),
    /// Serve an admission webhook and a Gatekeeper provider
    Serve(serve::Serve),
    /// Explain a rule, or list them all
    Explain(explain::Explain),
    /// Print a shell's completion script
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<bool> {
        match self {
            Self::Check(command) => command.run(),
            Self::Budget(command) => command.run(),
            Self::Spread(command) => command.run(),
            Self::Drain(command) => command.run(),
            Self::Rollout(command) => command.run(),
            Self::Status(command) => command.run(),
            Self::History(command) => command.run(),
            Self::Undo(command) => command.run(),
            Self::Admit(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
