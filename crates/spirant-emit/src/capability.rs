//! Sets of capabilities, which can contain any capability of the grammar.

use std::fmt;

use spirant_grammar::{BitSet, CAPABILITY_COUNT};
use spirv::Capability;

use crate::grammar::{Enumerant, Kind};

/// A set of capabilities.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Capabilities(pub(crate) BitSet<{ CAPABILITY_COUNT.div_ceil(64) }>);

impl Capabilities {
    pub(crate) const NONE: Self = Self(BitSet::EMPTY);

    /// Whether the set contains a capability.
    pub fn contains(&self, capability: Capability) -> bool {
        find_capability_index(capability).is_some_and(|index| self.0.contains(index))
    }

    /// The capabilities, in order of value.
    pub fn iter(&self) -> impl Iterator<Item = &'static Enumerant> + use<> {
        self.0.iter().map(|index| &Kind::Capability.enumerants()[index])
    }

    pub(crate) fn insert(&mut self, capability: Capability) {
        if let Some(index) = find_capability_index(capability) {
            self.0.insert(index);
        }
    }

    pub(crate) fn remove(&mut self, capability: Capability) {
        if let Some(index) = find_capability_index(capability) {
            self.0.remove(index);
        }
    }
}

fn find_capability_index(capability: Capability) -> Option<usize> {
    Kind::Capability.enumerant_index(capability as u32)
}

impl fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
