//! Findings for people: the source line, the underlined key, the sum and the remedy.

use std::collections::BTreeMap;
use std::io::{self, Write};

use leeway::words::{count, printable};
use leeway::{Check, Finding, NotChecked, Severity, Snippet};

use super::{BOLD, DIM, ERROR, NOTE, WARNING};

pub fn check(out: &mut dyn Write, check: &Check) -> io::Result<()> {
    check.findings.iter().try_for_each(|one| finding(out, one))?;
    not_checked(out, &check.not_checked)?;
    writeln!(out, "{BOLD}{}{BOLD:#}", summary(check))
}

pub fn not_checked(out: &mut dyn Write, gaps: &[NotChecked]) -> io::Result<()> {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for gap in gaps {
        by_reason.entry(gap.reason).or_default().push(gap.rule);
    }
    for (reason, rules) in by_reason {
        writeln!(out, "{DIM}not checked: {} ({reason}){DIM:#}", rules.join(", "))?;
    }
    Ok(())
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
    let fixable = check.findings.iter().filter(|finding| finding.fix.is_some()).count();
    let asides = [
        (fixable, "fixable with `--fix`"),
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
    writeln!(out, "{margin} {DIM}={DIM:#} hint: {}", finding.hint)?;
    match (&finding.fix, finding.fix_withheld) {
        (Some(fix), _) => writeln!(out, "{margin} {DIM}={DIM:#} fix: {}\n", fix.title),
        (None, Some(reason)) => writeln!(out, "{margin} {DIM}={DIM:#} no fix: {reason}\n"),
        (None, None) => writeln!(out),
    }
}
