//! Volumes, and the mounts and devices that use them.

use foldhash::{HashMap, HashSet};

use super::env::{check_field_ref, check_resource_ref};
use super::form::Form;
use super::rule::Rule::{
    self, All, AtMostOne, Choice, Each, EachUnindexed, EvenEmpty, ExactlyOne, Forbidden, Formed, Inside, Keys, Needed,
    OneOf, ReportedAs, Unique, With, Within,
};
use super::rule::{DNS_LABEL, PULL_POLICY, SET, SUBDOMAIN, Seen, indexed, report_clash};
use crate::field::{Faults, Field};
use crate::forms::labels::check_labels;
use crate::forms::names::Name;
use crate::quantity::Quantity;
use crate::value::Value;
use crate::words::quoted;

/// The volumes by name; `None` for one that has a fault.
pub(super) type Volumes<'a> = HashMap<&'a str, Option<&'a Value>>;

/// In the cluster's order, which decides the source that it blames, and with its spellings.
static SOURCE: Rule = Choice(&[
    ("emptyDir", Keys(&[("sizeLimit", With(check_size_limit))])),
    ("hostPath", Keys(&[("path", Needed(&Formed(Form::Path))), ("type", HOST_PATH_TYPE)])),
    ("gitRepo", Keys(&[("repository", SET), ("directory", Formed(Form::RelativePath))])),
    ("gcePersistentDisk", Inside("persistentDisk", &Keys(&[("pdName", SET), ("partition", BYTE)]))),
    ("awsElasticBlockStore", Keys(&[("volumeID", SET), ("partition", BYTE)])),
    ("secret", Keys(&[("secretName", SET), ("defaultMode", MODE), ("items", KEY_FILES)])),
    ("nfs", Keys(&[("server", SET), ("path", Needed(&Formed(Form::AbsolutePath)))])),
    ("iscsi", Keys(&[("targetPortal", SET), ("iqn", SET), ("lun", BYTE)])),
    ("glusterfs", Keys(&[("endpoints", SET), ("path", SET)])),
    ("flocker", ExactlyOne(&["datasetName", "datasetUUID"])),
    ("persistentVolumeClaim", Keys(&[("claimName", SET)])),
    ("rbd", Keys(&[("monitors", SET), ("image", SET)])),
    ("cinder", Keys(&[("volumeID", SET)])),
    ("cephfs", ReportedAs("cephFS", &Keys(&[("monitors", SET)]))),
    ("quobyte", Keys(&[("registry", SET), ("volume", SET)])),
    ("downwardAPI", ReportedAs("downwarAPI", &Keys(&[("defaultMode", MODE), ("items", FIELD_FILES)]))),
    (
        "fc",
        With(|disk, at, faults| {
            ExactlyOne(&["targetWWNs", "wwids"]).check(disk, &at.renamed("", "targetWWNs"), faults)
        }),
    ),
    ("flexVolume", Keys(&[("driver", SET)])),
    ("configMap", Keys(&[("name", SET), ("defaultMode", MODE), ("items", KEY_FILES)])),
    ("azureFile", Keys(&[("secretName", SET), ("shareName", SET)])),
    ("vsphereVolume", Keys(&[("volumePath", SET)])),
    ("photonPersistentDisk", Keys(&[("pdID", SET)])),
    ("portworxVolume", Keys(&[("volumeID", SET)])),
    ("azureDisk", Keys(&[("diskName", SET), ("diskURI", SET)])),
    ("storageos", Keys(&[("volumeName", SET)])),
    ("projected", All(&[Keys(&[("defaultMode", MODE), ("sources", Each(&PROJECTION))]), With(check_projected_paths)])),
    ("scaleIO", Keys(&[("gateway", SET), ("system", SET), ("volumeName", SET)])),
    (
        "csi",
        All(&[
            Keys(&[("driver", Needed(&With(check_driver))), ("nodePublishSecretRef", Keys(&[("name", SET)]))]),
            Keys(&[("nodePublishSecretRef", ReportedAs("", &Keys(&[("name", SUBDOMAIN)])))]),
        ]),
    ),
    ("ephemeral", Keys(&[("volumeClaimTemplate", Needed(&With(check_claim_template)))])),
    ("image", Keys(&[("pullPolicy", PULL_POLICY)])),
]);

const BYTE: Rule = Within(0, 255);
const MODE: Rule = With(check_mode);
const FILE: Rule = Needed(&Formed(Form::FilePath));
const HOST_PATH_TYPE: Rule =
    OneOf(&["Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice"]);

