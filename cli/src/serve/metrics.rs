//! What Prometheus scrapes. No label holds a caller's text, so their number is bounded.

use std::fmt;
use std::time::Duration;

use hyper::StatusCode;
use leeway::admission::Response;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry, Unit};

use super::Store;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type By<const LABELS: usize, M> = Family<[(&'static str, String); LABELS], M>;

pub struct Metrics {
    registry: Registry,
    requests: By<2, Counter>,
    durations: Histogram,
    verdicts: By<1, Counter>,
    denials: By<1, Counter>,
    failed_handshakes: Counter,
    synced: By<1, Gauge>,
    objects: By<1, Gauge>,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }

        let mut registry = Registry::with_prefix("leeway");
        let durations = Histogram::new(exponential_buckets(0.000_25, 2.0, 16));
        registry.register_with_unit("request_duration", "Time to a verdict", Unit::Seconds, durations.clone());
        Self {
            requests: add(&mut registry, "requests", "Requests for a verdict, by path and HTTP status"),
            durations,
            verdicts: add(&mut registry, "verdicts", "Verdicts: allowed, warned or denied"),
            denials: add(&mut registry, "denials", "Reasons for denials, by rule"),
            failed_handshakes: add(&mut registry, "failed_handshakes", "Connections on which TLS failed"),
            synced: add(&mut registry, "watch_synced", "Whether what is kept of a resource is current"),
            objects: add(&mut registry, "watch_objects", "Objects that are kept of a resource"),
            registry,
        }
    }

    pub fn request(&self, path: &str, status: StatusCode, took: Duration) {
        self.requests.get_or_create(&[("path", path.into()), ("code", status.as_str().into())]).inc();
        self.durations.observe(took.as_secs_f64());
    }

    pub fn verdict(&self, response: &Response) {
        let verdict = match response.allowed() {
            true if response.warnings().is_empty() => "allowed",
            true => "warned",
            false => "denied",
        };
        self.verdicts.get_or_create(&[("verdict", verdict.into())]).inc();
        for cause in &response.causes {
            self.denials.get_or_create(&[("rule", cause.reason.into())]).inc();
        }
    }

    pub fn failed_handshake(&self) {
        self.failed_handshakes.inc();
    }

    pub fn text(&self, store: Option<&Store>) -> Result<String, fmt::Error> {
        for (resource, objects) in store.into_iter().flat_map(Store::sizes) {
            let labels = [("resource", resource)];
            self.synced.get_or_create(&labels).set(objects.is_some().into());
            self.objects.get_or_create(&labels).set(objects.unwrap_or(0).try_into().unwrap_or(i64::MAX));
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).map(|()| text)
    }
}
