// What wasm-bindgen writes as `arcwise.js`.

export function answer(route: string, request: string): string;
export default function init(source: { module_or_path: Uint8Array }): Promise<unknown>;
