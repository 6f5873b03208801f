//! Provider specs: the platforms that the operator knows, and how it decodes and compares their specs.

use std::sync::Arc;

use crate::shape::Shape;
use crate::value::{Text, Value};

/// Enough differences to explain any replacement.
const MOST_DIFFERENCES: usize = 64;

/// Fields in which `false`, 0 or `{}` means something other than absence.
const ZERO_COUNTS: [&str; 6] = ["configDrive", "encrypted", "iops", "publicIp", "spotMarketOptions", "spotVMOptions"];

/// A platform that has failure domains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Platform {
    Aws,
    Azure,
    Gcp,
    Nutanix,
    OpenStack,
    VSphere,
}

/// What a platform is called in each place.
pub(super) struct Names {
    /// In `failureDomains.platform`.
    pub platform: &'static str,
    /// As the key of its list of failure domains.
    pub list: &'static str,
    /// As the `kind` of its provider spec.
    pub kind: &'static str,
}

impl Platform {
    pub const ALL: [Self; 6] = [Self::Aws, Self::Azure, Self::Gcp, Self::Nutanix, Self::OpenStack, Self::VSphere];

    pub fn names(self) -> Names {
        let (platform, list, kind) = match self {
            Self::Aws => ("AWS", "aws", "AWSMachineProviderConfig"),
            Self::Azure => ("Azure", "azure", "AzureMachineProviderSpec"),
            Self::Gcp => ("GCP", "gcp", "GCPMachineProviderSpec"),
            Self::Nutanix => ("Nutanix", "nutanix", "NutanixMachineProviderConfig"),
            Self::OpenStack => ("OpenStack", "openstack", "OpenstackProviderSpec"),
            Self::VSphere => ("VSphere", "vsphere", "VSphereMachineProviderSpec"),
        };
        Names { platform, list, kind }
    }

    pub fn of_domains(failure_domains: &Value) -> Option<Self> {
        Self::ALL.into_iter().find(|platform| platform.names().platform == failure_domains.get("platform").str())
    }

    pub fn of_spec(spec: &Value) -> Option<Self> {
        Self::ALL.into_iter().find(|platform| platform.names().kind == spec.get("kind").str())
    }

    /// The spelling and type of the top-level field that `key` decodes into. The decoder ignores case.
    pub fn field(self, key: &str) -> Option<(&'static str, Shape)> {
        const SHAPES: [Shape; 6] =
            [Shape::Str, Shape::Int64, Shape::Bool, Shape::List(&Shape::Any), Shape::MapOf(&Shape::Any), Shape::Any];
        let common = ["apiVersion kind", "", "", "", "metadata userDataSecret", ""];
        [common, self.fields()].into_iter().flat_map(|fields| fields.into_iter().zip(SHAPES)).find_map(
            |(names, shape)| Some((names.split_whitespace().find(|name| name.eq_ignore_ascii_case(key))?, shape)),
        )
    }

    /// The top-level fields that are strings, integers, booleans, lists, mappings and quantities.
    fn fields(self) -> [&'static str; 6] {
        match self {
            Self::Aws => [
                "instanceType keyName networkInterfaceType placementGroupName capacityReservationId marketType",
                "deviceIndex placementGroupPartition",
                "publicIp",
                "tags securityGroups loadBalancers blockDevices",
                "ami cpuOptions iamInstanceProfile credentialsSecret subnet placement spotMarketOptions \
                 metadataServiceOptions",
                "",
            ],
            Self::Azure => [
                "location vmSize sshPublicKey securityGroup subnet publicLoadBalancer internalLoadBalancer vnet zone \
                 managedIdentity networkResourceGroup resourceGroup ultraSSDCapability availabilitySet \
                 capacityReservationGroupID",
                "natRule",
                "publicIP acceleratedNetworking",
                "dataDisks applicationSecurityGroups",
                "credentialsSecret image osDisk tags spotVMOptions securityProfile diagnostics",
                "",
            ],
            Self::Gcp => [
                "machineType region zone projectID provisioningModel onHostMaintenance restartPolicy \
                 confidentialCompute",
                "",
                "canIPForward deletionProtection preemptible",
                "disks gcpMetadata networkInterfaces serviceAccounts tags targetPools gpus resourceManagerTags",
                "credentialsSecret labels shieldedInstanceConfig",
                "",
            ],
            Self::Nutanix => [
                "bootType",
                "vcpusPerSocket vcpuSockets",
                "",
                "subnets categories gpus dataDisks",
                "cluster image project credentialsSecret failureDomain",
                "memorySize systemDiskSize",
            ],
            Self::OpenStack => [
                "cloudName flavor image keyName sshUserName floatingIP availabilityZone serverGroupID serverGroupName \
                 primarySubnet",
                "",
                "trunk configDrive",
                "networks ports securityGroups tags additionalBlockDevices",
                "cloudsSecret serverMetadata rootVolume",
                "",
            ],
            Self::VSphere => [
                "template snapshot cloneMode",
                "numCPUs numCoresPerSocket memoryMiB diskGiB",
                "",
                "tagIDs dataDisks",
                "credentialsSecret workspace network",
                "",
            ],
        }
    }
}

