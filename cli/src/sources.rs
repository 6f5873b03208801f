//! Finds the files behind some paths, and streams them through the engine's reader on every core.

use std::collections::HashSet;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use leeway::{Batch, File, Framer, Input};
use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::{DirEntry, WalkDir};

pub const STDIN_NAME: &str = "<stdin>";
const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "jsonl", "ndjson"];
/// Each read of a pipe wakes its writer, so few large ones are quicker.
const LARGEST_READ: usize = 384 << 10;
/// For a file that is read whole: settings, or a review.
const LARGEST_TEXT: u64 = 16 << 20;

pub struct Sources {
    pub files: Vec<Source>,
    /// Files in folders that were passed over by their names.
    skipped: usize,
}

pub struct Source {
    pub file: File,
    pub path: PathBuf,
    /// Its bytes, where they are held in memory to be edited.
    pub held: Option<Vec<u8>>,
}

impl Sources {
    pub fn find(paths: &[PathBuf], namespace: &str) -> Result<Self> {
        let mut sources = Self { files: Vec::new(), skipped: 0 };
        let mut seen = HashSet::new();
        for root in paths {
            let found_in_folder = root.is_dir();
            for path in if found_in_folder { sources.walk(root)? } else { vec![root.clone()] } {
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                    let name = if is_stdin(&path) {
                        STDIN_NAME.into()
                    } else {
                        path.strip_prefix(".").unwrap_or(&path).to_string_lossy()
                    };
                    let file = File { namespace: namespace.into(), found_in_folder, ..File::named(&name) };
                    sources.files.push(Source { file, path, held: None });
                }
            }
        }
        Ok(sources)
    }

    fn walk(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let may_be_manifest = |path: &Path| {
            path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.file_type().is_file() && may_be_manifest(entry.path()) => {
                    files.push(entry.into_path())
                }
                Err(error) if error.path().is_none_or(|path| may_be_manifest(path) || path.is_dir()) => {
                    anyhow::bail!("{error}")
                }
                _ => self.skipped += 1,
            }
        }
        Ok(files)
    }

    pub fn read(&self) -> Result<Input> {
        let mut batches = self.files.iter().flat_map(Source::batches).enumerate().peekable();
        let parse = |(turn, batch): (usize, Result<Batch>)| Ok((turn, batch?.parse()));
        let first = batches.next().map(parse).transpose()?;
        // One small file is done before a second thread would have started.
        let mut rest: Vec<_> =
            if batches.peek().is_some() { batches.par_bridge().map(parse).collect::<Result<_>>()? } else { Vec::new() };
        rest.sort_unstable_by_key(|(turn, _)| *turn);
        let mut input = Input { skipped: self.skipped, ..Input::default() };
        input.extend(first.into_iter().chain(rest).map(|(_, part)| part));
        Ok(input)
    }
}

impl Source {
    fn batches(&self) -> impl Iterator<Item = Result<Batch>> {
        let bytes: io::Result<Box<dyn Read + Send>> = match &self.held {
            Some(held) => Ok(Box::new(held.as_slice())),
            None => open(&self.path).map(|bytes| bytes as _),
        };
        let (framer, failure) = match bytes {
            Ok(bytes) => {
                (Some(Framer::new(self.file.clone(), BufReader::with_capacity(LARGEST_READ, as_utf8(bytes)))), None)
            }
            Err(error) => (None, Some(Err(error))),
        };
        framer
            .into_iter()
            .flatten()
            .chain(failure)
            .map(|batch| batch.with_context(|| format!("cannot read {}", self.file.name)))
    }

    pub fn hold(&mut self) -> Result<()> {
        let read = open(&self.path).and_then(|mut bytes| bytes.read_to_end(self.held.insert(Vec::new())));
        read.map(drop).with_context(|| format!("cannot read {}", self.file.name))
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if is_stdin(path) { Box::new(stdin()) } else { Box::new(std::fs::File::open(path)?) })
}

fn stdin() -> io::Stdin {
    // A pipe holds 64 KiB by default, so its two ends would take turns. This fails, harmlessly, on what is no pipe.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
    io::stdin()
}

fn as_utf8(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = io::read_to_string(as_utf8(open(path)?).take(LARGEST_TEXT + 1))?;
    ensure!(text.len() as u64 <= LARGEST_TEXT, "it is larger than {} MiB", LARGEST_TEXT >> 20);
    Ok(text)
}
