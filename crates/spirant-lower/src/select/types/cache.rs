//! A direct-mapped cache of ids. Nearly every instruction looks one up, so there is no probing: a new key evicts the
//! entry at its index.

use spirant_emit::Id;
use spirant_ir::Ty;

const INDEX_BITS: u32 = 8;
/// 2^64 divided by the golden ratio, for Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A key of a [`DirectMappedCache`].
pub trait CacheKey: Copy + Eq {
    /// Returns the key as one word. Distinct keys may give the same word.
    fn fold_to_word(self) -> u64;
}

impl CacheKey for u64 {
    #[inline(always)]
    fn fold_to_word(self) -> u64 {
        self
    }
}

impl CacheKey for (Ty, u64) {
    #[inline(always)]
    fn fold_to_word(self) -> u64 {
        self.1 ^ u64::from(self.0.to_bits()) << 32
    }
}

pub struct DirectMappedCache<K>([Option<(K, Id)>; 1 << INDEX_BITS]);

impl<K: Copy> Default for DirectMappedCache<K> {
    fn default() -> Self {
        Self([None; _])
    }
}

impl<K: CacheKey> DirectMappedCache<K> {
    #[inline(always)]
    fn get_index(key: K) -> usize {
        (key.fold_to_word().wrapping_mul(HASH_MULTIPLIER) >> (u64::BITS - INDEX_BITS)) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: K) -> Option<Id> {
        self.0[Self::get_index(key)].filter(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn insert(&mut self, key: K, id: Id) {
        self.0[Self::get_index(key)] = Some((key, id));
    }

    pub fn clear(&mut self) {
        self.0.fill(None);
    }
}
