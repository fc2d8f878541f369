//! Takes a module straight from a compiler that is built on inkwell. It goes through bitcode in memory, so nothing here
//! depends on the version of LLVM.

use crate::Input;

impl Input<'static> {
    /// A copy of the module as it is now, under the module's name. Needs the `inkwell` feature.
    ///
    /// The copy does not refer to the module or its context, so another thread can translate it.
    pub fn from_inkwell(module: &inkwell::module::Module) -> Self {
        let bitcode = module.write_bitcode_to_memory();
        Self::from_bytes(bitcode.as_slice().to_vec()).named(module.get_name().to_string_lossy())
    }
}
