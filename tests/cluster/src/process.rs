//! Finding, running and stopping programs.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::{env, process};

use anyhow::{Context, Result, bail, ensure};

/// Whether all these programs are on the `PATH`. If not, it says that the test is skipped, or fails under `CI=true`.
pub fn available(programs: &[&str]) -> Result<bool> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_installed = |program: &str| env::split_paths(&path).any(|folder| folder.join(program).is_file());
    let Some(missing) = programs.iter().find(|program| !is_installed(program)) else { return Ok(true) };
    let reason = format!("`{missing}` is not on the PATH; `make test-cluster` installs it with micromamba");
    ensure!(!env::var("CI").is_ok_and(|ci| ci == "true"), reason);
    // The test harness hides what `eprintln!` prints in a test that passes.
    writeln!(io::stderr(), "skipped: {reason}")?;
    Ok(false)
}

/// The built `leeway` command, whose path `make test-cluster` passes in `LEEWAY`.
pub fn leeway() -> Result<Command> {
    env::var_os("LEEWAY").map(Command::new).context("`LEEWAY` does not name the command; run `make test-cluster`")
}

/// A loopback port that is free, and that this process has not handed out lately.
///
/// It lies below the range from which the system numbers outgoing connections, so none of those takes it before its
/// server has started, or while that restarts.
pub fn free_port() -> Result<u16> {
    const FIRST: u32 = 10_000;
    const COUNT: u32 = 20_000;
    static HANDED_OUT: AtomicU16 = AtomicU16::new(0);

    let start = process::id().wrapping_mul(211) % COUNT;
    (0..COUNT)
        .map(|_| FIRST + (start + u32::from(HANDED_OUT.fetch_add(1, Ordering::Relaxed))) % COUNT)
        .filter_map(|port| u16::try_from(port).ok())
        .find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .context("no port is free")
}

/// What a program that has ended left behind.
#[derive(Debug)]
pub struct Output {
    /// The exit status, unless a signal ended it.
    pub code: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Output {
    /// Standard output, or an error unless the exit status is 0.
    pub fn success(self) -> Result<String> {
        ensure!(self.code == Some(0), "exit status {:?}\n{}{}", self.code, self.stdout, self.stderr);
        Ok(self.stdout)
    }
}

/// Runs a program to its end, with `input` as its standard input.
pub fn run(command: &mut Command, input: &str) -> Result<Output> {
    // Unlike a pipe, a file never fills up.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let output = command.stdin(stdin).output().with_context(|| format!("cannot run {command:?}"))?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    Ok(Output { code: output.status.code(), stdout, stderr })
}

/// A server that is killed when this is dropped.
#[derive(Debug)]
pub struct Daemon {
    child: Child,
    log: PathBuf,
}

impl Daemon {
    /// Starts it, with all that it prints going to the file `log`.
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let file = File::create(log)?;
        let child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn();
        Ok(Self { child: child.with_context(|| format!("cannot start {command:?}"))?, log: log.to_owned() })
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has printed so far.
    pub fn log(&self) -> Result<String> {
        Ok(fs::read_to_string(&self.log)?)
    }

    /// How it ended, if it has.
    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.child.try_wait()?)
    }

    /// Fails, with its log, if it has ended.
    pub fn ensure_running(&mut self) -> Result<()> {
        match self.exit_status()? {
            Some(status) => bail!("a server ended with {status}; {} says:\n{}", self.log.display(), self.log()?),
            None => Ok(()),
        }
    }

    /// Kills it, and waits until its ports are free again.
    pub fn kill(&mut self) {
        // Either call fails only if it has ended already.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.kill();
    }
}
