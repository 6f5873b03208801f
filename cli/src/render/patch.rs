//! An edit as a unified diff. It has no context lines, since those could belong to a Secret.

use std::io::{self, Write};

use anstyle::Style;
use leeway::words::printable;
use similar::TextDiff;

use super::{ADDED, REMOVED, inform};

pub fn file(out: &mut dyn Write, name: &str, before: &str, after: &str) -> io::Result<()> {
    let name = printable(name);
    let patch = TextDiff::from_lines(before, after).unified_diff().context_radius(0).header(&name, &name).to_string();
    if patch.lines().any(|line| line.contains("kind") && line.contains("Secret")) {
        inform(&format!("the edit of {name} is not shown, since it shares its line with a Secret"));
        return Ok(());
    }
    patch.split_terminator('\n').try_for_each(|line| {
        let style = match line.chars().next() {
            Some('+') => ADDED,
            Some('-') => REMOVED,
            _ => Style::new(),
        };
        // Tabs and line ends must stay, or the patch would not apply.
        let (line, end) = line.strip_suffix('\r').map_or((line, "\n"), |line| (line, "\r\n"));
        let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        write!(out, "{style}{line}{style:#}{end}")
    })
}
