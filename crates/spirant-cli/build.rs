//! Links the functions that common jobs execute next to each other. Linux maps 64 KiB around each page fault in code, so
//! in the default order nearly all of the binary becomes resident.

use std::env;

const SCRIPT_NAME: &str = "function-order.ld";

fn main() {
    println!("cargo::rerun-if-changed={SCRIPT_NAME}");
    let get_variable = |name| env::var(name).unwrap_or_default();
    // This target's default linker is LLD. Others, such as mold and gold, reject the script.
    let rust_flags = get_variable("CARGO_ENCODED_RUSTFLAGS");
    let has_default_linker =
        get_variable("RUSTC_LINKER").is_empty() && !["linker", "link-arg"].iter().any(|flag| rust_flags.contains(flag));
    if get_variable("TARGET") == "x86_64-unknown-linux-gnu"
        && get_variable("PROFILE") == "release"
        && has_default_linker
    {
        println!("cargo::rustc-link-arg-bins=-T{}/{SCRIPT_NAME}", get_variable("CARGO_MANIFEST_DIR"));
    }
}
