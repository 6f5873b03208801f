//! Prints the module's size and its slowest recorded request, as rows of a Markdown table.
//!
//! Times are CPU time and include making the instance.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use leeway::Value;
use leeway_wapc_tests::{MODULE, Policy, RECORDED, Result, answer, path, payload, recorded_cases};
use rustix::time::{ClockId, clock_gettime};

const ROUNDS: usize = 5;

/// The answers that the stand-in cluster has given, so that making them is not timed again.
type Answers = Mutex<HashMap<Vec<u8>, std::result::Result<Vec<u8>, String>>>;

fn main() -> Result<()> {
    let (policy, settings) = (Policy::load()?, RECORDED.parse()?);
    let cases = recorded_cases()?;
    let answers: Vec<_> = cases.iter().map(|_| Arc::default()).collect();
    let mut times: Vec<_> = cases.iter().map(|case| (Duration::MAX, case.get("id").str())).collect();
    // A case's rounds lie apart, so that a busy moment spoils only one of them.
    for _ in 0..ROUNDS {
        for ((case, answers), (best, _)) in cases.iter().zip(&answers).zip(&mut times) {
            *best = time(&policy, case, &settings, Arc::clone(answers))?.min(*best);
        }
    }
    times.sort();
    let idle = || cpu_time(|| policy.call("protocol_version", b"", |_, _| Ok(Vec::new())));
    let host = (0..100).try_fold(Duration::MAX, |best, _| idle().map(|time| time.min(best)))?;

    println!("| The policy module's size | {} KB | under 1,000 KB |", path(MODULE).metadata()?.len() / 1000);
    if let (Some((median, _)), Some((slowest, id))) = (times.get(times.len() / 2), times.last()) {
        println!("| The median of {} recorded requests, each in a fresh instance | {median:.2?} | |", times.len());
        println!("| The slowest of them (`{id}`) | {slowest:.2?} | under 2 ms |");
        println!("| Of each, the test host making the instance | {host:.2?} | |");
    }
    Ok(())
}

fn time(policy: &Policy, case: &Value, settings: &Value, answers: Arc<Answers>) -> Result<Duration> {
    let (objects, payload) = (case.get("objects").clone(), payload(case.get("request"), settings));
    let cluster = move |operation: &str, call: &[u8]| {
        let mut answers = answers.lock().map_err(|error| error.to_string())?;
        let make = || answer(objects.items(), operation, call).map_err(|error| error.to_string());
        Ok(answers.entry(call.to_vec()).or_insert_with(make).clone()?)
    };
    cpu_time(|| policy.call("validate", &payload, cluster))
}

fn cpu_time(work: impl FnOnce() -> Result<Vec<u8>>) -> Result<Duration> {
    let start = clock_gettime(ClockId::ThreadCPUTime);
    work()?;
    Ok((clock_gettime(ClockId::ThreadCPUTime) - start).try_into()?)
}
