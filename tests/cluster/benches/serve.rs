//! Loads `leeway serve` on loopback while it watches a real control plane. It fails on an error, a wrong verdict or
//! memory that keeps growing.

use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use test_cluster::{ControlPlane, Options, Server, budget, creation, leeway, workload};

const CONNECTIONS: usize = 64;
const WORKLOADS: usize = 20;
const WARM_UP: Duration = Duration::from_secs(10);
const MEASURED: Duration = Duration::from_secs(30);
/// Of the peak in the second half of the run, against that in the first.
const MOST_GROWTH: f64 = 1.1;

/// A request, and the verdict that it must get.
struct Case {
    body: String,
    allowed: bool,
    warned: bool,
}

fn main() -> Result<()> {
    let options = Options { controllers: &[], kubelet: false, ..Options::default() };
    let Some(cluster) = ControlPlane::start(options)? else { return Ok(()) };
    let cases = populate(&cluster)?;
    let server = Server::start(leeway()?, cluster.folder(), &[])?.ready()?;

    load(&server, &cases, WARM_UP)?;
    let (start, cpu) = (Instant::now(), cpu_seconds(&server)?);
    let (mut latencies, memory) = load(&server, &cases, MEASURED)?;
    let (requests, cpu) = (latencies.len(), cpu_seconds(&server)? - cpu);
    let rate = requests as f64 / start.elapsed().as_secs_f64();
    latencies.sort_unstable();
    let [p50, p99] = [50, 99].map(|percent| latencies.get(requests * percent / 100).copied().unwrap_or_default());
    let (early, late) = memory.split_at(memory.len() / 2);
    let [early, late] = [early, late].map(|samples| samples.iter().copied().fold(0.0, f64::max));

    println!("| `serve` | requests | a second | p50 | p99 | server CPU each | peak memory, first and second half |");
    println!("|---|---|---|---|---|---|---|");
    let each = cpu * 1e6 / requests as f64;
    println!(
        "| {CONNECTIONS} connections, {MEASURED:?} | {requests} | {rate:.0} | {p50:.1?} | {p99:.1?} | {each:.0} µs | {early:.1} and {late:.1} MiB |"
    );
    ensure!(late <= early * MOST_GROWTH, "its memory grew");
    Ok(())
}

/// Stores workloads with their budgets, and returns requests to change those. The warnings need the stored objects.
fn populate(cluster: &ControlPlane) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for name in (0..WORKLOADS).map(|number| format!("app-{number}")) {
        let deployment = |replicas| workload("apps/v1", "Deployment", &name, replicas);
        cluster.api().create(&deployment(3))?;
        cluster.api().create(&budget(&name, ("minAvailable", json!(2))))?;
        for (object, allowed, warned) in [
            (deployment(4), true, false),
            (deployment(2), true, true),
            (budget(&name, ("maxUnavailable", json!(1))), true, false),
            (budget(&name, ("maxUnavailable", json!(0))), false, false),
        ] {
            cases.push(Case { body: json!({"request": creation(&object)?}).to_string(), allowed, warned });
        }
    }
    Ok(cases)
}

/// The latency of each request, and the server's resident MiB once a second.
fn load(server: &Server, cases: &[Case], time: Duration) -> Result<(Vec<Duration>, Vec<f64>)> {
    let start = Instant::now();
    let send = |first: usize| {
        // A client of its own, so that each thread keeps one connection.
        let (client, url) = (server.identity.client()?, format!("{}/validate", server.url));
        let cases = cases.iter().cycle().skip(first).take_while(|_| start.elapsed() < time);
        let timed = cases.map(|case| {
            let sent = Instant::now();
            let answer = client.post(&url).send(&case.body)?.into_body().read_to_string()?;
            let (took, review) = (sent.elapsed(), serde_json::from_str::<Value>(&answer).context(answer.clone())?);
            let verdict = (review.pointer("/response/allowed"), review.pointer("/response/warnings").is_some());
            ensure!(verdict == (Some(&case.allowed.into()), case.warned), "{} got {answer}", case.body);
            Ok(took)
        });
        timed.collect::<Result<Vec<_>>>()
    };
    thread::scope(|scope| {
        let senders: Vec<_> = (0..CONNECTIONS).map(|first| scope.spawn(move || send(first))).collect();
        let (mut latencies, mut memory) = (Vec::new(), Vec::new());
        while start.elapsed() < time {
            thread::sleep(Duration::from_secs(1));
            memory.push(resident_mebibytes(server)?);
        }
        for sender in senders {
            latencies.extend(sender.join().map_err(|_| anyhow!("a sender panicked"))??);
        }
        Ok((latencies, memory))
    })
}

fn resident_mebibytes(server: &Server) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", server.daemon.id()))?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    Ok(kibibytes.context("there is no VmRSS")?.trim().parse::<f64>()? / 1024.0)
}

/// Its user and system time, which Linux gives in hundredths of a second.
fn cpu_seconds(server: &Server) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", server.daemon.id()))?;
    Ok(stat.split(' ').skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}
