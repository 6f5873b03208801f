//! What the webhook asks of the template's provider spec.

use super::fits;
use crate::control_plane::provider::{Platform, decoded};
use crate::control_plane::set::{AT_PROVIDER, failure_domains, provider_spec, template};
use crate::field::{Faults, Field};
use crate::shape::Shape;
use crate::value::Value;
use crate::words::quoted;

const AT_VALUE: Field = AT_PROVIDER.key("value");
const LEAST_ETCD_GIB: i64 = 10;

/// Checks the provider spec, and tells whether it decodes.
pub(super) fn check(set: &Value, faults: &mut Faults) -> bool {
    let (machine_spec, spec) = (template(set).get("spec"), provider_spec(template(set)));
    let wrapper = machine_spec.get("providerSpec");
    if machine_spec.as_map().is_some() && matches!(wrapper, Value::Null | Value::Map(_)) && spec.is_null() {
        let hint = "copy `spec.providerSpec.value` from a control plane Machine";
        faults.add(&AT_PROVIDER, "the template has no provider spec", hint).rule("missing-field");
    }
    // The platform of the failure domains decides how the spec is read, whatever its kind says.
    let platform = Platform::of_domains(failure_domains(set)).or(Platform::of_spec(spec));
    if spec.as_map().is_none() || !check_types(spec, platform, faults) {
        return false;
    }
    let spec = decoded(spec, platform);
    match platform {
        Some(Platform::Azure) if !spec.has("internalLoadBalancer") => {
            let message = "an Azure control plane needs an internal load balancer";
            let hint = "set `internalLoadBalancer` to the one that its machines use";
            faults.add(&AT_VALUE.key("internalLoadBalancer"), message, hint).rule("missing-field");
        }
        Some(Platform::OpenStack) => check_etcd_disk(&spec, faults),
        Some(Platform::VSphere) => check_vsphere(&spec, failure_domains(set).get("vsphere"), faults),
        _ => {}
    }
    true
}

fn check_types(spec: &Value, platform: Option<Platform>, faults: &mut Faults) -> bool {
    let before = faults.0.len();
    for (key, value) in spec.entries() {
        let shape = match platform {
            Some(platform) => platform.field(key).map(|(_, shape)| shape),
            None => matches!(key.as_str(), "kind" | "apiVersion").then_some(Shape::Str),
        };
        let Some(shape) = shape else { continue };
        // A known kind is read as YAML, where any scalar can be a string.
        let is_scalar = !matches!(value, Value::List(_) | Value::Map(_));
        let reads_as_text = platform.is_some() && is_scalar && matches!(shape, Shape::Str);
        if !reads_as_text && !fits(&shape, value) {
            let message = format!("{} should be {}, not {}", quoted(key), shape.name(), value.type_name());
            let hint = format!("write {}", shape.name());
            faults.add(&AT_PROVIDER.unreported("value").unreported(key), message, hint).rule("wrong-type");
        }
    }
    faults.0.len() == before
}

fn check_etcd_disk(spec: &Value, faults: &mut Faults) {
    let at = AT_VALUE.key("additionalBlockDevices");
    for (index, device) in spec.get("additionalBlockDevices").items().iter().enumerate() {
        let size = device.get("sizeGiB").int().unwrap_or(0);
        if device.get("name").str() == "etcd" && size < LEAST_ETCD_GIB {
            let hint = format!("set `sizeGiB` to {LEAST_ETCD_GIB} or more");
            faults.add(&at.unreported_index(index), format!("{size} GiB is too small a disk for etcd"), hint);
        }
    }
}

fn check_vsphere(spec: &Value, domains: &Value, faults: &mut Faults) {
    let image = spec.get("template").str();
    if image.contains('/') && !image.strip_prefix('/').is_some_and(|path| path.contains("/vm/")) {
        let message = format!("{} is neither the name of a VM template nor its full path", quoted(image));
        faults.add(&AT_VALUE.key("template"), message, "write the name alone, or `/DATACENTER/vm/NAME`");
    }
    if domains.items().is_empty() {
        return;
    }
    if spec.at("network.devices").items().iter().any(|device| device.has("networkName")) {
        faults.add(&AT_VALUE.key("network"), "the failure domains choose the network", "remove `networkName`");
    }
    for key in ["datacenter", "datastore", "server"].into_iter().filter(|key| spec.get("workspace").has(key)) {
        let message = format!("the failure domains choose the {key}");
        faults.add(&AT_VALUE.key("workspace").unreported(key), message, format!("remove `{key}`"));
    }
}
