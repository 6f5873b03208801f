//! Between JavaScript's values and the engine's.

use leeway::{File, Input, PodMode, Settings, Timestamp, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsError, JsValue};

/// A value, or an `Error` to throw.
pub type Answer<T = JsValue> = Result<T, JsError>;

/// Plain objects and `null`, so that an answer equals the command's JSON.
pub fn to_js(answer: &impl Serialize) -> Answer {
    answer.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(|error| refusal("the answer", error))
}

pub fn from_js<T: DeserializeOwned>(what: &str, value: JsValue) -> Answer<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| refusal(what, error))
}

pub fn refusal(what: &str, cause: impl ToString) -> JsError {
    JsError::new(&format!("{what}: {}", cause.to_string().trim_start_matches("Error: ")))
}

/// The options of every call. Each takes those that concern it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub namespace: Option<String>,
    pub pods: Option<PodMode>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    settings: JsValue,
    now: Option<Timestamp>,
    pub replicas: Option<u32>,
    pub unready: Option<Vec<String>>,
    pub nodes: Option<Vec<String>>,
    pub force: Option<bool>,
    pub steps: Option<usize>,
    pub never_ready: Option<bool>,
    pub to_revision: Option<i64>,
}

impl Options {
    pub fn read(options: JsValue) -> Answer<Self> {
        Ok(from_js::<Option<Self>>("the options", options)?.unwrap_or_default())
    }

    pub fn settings(&self) -> Answer<Settings> {
        Settings::from_value(&settings_value(self.settings.clone())?).map_err(|error| refusal("the settings", error))
    }

    pub fn now(&self) -> Timestamp {
        self.now.unwrap_or_else(|| Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default())
    }
}

/// Settings come as an object, or as the text of a settings file.
pub fn settings_value(settings: JsValue) -> Answer<Value> {
    match settings.as_string() {
        Some(text) => leeway::parse_document(&text).map_err(|error| refusal("the settings", error)),
        None => from_js("the settings", settings),
    }
}

/// Reads one text, which findings will call `name`, or a list of named ones.
pub fn read(manifests: JsValue, name: &str, namespace: &str) -> Answer<Input> {
    #[derive(Deserialize)]
    struct Source {
        name: String,
        text: String,
    }
    let sources = match manifests.as_string() {
        Some(text) => vec![Source { name: name.to_owned(), text }],
        None => from_js("the manifests must be a string, or an array of {name, text}", manifests)?,
    };
    let file = |name: &str| File { namespace: namespace.into(), ..File::named(name) };
    let mut input = Input::default();
    input.extend(sources.iter().map(|source| Input::from_text(file(&source.name), &source.text)));
    Ok(input)
}
