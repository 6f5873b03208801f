//! The engine for JavaScript. It converts arguments and answers, and decides nothing.
//!
//! `types.d.ts` describes the answers; the tests hold it to real ones.

mod cluster;
mod convert;
#[cfg(test)]
mod tests;

use leeway::{Fix, Settings};
use wasm_bindgen::prelude::*;

pub use cluster::Cluster;
use convert::{Answer, from_js, settings_value, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// Every hazard rule, with its documentation.
#[wasm_bindgen(unchecked_return_type = "Rule[]")]
pub fn rules() -> Answer {
    to_js(&leeway::rules::ALL)
}

/// Makes fixes in the text that they were found in. One that touches an earlier one is left out: check again.
#[wasm_bindgen(js_name = applyFixes)]
pub fn apply_fixes(text: &str, #[wasm_bindgen(unchecked_param_type = "Fix[]")] fixes: JsValue) -> Answer<String> {
    Ok(leeway::apply_fixes(text, &from_js::<Vec<Fix>>("the fixes", fixes)?).0)
}

/// Reads settings from YAML or JSON, and throws if they would be refused.
#[wasm_bindgen(js_name = parseSettings, unchecked_return_type = "Settings | null")]
pub fn parse_settings(text: &str) -> Answer {
    let settings = settings_value(text.into())?;
    Settings::from_value(&settings)?;
    to_js(&settings)
}

/// The keys or values that fit at a cursor which stands between `before` and `after`.
#[wasm_bindgen(unchecked_return_type = "Completion[]")]
pub fn completions(before: &str, after: &str) -> Answer {
    to_js(&leeway::completions(before, after))
}

/// Removes every document and `List` item that is a Secret, holds one, or does not parse and may be one.
#[wasm_bindgen(js_name = withoutSecrets, unchecked_return_type = "Redacted")]
pub fn without_secrets(text: &str) -> Answer {
    to_js(&leeway::without_secrets(text))
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. Throws if it is neither.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Answer<String> {
    Ok(leeway::decode(bytes)?)
}
