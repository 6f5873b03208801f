//! Prints answers. The engine's messages are safe to print; every other piece of the user's text goes through
//! [`printable`] on its way here.

pub mod ci;
pub mod findings;
pub mod patch;
pub mod waves;

use std::io::{self, BufWriter, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use leeway::words::{count, printable};
use leeway::{Change, DiffLine, Finding};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default().bold();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();

const BAR_WIDTH: i64 = 40;

#[derive(clap::Args)]
pub struct Output {
    /// The form of the answer
    #[arg(short, long, value_enum, default_value_t)]
    output: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.output == Format::Json
    }

    pub fn print<T: Serialize>(&self, answer: &T, as_text: fn(&mut dyn Write, &T) -> io::Result<()>) -> Result<()> {
        if self.is_json() { json(answer) } else { text(|out| as_text(out, answer)) }
    }
}

/// Prints with colour only on a terminal, and without it under NO_COLOR.
pub fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut text = Vec::new();
    write(&mut text)?;
    let mut out = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    out.write_all(&text)?;
    print(|stdout| stdout.write_all(&out.into_inner()))
}

pub fn json(answer: &impl Serialize) -> Result<()> {
    // JSON lets these stand as they are, but a terminal would act on them.
    let is_control = |c: char| matches!(c, '\u{7f}'..='\u{9f}');
    let json = serde_json::to_string_pretty(answer)?;
    print(|out| {
        for run in json.split_inclusive(is_control) {
            let mut characters = run.chars();
            match characters.next_back().filter(|last| is_control(*last)) {
                Some(control) => write!(out, "{}\\u{:04x}", characters.as_str(), u32::from(control))?,
                None => out.write_all(run.as_bytes())?,
            }
        }
        writeln!(out)
    })
}

/// A reader that has seen enough, as `head` has, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot print the answer"),
        _ => Ok(()),
    }
}

/// Nothing is left to tell if standard error cannot be written, so these three never fail.
pub fn inform(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", printable(message));
}

pub fn complain(message: &str) {
    let _ = writeln!(anstream::stderr(), "{ERROR}error{ERROR:#}: {}", printable(message));
}

pub fn complain_of(problems: &[Finding]) {
    let mut out = BufWriter::new(anstream::stderr());
    let _ = findings::all(&mut out, problems);
}

/// Columns as kubectl aligns them.
pub fn table<const N: usize>(
    out: &mut dyn Write,
    heads: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut table = tabwriter::TabWriter::new(out).padding(3).ansi(true);
    for row in std::iter::once(heads.map(str::to_owned)).chain(rows) {
        writeln!(table, "{}", row.join("\t").trim_end())?;
    }
    table.flush()
}

/// Prints each item, with an empty line between them.
pub fn sections<T>(
    out: &mut dyn Write,
    items: &[T],
    print: fn(&mut dyn Write, &T) -> io::Result<()>,
) -> io::Result<()> {
    items.iter().enumerate().try_for_each(|(index, item)| {
        write!(out, "{}", if index > 0 { "\n" } else { "" }).and_then(|()| print(out, item))
    })
}

/// Says how many were left out, if any were.
pub fn more(out: &mut dyn Write, all: usize, shown: usize, noun: &str) -> io::Result<()> {
    if all > shown {
        writeln!(out, "\n… and {}; `-o json` has them all.", count(all - shown, &format!("more {noun}")))
    } else {
        Ok(())
    }
}

/// One mark a pod, or fewer where `longest` would not fit. What is there at all gets a mark.
pub fn bar(parts: &[(i64, char, Style)], longest: i64) -> String {
    let marks = |pods: i64| if longest <= BAR_WIDTH { pods } else { (pods * BAR_WIDTH / longest).max(pods.min(1)) };
    let part = |(pods, mark, style): &(i64, char, Style)| {
        format!("{style}{}{style:#}", mark.to_string().repeat(marks(*pods).try_into().unwrap_or(0)))
    };
    parts.iter().filter(|(pods, ..)| *pods > 0).map(part).collect()
}

pub fn diff(out: &mut dyn Write, lines: &[DiffLine]) -> io::Result<()> {
    lines.iter().try_for_each(|DiffLine { change, text }| match change {
        Change::Same => writeln!(out, "  {text}"),
        Change::Removed => writeln!(out, "{REMOVED}- {text}{REMOVED:#}"),
        Change::Added => writeln!(out, "{ADDED}+ {text}{ADDED:#}"),
    })
}
