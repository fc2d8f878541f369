//! A fixed-size set of indices, which iterates in ascending order.

/// A set of indices below `64 * WORDS`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BitSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> BitSet<WORDS> {
    /// The empty set.
    pub const EMPTY: Self = Self([0; WORDS]);

    /// The set of the indices below `count`.
    pub(crate) const fn with_first(mut count: usize) -> Self {
        let mut set = Self::EMPTY;
        while count > 0 {
            count -= 1;
            set.insert(count);
        }
        set
    }

    /// Adds `index`.
    pub const fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// Removes `index`.
    pub fn remove(&mut self, index: usize) {
        self.0[index / 64] &= !(1 << (index % 64));
    }

    /// Whether the set contains `index`.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    /// Adds every index of `other`.
    pub fn union_with(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    /// The indices, in ascending order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(word_index, word)| {
            let nonzero = |rest: u64| (rest != 0).then_some(rest);
            std::iter::successors(nonzero(word), move |rest| nonzero(rest & (rest - 1)))
                .map(move |rest| word_index * 64 + rest.trailing_zeros() as usize)
        })
    }
}
