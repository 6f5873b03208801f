use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use leeway::{Question, Severity};

use crate::fix::Fixer;
use crate::options::Options;
use crate::render::{self, ci, findings};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    options: Options,
    /// The form of the answer
    #[arg(short, long, value_enum, default_value_t)]
    output: Output,
    /// The lowest severity that fails the check [default: error]
    #[arg(long, value_name = "SEVERITY", value_parser = severity())]
    fail_on: Option<Severity>,
    /// Make the edits that are known to cure a finding, and report what is left
    #[arg(long)]
    fix: bool,
    /// Show those edits as a patch, and change nothing
    #[arg(long, conflicts_with_all = ["fix", "output"])]
    diff: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.map(Severity::name))
        .try_map(|name| Severity::named(&name).ok_or("unknown severity"))
}

impl Check {
    pub fn run(self) -> Result<bool> {
        let (options, now) = (&self.options, self.options.now());
        let mut settings = options.settings()?;
        settings.fail_on = self.fail_on.unwrap_or(settings.fail_on);

        let check = if self.fix || self.diff {
            let fixer = Fixer::run(options, &settings, now)?;
            if self.diff {
                return fixer.show();
            }
            fixer.save()?
        } else {
            leeway::check(options.index(options.input(Question::Check)?), &settings, now)
        };
        match self.output {
            Output::Text => render::text(|out| findings::check(out, &check)),
            Output::Json => render::json(&check),
            Output::Sarif => render::json(&ci::sarif(&check)),
            Output::Junit => render::text(|out| ci::junit(out, &check, settings.fail_on)),
            Output::Github => render::text(|out| ci::github(out, &check)),
        }?;
        Ok(check.passed)
    }
}