static KEY_FILES: Rule = Each(&Keys(&[("key", SET), ("path", FILE), ("mode", MODE)]));

const FILE_FIELDS: &[&str] =
    &["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];
static FIELD_FILES: Rule = ReportedAs(
    "",
    &EachUnindexed(&All(&[
        Keys(&[
            ("path", FILE),
            ("mode", MODE),
            ("fieldRef", With(|reference, at, faults| check_field_ref(reference, FILE_FIELDS, at, faults))),
            ("resourceFieldRef", All(&[Keys(&[("containerName", SET)]), With(check_resource_ref)])),
        ]),
        ExactlyOne(&["fieldRef", "resourceFieldRef"]),
    ])),
);

const PROJECTED: &[&str] = &["secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle"];
static PROJECTED_KEYS: Rule = Keys(&[("name", SET), ("items", KEY_FILES)]);
static PROJECTION: Rule = All(&[
    Keys(&[
        ("secret", PROJECTED_KEYS),
        ("configMap", PROJECTED_KEYS),
        ("downwardAPI", Keys(&[("items", FIELD_FILES)])),
        ("serviceAccountToken", Keys(&[("expirationSeconds", Within(600, 1 << 32))])),
    ]),
    AtMostOne(PROJECTED),
]);

static CLAIM: Rule = Keys(&[
    (
        "accessModes",
        Needed(&EachUnindexed(&OneOf(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"]))),
    ),
    ("storageClassName", SUBDOMAIN),
    ("volumeMode", EvenEmpty(&OneOf(&["Filesystem", "Block"]))),
]);

pub(super) fn check_volumes<'a>(list: &'a Value, at: &Field, faults: &mut Faults) -> Volumes<'a> {
    let (mut volumes, mut names) = (Volumes::default(), Seen::default());
    for (index, volume) in indexed(list) {
        let (at, name, before) = (at.index(index), volume.get("name").str(), faults.0.len());
        SOURCE.check(volume, &at, faults);
        Keys(&[("name", Needed(&DNS_LABEL))]).check(volume, &at, faults);
        names.check(name, &at.key("name"), faults);
        volumes.entry(name).or_insert((faults.0.len() == before).then_some(volume));
    }
    volumes
}

fn check_mode(mode: &Value, at: &Field, faults: &mut Faults) {
    if let Some(mode) = mode.int().filter(|mode| !(0..=0o777).contains(mode)) {
        faults.add(
            at,
            format!("{mode} is not a file mode"),
            "use 0 to 511, or octal with a leading zero in YAML: `0644` is 420",
        );
    }
}

fn check_size_limit(limit: &Value, at: &Field, faults: &mut Faults) {
    if let Some(limit) = Quantity::of(limit).filter(|limit| limit.nanos < 0) {
        faults.add(at, format!("{limit} is negative"), "use 0 or more");
    }
}

fn check_driver(driver: &Value, at: &Field, faults: &mut Faults) {
    if driver.str().len() > 63 || !Name::DnsSubdomain.fits(&driver.str().to_ascii_lowercase()) {
        faults.add(
            at,
            format!("{} is not a valid driver name", quoted(driver.str())),
            "use up to 63 letters, digits and inner `-` or `.`",
        );
    }
}

fn check_claim_template(template: &Value, at: &Field, faults: &mut Faults) {
    check_labels(template.at("metadata.labels"), &at.key("metadata").key("labels"), faults);
    let at = at.key("spec");
    CLAIM.check(template.get("spec"), &at, faults);
    let modes = || template.at("spec.accessModes").items().iter().map(Value::str);
    if modes().any(|mode| mode == "ReadWriteOncePod") && modes().any(|mode| mode != "ReadWriteOncePod") {
        faults.add(&at.key("accessModes"), "`ReadWriteOncePod` excludes every other mode", "keep one of them");
    }
    if Quantity::of(template.at("spec.resources.requests.storage")).is_none_or(|size| size.nanos <= 0) {
        faults.add(
            &at.key("resources").unreported("requests").entry("storage"),
            "the claim asks for no storage",
            "set `resources.requests.storage`",
        );
    }
}

/// The cluster reports these at the volume's source, not at the projection.
fn check_projected_paths(projected: &Value, at: &Field, faults: &mut Faults) {
    let mut paths = Seen::default();
    for source in projected.get("sources").items() {
        for file in PROJECTED.iter().flat_map(|kind| source.get(kind).get("items").items()) {
            paths.check(file.get("path").str(), at, faults);
        }
        if let Some(token) = source.get("serviceAccountToken").present() {
            Keys(&[("path", FILE)]).check(token, at, faults);
        }
    }
}

static MOUNTS: Rule = All(&[
    Each(&Keys(&[("mountPath", SET)])),
    EachUnindexed(&Keys(&[
        ("subPath", Formed(Form::RelativePath)),
        ("subPathExpr", Formed(Form::RelativePath)),
        ("recursiveReadOnly", EvenEmpty(&OneOf(&["Disabled", "IfPossible", "Enabled"]))),
        ("mountPropagation", EvenEmpty(&OneOf(&["None", "HostToContainer", "Bidirectional"]))),
    ])),
    Unique("mountPath"),
]);
static DEVICES: Rule =
    All(&[Each(&Keys(&[("devicePath", Needed(&Formed(Form::Path)))])), Unique("name"), Unique("devicePath")]);

pub(super) fn check_mounts(container: &Value, volumes: &Volumes, at: &Field, faults: &mut Faults) {
    const WHOLE_IMAGE: Rule = Forbidden("remove it: an image volume is mounted whole");
    let (mounts, devices) = (container.get("volumeMounts"), container.get("volumeDevices"));
    let (at_mounts, at_devices) = (at.key("volumeMounts"), at.key("volumeDevices"));
    MOUNTS.check(mounts, &at_mounts, faults);
    for (index, mount) in indexed(mounts) {
        let at = at_mounts.index(index);
        if volume_of(mount, volumes, &at, faults).is_some_and(|volume| volume.has("image")) {
            Keys(&[("subPath", WHOLE_IMAGE), ("subPathExpr", WHOLE_IMAGE)]).check(mount, &at, faults);
        }
        if !mount.get("subPath").str().is_empty() && !mount.get("subPathExpr").str().is_empty() {
            report_clash("subPath", "subPathExpr", &at.key("subPathExpr"), faults);
        }
        check_propagation(mount, container, &at_mounts.unreported_index(index), faults);
    }
    if devices.items().is_empty() {
        return;
    }
    DEVICES.check(devices, &at_devices, faults);
    for (index, device) in indexed(devices) {
        let at = at_devices.index(index);
        if volume_of(device, volumes, &at, faults)
            .is_some_and(|volume| !volume.has("persistentVolumeClaim") && !volume.has("ephemeral"))
        {
            faults.add(
                &at.key("name"),
                "only a claimed volume can be a block device",
                "use a `persistentVolumeClaim` or `ephemeral` volume",
            );
        }
    }
    for (mount_key, device_key) in [("name", "name"), ("mountPath", "devicePath")] {
        check_apart((mounts, mount_key), (devices, device_key), &at_mounts, faults);
        check_apart((devices, device_key), (mounts, mount_key), &at_devices, faults);
    }
}

/// The cluster forgets a volume that has a fault, and so refuses its users too.
fn volume_of<'a>(user: &Value, volumes: &Volumes<'a>, at: &Field, faults: &mut Faults) -> Option<&'a Value> {
    let name = user.get("name").str();
    let (state, hint) = match volumes.get(name) {
        Some(Some(volume)) => return Some(volume),
        Some(None) => ("is invalid", "correct the volume"),
        None => ("is not in the patched pod", "add it to `volumes`"),
    };
    faults.add(&at.key("name"), format!("the volume {} {state}", quoted(name)), hint);
    None
}

