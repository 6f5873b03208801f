//! Findings for people: the source line, the underlined key, the sum and the remedy.

use std::collections::BTreeMap;
use std::io::{self, Write};

use leeway::words::{count, listed, printable};
use leeway::{Check, Finding, NotChecked, Severity, Snippet};

use super::{BOLD, DIM, ERROR, NOTE, WARNING};
use crate::sources::STDIN_NAME;

pub fn check(out: &mut dyn Write, check: &Check) -> io::Result<()> {
    all(out, &check.findings)?;
    not_checked(out, &check.not_checked)?;
    writeln!(out, "{BOLD}{}{BOLD:#}", summary(check))
}

/// A chart has dozens of templates, and one remedy for all of them.
pub fn all(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    let is_template = |one: &&Finding| one.rule == "unrendered-template";
    let mut templates = findings.iter().filter(is_template);
    let others = findings.iter().filter(|one| !is_template(one));
    others.chain(templates.next()).try_for_each(|one| finding(out, one))?;
    match templates.count() {
        0 => Ok(()),
        more => writeln!(out, "… and {} like it.\n", count(more, "more template")),
    }
}

pub fn not_checked(out: &mut dyn Write, gaps: &[NotChecked]) -> io::Result<()> {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for gap in gaps {
        by_reason.entry(gap.reason).or_default().push(gap);
    }
    for (reason, gaps) in by_reason {
        let rules: Vec<_> = gaps.iter().map(|gap| gap.rule).collect();
        let objects = gaps.iter().max_by_key(|gap| gap.count).map(|widest| objects_of(widest)).unwrap_or_default();
        writeln!(out, "{DIM}not checked{objects}: {} ({reason}){DIM:#}", rules.join(", "))?;
    }
    Ok(())
}

fn objects_of(NotChecked { count, objects, .. }: &NotChecked) -> String {
    match objects.as_slice() {
        [] => String::new(),
        [_] | [_, _] => format!(" for {}", listed(objects)),
        [first, ..] => format!(" for {first} and {} more", count - 1),
    }
}

pub fn summary(check: &Check) -> String {
    let found = Severity::ALL.into_iter().filter_map(|severity| {
        match check.findings.iter().filter(|finding| finding.severity == severity).count() {
            0 => None,
            number if severity == Severity::Invalid => Some(format!("{number} invalid")),
            number => Some(count(number, severity.name())),
        }
    });
    let found =
        if check.findings.is_empty() { "nothing found".to_owned() } else { found.collect::<Vec<_>>().join(", ") };
    let fixes = || check.findings.iter().filter_map(|finding| finding.fix.as_ref());
    let piped = fixes().filter(|fix| fix.file == STDIN_NAME).count();
    let asides = [
        (fixes().count() - piped, "fixable with `--fix`"),
        (piped, "with an edit that `--diff` shows"),
        (check.silenced, "silenced"),
        (check.skipped, "skipped as not Kubernetes objects"),
    ];
    let asides =
        asides.into_iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("; {number} {what}"));
    format!("Checked {}: {found}{}.", count(check.objects, "object"), asides.collect::<String>())
}

pub fn finding(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let style = match finding.severity {
        Severity::Invalid | Severity::Error => ERROR,
        Severity::Warning => WARNING,
        Severity::Note => NOTE,
    };
    writeln!(out, "{style}{}[{}]{style:#}{BOLD}: {}{BOLD:#}", finding.severity.name(), finding.rule, finding.message)?;

    let number = finding.location.as_ref().map(|at| at.line.to_string()).unwrap_or_default();
    let margin = " ".repeat(number.len().max(1));
    let file = finding.location.iter().map(|at| format!("{}:{}:{}", printable(&at.file), at.line, at.column));
    let field = (!finding.field.is_empty()).then(|| printable(&finding.field).into_owned());
    let place: Vec<_> = file.chain(finding.object.iter().map(ToString::to_string)).chain(field).collect();
    writeln!(out, "{margin}{DIM}-->{DIM:#} {}", place.join("  "))?;

    if let Some(Snippet { before, key, after }) = finding.location.as_ref().and_then(|at| at.snippet.as_ref()) {
        writeln!(out, "{DIM}{number} |{DIM:#} {before}{key}{after}")?;
        let (indent, marks) = (" ".repeat(before.chars().count()), "^".repeat(key.chars().count().max(1)));
        writeln!(out, "{DIM}{margin} |{DIM:#} {indent}{style}{marks}{style:#}")?;
    }
    if let Some(template) = finding.location.as_ref().and_then(|at| at.template.as_ref()) {
        writeln!(out, "{margin} {DIM}={DIM:#} from: {}, so change the chart or its values", printable(template))?;
    }
    writeln!(out, "{margin} {DIM}={DIM:#} hint: {}", finding.hint)?;
    match (&finding.fix, finding.fix_withheld) {
        (Some(fix), _) => writeln!(out, "{margin} {DIM}={DIM:#} fix: {}\n", fix.title),
        (None, Some(reason)) => writeln!(out, "{margin} {DIM}={DIM:#} no fix: {reason}\n"),
        (None, None) => writeln!(out),
    }
}
