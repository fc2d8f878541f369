//! Merges adjacent accesses to global or local memory into one of up to 16 bytes, where the IR's alignment allows it.
//!
//! clang splits a vector or a struct into scalar accesses and leaves merging them to the back end. A driver cannot do
//! that, because each access converts an integer to a pointer.
//!
//! A merged load takes the position of its first part, and a merged store that of its last. No access to that memory
//! and no side effect lies between the parts, other than loads between loads.

use super::access::{decode_access, get_byte_count, get_words_type};
use super::decompose_gep;
use crate::PassContext;
use crate::escape::is_lifetime_marker;
use crate::legalize::is_pure;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use crate::vulkan::address_spaces::{PointerAnalysis, Spaces};
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_ir::{Align, BinOp, Body, Builder, CastOp, Cfg, Flags, Inst, Op, Pool, Result, Ty, Value};

/// The sizes of a merged access, in order of preference.
const MERGED_SIZES: [u64; 3] = [16, 8, 4];

/// An address as an interned sum of values, and a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Address {
    base: u32,
    offset: i64,
}

/// A load or a store that may be merged.
#[derive(Clone, Copy)]
struct Candidate {
    address: Address,
    index: usize,
    size: u64,
    align: Align,
}

/// A merged access.
struct Group {
    size: u64,
    /// The number of parts that are not rewritten yet.
    pending_count: usize,
    /// The words that are loaded, or those to store. Empty before the first part.
    words: Vec<Value>,
}

/// The pass `vectorize`.
pub(crate) fn vectorize_accesses<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_overaligned = |inst| get_mergeable_size(inst, body, pool).is_some_and(|(size, align)| align.bytes() > size);
    if !body.insts.iter().any(is_overaligned) {
        return Ok(None);
    }
    let analysis = PointerAnalysis::run(body, cfg, pool, arena, context)?;
    let (addresses, mut vectorizer) = (decompose_addresses(body, cfg, pool), Vectorizer::default());
    for space in [Spaces::GLOBAL, Spaces::LOCAL] {
        let (mut run, mut is_store_run) = (Vec::new(), false);
        for index in cfg.order.iter().flat_map(|&block| body.range(block)) {
            let inst = &body.insts[index];
            let pointer = decode_access(inst, |value| body.type_of(pool, value)).map(|access| access.pointer);
            let spaces = pointer.and_then(|it| analysis.get_node(pool, it)).map(|node| analysis.get_spaces(node));
            let (mergeable, is_store) = (get_mergeable_size(inst, body, pool), matches!(inst.op, Op::Store { .. }));
            if mergeable.is_some() && spaces.is_some_and(|it| !it.contains(space)) || is_reorderable(inst.op) {
                continue;
            }
            let address = pointer.and_then(|pointer| get_address(&addresses, pointer, body, pool));
            // Merging other sizes would give an array of local memory elements that do not suit its other accesses.
            let is_candidate = |size| spaces == Some(space) && (space == Spaces::GLOBAL || size == 4);
            let candidate = address.zip(mergeable).filter(|(_, (size, _))| is_candidate(*size));
            let candidate = candidate.map(|(address, (size, align))| Candidate { address, index, size, align });
            // Stores with different bases may overlap.
            let has_same_base =
                run.last().zip(candidate).is_some_and(|(a, b): (&Candidate, _)| a.address.base == b.address.base);
            if mergeable.is_none() || is_store != is_store_run || is_store && !has_same_base {
                vectorizer.add_groups(&mut run, is_store_run);
            }
            is_store_run = is_store;
            run.extend(candidate);
        }
    }
    (!vectorizer.groups.is_empty()).then(|| rewrite_body(body, cfg, pool, arena, &mut vectorizer)).transpose()
}

/// Whether an access may move past `op`.
fn is_reorderable(op: Op) -> bool {
    use spirant_ir::Intrinsic::{Trap, UbsanTrap};
    // Every other intrinsic that accesses memory is expanded by now.
    is_pure(op)
        || is_lifetime_marker(op)
        || matches!(op, Op::Debug(_))
        || matches!(op, Op::Intrinsic { id, .. } if !matches!(id, Trap | UbsanTrap))
}

/// Returns the size and the alignment of a load or store of numbers that is neither atomic nor volatile.
fn get_mergeable_size(inst: &Inst, body: &Body, pool: &Pool) -> Option<(u64, Align)> {
    let access = decode_access(inst, |value| body.type_of(pool, value))?;
    let is_number = !access.ty.is_compound() && (access.ty.is_int() || access.ty.is_float());
    (is_number && access.atomic.is_none() && !inst.flags.contains(Flags::VOLATILE))
        .then(|| (get_byte_count(access.ty), access.align))
}

/// Returns the address of `pointer`, given those of the instructions. A variable has one only in local memory.
fn get_address(addresses: &[Option<Address>], pointer: Value, body: &Body, pool: &Pool) -> Option<Address> {
    match pointer.as_inst() {
        Some(index) => addresses[index],
        None => {
            let variable = pool.as_global(pointer).filter(|_| body.type_of(pool, pointer) == Ty::ptr(3))?;
            Some(Address { base: u32::MAX - variable.index() as u32, offset: 0 })
        }
    }
}

