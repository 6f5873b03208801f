use anyhow::{Result, bail};
use leeway::rules;
use leeway::words::{nearest, quoted};

use crate::render;

#[derive(clap::Args)]
pub struct Explain {
    /// A rule's id, such as budget-blocks-eviction
    rule: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<bool> {
        let Some(id) = self.rule else {
            let rows = rules::ALL.map(|rule| [rule.id.to_owned(), rule.severity.name().to_owned()]);
            return render::text(|out| render::table(out, ["RULE", "SEVERITY"], rows)).map(|()| true);
        };
        let Some(rule) = rules::find(&id) else {
            let (known, _) = nearest(&id, rules::ALL.map(|rule| rule.id)).unwrap_or_default();
            bail!("{} is no hazard rule; the nearest is `{known}`, and `leeway explain` lists them all", quoted(&id));
        };
        render::text(|out| out.write_all(rule.explain().as_bytes())).map(|()| true)
    }
}
