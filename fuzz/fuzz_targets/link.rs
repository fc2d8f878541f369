//! Two inputs and a library, with a form feed between each and the next.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use spirant_fuzz::{check_translation, mutate_text, select_options};

fuzz_target!(|bytes: &[u8]| {
    let mut modules = bytes.splitn(3, |&byte| byte == b'\x0c');
    let inputs: Vec<_> = modules.by_ref().take(2).collect();
    _ = check_translation(&inputs, modules.next().as_slice(), select_options(bytes.len()));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
