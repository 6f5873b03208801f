use anyhow::{Result, bail};
use leeway::rules;
use leeway::words::{misspelt, quoted};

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
            let next = match misspelt(&id, rules::ALL.map(|rule| rule.id)) {
                Some(known) => format!("did you mean `{known}`?"),
                None => "`leeway explain` lists them, and an `invalid` finding has nothing beyond its hint".to_owned(),
            };
            bail!("{} is no hazard rule; {next}", quoted(&id));
        };
        render::text(|out| out.write_all(rule.explain().as_bytes())).map(|()| true)
    }
}
