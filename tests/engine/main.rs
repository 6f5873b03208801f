//! The engine's behaviour beyond the recorded cases.
#![cfg(test)]

mod findings;
mod fixes;
mod fuzzed;
mod input;
mod layers;
mod manifests;
mod properties;
mod rollouts;
mod rules;
mod silence;
mod unread;

use leeway::{Check, Cluster, File, Input, PodMode, Settings, Timestamp};

fn now() -> Timestamp {
    "2030-01-01T12:00:00Z".parse().unwrap()
}

fn read(text: &str) -> Input {
    Input::from_text(File::named("in.yaml"), text)
}

fn cluster(text: &str) -> Cluster {
    Cluster::new(read(text), PodMode::Auto)
}

fn settings(yaml: &str) -> Settings {
    Settings::from_value(&leeway::parse_document(yaml).unwrap()).unwrap()
}

fn check(text: &str) -> Check {
    leeway::check(&cluster(text), &Settings::default(), now())
}

/// The rules that fire, each once, in the order of their names.
fn fired(text: &str) -> Vec<&'static str> {
    let rules = check(text).findings.into_iter().map(|finding| finding.rule);
    rules.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The text with every fix made that is on offer.
fn fixed(text: &str) -> String {
    leeway::apply_fixes(text, check(text).findings.iter().filter_map(|finding| finding.fix.as_ref())).0
}
