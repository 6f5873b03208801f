//! Asking again until `--timeout`.

use std::time::{Duration, Instant};

use anyhow::Result;

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Parses "30s", "5m" or "1h30m".
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed = text.parse::<jiff::SignedDuration>().ok().and_then(|signed| Duration::try_from(signed).ok());
    parsed.filter(|duration| !duration.is_zero()).ok_or("write a time above zero, such as `30s` or `5m`")
}

pub struct Deadline {
    start: Instant,
    timeout: Duration,
}

impl Deadline {
    pub fn after(timeout: Duration) -> Self {
        Self { start: Instant::now(), timeout }
    }

    /// The first answer that is final, or the last one that came in time.
    pub fn poll<T>(&self, mut ask: impl FnMut() -> Result<T>, is_final: impl Fn(&T) -> bool) -> Result<T> {
        let mut pause = FIRST_PAUSE;
        loop {
            let answer = ask()?;
            let left = self.timeout.saturating_sub(self.start.elapsed());
            if is_final(&answer) || left.is_zero() {
                return Ok(answer);
            }
            std::thread::sleep(pause.min(left));
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}
