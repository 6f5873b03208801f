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
    heading("Request | leeway | Peer | Speed");
    let cases = include_str!("../inputs/requests.jsonl").lines().map(str::parse::<Value>);
    for (index, (case, kruise)) in cases.zip(KRUISE_MICROSECONDS).enumerate() {
        let case = case?;
        let part = |key| case.get(key).ok_or("a case lacks a key");
        let (name, own) = (part("id")?.as_str().unwrap_or_default(), microseconds(part("request")?, part("objects")?)?);
        println!("| {name} | {own:.1} µs | Kruise, recorded: {kruise} µs | {:.1}x |", kruise / own);
        if index == 0 {
            let opa = opa_microseconds(part("request")?, folder)?;
            println!("| {name} | {own:.1} µs | `opa bench`: {opa:.0} µs | {:.1}x |", opa / own);
        }
    }
    Ok(())
}

fn microseconds(request: &Value, objects: &Value) -> Result<f64> {
    const ROUNDS: u32 = 5000;
    let cluster = Cluster::new(Input::from_text(File::named("objects"), &objects.to_string()), PodMode::Auto);
    let (review, settings) = (json!({"request": request}).to_string().into_bytes(), Settings::default());
    let batch = |_| -> Result<f64> {
        let start = Instant::now();
        for _ in 0..ROUNDS {
            let Review { request } = serde_json::from_str(str::from_utf8(black_box(&review))?)?;
            let response = admit(&request, &settings, &cluster, Timestamp::UNIX_EPOCH);
            response.allowed().then_some(()).ok_or("a sound request was denied")?;
            black_box(serde_json::to_vec(&response.review(&request.uid))?);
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
