//! Content digests, which identify an entity without retaining its operands.

use foldhash::quality::RandomState;
use std::hash::{BuildHasher, Hash, Hasher};

/// 128 bits, with 4-byte alignment so that table entries have no padding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest([u32; 4]);

impl Hash for Digest {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0[0]);
    }
}

/// The keys are random, so that an input cannot be constructed to collide.
#[derive(Default)]
pub struct Digester([RandomState; 2]);

impl Digester {
    #[inline]
    pub fn compute_digest(&self, contents: impl Hash) -> Digest {
        let [low, high] = [self.0[0].hash_one(&contents), self.0[1].hash_one(&contents)];
        Digest([low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32])
    }

    pub fn compute_hash(&self, contents: impl Hash) -> u64 {
        self.0[0].hash_one(contents)
    }
}
