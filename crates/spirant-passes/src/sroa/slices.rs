//! Cuts an alloca into slices, so that every access covers whole slices, and chooses their types.

use super::accesses::{Access, AccessKind};
use spirant_ir::{Pool, Ty, limits};
use std::ops::Range;

/// Bounds the slices that one access covers, and so the instructions that replace it.
const MAX_SLICES_PER_ACCESS: usize = 256;
/// The size of the slices of memory that is only copied, unless the declared type has wider scalars.
const WORD_BYTES: u64 = 4;

/// A scalar or vector at a byte offset.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slice {
    pub offset: u64,
    pub size: u64,
    pub ty: Ty,
}

impl Slice {
    pub fn new(pool: &Pool, offset: u64, ty: Ty) -> Self {
        Self { offset, size: pool.store_size(ty), ty }
    }

    pub fn end(self) -> u64 {
        self.offset + self.size
    }

    /// The lanes of a vector whose lanes are whole bytes; none for any other type.
    pub fn iter_lanes(self, pool: &Pool) -> impl Iterator<Item = Self> + Clone + use<> {
        let lane = Self::new(pool, self.offset, if self.ty.is_vector() { self.ty.scalar() } else { self.ty });
        let count = if self.ty.is_vector() && is_whole_bytes(pool, lane.ty) { self.ty.lanes() } else { 0 };
        (0..u64::from(count)).map(move |index| Self { offset: lane.offset + index * lane.size, ..lane })
    }
}

/// Whether a value of the scalar or vector type `ty` has every bit of its bytes.
fn is_whole_bytes(pool: &Pool, ty: Ty) -> bool {
    get_bit_count(pool, ty) == 8 * pool.store_size(ty)
}

/// The number of bits of a scalar or vector type.
pub(super) fn get_bit_count(pool: &Pool, ty: Ty) -> u64 {
    pool.layout().bits(ty)
}

/// The indices of those of the sorted `slices` that overlap the bytes `range`.
pub(super) fn find_overlapping(slices: &[Slice], range: Range<u64>) -> Range<usize> {
    let start = slices.partition_point(|slice| slice.end() <= range.start);
    start..start + slices[start..].partition_point(|slice| slice.offset < range.end && !range.is_empty())
}

/// Returns the sorted slices of an alloca of `allocated` values; `None` if it should stay in memory. Bytes that are
/// never read may be in no slice.
pub(super) fn compute_slices(pool: &Pool, allocated: Ty, accesses: &[Access]) -> Option<Vec<Slice>> {
    if let Some(first @ Access { kind: AccessKind::Typed(ty), .. }) = accesses.first()
        && !pool.is_aggregate(*ty)
        && first.size > 0
        && accesses.iter().all(|it| (it.address.offset, it.kind) == (first.address.offset, first.kind))
    {
        return Some(vec![Slice::new(pool, first.address.offset, *ty)]);
    }
    let (mut leaves, mut cuts, mut copied_ranges) = (Vec::new(), Vec::new(), Vec::new());
    for access in accesses {
        let range = access.address.offset..access.address.offset + access.size;
        match access.kind {
            AccessKind::Typed(ty) => collect_leaves(pool, ty, range.start, &mut leaves, &mut 0)?,
            AccessKind::RawRead if access.size > MAX_SLICES_PER_ACCESS as u64 * WORD_BYTES => return None,
            AccessKind::RawRead => copied_ranges.push(range.clone()),
            AccessKind::RawWrite => {}
        }
        cuts.extend([range.start, range.end]);
    }
    add_cuts(&mut cuts, &leaves);
    // A vector that other accesses cut is accessed by lane.
    let is_cut = |leaf: &&Slice| cuts[cuts.partition_point(|&cut| cut <= leaf.offset)] < leaf.end();
    let lanes: Vec<_> = leaves.iter().filter(is_cut).flat_map(|leaf| leaf.iter_lanes(pool)).collect();
    add_cuts(&mut cuts, &lanes);
    leaves.extend(lanes);
    leaves.sort_by_key(|leaf| leaf.offset);
    copied_ranges.sort_by_key(|range| range.start);

    let (mut slices, mut typed_end, mut copied_end) = (Vec::new(), 0, 0);
    let (mut leaves, mut copied_ranges) = (leaves.as_slice(), copied_ranges.into_iter().peekable());
    for &[start, end] in cuts.array_windows() {
        let starting = leaves.split_off(..leaves.partition_point(|leaf| leaf.offset <= start))?;
        typed_end = starting.iter().map(|leaf| leaf.end()).fold(typed_end, u64::max);
        while let Some(range) = copied_ranges.next_if(|range| range.start <= start) {
            copied_end = copied_end.max(range.end);
        }
        if start < typed_end {
            // A pointer keeps its provenance, and an integer keeps the bits of a NaN.
            let exact = starting.iter().rev().filter(|leaf| leaf.end() == end && is_whole_bytes(pool, leaf.ty));
            let best = exact.max_by_key(|leaf| (leaf.ty.is_ptr(), leaf.ty.is_int()));
            slices.push(best.copied().unwrap_or_else(|| Slice::new(pool, start, Ty::int(8 * (end - start) as u32))));
        } else if start < copied_end {
            append_untyped_slices(pool, allocated, start..end, &mut slices);
        }
    }
    let count_slices = |it: &Access| find_overlapping(&slices, it.address.offset..it.address.offset + it.size).len();
    accesses.iter().all(|access| count_slices(access) <= MAX_SLICES_PER_ACCESS).then_some(slices)
}

