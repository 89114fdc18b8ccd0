//! The workbench's routes as one function, for `page/worker.js` to call.

use std::sync::LazyLock;

use arcwise::Workbench;
use wasm_bindgen::prelude::wasm_bindgen;

static WORKBENCH: LazyLock<Workbench> = LazyLock::new(Workbench::default);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
}

/// The answer to a request, both as JSON.
#[wasm_bindgen]
pub fn answer(route: &str, request: &str) -> String {
    WORKBENCH.call(route, request, is_stopped)
}
