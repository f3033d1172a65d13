//! The page's trainer module. It converts the types and errors of [`npivgae::api`] for JavaScript.

mod classification;
mod comparison;
mod dataset;
mod experiments;
mod job;
mod link_prediction;
mod projections;
mod run;
mod shards;
#[path = "../shared.rs"]
mod shared;
mod sweep;

use npivgae::api::{self, ConfigRequest, FieldTables, FieldValues};
use shared::JsResult;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

fn main() {
    shared::install_panic_hook();
}

#[wasm_bindgen(js_name = getFieldTables)]
pub fn get_field_tables() -> JsResult<Ts<FieldTables>> {
    Ok(api::get_field_tables().into_ts()?)
}

/// Returns the canonical spelling of `value` for the field `name`, or throws if it is invalid.
#[wasm_bindgen(js_name = canonicalizeValue)]
pub fn canonicalize_value(name: &str, value: &str) -> JsResult<String> {
    Ok(npivgae::config::canonicalize_value(name, value)?)
}

/// Returns a value for every setting of a run.
#[wasm_bindgen(js_name = resolveConfig)]
pub fn resolve_config(request: Ts<ConfigRequest>) -> JsResult<Ts<FieldValues>> {
    Ok(FieldValues::from(&request.to_rust()?.resolve_config()?).into_ts()?)
}

/// Lowers the memory that a graph and its runs may use, from 3 GiB. Call it before starting a run.
#[wasm_bindgen(js_name = setMemoryBudget)]
pub fn set_memory_budget(bytes: f64) {
    npivgae::train::limits::set_memory_budget(bytes as u64);
}
