//! Security contexts, host namespaces and operating systems.

use super::container::LISTS;
use super::form::Form;
use super::rule::Rule::{self, All, Each, EvenEmpty, Forbidden, Formed, Keys, Needed, OneOf, Unique, With};
use super::rule::{NATURAL, SUBDOMAIN, indexed, report_clash};
use crate::field::{Faults, Field};
use crate::value::Value;
use crate::words::quoted;

pub(super) static POD: Rule = Keys(&[
    ("runAsUser", NATURAL),
    ("runAsGroup", NATURAL),
    ("fsGroup", NATURAL),
    ("supplementalGroups", Each(&NATURAL)),
    ("supplementalGroupsPolicy", EvenEmpty(&OneOf(&["Merge", "Strict"]))),
    ("fsGroupChangePolicy", EvenEmpty(&OneOf(&["OnRootMismatch", "Always"]))),
    ("seLinuxChangePolicy", EvenEmpty(&OneOf(&["Recursive", "MountOption"]))),
    ("sysctls", All(&[Each(&Keys(&[("name", Needed(&Formed(Form::Sysctl)))])), Unique("name")])),
    ("seccompProfile", SECCOMP),
    ("appArmorProfile", APP_ARMOR),
    ("windowsOptions", WINDOWS_OPTIONS),
]);

pub(super) static CONTAINER: Rule = All(&[
    Keys(&[
        ("runAsUser", NATURAL),
        ("runAsGroup", NATURAL),
        ("procMount", EvenEmpty(&OneOf(&["Default", "Unmasked"]))),
        ("seccompProfile", SECCOMP),
        ("appArmorProfile", APP_ARMOR),
        ("windowsOptions", WINDOWS_OPTIONS),
    ]),
    With(check_escalation),
]);

static PROFILE: Rule = All(&[
    Keys(&[("type", Needed(&OneOf(&["RuntimeDefault", "Localhost", "Unconfined"])))]),
    With(check_local_profile),
]);
static SECCOMP: Rule = All(&[PROFILE, Keys(&[("localhostProfile", Formed(Form::RelativePath))])]);
static APP_ARMOR: Rule = All(&[PROFILE, Keys(&[("localhostProfile", NOT_EMPTY)])]);
static WINDOWS_OPTIONS: Rule = Keys(&[
    ("gmsaCredentialSpecName", EvenEmpty(&SUBDOMAIN)),
    ("gmsaCredentialSpec", NOT_EMPTY),
    ("runAsUserName", NOT_EMPTY),
]);
const NOT_EMPTY: Rule = EvenEmpty(&With(|text, at, faults| {
    if text.str().is_empty() {
        faults.add(at, "this field may not be empty", "give it a value, or remove it");
    }
}));

const NOT_ON_THIS_OS: Rule = Forbidden("remove it, or change `os.name`");
static ON_LINUX: Rule = Keys(&[("windowsOptions", NOT_ON_THIS_OS)]);
static ON_WINDOWS: Rule = Keys(&[
    ("allowPrivilegeEscalation", NOT_ON_THIS_OS),
    ("appArmorProfile", NOT_ON_THIS_OS),
    ("capabilities", NOT_ON_THIS_OS),
    ("fsGroup", NOT_ON_THIS_OS),
    ("fsGroupChangePolicy", NOT_ON_THIS_OS),
    ("privileged", NOT_ON_THIS_OS),
    ("procMount", NOT_ON_THIS_OS),
    ("readOnlyRootFilesystem", NOT_ON_THIS_OS),
    ("runAsGroup", NOT_ON_THIS_OS),
    ("runAsUser", NOT_ON_THIS_OS),
    ("seLinuxChangePolicy", NOT_ON_THIS_OS),
    ("seLinuxOptions", NOT_ON_THIS_OS),
    ("seccompProfile", NOT_ON_THIS_OS),
    ("supplementalGroups", NOT_ON_THIS_OS),
    ("supplementalGroupsPolicy", NOT_ON_THIS_OS),
    ("sysctls", NOT_ON_THIS_OS),
]);

fn check_local_profile(profile: &Value, at: &Field, faults: &mut Faults) {
    let message = match (profile.get("type").str() == "Localhost", profile.has("localhostProfile")) {
        (true, false) => "a `Localhost` profile is not named",
        (false, true) => "only a `Localhost` profile has a name",
        _ => return,
    };
    faults.add(&at.key("localhostProfile"), message, "set `type: Localhost` and `localhostProfile` together");
}

