//! The invariant that every target checks: the result is an error or a module that `spirv-val` accepts, with no panic,
//! in bounded time and memory.

use peak_alloc::PeakAlloc;
use spirant::{DebugInfo, Extensions, Input, Library, Options, Result, TargetEnv, Translator, Version};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::time::{Duration, Instant};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const MEMORY_LIMIT: usize = 32 << 20;
/// The limit is on memory that is touched, and an arena that doubles around a list that doubles is mostly not.
const MAX_ALLOCATED_BYTES: usize = 8 * MEMORY_LIMIT;
/// libFuzzer's `-timeout` detects non-termination.
const TIMEOUT: Duration = Duration::from_secs(20);

/// The argument of [`select_options`] for Vulkan.
pub const VULKAN_CHOICE: usize = 3;

/// One of five sets of options. Targets pass the length of the input, which leaves a seed a plain file of IR.
pub fn select_options(choice: usize) -> Options {
    let mut options = Options::default();
    options.memory_limit = Some(MEMORY_LIMIT);
    match choice % 5 {
        0 => {}
        1 => options.extensions = Extensions::ALL,
        2 => (options.extensions, options.debug_info) = (Extensions::ALL, DebugInfo::NonSemantic100),
        VULKAN_CHOICE => options.target_env = TargetEnv::Vulkan1_3,
        _ => (options.generic_pointers, options.max_version) = (true, Version::V1_2),
    }
    options
}

/// Links and translates `inputs`, and panics if the invariant is violated.
pub fn check_translation(inputs: &[&[u8]], libraries: &[&[u8]], options: Options) -> Result<()> {
    HEAP.reset_peak_usage();
    let (before, start) = (HEAP.current_usage(), Instant::now());
    let libraries: Result<Vec<_>> = libraries.iter().map(|&bytes| Library::new(Input::from_bytes(bytes))).collect();
    let mut module = Vec::new();
    let result = libraries.and_then(|libraries| {
        let inputs = inputs.iter().map(|&bytes| Input::from_bytes(bytes));
        Translator::new(options).link(inputs, &libraries.iter().collect::<Vec<_>>(), &mut module)
    });
    let allocated = HEAP.peak_usage().saturating_sub(before + 2 * module.capacity());
    assert!(allocated <= MAX_ALLOCATED_BYTES, "allocated {allocated} bytes, limit {MAX_ALLOCATED_BYTES}");
    assert!(start.elapsed() <= TIMEOUT, "the translation took {:?}", start.elapsed());
    match &result {
        Ok(_) => validate_once(&module),
        Err(error) => assert!(module.is_empty() && !error.to_string().is_empty(), "expected a message and no output for {error:?}"),
    }
    result.map(drop)
}

/// Validates each module once, as starting the validator costs far more than a translation.
fn validate_once(module: &[u8]) {
    static VALIDATED_HASHES: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    let mut hasher = DefaultHasher::new();
    module.hash(&mut hasher);
    if VALIDATED_HASHES.lock().unwrap().insert(hasher.finish()) {
        spirv_tests::tools::validate_spirv(module).unwrap();
    }
}

/// Mutates text in place, mostly in ways that keep its syntax, and returns its new size.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    match str::from_utf8(&data[..size]) {
        Ok(text) if random.u8(..4) != 0 => {
            let mutant = spirv_tests::mutate::mutate_text(text, &mut random);
            let size = mutant.len().min(max_size);
            data[..size].copy_from_slice(&mutant.as_bytes()[..size]);
            size
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}
