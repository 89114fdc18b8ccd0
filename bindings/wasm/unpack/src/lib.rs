//! The site holds the library as xz, which browsers cannot read. It is a quarter smaller than with
//! gzip, and just as small on a host that compresses nothing.

use std::io::Read;

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The bytes that an xz file holds.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    lzma_rust2::XzReader::new(packed, false).read_to_end(&mut bytes)?;
    Ok(bytes)
}
