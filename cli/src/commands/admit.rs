use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use leeway::Question;
use leeway::admission::{Response, Review, admit};

use crate::options::{Options, ensure_whole, laid_over};
use crate::render::{self, ADDED, ERROR, Output, WARNING};
use crate::sources::read_text;

#[derive(clap::Args)]
pub struct Admit {
    /// An AdmissionReview, as JSON or YAML, or `-`
    review: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

impl Admit {
    pub fn run(self) -> Result<bool> {
        let about = || format!("the AdmissionReview in {}", self.review.display());
        let json = read_text(&self.review).and_then(as_json).with_context(about)?;
        let Review { request } = serde_json::from_str(&json).with_context(about)?;
        let files = self.options.sources(&self.options.paths)?.read()?;
        let cluster = self.options.index(laid_over(self.options.stored(Question::Admit(&request), &files)?, files));
        ensure_whole(cluster.problems())?;

        let response = admit(&request, &self.options.settings()?, cluster, self.options.now());
        if self.output.is_json() {
            render::json(&response.review(&request.uid))
        } else {
            render::text(|out| text(out, &response))
        }?;
        Ok(response.allowed())
    }
}

/// JSON is left exactly as it is, since the API server tells `2.0` from `2`.
fn as_json(text: String) -> Result<String> {
    Ok(if text.trim_start().starts_with('{') { text } else { leeway::parse_document(&text)?.to_string() })
}

fn text(out: &mut dyn Write, response: &Response) -> io::Result<()> {
    match response.code {
        Some(code) => writeln!(out, "{ERROR}denied{ERROR:#} ({code})")?,
        None => writeln!(out, "{ADDED}allowed{ADDED:#}")?,
    }
    response.causes.iter().try_for_each(|cause| writeln!(out, "  {}", cause.message))?;
    for budget in response.budgets.iter().filter(|_| response.allowed()) {
        budget
            .status
            .iter()
            .try_for_each(|status| writeln!(out, "  {} then has room for {}", budget.object, status.allowed))?;
    }
    response.warnings().iter().try_for_each(|warning| writeln!(out, "{WARNING}warning{WARNING:#}: {warning}"))
}
