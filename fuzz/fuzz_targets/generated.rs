//! Valid programs, whose every choice comes from the fuzzer's bytes. These must translate.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spirant_fuzz::{VULKAN_CHOICE, check_translation, select_options};
use spirv_tests::generate::{Addressing, Batch, Program};

fuzz_target!(|bytes: &[u8]| {
    let Some((&first, mut choices)) = bytes.split_first() else { return };
    let addressing = [Addressing::Flat, Addressing::Mixed, Addressing::Spaces, Addressing::Spaces][usize::from(first % 4)];
    let sources = Batch(&[Program::new("fuzzed", addressing, None, &mut choices)]).format_sources();
    let [inputs, libraries] = [&sources.inputs, &sources.libraries].map(|modules| modules.iter().map(String::as_bytes).collect::<Vec<_>>());
    let options = select_options(if first & 4 == 0 { 0 } else { VULKAN_CHOICE });
    if let Err(error) = check_translation(&inputs, &libraries, options) {
        panic!("a valid program was rejected: {error}\n{}", [&sources.inputs[..], &sources.libraries].concat().join("\n"));
    }
});