/// What is left of a provider spec once the operator has decoded it. One of an unknown kind stays as it is.
pub(super) fn decoded(spec: &Value, platform: Option<Platform>) -> Value {
    let Some(platform) = platform else { return spec.clone() };
    let known = entries(spec).into_iter().filter_map(|(key, value)| match (platform.field(key)?, value) {
        // The spec is read as YAML, which lets `zone: 1` stand for `zone: "1"`.
        ((name, Shape::Str), Value::Bool(_) | Value::Int(_) | Value::Float(_)) => {
            Some((name, value.to_string().as_str().into()))
        }
        ((name, _), _) => Some((name, value.clone())),
    });
    without_zeros(&known.collect())
}

/// The value with its keys in order, and without the fields that decode as if they were absent.
pub(super) fn without_zeros(value: &Value) -> Value {
    let counts = |(key, value): &(Text, Value)| match value {
        Value::Null => false,
        _ if ZERO_COUNTS.contains(&key.as_str()) => true,
        Value::Bool(flag) => *flag,
        Value::Int(number) => *number != 0,
        Value::Float(_) => true,
        Value::Text(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty(),
        Value::Map(map) => !map.entries().is_empty(),
    };
    match value {
        Value::List(items) => items.iter().map(without_zeros).collect(),
        Value::Map(map) => {
            map.sorted().into_iter().map(|(key, value)| (key.clone(), without_zeros(value))).filter(counts).collect()
        }
        _ => value.clone(),
    }
}

/// The part of a decoded spec in which a change replaces a Machine.
pub(super) fn comparable(spec: &Value, has_domains: bool) -> Value {
    let mut spec = spec.clone();
    let ignored: &[&str] = match Platform::of_spec(&spec) {
        // Boot images move on with each release, which must not roll the control plane.
        Some(Platform::Aws) => &["ami"],
        Some(Platform::Azure) => &["image"],
        Some(Platform::Gcp) => {
            if let Value::List(disks) = spec.entry("disks") {
                Arc::make_mut(disks).iter_mut().for_each(|disk| disk.remove("image"));
            }
            &[]
        }
        // The Infrastructure object supplies these for each domain, and it is not at hand.
        Some(Platform::Nutanix) if has_domains => &["cluster", "subnets"],
        Some(Platform::VSphere) if has_domains => &["network", "template", "workspace"],
        Some(Platform::VSphere) => {
            // A VM template is the same one whether it is given by path or by name.
            *spec.entry("template") = spec.get("template").str().rsplit('/').next().unwrap_or_default().into();
            &[]
        }
        _ => &[],
    };
    ignored.iter().for_each(|key| spec.remove(key));
    spec
}

/// The dotted paths at which two specs differ.
pub(super) fn differences(wanted: &Value, found: &Value) -> Vec<String> {
    let mut paths = Vec::new();
    add_differences(wanted, found, "", &mut paths);
    paths
}

fn add_differences(wanted: &Value, found: &Value, path: &str, paths: &mut Vec<String>) {
    if wanted == found || paths.len() >= MOST_DIFFERENCES {
        return;
    }
    let below = |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
    match (wanted, found) {
        (Value::Map(_), Value::Map(_)) => {
            let sides = [entries(wanted), entries(found)];
            let keys: Value = sides.iter().flatten().map(|(key, _)| (key.clone(), Value::Null)).collect();
            for (key, _) in entries(&keys) {
                let [wanted, found] = sides.each_ref().map(|side| {
                    let position = side.binary_search_by_key(&key, |(key, _)| key).ok();
                    position.and_then(|position| side.get(position)).map_or(&Value::Null, |(_, value)| value)
                });
                add_differences(wanted, found, &below(key), paths);
            }
        }
        (Value::List(wanted), Value::List(found)) if wanted.len() == found.len() => {
            for (index, (wanted, found)) in wanted.iter().zip(found.iter()).enumerate() {
                add_differences(wanted, found, &below(&index.to_string()), paths);
            }
        }
        _ => paths.push(path.to_owned()),
    }
}

fn entries(value: &Value) -> Vec<&(Text, Value)> {
    value.as_map().map(|map| map.sorted()).unwrap_or_default()
}
