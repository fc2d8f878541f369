//! Any bytes, mutated as text and translated for Vulkan.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use spirant_fuzz::{VULKAN_CHOICE, check_translation, mutate_text, select_options};

fuzz_target!(|bytes: &[u8]| {
    let mut options = select_options(VULKAN_CHOICE);
    options.device_fuses_fma = bytes.len().is_multiple_of(2);
    drop(check_translation(&[bytes], &[], options));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