fn check_escalation(context: &Value, at: &Field, faults: &mut Faults) {
    // The cluster knows this capability only with its prefix.
    let is_admin = || context.at("capabilities.add").items().iter().any(|name| name.str() == "CAP_SYS_ADMIN");
    if *context.get("allowPrivilegeEscalation") == Value::Bool(false)
        && (context.get("privileged").is_true() || is_admin())
    {
        let hint = "remove `allowPrivilegeEscalation: false`, or the privilege";
        faults.add(at, "a container that is privileged or has `CAP_SYS_ADMIN` can always escalate", hint);
    }
}

fn has_own_users(spec: &Value) -> bool {
    *spec.get("hostUsers") == Value::Bool(false)
}

pub(super) fn check_proc_mount(container: &Value, spec: &Value, at: &Field, faults: &mut Faults) {
    if container.get("securityContext").get("procMount").str() == "Unmasked" && !has_own_users(spec) {
        faults.add(
            &at.key("securityContext").key("procMount"),
            "an unmasked `/proc` needs a user namespace",
            "set `hostUsers: false`",
        );
    }
}

/// Two of these paths are capitalised by the cluster, and one follows its internal layout.
pub(super) fn check_host_access(spec: &Value, at: &Field, faults: &mut Faults) {
    for (key, reported) in [("hostNetwork", "hostNetwork"), ("hostPID", "HostPID"), ("hostIPC", "HostIPC")] {
        if spec.get(key).is_true() && has_own_users(spec) {
            report_clash(key, "hostUsers: false", &at.renamed(key, reported), faults);
        }
    }
    if spec.get("hostPID").is_true() && spec.get("shareProcessNamespace").is_true() {
        report_clash(
            "hostPID",
            "shareProcessNamespace",
            &at.renamed("", "securityContext").key("shareProcessNamespace"),
            faults,
        );
    }
    if !spec.get("hostNetwork").is_true() && has_host_process(spec) {
        faults.add(&at.key("hostNetwork"), "a host process has no network of its own", "set `hostNetwork: true`");
    }
    for (index, sysctl) in indexed(spec.get("securityContext").get("sysctls")) {
        let name = sysctl.get("name").str();
        if let Some(host) = namespace_flag(&name.replace('/', ".")).filter(|host| spec.get(host).is_true()) {
            let message = format!("with `{host}`, {} would change the node", quoted(name));
            faults.add(
                &at.key("securityContext").key("sysctls").index(index).key("name"),
                message,
                format!("remove it, or `{host}`"),
            );
        }
    }
}

/// Whether a container runs directly on its Windows node, by its own setting or else by the pod's.
fn has_host_process(spec: &Value) -> bool {
    const FLAG: &str = "securityContext.windowsOptions.hostProcess";
    let mut containers = LISTS.iter().flat_map(|list| spec.get(list).items());
    containers.any(|container| container.at(FLAG).present().unwrap_or(spec.at(FLAG)).is_true())
}

/// The field that makes a pod share this sysctl with its node.
fn namespace_flag(sysctl: &str) -> Option<&'static str> {
    const IPC: [&str; 10] =
        ["sem", "shm", "shmall", "shmmax", "shmmni", "shm_rmid_forced", "msg", "msgmax", "msgmnb", "msgmni"];
    let is_ipc =
        sysctl.strip_prefix("kernel.").is_some_and(|name| IPC.contains(&name)) || sysctl.starts_with("fs.mqueue.");
    if is_ipc { Some("hostIPC") } else { sysctl.starts_with("net.").then_some("hostNetwork") }
}

pub(super) fn check_os(spec: &Value, at: &Field, faults: &mut Faults) {
    let rule = match spec.get("os").get("name").str() {
        "linux" => &ON_LINUX,
        "windows" => {
            Keys(&[("hostUsers", NOT_ON_THIS_OS), ("shareProcessNamespace", NOT_ON_THIS_OS)]).check(spec, at, faults);
            for key in ["hostPID", "hostIPC"].into_iter().filter(|key| spec.get(key).is_true()) {
                NOT_ON_THIS_OS.check(spec.get(key), &at.key(key), faults);
            }
            &ON_WINDOWS
        }
        _ => return,
    };
    rule.check(spec.get("securityContext"), &at.key("securityContext"), faults);
    for list in LISTS {
        for (index, container) in indexed(spec.get(list)) {
            rule.check(container.get("securityContext"), &at.key(list).index(index).key("securityContext"), faults);
        }
    }
}