fn add_cuts(cuts: &mut Vec<u64>, slices: &[Slice]) {
    cuts.extend(slices.iter().flat_map(|slice| [slice.offset, slice.end()]));
    cuts.sort_unstable();
    cuts.dedup();
}

/// Appends the scalars and vectors of a `ty` at `offset`. Fails if they are too many, or if one has no integer form.
/// `node_count` counts the visited members.
fn collect_leaves(pool: &Pool, ty: Ty, offset: u64, leaves: &mut Vec<Slice>, node_count: &mut usize) -> Option<()> {
    *node_count += 1 + if ty.is_vector() { ty.lanes() as usize } else { 0 };
    if *node_count > 2 * MAX_SLICES_PER_ACCESS {
        return None;
    } else if !pool.is_aggregate(ty) {
        let has_integer_form = ty.is_primitive() && get_bit_count(pool, ty) <= limits::INT_WIDTH.max;
        return has_integer_form.then(|| leaves.push(Slice::new(pool, offset, ty)));
    }
    (0..pool.member_count(ty)).try_for_each(|index| {
        collect_leaves(pool, pool.member(ty, index)?, offset + pool.member_offset(ty, index), leaves, node_count)
    })
}

/// Appends slices for bytes that are only copied. The declared type predicts how the copies will be accessed.
fn append_untyped_slices(pool: &Pool, allocated: Ty, mut range: Range<u64>, slices: &mut Vec<Slice>) {
    while !range.is_empty() {
        let available = range.end - range.start;
        let declared = find_declared_leaf(pool, allocated, range.start % pool.alloc_size(allocated))
            .filter(|&ty| is_whole_bytes(pool, ty) && (WORD_BYTES..=available.min(128)).contains(&pool.store_size(ty)));
        let size = 1 << (range.start | WORD_BYTES).trailing_zeros().min(available.ilog2());
        let slice = Slice::new(pool, range.start, declared.unwrap_or(Ty::int(8 * size)));
        slices.push(slice);
        range.start = slice.end();
    }
}

/// The scalar or vector that starts at `offset` in a `ty`.
fn find_declared_leaf(pool: &Pool, mut ty: Ty, mut offset: u64) -> Option<Ty> {
    while pool.is_aggregate(ty) {
        let (mut low, mut high) = (0, pool.member_count(ty));
        while high - low > 1 {
            let middle = low.midpoint(high);
            (low, high) = if pool.member_offset(ty, middle) <= offset { (middle, high) } else { (low, middle) };
        }
        (ty, offset) = (pool.member(ty, low).filter(|_| high > 0)?, offset - pool.member_offset(ty, low));
    }
    (offset == 0 && ty.is_primitive()).then_some(ty)
}
