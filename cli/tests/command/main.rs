//! The command as a user runs it.
#![cfg(test)]

mod advice;
mod ci;
mod docs;
mod files;
mod fix;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const LEEWAY: &str = env!("CARGO_BIN_EXE_leeway");

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn example(name: &str) -> String {
    std::fs::read_to_string(repository().join("examples").join(name)).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A scratch folder to run in.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Answer {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with<const N: usize>(files: [(&str, &[u8]); N]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, bytes) in files {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), bytes).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, words: &str) -> Answer {
        self.run_on(words, b"")
    }

    fn run_on(&self, words: &str, input: &[u8]) -> Answer {
        let mut child = self.command(LEEWAY).args(words.split(' ')).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Answer { status: output.status.code().unwrap(), out, err }
    }
}
