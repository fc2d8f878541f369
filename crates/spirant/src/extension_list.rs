//! Lists of extensions as text, in the spellings of llvm-spirv and llc.

use crate::{Extension, Options};

/// Few drivers support these, and no input requires them. clang always passes `+all` for HIP, so they are allowed only
/// by name.
const ONLY_BY_NAME: [Extension; 5] = [
    Extension::SPV_EXT_arithmetic_fence,
    Extension::SPV_INTEL_arbitrary_precision_integers,
    Extension::SPV_KHR_bfloat16,
    Extension::SPV_KHR_fma,
    Extension::SPV_KHR_poison_freeze,
];

impl Options {
    /// Applies a list such as `-all,+SPV_KHR_linkonce_odr` to [`extensions`](Self::extensions), from left to right.
    /// Returns a warning for each unknown name, which is skipped.
    ///
    /// `all` and `khr` stand for groups. Neither allows `SPV_EXT_arithmetic_fence`,
    /// `SPV_INTEL_arbitrary_precision_integers`, `SPV_KHR_bfloat16`, `SPV_KHR_fma` or `SPV_KHR_poison_freeze`.
    #[must_use = "a misspelled name has no effect, so its warning should be shown"]
    pub fn apply_extensions(&mut self, list: &str) -> Vec<String> {
        let (allowed, mut warnings) = (&mut self.extensions, Vec::new());
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let name = item.trim_start_matches(['+', '-']);
            let forbids = item.starts_with('-');
            let mut apply = |extension| if forbids { allowed.remove(extension) } else { allowed.insert(extension) };
            let group = Extension::all().filter(|extension| forbids || !ONLY_BY_NAME.contains(extension));
            match (name, Extension::from_name(name)) {
                (_, Some(extension)) => apply(extension),
                ("all", _) => group.for_each(apply),
                ("khr", _) => group.filter(|extension| extension.name().starts_with("SPV_KHR_")).for_each(apply),
                _ => warnings
                    .push(format!("there is no extension `{name}`; the nearest is `{}`", find_closest_name(name))),
            }
        }
        warnings
    }
}

fn find_closest_name(name: &str) -> &'static str {
    let name = name.to_lowercase();
    let names = Extension::all().map(Extension::name);
    names.min_by_key(|known| strsim::levenshtein(&known.to_lowercase(), &name)).unwrap_or_default()
}
