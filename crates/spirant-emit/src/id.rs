//! Fragment-local ids, and their encoding as words.
//!
//! Ids occupy a range of words that literals rarely use, so a fragment records only the literals in that range, not
//! the position of each id. Fresh ids count up from [`FIRST_FRESH_ID`], and shared ids (symbols and declarations)
//! count down from it.

use std::num::NonZeroU32;

/// An id within one [`Fragment`](crate::Fragment). It is invalid in another fragment, and after a commit or a reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Id(NonZeroU32);

const _: () = assert!(size_of::<Option<Id>>() == 4);

pub(crate) const FIRST_FRESH_ID: u32 = 0xa400_0000;
/// The maximum number of fresh ids, and of shared ids, in one fragment.
pub(crate) const MAX_LOCAL_ID_COUNT: usize = 1 << 26;

impl Id {
    pub(crate) const FIRST_FRESH: Self = Self(NonZeroU32::new(FIRST_FRESH_ID).unwrap());

    #[inline]
    pub(crate) fn from_shared_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(FIRST_FRESH_ID - 2 - index.min(MAX_LOCAL_ID_COUNT) as u32))
    }

    /// Returns the next fresh id.
    #[inline(always)]
    pub(crate) fn to_successor(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    #[inline(always)]
    pub(crate) fn to_word(self) -> u32 {
        self.0.get()
    }
}

/// Whether `word` is in the range that encodes ids.
#[inline(always)]
pub(crate) fn is_in_id_range(word: u32) -> bool {
    word.wrapping_sub(FIRST_FRESH_ID - MAX_LOCAL_ID_COUNT as u32) < 2 * MAX_LOCAL_ID_COUNT as u32
}

/// Returns the index of the shared id `word`. Any other word gives an index of at least [`MAX_LOCAL_ID_COUNT`].
#[inline(always)]
pub(crate) fn get_shared_index(word: u32) -> usize {
    (FIRST_FRESH_ID - 1).wrapping_sub(word) as usize
}

/// Returns the index of the fresh id `word`. Any other word gives an index of at least [`MAX_LOCAL_ID_COUNT`].
#[inline(always)]
pub(crate) fn get_fresh_index(word: u32) -> usize {
    word.wrapping_sub(FIRST_FRESH_ID) as usize
}
