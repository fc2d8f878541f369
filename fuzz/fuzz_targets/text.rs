//! Any bytes, mutated as text.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use spirant_fuzz::{check_translation, mutate_text, select_options};

fuzz_target!(|bytes: &[u8]| drop(check_translation(&[bytes], &[], select_options(bytes.len()))));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
