//! The pod of Kubernetes 1.34: types, merge keys and the defaults that a template gets.

mod volume;

use self::volume::VOLUME;
use crate::shape::Shape::{
    self, Any, Bool, Defaulted, Int32, Int64, IntOrStr, Keyed, List, MapOf, Object, Optional, Quantity, Str,
};
use crate::value::{Map, Value};

const TEXT: Shape = Optional(&Str);
const FLAG: Shape = Optional(&Bool);
const INT32: Shape = Optional(&Int32);
const INT64: Shape = Optional(&Int64);
const STRINGS: Shape = List(&Str);
const LABELS: Shape = MapOf(&Str);
const AMOUNTS: Shape = MapOf(&Quantity);

pub(super) static POD: Shape =
    Object(&[("metadata", METADATA), ("spec", SPEC), ("apiVersion", Str), ("kind", Str), ("status", MapOf(&Any))]);

static METADATA: Shape = Object(&[
    ("labels", LABELS),
    ("annotations", LABELS),
    ("name", Str),
    ("generateName", Str),
    ("namespace", Str),
    ("uid", Str),
    ("resourceVersion", Str),
    ("generation", Int64),
    ("creationTimestamp", Str),
    ("deletionTimestamp", Str),
    ("deletionGracePeriodSeconds", INT64),
    ("finalizers", Keyed("", &Str)),
    ("ownerReferences", Keyed("uid", &MapOf(&Any))),
    ("managedFields", List(&Any)),
]);

pub(super) static SPEC: Shape = Object(&[
    ("containers", Keyed("name", &CONTAINER)),
    ("initContainers", Keyed("name", &CONTAINER)),
    ("ephemeralContainers", Keyed("name", &CONTAINER)),
    ("volumes", Keyed("name", &VOLUME)),
    ("restartPolicy", Defaulted(&Str, |_| "Always".into())),
    ("terminationGracePeriodSeconds", Defaulted(&INT64, |_| GRACE_SECONDS.into())),
    ("dnsPolicy", Defaulted(&Str, |_| "ClusterFirst".into())),
    ("schedulerName", Defaulted(&Str, |_| "default-scheduler".into())),
    ("securityContext", Defaulted(&Optional(&POD_SECURITY), |_| Value::Map(Map::default()))),
    ("activeDeadlineSeconds", INT64),
    ("nodeSelector", LABELS),
    ("serviceAccountName", Str),
    ("serviceAccount", Str),
    ("automountServiceAccountToken", FLAG),
    ("nodeName", Str),
    ("hostNetwork", Bool),
    ("hostPID", Bool),
    ("hostIPC", Bool),
    ("hostUsers", FLAG),
    ("shareProcessNamespace", FLAG),
    ("imagePullSecrets", Keyed("name", &NAMED)),
    ("hostname", Str),
    ("hostnameOverride", TEXT),
    ("subdomain", Str),
    ("setHostnameAsFQDN", FLAG),
    ("affinity", Optional(&AFFINITY)),
    ("tolerations", List(&TOLERATION)),
    ("hostAliases", Keyed("ip", &Object(&[("ip", Str), ("hostnames", STRINGS)]))),
    ("priorityClassName", Str),
    ("priority", INT32),
    ("preemptionPolicy", TEXT),
    ("dnsConfig", Optional(&DNS)),
    ("readinessGates", List(&Object(&[("conditionType", Str)]))),
    ("runtimeClassName", TEXT),
    ("enableServiceLinks", FLAG),
    ("overhead", AMOUNTS),
    ("topologySpreadConstraints", Keyed("topologyKey", &TOPOLOGY_SPREAD)),
    ("os", Optional(&NAMED)),
    ("schedulingGates", Keyed("name", &NAMED)),
    ("resourceClaims", Keyed("name", &RESOURCE_CLAIM)),
    ("resources", Optional(&RESOURCES)),
]);

/// How long a pod has to stop, unless it says otherwise.
pub(super) const GRACE_SECONDS: i64 = 30;

static NAMED: Shape = Object(&[("name", Str)]);
static PAIR: Shape = Object(&[("name", Str), ("value", Str)]);
static RESOURCE_CLAIM: Shape =
    Object(&[("name", Str), ("resourceClaimName", TEXT), ("resourceClaimTemplateName", TEXT)]);
static DNS: Shape = Object(&[
    ("nameservers", STRINGS),
    ("searches", STRINGS),
    ("options", List(&Object(&[("name", Str), ("value", TEXT)]))),
]);