fn check_propagation(mount: &Value, container: &Value, at: &Field, faults: &mut Faults) {
    let propagation = mount.get("mountPropagation").str();
    if propagation == "Bidirectional" && !container.at("securityContext.privileged").is_true() {
        faults.add(
            &at.key("mountPropagation"),
            "only a privileged container can propagate mounts to its node",
            "use `HostToContainer`, or set `privileged: true`",
        );
    }
    let is_recursive = matches!(mount.get("recursiveReadOnly").str(), "Enabled" | "IfPossible");
    if is_recursive && !(mount.get("readOnly").is_true() && matches!(propagation, "" | "None")) {
        faults.add(
            &at.key("recursiveReadOnly"),
            "this mount cannot be recursively read-only",
            "set `readOnly: true`, and no `mountPropagation`",
        );
    }
}

fn check_apart((list, key): (&Value, &str), (others, other_key): (&Value, &str), at: &Field, faults: &mut Faults) {
    let taken: HashSet<_> = others.items().iter().map(|other| other.get(other_key).str()).collect();
    for (index, item) in indexed(list).filter(|(_, item)| taken.contains(item.get(key).str())) {
        faults.add(
            &at.index(index).key(key),
            format!("{} is both a mount and a device", quoted(item.get(key).str())),
            "keep one of them",
        );
    }
}
