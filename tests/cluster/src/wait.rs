//! Polling, with a deadline that only a real failure reaches.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

const DEADLINE: Duration = Duration::from_secs(180);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Asks until there is an answer. An error ends the wait at once.
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    let mut pause = Duration::from_millis(20);
    while start.elapsed() < DEADLINE {
        if let Some(answer) = ask()? {
            return Ok(answer);
        }
        sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
    bail!("waited {DEADLINE:?} in vain for {what}")
}

/// Waits until something holds.
pub fn until(what: &str, mut holds: impl FnMut() -> Result<bool>) -> Result<()> {
    eventually(what, || Ok(holds()?.then_some(())))
}
