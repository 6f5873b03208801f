//! leeway as a Kubewarden policy: the three waPC operations, and the metadata that the module carries.

mod cluster;

use kubewarden_policy_sdk::response::ValidationResponse;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use kubewarden_policy_sdk::wapc_guest::{CallResult, register_function};
use kubewarden_policy_sdk::{protocol_version_guest, reject_request};
use leeway::admission::{Request, Response, admit};
use leeway::{Settings, Timestamp, Value};
use serde::Deserialize;

use cluster::Cluster;

/// Unlike the standard library's version it starts in the memory that an instance is born with, and each request has a
/// new instance.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

macro_rules! metadata {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/metadata.json"))
    };
}

#[cfg_attr(target_arch = "wasm32", expect(unsafe_code, reason = "a custom section is data that nothing runs"))]
#[cfg_attr(target_arch = "wasm32", unsafe(link_section = "io.kubewarden.metadata"))]
#[cfg_attr(not(target_arch = "wasm32"), used)]
static _METADATA: [u8; metadata!().len()] = *metadata!();

/// The host calls this in each new instance.
#[expect(unsafe_code, reason = "the host finds it by this name")]
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    match judge(payload) {
        Ok(response) => Ok(serde_json::to_vec(&ValidationResponse {
            accepted: response.allowed(),
            message: response.message(),
            code: response.code,
            warnings: Some(response.warnings()).filter(|warnings| !warnings.is_empty()),
            mutated_object: None,
            audit_annotations: None,
        })?),
        Err(why) => reject_request(Some(why), Some(400), None, None),
    }
}

fn judge(payload: &[u8]) -> Result<Response, String> {
    #[derive(Deserialize)]
    struct Payload<'a> {
        #[serde(borrow)]
        request: Request<'a>,
        #[serde(default)]
        settings: Value,
    }
    let Payload { request, settings } = parse(payload).map_err(|why| format!("the request cannot be read: {why}"))?;
    let settings = Settings::from_value(&settings).map_err(|why| format!("the settings cannot be used: {why}"))?;
    Ok(admit(&request, &settings, &Cluster::default(), now()))
}

fn validate_settings(payload: &[u8]) -> CallResult {
    let settings = parse(payload).and_then(|settings| Settings::from_value(&settings).map_err(|why| why.to_string()));
    Ok(serde_json::to_vec(&SettingsValidationResponse { valid: settings.is_ok(), message: settings.err() })?)
}

/// Checking the encoding once is quicker than checking each string.
fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, String> {
    serde_json::from_str(str::from_utf8(json).map_err(|why| why.to_string())?).map_err(|why| why.to_string())
}

/// Without a clock no record of a disruption expires, which errs on the side of the budget.
fn now() -> Timestamp {
    #[expect(unsafe_code, reason = "it is unsafe only because it is an import, and takes no pointer")]
    let nanoseconds = unsafe { wasip1::clock_time_get(wasip1::CLOCKID_REALTIME, 1) };
    nanoseconds.ok().and_then(|time| Timestamp::from_nanosecond(time.into()).ok()).unwrap_or_default()
}
