//! What `check` would say of an input that bears on the answer to another question.

use crate::model::{Cluster, Kind, Object};
use crate::question::Question;
use crate::report::{Gaps, ObjectName};
use crate::settings::Settings;
use crate::validate::{Context, Validator};
use crate::words::{count, printable};

const SHOWN: usize = 5;

/// One line for each manifest that counts although a cluster would refuse it, and for each that a later one hides.
pub fn caveats(cluster: &Cluster, question: Question, settings: &Settings) -> Vec<String> {
    let kinds: &[Kind] = match question {
        Question::Budgets | Question::Drain => &Kind::BUDGETS,
        Question::Spreads => &[Kind::WorkloadSpread],
        _ => &[],
    };
    let refused = cluster.namespaces.iter().flat_map(|namespace| {
        let validator = Validator::new(namespace, Context::Files, settings.gates);
        let manifests = kinds.iter().flat_map(|kind| namespace.of_kind(*kind)).filter(|it| !it.meta().is_stored());
        manifests.filter_map(move |object| {
            let fault = validator.validate(&object, None, &mut Gaps::ignored()).into_iter().next()?;
            Some(format!("{} counts as it is written, but a cluster would refuse it: {}", name(&object), fault.message))
        })
    });
    let hidden = cluster.replaced.iter().filter(|(earlier, later)| !later.changes(earlier)).map(|(earlier, later)| {
        format!("{} is defined in {} and again in {}, which counts", name(later), file(earlier), file(later))
    });
    let mut all = refused.chain(hidden);
    let mut lines: Vec<_> = all.by_ref().take(SHOWN).collect();
    let more = all.count();
    lines.extend((more > 0).then(|| format!("`leeway check` shows these and {}", count(more, "other"))));
    lines
}

fn name(object: &Object) -> ObjectName {
    object.meta().into()
}

fn file(object: &Object) -> String {
    object.meta().origin.as_ref().map(|origin| printable(&origin.file).into()).unwrap_or_default()
}
