//! Any bytes that start as bitcode does.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use spirant_fuzz::{check_translation, select_options};

const MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
        return Corpus::Reject;
    }
    // The length of bitcode is a multiple of four.
    _ = check_translation(&[bytes], &[], select_options(bytes.len() / 4));
    Corpus::Keep
});
