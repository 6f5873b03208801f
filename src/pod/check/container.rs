//! Containers of all three kinds, and their ports.

use foldhash::HashSet;

use super::form::Form;
use super::rule::Rule::{self, All, Each, EvenEmpty, Forbidden, Formed, Keys, Needed, OneOf, Unique, Within};
use super::rule::{DNS_LABEL, PORT, PULL_POLICY, SET, Seen, indexed};
use super::volume::{Volumes, check_mounts};
use super::{env, probe, resources, security};
use crate::field::{Faults, Field};
use crate::value::Value;
use crate::words::quoted;

static COMMON: Rule = Keys(&[
    ("name", Needed(&DNS_LABEL)),
    ("image", SET),
    ("ports", All(&[Each(&CONTAINER_PORT), Unique("name")])),
    ("env", env::VARIABLES),
    ("envFrom", env::SOURCES),
    ("resources", Rule::With(resources::check_amounts)),
    ("imagePullPolicy", PULL_POLICY),
    ("terminationMessagePolicy", OneOf(&["File", "FallbackToLogsOnError"])),
    ("securityContext", security::CONTAINER),
]);

static CONTAINER_PORT: Rule = Keys(&[
    ("name", Formed(Form::PortName)),
    ("containerPort", Needed(&PORT)),
    ("hostPort", Within(0, 65535)),
    ("protocol", OneOf(&["TCP", "UDP", "SCTP"])),
]);

static REGULAR: Rule =
    Keys(&[("restartPolicy", EvenEmpty(&Forbidden("remove it: only an init container has its own")))]);
static INIT: Rule = Keys(&[
    ("restartPolicy", EvenEmpty(&OneOf(&["Always"]))),
    ("resizePolicy", Forbidden("remove it: an init container cannot be resized")),
]);

const SIDECAR_ONLY: Rule = Forbidden("remove it, or make this a sidecar with `restartPolicy: Always`");
static RUNS_ONCE: Rule = Keys(&[
    ("lifecycle", SIDECAR_ONLY),
    ("livenessProbe", SIDECAR_ONLY),
    ("readinessProbe", SIDECAR_ONLY),
    ("startupProbe", SIDECAR_ONLY),
]);

const NOT_EPHEMERAL: Rule = Forbidden("remove it: an ephemeral container cannot have it");
static EPHEMERAL: Rule = Keys(&[
    ("ports", NOT_EPHEMERAL),
    ("resizePolicy", NOT_EPHEMERAL),
    ("restartPolicy", NOT_EPHEMERAL),
    ("lifecycle", NOT_EPHEMERAL),
    ("livenessProbe", NOT_EPHEMERAL),
    ("readinessProbe", NOT_EPHEMERAL),
    ("startupProbe", NOT_EPHEMERAL),
    (
        "resources",
        Rule::With(|resources, at, faults| {
            if !resources.entries().is_empty() {
                NOT_EPHEMERAL.check(resources, at, faults);
            }
        }),
    ),
    ("volumeMounts", Each(&Keys(&[("subPath", NOT_EPHEMERAL), ("subPathExpr", NOT_EPHEMERAL)]))),
]);

pub(super) const LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];

pub(super) fn check_containers(spec: &Value, volumes: &Volumes, at_pod: &Field, faults: &mut Faults) {
    let claims: HashSet<_> = spec.get("resourceClaims").items().iter().map(|claim| claim.get("name").str()).collect();
    let (mut names, mut host_ports) = (Seen::default(), HashSet::default());
    for list in LISTS {
        let at_list = at_pod.key(list);
        for (index, container) in indexed(spec.get(list)) {
            let at = at_list.index(index);
            COMMON.check(container, &at, faults);
            names.check(container.get("name").str(), &at.key("name"), faults);
            check_mounts(container, volumes, &at, faults);
            resources::check_claims(
                container.get("resources").get("claims"),
                &claims,
                &at.key("resources").key("claims"),
                faults,
            );
            resources::check_resize_policy(container.get("resizePolicy"), spec, &at.key("resizePolicy"), faults);
            security::check_proc_mount(container, spec, &at, faults);
            match list {
                "containers" => {
                    REGULAR.check(container, &at, faults);
                    probe::check_probes_and_hooks(container, spec, &at, faults);
                    check_host_ports(container, spec.get("hostNetwork").is_true(), &mut host_ports, &at, faults);
                }
                "initContainers" => check_init(container, index, spec, at_pod, faults),
                _ => EPHEMERAL.check(container, &at, faults),
            }
        }
    }
}

fn check_init(container: &Value, index: usize, spec: &Value, at_pod: &Field, faults: &mut Faults) {
    let at_list = at_pod.key("initContainers");
    let at = at_list.index(index);
    INIT.check(container, &at, faults);
    if container.get("restartPolicy").str() == "Always" {
        probe::check_probes_and_hooks(container, spec, &at, faults);
    } else {
        RUNS_ONCE.check(container, &at, faults);
    }
    // Init containers take turns, so each is checked as a list of one, and reported as its first item.
    let at_first = at_pod.renamed("initContainers", "initContainers[0]");
    check_host_ports(container, false, &mut HashSet::default(), &at_first.unreported_index(index), faults);
}

fn check_host_ports<'a>(
    container: &'a Value,
    host_network: bool,
    taken: &mut HashSet<(&'a str, &'a str, i64)>,
    at: &Field,
    faults: &mut Faults,
) {
    let at = at.key("ports");
    for (index, port) in indexed(container.get("ports")) {
        let Some(number) = port.get("hostPort").int().filter(|number| *number != 0) else { continue };
        let protocol = port.get("protocol").as_str().filter(|name| !name.is_empty()).unwrap_or("TCP");
        let at = at.index(index);
        if !taken.insert((protocol, port.get("hostIP").str(), number)) {
            let message = format!("host port {number} is taken twice for {}", quoted(protocol));
            faults.add(&at.key("hostPort"), message, "give each port its own `hostPort`");
        }
        if host_network && port.get("containerPort").int() != Some(number) {
            let message = format!("on the host's network, host port {number} cannot lead to another port");
            faults.add(&at.key("hostPort"), message, "remove `hostPort`, or make it equal to `containerPort`");
        }
    }
}
