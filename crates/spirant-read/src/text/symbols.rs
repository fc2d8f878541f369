//! Symbol tables, keyed by name or number.

use super::lexer::Name;
use hashbrown::{DefaultHashBuilder, HashTable, hash_table::Entry};
use std::hash::BuildHasher;
use std::ops::Range;

/// One namespace. Lookups by number work only while the numbers are in order: see [`sort`](Self::sort).
pub(super) struct Symbols<T> {
    numbered: Vec<(u32, T)>,
    named: HashTable<(Range<u32>, T)>,
    bytes: Vec<u8>,
    hasher: DefaultHashBuilder,
}

impl<T> Default for Symbols<T> {
    fn default() -> Self {
        Self { numbered: Vec::new(), named: HashTable::new(), bytes: Vec::new(), hasher: DefaultHashBuilder::default() }
    }
}

fn get_name_bytes<'b>(bytes: &'b [u8], range: &Range<u32>) -> &'b [u8] {
    &bytes[range.start as usize..range.end as usize]
}

/// Names that differ only in their last byte, as a front end's counted ones do, get adjacent buckets. In a function
/// whose table is larger than the cache, that avoids most of the misses.
#[inline]
fn hash_name(hasher: &DefaultHashBuilder, name: &[u8]) -> u64 {
    // The table takes the bucket from the low bits, and a tag that should differ too from the top seven.
    const BUCKET_AND_TAG: u64 = 1 | 1 << 57;
    let (&last, stem) = name.split_last().unwrap_or((&0, name));
    hasher.hash_one(stem).wrapping_add(u64::from(last).wrapping_mul(BUCKET_AND_TAG))
}

/// A larger hash table is freed instead of cleared, because clearing takes time in proportion to the capacity.
pub(super) const MAX_RETAINED_CAPACITY: usize = 1 << 14;

pub(super) fn clear_table<T>(table: &mut HashTable<T>) {
    if table.capacity() > MAX_RETAINED_CAPACITY {
        *table = HashTable::new();
    }
    table.clear();
}

impl<T: Copy> Symbols<T> {
    /// Removes all symbols.
    pub fn clear(&mut self) {
        clear_table(&mut self.named);
        self.numbered.clear();
        self.numbered.shrink_to(MAX_RETAINED_CAPACITY);
        self.bytes.clear();
    }

    /// Reserves capacity for `count` names.
    pub fn reserve(&mut self, count: usize) {
        self.named.reserve(count, |entry| hash_name(&self.hasher, get_name_bytes(&self.bytes, &entry.0)));
    }

    /// Adds an entry; false if the name has one. A number that is used twice is found by [`sort`](Self::sort).
    #[inline]
    pub fn insert(&mut self, name: &Name, value: T) -> bool {
        let Self { numbered, named, bytes, hasher } = self;
        let name = match name {
            Name::Text(name) => &**name,
            Name::Number(number) => {
                numbered.push((*number, value));
                return true;
            }
        };
        let rehash = |entry: &(Range<u32>, T)| hash_name(hasher, get_name_bytes(bytes, &entry.0));
        let Entry::Vacant(slot) =
            named.entry(hash_name(hasher, name), |entry| get_name_bytes(bytes, &entry.0) == name, rehash)
        else {
            return false;
        };
        slot.insert((bytes.len() as u32..(bytes.len() + name.len()) as u32, value));
        bytes.extend_from_slice(name);
        true
    }

    /// Adds an entry for `number`.
    #[inline(always)]
    pub fn push_numbered(&mut self, number: u32, value: T) {
        self.numbered.push((number, value));
    }

    /// Sorts the numbered entries, and returns the first duplicate.
    pub fn sort(&mut self) -> Option<(u32, T)> {
        if !self.numbered.is_sorted_by_key(|entry| entry.0) {
            self.numbered.sort_by_key(|entry| entry.0);
        }
        self.numbered.array_windows().find(|[first, second]| first.0 == second.0).map(|&[_, second]| second)
    }

    /// One more than the last number.
    #[inline]
    pub fn next_number(&self) -> u64 {
        self.numbered.last().map_or(0, |entry| u64::from(entry.0) + 1)
    }

    /// Looks up `name`.
    #[inline(always)]
    pub fn get(&self, name: &Name) -> Option<T> {
        let in_sequence = if let Name::Number(number) = *name { self.get_consecutive(number) } else { None };
        in_sequence.or_else(|| self.find_symbol(name))
    }

    /// Looks up `number` in constant time, which succeeds if no lower number was skipped.
    #[inline(always)]
    pub fn get_consecutive(&self, number: u32) -> Option<T> {
        self.numbered.get(number as usize).filter(|entry| entry.0 == number).map(|entry| entry.1)
    }

    fn find_symbol(&self, name: &Name) -> Option<T> {
        match *name {
            Name::Number(number) => {
                self.numbered.binary_search_by_key(&number, |entry| entry.0).ok().map(|at| self.numbered[at].1)
            }
            Name::Text(ref name) => {
                let is_equal = |entry: &(Range<u32>, T)| get_name_bytes(&self.bytes, &entry.0) == &**name;
                self.named.find(hash_name(&self.hasher, name), is_equal).map(|entry| entry.1)
            }
        }
    }

    /// The memory that the table holds.
    pub fn heap_bytes(&self) -> usize {
        self.numbered.capacity() * size_of::<(u32, T)>() + self.named.allocation_size() + self.bytes.capacity()
    }
}
