//! Converts and calls. This is the only file that knows of JavaScript.

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen(unchecked_return_type = "Analysis")]
pub fn analyze(
    #[wasm_bindgen(unchecked_param_type = "AnalysisRequest")] request: JsValue,
) -> Result<JsValue, JsError> {
    to_js(&crate::analyze(&serde_wasm_bindgen::from_value(request)?)?)
}

#[wasm_bindgen(js_name = applyEdits)]
pub fn apply_edits(
    text: &str,
    #[wasm_bindgen(unchecked_param_type = "Edit[]")] edits: JsValue,
) -> Result<String, JsError> {
    Ok(crate::apply_edits(text, &serde_wasm_bindgen::from_value::<Vec<_>>(edits)?)?)
}

#[wasm_bindgen(unchecked_return_type = "RulePage[]")]
pub fn rules() -> Result<JsValue, JsError> {
    to_js(&crate::rules())
}

#[wasm_bindgen(unchecked_return_type = "Decoded")]
pub fn decode(bytes: &[u8]) -> Result<JsValue, JsError> {
    to_js(&crate::decode(bytes))
}

#[wasm_bindgen(unchecked_return_type = "Redaction")]
pub fn redact(text: &str) -> Result<JsValue, JsError> {
    to_js(&crate::redact(text))
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}
