//! SPIR-V extensions and sets of them. An [`Extension`] is always a registered extension.

use std::fmt;

use crate::Version;
use crate::bit_set::BitSet;
use crate::generated::requirements::{EXTENSION_COUNT, EXTENSION_NAMES};

/// A SPIR-V extension. Each has a constant named as in its specification.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(pub(crate) u16);

macro_rules! extension_constants {
    ($($name:ident = $index:literal,)*) => {
        #[allow(missing_docs, non_upper_case_globals)]
        impl $crate::Extension {
            $(pub const $name: Self = Self($index);)*
        }
    };
}
pub(crate) use extension_constants;

impl Extension {
    /// The extension with exactly this name.
    pub fn from_name(name: &str) -> Option<Self> {
        EXTENSION_NAMES.binary_search_by(|span| span.slice_name().cmp(name)).ok().map(|index| Self(index as u16))
    }

    /// Its name, such as `SPV_KHR_linkonce_odr`.
    pub fn name(self) -> &'static str {
        EXTENSION_NAMES[usize::from(self.0)].slice_name()
    }

    /// Every extension, in order of name.
    pub fn all() -> impl Iterator<Item = Self> {
        Extensions::ALL.iter()
    }

    /// The core version that incorporates this extension, if OpenCL drivers accept either one.
    ///
    /// The grammar lists more, such as `SPV_GOOGLE_hlsl_functionality1`, but only graphics drivers support them.
    pub fn core_version(self) -> Option<Version> {
        match self {
            Self::SPV_KHR_float_controls | Self::SPV_KHR_no_integer_wrap_decoration => Some(Version::V1_4),
            Self::SPV_KHR_integer_dot_product | Self::SPV_KHR_non_semantic_info => Some(Version::V1_6),
            _ => None,
        }
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of extensions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extensions(BitSet<{ EXTENSION_COUNT.div_ceil(64) }>);

impl Extensions {
    /// No extension.
    pub const NONE: Self = Self(BitSet::EMPTY);
    /// Every extension.
    pub const ALL: Self = Self(BitSet::with_first(EXTENSION_COUNT));

    /// Adds an extension.
    pub fn insert(&mut self, extension: Extension) {
        self.0.insert(extension.0.into());
    }

    /// Adds every extension of `other`.
    pub fn union_with(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    /// Removes an extension.
    pub fn remove(&mut self, extension: Extension) {
        self.0.remove(extension.0.into());
    }

    /// Whether the set contains an extension.
    #[inline]
    pub fn contains(&self, extension: Extension) -> bool {
        self.0.contains(extension.0.into())
    }

    /// The extensions, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = Extension> + use<> {
        self.0.iter().map(|index| Extension(index as u16))
    }
}

impl Default for Extensions {
    fn default() -> Self {
        Self::NONE
    }
}

impl FromIterator<Extension> for Extensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        let mut set = Self::NONE;
        extensions.into_iter().for_each(|extension| set.insert(extension));
        set
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
