//! Probes and lifecycle hooks.

use super::form::Form;
use super::rule::Rule::{
    self, All, AnyOf, Anything, Choice, EachUnindexed, Forbidden, Keys, Needed, OneOf, With, Within,
};
use super::rule::{NATURAL, PORT, SET};
use crate::field::{Faults, Field};
use crate::pod::schema::GRACE_SECONDS;
use crate::value::Value;

static CONTAINER: Rule = Keys(&[
    (
        "readinessProbe",
        All(&[
            PROBE,
            Keys(&[("terminationGracePeriodSeconds", Forbidden("remove it: an unready container is not stopped"))]),
        ]),
    ),
    ("livenessProbe", FATAL_PROBE),
    ("startupProbe", FATAL_PROBE),
    ("lifecycle", Keys(&[("postStart", HOOK), ("preStop", HOOK)])),
]);

static FATAL_PROBE: Rule = All(&[PROBE, Keys(&[("successThreshold", With(check_single_success))])]);
static PROBE: Rule = All(&[
    AnyOf(&["exec", "httpGet", "tcpSocket", "grpc"]),
    Choice(&[
        ("exec", EXEC),
        ("httpGet", HTTP_GET),
        ("tcpSocket", TCP_SOCKET),
        ("grpc", Keys(&[("port", Needed(&PORT))])),
    ]),
    Keys(&[
        ("initialDelaySeconds", NATURAL),
        ("timeoutSeconds", NATURAL),
        ("periodSeconds", NATURAL),
        ("successThreshold", NATURAL),
        ("failureThreshold", NATURAL),
        ("terminationGracePeriodSeconds", Within(1, i64::MAX)),
    ]),
]);
static HOOK: Rule = All(&[
    AnyOf(&["exec", "httpGet", "tcpSocket", "sleep"]),
    Choice(&[("exec", EXEC), ("httpGet", HTTP_GET), ("tcpSocket", TCP_SOCKET), ("sleep", Anything)]),
]);
static EXEC: Rule = Keys(&[("command", SET)]);
static TCP_SOCKET: Rule = Keys(&[("port", Needed(&With(check_port)))]);
static HTTP_GET: Rule = Keys(&[
    ("port", Needed(&With(check_port))),
    ("scheme", OneOf(&["HTTP", "HTTPS"])),
    (
        "httpHeaders",
        EachUnindexed(&With(|header, at, faults| {
            Form::Header.check(header.get("name").str(), &at.unreported("name"), faults)
        })),
    ),
]);

pub(super) fn check_probes_and_hooks(container: &Value, spec: &Value, at: &Field, faults: &mut Faults) {
    CONTAINER.check(container, at, faults);
    let Some(lifecycle) = container.get("lifecycle").present() else { return };
    // The API reads a negative grace period as one second.
    let grace = spec
        .get("terminationGracePeriodSeconds")
        .int()
        .map_or(GRACE_SECONDS, |grace| if grace < 0 { 1 } else { grace });
    for hook in ["postStart", "preStop"] {
        let Some(sleep) = lifecycle.get(hook).get("sleep").present() else { continue };
        let seconds = sleep.get("seconds").int().unwrap_or(0);
        if !(1..=grace).contains(&seconds) {
            let message = format!("a sleep of {seconds} s is not between 1 s and the grace period of {grace} s");
            let hint = "change `seconds`, or raise `terminationGracePeriodSeconds`";
            faults.add(&at.key("lifecycle").key(hook).key("sleep").unreported("seconds"), message, hint);
        }
    }
}

fn check_port(port: &Value, at: &Field, faults: &mut Faults) {
    match port.as_str() {
        Some(name) => Form::PortName.check(name, at, faults),
        None => PORT.check(port, at, faults),
    }
}

fn check_single_success(threshold: &Value, at: &Field, faults: &mut Faults) {
    if let Some(count @ 2..) = threshold.int() {
        faults.add(at, format!("only a readiness probe can wait for {count} successes"), "use 1");
    }
}
