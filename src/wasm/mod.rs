//! Converts and calls. This is the only module that knows of JavaScript.
//!
//! A refused argument is thrown as a plain string, by which the caller tells it from a trap.

mod argument;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{FileContent, RequestError};

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen(unchecked_return_type = "Analysis")]
pub fn analyze(request: JsValue) -> Result<JsValue, JsValue> {
    to_js(&crate::analyze(&argument::read(request, "request")?)?)
}

#[wasm_bindgen(js_name = analyzeWithProgress, unchecked_return_type = "Analysis")]
pub fn analyze_with_progress(request: JsValue, on_file: &js_sys::Function) -> Result<JsValue, JsValue> {
    let mut failure = None;
    let report = crate::analyze_with_progress(&argument::read(request, "request")?, &mut |done| {
        if failure.is_none() {
            failure = on_file.call1(&JsValue::UNDEFINED, &(done as u32).into()).err();
        }
    })?;
    failure.map_or_else(|| to_js(&report), Err)
}

/// Grows the memory in one step. The allocator would take thousands, and V8 collects garbage at each, so
/// with many files at hand the time would grow with the square of their number.
#[wasm_bindgen]
pub fn reserve(bytes: usize) {
    let mut room: Vec<u8> = Vec::new();
    if room.try_reserve_exact(bytes).is_ok() {
        std::hint::black_box(&room);
    }
}

#[wasm_bindgen(js_name = chooseEntries, unchecked_return_type = "Choice[]")]
pub fn choose_entries(listing: JsValue) -> Result<JsValue, JsValue> {
    to_js(&crate::choose_entries(&argument::read(listing, "request")?)?)
}

#[wasm_bindgen(js_name = canMatter)]
pub fn can_matter(file: JsValue) -> Result<bool, JsValue> {
    Ok(crate::can_matter(&argument::read(file, "file")?))
}

#[wasm_bindgen(js_name = applyEdits)]
pub fn apply_edits(text: JsValue, edits: JsValue) -> Result<String, JsValue> {
    let text: String = argument::read(text, "text")?;
    Ok(crate::apply_edits(&text, &argument::read::<Vec<_>>(edits, "edits")?)?)
}

#[wasm_bindgen(unchecked_return_type = "RulePage[]")]
pub fn rules() -> Result<JsValue, JsValue> {
    to_js(&crate::rules())
}

#[wasm_bindgen(unchecked_return_type = "Decoded")]
pub fn decode(bytes: JsValue) -> Result<JsValue, JsValue> {
    to_js(&match argument::read(bytes, "bytes")? {
        FileContent::Bytes(bytes) => crate::decode(&bytes),
        FileContent::Text(text) => crate::decode(text.as_bytes()),
    })
}

#[wasm_bindgen(unchecked_return_type = "Redaction")]
pub fn redact(text: JsValue) -> Result<JsValue, JsValue> {
    to_js(&crate::redact(&argument::read::<String>(text, "text")?))
}

#[wasm_bindgen(js_name = collectPlan, unchecked_return_type = "CollectPlan")]
pub fn collect_plan(target: JsValue) -> Result<JsValue, JsValue> {
    to_js(&crate::collect_plan(&argument::read(target, "target")?)?)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

impl From<RequestError> for JsValue {
    fn from(error: RequestError) -> JsValue {
        error.to_string().into()
    }
}
