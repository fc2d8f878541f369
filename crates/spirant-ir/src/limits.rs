//! Every limit on input. Each is well above real use; input that exceeds one is rejected immediately.

use crate::{Error, ErrorKind, Result};

/// A named upper bound.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The counted quantity, as it appears in the error and the manual.
    pub description: &'static str,
    /// The largest count that is accepted.
    pub max: u64,
}

impl Limit {
    /// Fails if `count` exceeds the limit.
    #[inline]
    pub fn check(self, count: u64) -> Result<()> {
        if count <= self.max { Ok(()) } else { Err(self.exceeded_error(count)) }
    }

    #[cold]
    fn exceeded_error(self, count: u64) -> Error {
        Error::new(ErrorKind::Limit, format!("too many {}: {count}, and the limit is {}", self.description, self.max))
    }
}

macro_rules! limits {
    ($($name:ident = $max:expr, $description:literal;)*) => {
        $(
            #[doc = concat!("The maximum number of ", $description, ".")]
            pub const $name: Limit = Limit { description: $description, max: $max };
        )*
        /// Every limit.
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    INPUT_BYTES = u32::MAX as u64, "bytes in an input";
    ABBREVIATION_FIELDS = 128, "fields in an abbreviation of bitcode";
    BLOCK_ABBREVIATION_FIELDS = 2048, "fields in the abbreviations of one block of bitcode";
    LAYOUT_PARTS = 256, "parts in a data layout";
    INT_WIDTH = 4096, "bits in an integer type";
    VECTOR_LANES = 4096, "lanes in a vector type";
    ADDRESS_SPACE = 8191, "address spaces";
    TYPE_DEPTH = 64, "levels of nesting in a type";
    TYPE_NODES = 1 << 20, "members in a type, nested ones included";
    TYPE_BYTES = 1 << 48, "bytes in a type";
    CONSTANT_DEPTH = 64, "levels of nesting in a constant";
    CONSTANT_NODES = 1 << 24, "elements in a constant, nested ones included";
    REPEATED_NODES = 1 << 24, "elements in all initializers, beyond one for each byte of constants";
    METADATA_DEPTH = 64, "levels of metadata written inside other metadata";
    METADATA_DECODED = 1 << 20, "bytes and operands of metadata decoded for one node or body, beyond 16 for each byte of input";
    DEBUG_INFO_DECODED = 64 << 20, "bytes of debug info decoded, beyond 4,096 for each node (use Options::debug_info = Strip to decode none)";
    STRING_ATTRIBUTES = 256, "string attributes on a function or variable";
    TABLE_ENTRIES = 1 << 27, "types, constants or symbols in a module";
    PARAMETERS = 1024, "parameters of a function";
    INSTRUCTIONS = 1 << 23, "instructions in a function, before or after legalization";
    EXPANSION = 1 << 18, "instructions made from one instruction by legalization";
    GROWTH = 1 << 20, "instructions in a legalized function, beyond 64 for each of the input";
}