static CONTAINER: Shape = Object(&[
    ("name", Str),
    ("image", Str),
    ("command", STRINGS),
    ("args", STRINGS),
    ("workingDir", Str),
    ("ports", Keyed("containerPort", &PORT)),
    ("env", Keyed("name", &ENV)),
    ("envFrom", List(&ENV_FROM)),
    ("resources", RESOURCES),
    ("volumeMounts", Keyed("mountPath", &MOUNT)),
    ("volumeDevices", Keyed("devicePath", &Object(&[("name", Str), ("devicePath", Str)]))),
    ("livenessProbe", Optional(&PROBE)),
    ("readinessProbe", Optional(&PROBE)),
    ("startupProbe", Optional(&PROBE)),
    ("lifecycle", Optional(&Object(&[("postStart", HOOK), ("preStop", HOOK), ("stopSignal", TEXT)]))),
    ("terminationMessagePath", Defaulted(&Str, |_| "/dev/termination-log".into())),
    ("terminationMessagePolicy", Defaulted(&Str, |_| "File".into())),
    ("imagePullPolicy", Defaulted(&Str, |container| pull_policy(container.get("image").str()))),
    ("securityContext", Optional(&CONTAINER_SECURITY)),
    ("resizePolicy", List(&Object(&[("resourceName", Str), ("restartPolicy", Str)]))),
    ("restartPolicy", TEXT),
    ("restartPolicyRules", List(&RESTART_RULE)),
    ("stdin", Bool),
    ("stdinOnce", Bool),
    ("tty", Bool),
    ("targetContainerName", Str),
]);

/// An image with neither tag nor digest is `latest`.
fn pull_policy(image: &str) -> Value {
    let (name, has_digest) = image.split_once('@').map_or((image, false), |(name, _)| (name, true));
    let tag = name.rsplit_once(':').map(|(_, tag)| tag).filter(|tag| !tag.contains('/'));
    let is_latest = tag.map_or(!has_digest && !name.is_empty(), |tag| tag == "latest");
    if is_latest { "Always" } else { "IfNotPresent" }.into()
}

static RESTART_RULE: Shape =
    Object(&[("action", Str), ("exitCodes", Optional(&Object(&[("operator", Str), ("values", List(&Int32))])))]);
static PORT: Shape = Object(&[
    ("name", Str),
    ("containerPort", Int32),
    ("hostPort", Int32),
    ("hostIP", Str),
    ("protocol", Defaulted(&Str, |_| "TCP".into())),
]);
static RESOURCES: Shape = Object(&[
    ("limits", AMOUNTS),
    ("requests", AMOUNTS),
    ("claims", List(&Object(&[("name", Str), ("request", Str)]))),
]);
static MOUNT: Shape = Object(&[
    ("name", Str),
    ("mountPath", Str),
    ("readOnly", Bool),
    ("recursiveReadOnly", TEXT),
    ("subPath", Str),
    ("subPathExpr", Str),
    ("mountPropagation", TEXT),
]);

static ENV: Shape = Object(&[("name", Str), ("value", Str), ("valueFrom", Optional(&ENV_SOURCE))]);
static ENV_SOURCE: Shape = Object(&[
    ("fieldRef", FIELD_REF),
    ("resourceFieldRef", RESOURCE_REF),
    ("configMapKeyRef", KEY_REF),
    ("secretKeyRef", KEY_REF),
    (
        "fileKeyRef",
        Optional(&Object(&[
            ("volumeName", Str),
            ("path", Str),
            ("key", Str),
            ("optional", Defaulted(&FLAG, |_| false.into())),
        ])),
    ),
]);
static FIELD_REF: Shape = Optional(&Object(&[("apiVersion", Defaulted(&Str, |_| "v1".into())), ("fieldPath", Str)]));
static RESOURCE_REF: Shape =
    Optional(&Object(&[("containerName", Str), ("resource", Str), ("divisor", Defaulted(&Quantity, |_| "0".into()))]));
static KEY_REF: Shape = Optional(&Object(&[("name", Str), ("key", Str), ("optional", FLAG)]));
static ENV_FROM: Shape = Object(&[("prefix", Str), ("configMapRef", OBJECT_REF), ("secretRef", OBJECT_REF)]);
static OBJECT_REF: Shape = Optional(&Object(&[("name", Str), ("optional", FLAG)]));

