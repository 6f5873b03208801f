use super::{Case, at_subset};
use crate::model::Amount;
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::value::Text;
use crate::words::quoted;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-cap-misread",
    severity: Severity::Error,
    checks: "A `maxReplicas` is a string that Kruise accepts but that is not a number followed by one `%`, such \
        as `\"50\"`.",
    why: "Validation reads it as a percentage, placement as a cap of 0, and Kruise's reconciler crashes on it.",
    silent: "for integers and whole percentages.",
    bad: concat!(deployment!("replicas: 3"), spread!("subsets: [{name: a, maxReplicas: \"50\"}, {name: b}]")),
    good: concat!(deployment!("replicas: 3"), spread!("subsets: [{name: a, maxReplicas: 50%}, {name: b}]")),
    check: Check::Spread(check),
};

fn misread<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, Text)> + use<'a> {
    case.spread.subsets().enumerate().filter_map(|(index, subset)| match subset.cap()? {
        Amount::Malformed(text) => Some((index, text)),
        _ => None,
    })
}

pub(super) fn holds(case: &Case) -> bool {
    misread(case).next().is_some()
}

fn check(case: &Case) -> Verdict {
    let Some((index, text)) = misread(case).next() else { return Verdict::Clear };
    // With a `%` somewhere it was meant as a percentage. Without one, only its author knows.
    let remedy = misread(case).all(|(_, text)| text.contains('%')).then(|| {
        let edits = misread(case).map(|(index, text)| Edit::Set {
            at: at_subset(index, "maxReplicas"),
            value: (text.replace("%", "") + "%").into(),
        });
        Remedy::new("write one `%`, after the number", &case.spread.meta, edits)
    });
    let message = format!(
        "the string {} passes validation, but acts as a cap of 0 and crashes Kruise's reconciler",
        quoted(&text)
    );
    Verdict::fires(at_subset(index, "maxReplicas"), message, "drop the quotes for a count, or end it in one `%`")
        .mended_by(remedy)
}
