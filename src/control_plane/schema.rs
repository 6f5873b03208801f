//! The keys and types of a set's `spec`.

use super::set::MACHINE_TYPE;
use crate::forms::labels::SELECTOR;
use crate::shape::Shape::{self, Any, Bool, Int32, List, MapOf, Object, OneOf, Required, Str};

/// The `spec` of a set.
pub(crate) static SPEC: Shape = Object(&[
    ("machineNamePrefix", Str),
    ("replicas", Int32),
    ("selector", Required(&SELECTOR)),
    ("state", OneOf(&["Active", "Inactive"])),
    // The operator's types also name `Recreate`, but the CRD does not.
    ("strategy", Object(&[("type", OneOf(&["RollingUpdate", "OnDelete"]))])),
    ("template", Required(&Object(&[("machineType", Required(&OneOf(&[MACHINE_TYPE]))), (MACHINE_TYPE, TEMPLATE)]))),
]);

const STRINGS: Shape = MapOf(&Str);

const TEMPLATE: Shape = Object(&[
    ("failureDomains", FAILURE_DOMAINS),
    ("metadata", Required(&Object(&[("annotations", STRINGS), ("labels", Required(&STRINGS))]))),
    ("spec", Required(&MACHINE_SPEC)),
]);

const MACHINE_SPEC: Shape = Object(&[
    ("lifecycleHooks", Object(&[("preDrain", HOOKS), ("preTerminate", HOOKS)])),
    ("metadata", NODE_METADATA),
    ("providerID", Str),
    ("providerSpec", Object(&[("value", MapOf(&Any))])),
    ("taints", List(&TAINT)),
]);

const HOOKS: Shape = List(&Object(&[("name", Required(&Str)), ("owner", Required(&Str))]));

const TAINT: Shape = Object(&[("effect", Required(&Str)), ("key", Required(&Str)), ("timeAdded", Str), ("value", Str)]);

const NODE_METADATA: Shape = Object(&[
    ("annotations", STRINGS),
    ("generateName", Str),
    ("labels", STRINGS),
    ("name", Str),
    ("namespace", Str),
    ("ownerReferences", List(&OWNER)),
]);

const OWNER: Shape = Object(&[
    ("apiVersion", Required(&Str)),
    ("blockOwnerDeletion", Bool),
    ("controller", Bool),
    ("kind", Required(&Str)),
    ("name", Required(&Str)),
    ("uid", Required(&Str)),
]);

pub(super) const FAILURE_DOMAINS: Shape = Object(&[
    ("platform", Required(&OneOf(PLATFORMS))),
    ("aws", List(&Object(&[("placement", Object(&[("availabilityZone", Required(&Str))])), ("subnet", AWS_SUBNET)]))),
    ("azure", List(&Object(&[("subnet", Str), ("zone", Required(&Str))]))),
    ("gcp", List(&Object(&[("zone", Required(&Str))]))),
    ("nutanix", NAMED_DOMAINS),
    ("openstack", List(&Object(&[("availabilityZone", Str), ("rootVolume", ROOT_VOLUME)]))),
    ("vsphere", NAMED_DOMAINS),
]);

const NAMED_DOMAINS: Shape = List(&Object(&[("name", Required(&Str))]));

const ROOT_VOLUME: Shape = Object(&[("availabilityZone", Str), ("volumeType", Required(&Str))]);

const AWS_SUBNET: Shape = Object(&[
    ("type", Required(&OneOf(&["ID", "ARN", "Filters"]))),
    ("arn", Str),
    ("filters", List(&Object(&[("name", Required(&Str)), ("values", List(&Str))]))),
    ("id", Str),
]);

pub(super) const PLATFORMS: &[&str] = &[
    "",
    "AWS",
    "Azure",
    "BareMetal",
    "GCP",
    "Libvirt",
    "OpenStack",
    "None",
    "VSphere",
    "oVirt",
    "IBMCloud",
    "KubeVirt",
    "EquinixMetal",
    "PowerVS",
    "AlibabaCloud",
    "Nutanix",
    "External",
];
