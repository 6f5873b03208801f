//! Three admission requests, from the bytes of the review to the bytes of the answer, under default settings.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use leeway::admission::{Review, admit};
use leeway::{Cluster, File, Input, PodMode, Settings, Timestamp};
use serde_json::{Value, json};

use crate::{Result, heading};

/// The CPU time of Kruise 1.9.0's own handlers on the same requests, recorded on a machine of the same kind.
const KRUISE_MICROSECONDS: [f64; 3] = [61.0, 219.0, 22.0];

pub fn table(folder: &Path) -> Result {
    heading("Request | Parsing alone | leeway | Peer | Speed");
    let cases = include_str!("../inputs/requests.jsonl").lines().map(str::parse::<Value>);
    for (index, (case, kruise)) in cases.zip(KRUISE_MICROSECONDS).enumerate() {
        let case = case?;
        let part = |key| case.get(key).ok_or("a case lacks a key");
        let name = part("id")?.as_str().unwrap_or_default();
        let [floor, own] = floor_and_own(part("request")?, part("objects")?)?;
        let row = |peer: &str, cost: f64| {
            println!("| {name} | {floor:.1} µs | {own:.1} µs | {peer}: {cost:.0} µs | {:.1}x |", cost / own);
        };
        row("Kruise, recorded", kruise);
        if index == 0 {
            row("`opa bench`", opa_microseconds(part("request")?, folder)?);
        }
    }
    Ok(())
}

fn floor_and_own(request: &Value, objects: &Value) -> Result<[f64; 2]> {
    let cluster = Cluster::new(Input::from_text(File::named("objects"), &objects.to_string()), PodMode::Auto);
    let (review, settings) = (json!({"request": request}).to_string().into_bytes(), Settings::default());
    let parse = || -> Result<Review> { Ok(serde_json::from_str(str::from_utf8(black_box(&review))?)?) };
    let answer = || {
        let Review { request } = parse()?;
        let response = admit(&request, &settings, &cluster, Timestamp::UNIX_EPOCH);
        response.allowed().then_some(()).ok_or("a sound request was denied")?;
        Ok(serde_json::to_vec(&response.review(&request.uid))?)
    };
    Ok([microseconds(parse)?, microseconds(answer)?])
}

fn microseconds<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    const ROUNDS: u32 = 5000;
    let batch = |_| -> Result<f64> {
        let start = Instant::now();
        for _ in 0..ROUNDS {
            black_box(work()?);
        }
        Ok(start.elapsed().as_secs_f64() * 1e6 / f64::from(ROUNDS))
    };
    let mut batches = (0..15).map(batch).collect::<Result<Vec<_>>>()?;
    batches.sort_by(f64::total_cmp);
    Ok(*batches.get(batches.len() / 2).ok_or("nothing was run")?)
}

fn opa_microseconds(request: &Value, folder: &Path) -> Result<f64> {
    let input = folder.join("opa-input.json");
    std::fs::write(&input, json!({"review": request}).to_string())?;
    let arguments = "bench --format json --data benches/inputs/spread.rego data.spread.violation --input".split(' ');
    let report: Value = serde_json::from_slice(&Command::new("opa").args(arguments).arg(input).output()?.stdout)?;
    let number = |key| report.get(key).and_then(Value::as_f64).ok_or("opa printed no figure");
    Ok(number("T")? / number("N")? / 1e3)
}
