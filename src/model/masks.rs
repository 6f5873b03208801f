//! The fields that the views read. JSON is parsed through these masks, and clusters are asked for no more.

use super::Kind;
use crate::value::Mask::{self, All, Only};

pub(crate) const BY_KIND: Mask = Mask::ByKind(|api_version, name| of(Kind::of(api_version, name)));

pub(crate) fn of(kind: Kind) -> &'static Mask {
    match kind {
        Kind::Pod => &POD,
        Kind::CronJob => &Only(&[
            METADATA,
            (
                "spec",
                Only(&[(
                    "jobTemplate",
                    Only(&[("spec", Only(&[("parallelism", All), ("completions", All), TEMPLATE]))]),
                )]),
            ),
        ]),
        Kind::Node => &Only(&[METADATA, ("spec", Only(&[("taints", All), ("unschedulable", All)]))]),
        Kind::PersistentVolumeClaim => &Only(&[METADATA, ("spec", Only(&[("accessModes", All)]))]),
        Kind::ControllerRevision => &Only(&[METADATA, ("revision", All)]),
        Kind::Irrelevant => &Only(&[("items", BY_KIND)]),
        _ if kind.is_workload() => &WORKLOAD,
        _ => &All,
    }
}

/// Whether an object of this kind must be read again for its whole template.
pub(crate) fn hides_template(kind: Kind) -> bool {
    kind.is_workload() || kind == Kind::ControllerRevision
}

type Key = (&'static str, Mask);

const METADATA: Key = (
    "metadata",
    Only(&[
        ("name", All),
        ("namespace", All),
        ("uid", All),
        ("labels", All),
        ("annotations", Mask::Without(LAST_APPLIED)),
        ("ownerReferences", All),
        ("generation", All),
        ("creationTimestamp", All),
        ("deletionTimestamp", All),
        ("generateName", All),
    ]),
);

/// This annotation is as large as its object, and decides nothing.
pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

const POD: Mask = Only(&[
    METADATA,
    ("spec", Only(&[("nodeName", All), ("containers", Only(&[("name", All), ("image", All)]))])),
    (
        "status",
        Only(&[
            ("phase", All),
            ("conditions", Only(&[("type", All), ("status", All), ("lastTransitionTime", All)])),
            ("containerStatuses", Only(&[("name", All), ("image", All), ("imageID", All)])),
        ]),
    ),
]);

const WORKLOAD: Mask = Only(&[
    METADATA,
    (
        "spec",
        Only(&[
            ("replicas", All),
            ("selector", All),
            TEMPLATE,
            ("strategy", All),
            ("updateStrategy", All),
            ("paused", All),
            ("podManagementPolicy", All),
            ("ordinals", All),
            ("reserveOrdinals", All),
            ("parallelism", All),
            ("completions", All),
        ]),
    ),
    ("status", Mask::Without("conditions")),
]);

const TEMPLATE: Key = (
    "template",
    Only(&[
        ("metadata", Only(&[("labels", All)])),
        (
            "spec",
            Only(&[
                ("containers", Only(&[("image", All)])),
                ("volumes", Only(&[("persistentVolumeClaim", All)])),
                ("nodeName", All),
                ("nodeSelector", All),
                ("tolerations", All),
                (
                    "affinity",
                    Only(&[("nodeAffinity", REQUIRED), ("podAffinity", REQUIRED), ("podAntiAffinity", REQUIRED)]),
                ),
            ]),
        ),
    ]),
);

const REQUIRED: Mask = Only(&[(crate::pod::REQUIRED, All)]);
