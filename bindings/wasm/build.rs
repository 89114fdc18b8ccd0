fn main() {
    // The deepest expression that a model may have needs as much stack as it gets on any other target.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 64 << 20);
    }
}
