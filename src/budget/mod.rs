//! What a budget counts, how much room it leaves, and whether a pod may go.

mod coverage;
mod detail;
mod ledger;
mod owners;
mod report;
mod status;
mod sum;
mod unread;

pub(crate) use coverage::{Coverage, Source};
pub use detail::{BudgetDetail, PodStanding, RoomAtSize, budget_detail};
pub(crate) use ledger::{Account, Guards, Ledger, Passage, Refusal};
pub(crate) use owners::{Scale, scale_of};
pub use report::{BudgetReport, BudgetStatus, Budgets, budgets};
pub(crate) use status::{Failure, Status, Tally, selected};
pub(crate) use sum::Sum;
