//! `check --fix` and `check --diff`: edits files in memory until no fix is left, then saves or shows them.

mod file;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};
use leeway::words::count;
use leeway::{Check, Cluster, Finding, Fix, Question, Settings, Timestamp};

use file::{decode, encode_like, replace};

use crate::options::{Options, laid_over};
use crate::render;
use crate::sources::{Source, Sources, is_stdin};

/// Each fix removes a finding and adds none, so this is reached only by edits that keep touching one another.
const MOST_ROUNDS: usize = 20;

pub struct Fixer {
    sources: Sources,
    /// By position among the sources: the bytes before any fix, and the titles of those that were made.
    edited: BTreeMap<usize, (Vec<u8>, Vec<String>)>,
    passed_at_first: bool,
    left: Check,
}

impl Fixer {
    pub fn run(options: &Options, settings: &Settings, now: Timestamp) -> Result<Self> {
        let mut sources = options.sources(&options.paths)?;
        sources.files.iter_mut().try_for_each(|source| source.hold())?;
        let files = options.read(&sources)?;
        let stored = options.stored(Question::Check, &files)?;
        let check =
            |files| leeway::check(&Cluster::new(laid_over(stored.clone(), files), options.pod_mode()), settings, now);
        let left = check(files);
        let mut fixer = Self { sources, edited: BTreeMap::new(), passed_at_first: left.passed, left };
        for _ in 0..MOST_ROUNDS {
            if !fixer.edit() {
                break;
            }
            fixer.left = check(options.read(&fixer.sources)?);
        }
        Ok(fixer)
    }

    /// Makes the fixes that are on offer, and tells whether there were any.
    fn edit(&mut self) -> bool {
        let mut by_file: BTreeMap<&str, Vec<(&Fix, &Finding)>> = BTreeMap::new();
        for (fix, finding) in self.left.findings.iter().filter_map(|finding| Some((finding.fix.as_ref()?, finding))) {
            by_file.entry(&fix.file).or_default().push((fix, finding));
        }
        let mut changed = false;
        for (position, source) in self.sources.files.iter_mut().enumerate() {
            let Some((fixes, bytes)) = by_file.remove(source.file.name.as_str()).zip(source.held.as_mut()) else {
                continue;
            };
            // Bytes that are not text would not survive the round trip, so such a file is left alone.
            let Some(text) = decode(bytes) else {
                render::inform(&format!("left {} alone: part of it is not UTF-8", source.file.name));
                continue;
            };
            let (text, made) = leeway::apply_fixes(&text, fixes.iter().map(|(fix, _)| *fix));
            let made: HashSet<_> = made.into_iter().map(std::ptr::from_ref).collect();
            let (_, titles) = self.edited.entry(position).or_insert_with(|| (bytes.clone(), Vec::new()));
            titles.extend(fixes.into_iter().filter(|(fix, _)| made.contains(&std::ptr::from_ref(*fix))).map(title));
            *bytes = encode_like(bytes, &text);
            changed |= !made.is_empty();
        }
        changed
    }

    fn changes(&self) -> impl Iterator<Item = (&Source, &[u8], &[u8], &[String])> {
        self.edited.iter().filter_map(|(position, (before, titles))| {
            let source = self.sources.files.get(*position)?;
            Some((source, before.as_slice(), source.held.as_deref()?, titles.as_slice()))
        })
    }

    /// Prints the edits as a patch, and tells whether the files passed without them.
    pub fn show(&self) -> Result<bool> {
        render::text(|out| {
            self.changes().try_for_each(|(source, before, after, _)| {
                let [before, after] = [before, after].map(|bytes| decode(bytes).unwrap_or_default());
                render::patch::file(out, &source.file.name, &before, &after)
            })
        })?;
        self.changes().flat_map(|(.., titles)| titles).for_each(|title| render::inform(title));
        let fixes: usize = self.changes().map(|(.., titles)| titles.len()).sum();
        render::inform(&format!(
            "{} in {}; {} would be left",
            count(fixes, "edit"),
            count(self.edited.len(), "file"),
            count(self.left.findings.len(), "finding")
        ));
        Ok(self.passed_at_first)
    }

    /// Writes the edited files, and returns what is still found.
    pub fn save(self) -> Result<Check> {
        ensure!(
            self.changes().all(|(source, ..)| !is_stdin(&source.path)),
            "standard input cannot be fixed; `--diff` shows the edits"
        );
        for (source, before, after, titles) in self.changes() {
            replace(&source.path, before, after).with_context(|| format!("cannot fix {}", source.file.name))?;
            titles.iter().for_each(|title| render::inform(&format!("fixed {}: {title}", source.file.name)));
        }
        if self.edited.is_empty() && !self.left.findings.is_empty() {
            render::inform(
                "nothing was fixed: no edit is known for these findings, or their objects come from a cluster",
            );
        }
        Ok(self.left)
    }
}

/// Which object an edit is for, and what it does.
fn title((fix, finding): (&Fix, &Finding)) -> String {
    finding.object.as_ref().map_or_else(|| fix.title.clone(), |object| format!("{object}: {}", fix.title))
}