static PROBE: Shape = Object(&[
    ("exec", EXEC),
    ("httpGet", HTTP_GET),
    ("tcpSocket", TCP_SOCKET),
    ("grpc", Optional(&Object(&[("port", Int32), ("service", Str)]))),
    ("initialDelaySeconds", Int32),
    ("timeoutSeconds", Defaulted(&Int32, |_| Value::Int(1))),
    ("periodSeconds", Defaulted(&Int32, |_| Value::Int(10))),
    ("successThreshold", Defaulted(&Int32, |_| Value::Int(1))),
    ("failureThreshold", Defaulted(&Int32, |_| Value::Int(3))),
    ("terminationGracePeriodSeconds", INT64),
]);
static HOOK: Shape = Optional(&Object(&[
    ("exec", EXEC),
    ("httpGet", HTTP_GET),
    ("tcpSocket", TCP_SOCKET),
    ("sleep", Optional(&Object(&[("seconds", Int64)]))),
]));
static EXEC: Shape = Optional(&Object(&[("command", STRINGS)]));
static TCP_SOCKET: Shape = Optional(&Object(&[("port", IntOrStr), ("host", Str)]));
static HTTP_GET: Shape = Optional(&Object(&[
    ("path", Defaulted(&Str, |_| "/".into())),
    ("port", IntOrStr),
    ("host", Str),
    ("scheme", Defaulted(&Str, |_| "HTTP".into())),
    ("httpHeaders", List(&PAIR)),
]));

static CONTAINER_SECURITY: Shape = Object(&[
    ("capabilities", Optional(&Object(&[("add", STRINGS), ("drop", STRINGS)]))),
    ("privileged", FLAG),
    ("runAsUser", INT64),
    ("runAsGroup", INT64),
    ("runAsNonRoot", FLAG),
    ("readOnlyRootFilesystem", FLAG),
    ("allowPrivilegeEscalation", FLAG),
    ("procMount", TEXT),
    ("seLinuxOptions", SE_LINUX),
    ("windowsOptions", WINDOWS),
    ("seccompProfile", PROFILE),
    ("appArmorProfile", PROFILE),
]);
static POD_SECURITY: Shape = Object(&[
    ("runAsUser", INT64),
    ("runAsGroup", INT64),
    ("runAsNonRoot", FLAG),
    ("supplementalGroups", List(&Int64)),
    ("supplementalGroupsPolicy", TEXT),
    ("fsGroup", INT64),
    ("fsGroupChangePolicy", TEXT),
    ("sysctls", List(&PAIR)),
    ("seLinuxOptions", SE_LINUX),
    ("seLinuxChangePolicy", TEXT),
    ("windowsOptions", WINDOWS),
    ("seccompProfile", PROFILE),
    ("appArmorProfile", PROFILE),
]);
static SE_LINUX: Shape = Optional(&Object(&[("user", Str), ("role", Str), ("type", Str), ("level", Str)]));
static PROFILE: Shape = Optional(&Object(&[("type", Str), ("localhostProfile", TEXT)]));
static WINDOWS: Shape = Optional(&Object(&[
    ("gmsaCredentialSpecName", TEXT),
    ("gmsaCredentialSpec", TEXT),
    ("runAsUserName", TEXT),
    ("hostProcess", FLAG),
]));

pub(crate) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub(crate) const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

static AFFINITY: Shape =
    Object(&[("nodeAffinity", NODE_AFFINITY), ("podAffinity", POD_AFFINITY), ("podAntiAffinity", POD_AFFINITY)]);
static NODE_AFFINITY: Shape = Optional(&Object(&[
    (REQUIRED, Optional(&Object(&[("nodeSelectorTerms", List(&NODE_TERM))]))),
    (PREFERRED, List(&Object(&[("weight", Int32), ("preference", NODE_TERM)]))),
]));
static POD_AFFINITY: Shape = Optional(&Object(&[
    (REQUIRED, List(&POD_TERM)),
    (PREFERRED, List(&Object(&[("weight", Int32), ("podAffinityTerm", POD_TERM)]))),
]));
static REQUIREMENTS: Shape = List(&Object(&[("key", Str), ("operator", Str), ("values", STRINGS)]));
static NODE_TERM: Shape = Object(&[("matchExpressions", REQUIREMENTS), ("matchFields", REQUIREMENTS)]);
static SELECTOR: Shape = Optional(&Object(&[("matchLabels", LABELS), ("matchExpressions", REQUIREMENTS)]));
static POD_TERM: Shape = Object(&[
    ("labelSelector", SELECTOR),
    ("namespaces", STRINGS),
    ("topologyKey", Str),
    ("namespaceSelector", SELECTOR),
    ("matchLabelKeys", STRINGS),
    ("mismatchLabelKeys", STRINGS),
]);
static TOLERATION: Shape =
    Object(&[("key", Str), ("operator", Str), ("value", Str), ("effect", Str), ("tolerationSeconds", INT64)]);
static TOPOLOGY_SPREAD: Shape = Object(&[
    ("maxSkew", Int32),
    ("topologyKey", Str),
    ("whenUnsatisfiable", Str),
    ("labelSelector", SELECTOR),
    ("minDomains", INT32),
    ("nodeAffinityPolicy", TEXT),
    ("nodeTaintsPolicy", TEXT),
    ("matchLabelKeys", STRINGS),
]);