/// Returns the address of each pointer instruction. The kernel's arguments and constant tables have none, because
/// they are arrays of scalars.
fn decompose_addresses(body: &Body, cfg: &Cfg, pool: &Pool) -> Vec<Option<Address>> {
    let mut addresses = vec![None::<Address>; body.insts.len()];
    // Maps a base, an index and its stride to their sum. The first bases are the instructions themselves.
    let mut sums = HashMap::new();
    for index in (0..body.params).chain(cfg.order.iter().flat_map(|&block| body.range(block))) {
        let inst = &body.insts[index];
        let get_operand_address = || get_address(&addresses, inst.args[0], body, pool);
        addresses[index] = match inst.op {
            _ if !inst.ty.is_ptr() => None,
            Op::SymbolAddress(_) if inst.ty != Ty::ptr(3) => None,
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => get_operand_address(),
            Op::Gep { source } => get_operand_address().map(|Address { mut base, offset }| {
                let constant = decompose_gep(pool, source, &inst.args[1..], |term, stride| {
                    let next_base = (body.insts.len() + sums.len()) as u32;
                    base = *sums.entry((base, term, stride)).or_insert(next_base);
                });
                Address { base, offset: offset.wrapping_add_unsigned(constant) }
            }),
            _ => Some(Address { base: index as u32, offset: 0 }),
        };
    }
    addresses
}

#[derive(Default)]
struct Vectorizer {
    groups: Vec<Group>,
    /// By instruction: its group, and its byte offset there.
    parts: HashMap<usize, (usize, u64)>,
}

impl Vectorizer {
    /// Forms groups from `run`, whose accesses may be reordered unless they are stores that overlap, and empties it.
    fn add_groups(&mut self, run: &mut Vec<Candidate>, is_store: bool) {
        run.sort_unstable_by_key(|candidate| (candidate.address, candidate.index));
        let get_distance = |from: &Candidate, to: &Candidate| to.address.offset.abs_diff(from.address.offset);
        let has_overlap = is_store && run.array_windows().any(|[first, next]| get_distance(first, next) < first.size);
        let mut remaining = if has_overlap { &[] } else { &run[..] };
        while let Some(first) = remaining.first() {
            let count_parts = |size: u64| {
                let mut end = 0;
                let is_next = |part: &&Candidate| {
                    let is_adjacent = part.address.base == first.address.base && get_distance(first, part) == end;
                    let fits = part.size.is_power_of_two() && end.is_multiple_of(part.size) && end + part.size <= size;
                    end += if is_adjacent && fits { part.size } else { 0 };
                    is_adjacent && fits
                };
                let count = remaining.iter().take_while(is_next).count();
                (count > 1 && end == size).then_some((size, count))
            };
            let group = MERGED_SIZES.into_iter().filter(|&size| size <= first.align.bytes()).find_map(count_parts);
            if let Some((size, pending_count)) = group {
                let locate = |part: &Candidate| (part.index, (self.groups.len(), get_distance(first, part)));
                self.parts.extend(remaining[..pending_count].iter().map(locate));
                self.groups.push(Group { size, pending_count, words: Vec::new() });
            }
            remaining = &remaining[group.map_or(1, |group| group.1)..];
        }
        run.clear();
    }
}

fn join_words(b: &mut Builder, words: &[Value]) -> Value {
    if let [word] = *words { word } else { b.compose(get_words_type(4 * words.len() as u64), words) }
}

fn split_words(b: &mut Builder, value: Value) -> Vec<Value> {
    match b.type_of(value).lanes() {
        0 => vec![value],
        lanes => (0..lanes).map(|lane| b.extract(value, lane)).collect(),
    }
}

impl Group {
    /// Returns the `ty` at the byte `offset` of the loaded words.
    fn extract_part(&self, b: &mut Builder, ty: Ty, offset: u64) -> Value {
        let (size, words) = (get_byte_count(ty), &self.words[offset as usize / 4..]);
        let bits = if size >= 4 {
            join_words(b, &words[..size as usize / 4])
        } else {
            let shifted = super::shift_constant(b, BinOp::LShr, words[0], 8 * (offset % 4) as u32);
            b.resize(shifted, Ty::int(8 * size as u32), false)
        };
        b.cast(CastOp::Bitcast, bits, ty)
    }

    /// Puts `value` at the byte `offset` of the words to store.
    fn insert_part(&mut self, b: &mut Builder, value: Value, offset: u64) {
        self.words.resize(self.size as usize / 4, b.zero(Ty::I32));
        let (size, words) = (get_byte_count(b.type_of(value)), &mut self.words[offset as usize / 4..]);
        if size >= 4 {
            let bits = b.cast(CastOp::Bitcast, value, get_words_type(size));
            words[..size as usize / 4].copy_from_slice(&split_words(b, bits));
        } else {
            let bits = b.cast(CastOp::Bitcast, value, Ty::int(8 * size as u32));
            let extended = b.resize(bits, Ty::I32, false);
            let shifted = b.binary_imm(BinOp::Shl, extended, 8 * (offset % 4) as i64);
            words[0] = b.or(words[0], shifted);
        }
    }
}

impl<'a> Rewriter<'a> for Vectorizer {
    fn requires_rewrite(&mut self, index: usize, _: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(self.parts.contains_key(&index))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let (group, offset) = self.parts[&index];
        let group = &mut self.groups[group];
        let align = Align::natural(group.size);
        group.pending_count -= 1;
        if let [value, pointer] = operands {
            group.insert_part(b, value.value(), offset);
            if group.pending_count == 0 {
                let (words, start) = (join_words(b, &group.words), b.offset(pointer.value(), offset.wrapping_neg()));
                b.store(words, start, align, Flags::empty());
            }
            return Ok(&[]);
        }
        if group.words.is_empty() {
            let start = b.offset(operands[0].value(), offset.wrapping_neg());
            let words = b.load(get_words_type(group.size), start, align, Flags::empty());
            group.words = split_words(b, words);
        }
        let part = group.extract_part(b, inst.ty, offset);
        Ok(alloc_part(b, part))
    }
}
