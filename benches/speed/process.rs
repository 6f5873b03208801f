//! The wall time and the peak memory of a whole process.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.seconds {
            ..0.1 => write!(formatter, "{:.1} ms, {:.0} MB", self.seconds * 1e3, self.megabytes),
            _ => write!(formatter, "{:.2} s, {:.0} MB", self.seconds, self.megabytes),
        }
    }
}

pub struct Run {
    command: Command,
    piped: Option<String>,
}

impl Run {
    pub fn new(program: &str, words: &str) -> Self {
        let mut command = Command::new(program);
        command.args(words.split(' '));
        Self { command, piped: None }
    }

    pub fn path(mut self, path: &str) -> Self {
        self.command.arg(path);
        self
    }

    pub fn piped_from(self, path: &str) -> Self {
        Self { piped: Some(path.to_owned()), ..self }
    }

    /// Saves what it prints, and waits for the disk, so that no later run shares the machine with that.
    pub fn save(mut self, path: &str) -> Result {
        let file = File::create(path)?;
        self.command
            .stdout(file.try_clone()?)
            .status()?
            .success()
            .then_some(())
            .ok_or_else(|| format!("{:?} failed", self.command))?;
        Ok(file.sync_all()?)
    }

    pub fn median(self, times: usize) -> Result<Cost> {
        Self::medians([self], times).map(|[cost]| cost)
    }

    /// They take turns, so that a machine whose speed drifts slows them alike.
    pub fn medians<const N: usize>(mut runs: [Self; N], times: usize) -> Result<[Cost; N]> {
        let mut costs = [const { Vec::new() }; N];
        for _ in 0..times {
            for (run, costs) in runs.iter_mut().zip(&mut costs) {
                costs.push(run.once()?);
            }
        }
        Ok(costs.map(|mut costs| *costs.select_nth_unstable_by(times / 2, |a, b| a.seconds.total_cmp(&b.seconds)).1))
    }

    fn once(&mut self) -> Result<Cost> {
        let start = Instant::now();
        let mut cat =
            self.piped.as_ref().map(|path| Command::new("cat").arg(path).stdout(Stdio::piped()).spawn()).transpose()?;
        let input = cat.as_mut().and_then(|cat| cat.stdout.take()).map_or_else(Stdio::null, Stdio::from);
        let usage = self.command.stdin(input).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        self.command.stdin(Stdio::null());
        cat.map(|mut cat| cat.wait()).transpose()?;
        // Status 1 is an answer. Anything higher would have timed a failure.
        match usage.status.code() {
            Some(0 | 1) => Ok(Cost { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 }),
            _ => Err(format!("{:?} ended with {}", self.command, usage.status).into()),
        }
    }
}
