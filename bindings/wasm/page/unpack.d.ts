// What wasm-bindgen writes as `unpack.js`.

export function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
export default function init(source: { module_or_path: Uint8Array }): Promise<unknown>;
