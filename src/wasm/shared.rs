//! Conversions that both of the page's modules use.

use js_sys::{Uint8Array, WebAssembly};
use npivgae::error::{Error, ImportError};
use npivgae::io::import::InputFile;
use wasm_bindgen::prelude::*;

pub type JsResult<T> = Result<T, JsError>;

/// Throws each panic as a `WebAssembly.RuntimeError` whose message starts with "panicked at". An
/// allocation failure does not panic but traps, so the page can distinguish the two.
pub fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        web_sys::console::error_1(&message.as_str().into());
        wasm_bindgen::throw_val(WebAssembly::RuntimeError::new(&message).into());
    }));
}

/// Converts `error`, and sets the `name` by which `www/worker/error-hints.ts` selects its hint.
pub fn convert_error(error: Error) -> JsError {
    let name = match error {
        Error::Import(ImportError::MultipleGraphs { .. }) => "MultipleGraphsError",
        Error::Import(ImportError::NoEdgeList { .. }) => "NoEdgeListError",
        Error::Import(ImportError::UnknownTable { .. } | ImportError::UnknownColumn { .. }) => {
            "UnmatchedOptionError"
        }
        Error::SaveBudget { .. } => "SaveBudgetError",
        _ => "Error",
    };
    let js_error = JsError::from(error);
    JsValue::from(js_error.clone()).unchecked_into::<js_sys::Error>().set_name(name);
    js_error
}

pub fn convert_files(names: Vec<String>, contents: Vec<Uint8Array>) -> Vec<InputFile> {
    let convert = |(name, bytes): (String, Uint8Array)| InputFile { name, bytes: bytes.to_vec() };
    names.into_iter().zip(contents).map(convert).collect()
}
