//! Volumes and their sources.

use super::{
    AMOUNTS, FIELD_REF, FLAG, INT32, INT64, LABELS, METADATA, NAMED, RESOURCE_REF, SELECTOR, STRINGS, TEXT, pull_policy,
};
use crate::shape::Shape::{self, Any, Bool, Defaulted, Int32, List, MapOf, Object, Optional, Quantity, Str};
use crate::value::{Map, Value};

/// A rare source, whose keys are taken as they come.
const OPAQUE: Shape = Optional(&MapOf(&Any));
const MODE: Shape = Defaulted(&INT32, |_| Value::Int(0o644));

pub(super) static VOLUME: Shape = Object(&[
    ("name", Str),
    ("emptyDir", Defaulted(&Optional(&Object(&[("medium", Str), ("sizeLimit", Quantity)])), empty_dir_unless_sourced)),
    ("configMap", Optional(&Object(&[("name", Str), ("items", KEY_FILES), ("defaultMode", MODE), ("optional", FLAG)]))),
    (
        "secret",
        Optional(&Object(&[("secretName", Str), ("items", KEY_FILES), ("defaultMode", MODE), ("optional", FLAG)])),
    ),
    ("persistentVolumeClaim", Optional(&Object(&[("claimName", Str), ("readOnly", Bool)]))),
    ("hostPath", Optional(&Object(&[("path", Str), ("type", Str)]))),
    ("downwardAPI", Optional(&Object(&[("items", FIELD_FILES), ("defaultMode", MODE)]))),
    ("projected", Optional(&Object(&[("sources", List(&PROJECTION)), ("defaultMode", MODE)]))),
    ("nfs", Optional(&Object(&[("server", Str), ("path", Str), ("readOnly", Bool)]))),
    (
        "ephemeral",
        Optional(&Object(&[("volumeClaimTemplate", Optional(&Object(&[("metadata", METADATA), ("spec", CLAIM)])))])),
    ),
    ("csi", Optional(&CSI)),
    ("image", Optional(&IMAGE)),
    ("iscsi", Optional(&ISCSI)),
    ("rbd", Optional(&RBD)),
    ("azureDisk", Optional(&AZURE_DISK)),
    ("awsElasticBlockStore", OPAQUE),
    ("azureFile", OPAQUE),
    ("cephfs", OPAQUE),
    ("cinder", OPAQUE),
    ("fc", OPAQUE),
    ("flexVolume", OPAQUE),
    ("flocker", OPAQUE),
    ("gcePersistentDisk", OPAQUE),
    ("gitRepo", OPAQUE),
    ("glusterfs", OPAQUE),
    ("photonPersistentDisk", OPAQUE),
    ("portworxVolume", OPAQUE),
    ("quobyte", OPAQUE),
    ("scaleIO", OPAQUE),
    ("storageos", OPAQUE),
    ("vsphereVolume", OPAQUE),
]);

fn empty_dir_unless_sourced(volume: &Value) -> Value {
    if volume.entries().iter().all(|(key, _)| key == "name") { Value::Map(Map::default()) } else { Value::Null }
}

static KEY_FILES: Shape = List(&Object(&[("key", Str), ("path", Str), ("mode", INT32)]));
static FIELD_FILES: Shape =
    List(&Object(&[("path", Str), ("fieldRef", FIELD_REF), ("resourceFieldRef", RESOURCE_REF), ("mode", INT32)]));
static PROJECTED_KEYS: Shape = Optional(&Object(&[("name", Str), ("items", KEY_FILES), ("optional", FLAG)]));
static TOKEN: Shape =
    Object(&[("audience", Str), ("expirationSeconds", Defaulted(&INT64, |_| Value::Int(3600))), ("path", Str)]);
static PROJECTION: Shape = Object(&[
    ("secret", PROJECTED_KEYS),
    ("configMap", PROJECTED_KEYS),
    ("downwardAPI", Optional(&Object(&[("items", FIELD_FILES)]))),
    ("serviceAccountToken", Optional(&TOKEN)),
    ("clusterTrustBundle", OPAQUE),
    ("podCertificate", OPAQUE),
]);
static CLAIM: Shape = Object(&[
    ("accessModes", STRINGS),
    ("selector", SELECTOR),
    ("resources", Object(&[("limits", AMOUNTS), ("requests", AMOUNTS)])),
    ("volumeName", Str),
    ("storageClassName", TEXT),
    ("volumeMode", Defaulted(&TEXT, |_| "Filesystem".into())),
    ("dataSource", OPAQUE),
    ("dataSourceRef", OPAQUE),
    ("volumeAttributesClassName", TEXT),
]);
static CSI: Shape = Object(&[
    ("driver", Str),
    ("readOnly", FLAG),
    ("fsType", TEXT),
    ("volumeAttributes", LABELS),
    ("nodePublishSecretRef", Optional(&NAMED)),
]);
static IMAGE: Shape =
    Object(&[("reference", Str), ("pullPolicy", Defaulted(&Str, |image| pull_policy(image.get("reference").str())))]);
static ISCSI: Shape = Object(&[
    ("targetPortal", Str),
    ("iqn", Str),
    ("lun", Int32),
    ("iscsiInterface", Defaulted(&Str, |_| "default".into())),
    ("fsType", Str),
    ("readOnly", Bool),
    ("portals", STRINGS),
    ("chapAuthDiscovery", Bool),
    ("chapAuthSession", Bool),
    ("secretRef", Optional(&NAMED)),
    ("initiatorName", TEXT),
]);
static RBD: Shape = Object(&[
    ("monitors", STRINGS),
    ("image", Str),
    ("fsType", Str),
    ("pool", Defaulted(&Str, |_| "rbd".into())),
    ("user", Defaulted(&Str, |_| "admin".into())),
    ("keyring", Defaulted(&Str, |_| "/etc/ceph/keyring".into())),
    ("secretRef", Optional(&NAMED)),
    ("readOnly", Bool),
]);
static AZURE_DISK: Shape = Object(&[
    ("diskName", Str),
    ("diskURI", Str),
    ("cachingMode", Defaulted(&TEXT, |_| "ReadWrite".into())),
    ("fsType", Defaulted(&TEXT, |_| "ext4".into())),
    ("readOnly", Bool),
    ("kind", Defaulted(&TEXT, |_| "Shared".into())),
]);
