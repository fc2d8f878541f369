//! Builds a [`Body`] without validating it. Debug builds verify the result of each pass.

use crate::{
    Align, ArenaVec, BinOp, BlockId, Body, BodyMetadata, CastOp, Constant, Flags, FloatPredicate, GlobalId, Inst,
    IntPredicate, Intrinsic, Op, Pool, Result, Ty, Value, arena_bytes, limits,
};
use bumpalo::Bump;
use std::cmp::Ordering;
use std::hash::BuildHasher;

const RECENT_NUMBER_COUNT: usize = 32;

/// Appends instructions to one block at a time. Parameters come first, before any block is started.
pub struct Builder<'a, 'p, 'm> {
    /// The arena that the body lives in.
    pub arena: &'a Bump,
    /// Types and constants.
    pub pool: &'p mut Pool<'m>,
    /// The origin that new instructions get.
    pub origin: u32,
    /// On the heap, because a vector that grows in the arena abandons each smaller copy there.
    insts: Vec<Inst<'a>>,
    blocks: ArenaVec<'a, (u32, u32)>,
    current: Option<BlockId>,
    /// A direct-mapped cache of constants. Expansions repeat a few numbers, which would each take an entry of the pool.
    recent_numbers: [Option<(Ty, u64, Value)>; RECENT_NUMBER_COUNT],
}

impl<'a, 'p, 'm> Builder<'a, 'p, 'm> {
    /// A builder with capacity for `capacity` instructions.
    pub fn new(arena: &'a Bump, pool: &'p mut Pool<'m>, capacity: usize) -> Self {
        let insts = Vec::with_capacity(capacity);
        Self {
            arena,
            pool,
            origin: 0,
            insts,
            blocks: ArenaVec::new_in(arena),
            current: None,
            recent_numbers: [None; _],
        }
    }

    /// The parameters and instructions so far.
    #[inline]
    pub fn insts(&self) -> &[Inst<'a>] {
        &self.insts
    }

    /// The type of a value. A forward reference has none yet, and gives void.
    #[inline]
    pub fn type_of(&self, value: Value) -> Ty {
        value.type_in(&self.insts, self.pool)
    }

    /// Fails if expanding one instruction to `count` exceeds the expansion limit or the memory budget.
    pub fn check_expansion(&self, count: u64) -> Result<()> {
        // The instruction, its operands, and the copy that `finish` makes.
        const BYTES_PER_INST: usize = 3 * size_of::<Inst>();
        limits::EXPANSION.check(count)?;
        self.pool.budget.check(|| self.used_bytes() + count as usize * BYTES_PER_INST)
    }

    /// Fails unless the pool, the arena and the finished body fit in the pool's budget.
    #[inline]
    pub fn check_budget(&self) -> Result<()> {
        self.pool.budget.check(|| self.used_bytes())
    }

    fn used_bytes(&self) -> usize {
        self.pool.heap_bytes() + arena_bytes(self.arena) + 2 * size_of_val(self.insts.as_slice())
    }

    /// A new, empty block. The first is the entry block.
    #[inline]
    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push((0, 0));
        BlockId::new(self.blocks.len() - 1)
    }

    /// The number of blocks so far.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Ends the current block and starts another. Each block is started once.
    #[inline]
    pub fn start_block(&mut self, block: BlockId) {
        self.end_block();
        self.blocks[block.index()].0 = self.insts.len() as u32;
        self.current = Some(block);
    }

    fn end_block(&mut self) {
        if let Some(block) = self.current {
            self.blocks[block.index()].1 = self.insts.len() as u32;
        }
    }

    /// The block being appended to.
    pub fn current_block(&self) -> BlockId {
        self.current.unwrap_or(BlockId::ENTRY)
    }

    /// Appends an instruction whose operands are in the arena already.
    #[inline]
    pub fn push(&mut self, op: Op, ty: Ty, flags: Flags, args: &'a [Value]) -> Value {
        self.insts.push(Inst { op, ty, flags, origin: self.origin, args });
        Value::inst(self.insts.len() - 1)
    }

    /// Appends an instruction.
    #[inline]
    pub fn inst_with_flags(&mut self, op: Op, ty: Ty, flags: Flags, args: &[Value]) -> Value {
        self.push(op, ty, flags, self.arena.alloc_slice_copy(args))
    }

    /// Appends an instruction that has no flags.
    #[inline]
    pub fn inst(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        self.inst_with_flags(op, ty, Flags::empty(), args)
    }

    /// Replaces the operands of an instruction, as a phi needs once its loop is built.
    pub fn set_args(&mut self, inst: Value, args: &[Value]) {
        self.insts[inst.index()].args = self.arena.alloc_slice_copy(args);
    }

    /// The finished body.
    pub fn finish(mut self, function: GlobalId, metadata: &'a BodyMetadata<'a>) -> Body<'a> {
        self.end_block();
        let params = self.insts.iter().take_while(|inst| matches!(inst.op, Op::Param)).count();
        Body {
            function,
            insts: self.arena.alloc_slice_copy(&self.insts),
            params,
            blocks: self.blocks.into_bump_slice(),
            metadata,
        }
    }
}

macro_rules! binary_shorthands {
    ($($name:ident = $op:ident,)*) => {$(
        #[doc = concat!("Appends [`BinOp::", stringify!($op), "`].")]
        pub fn $name(&mut self, lhs: Value, rhs: Value) -> Value {
            self.binary(BinOp::$op, lhs, rhs)
        }
    )*};
}

/// Constructors that infer the result type, named after their instructions. Each accepts scalars and vectors.
impl Builder<'_, '_, '_> {
    binary_shorthands! {
        add = Add, sub = Sub, mul = Mul, and = And, or = Or, xor = Xor, shl = Shl, lshr = LShr, ashr = AShr,
    }

    /// An integer constant, sign-extended to the type and in every lane.
    pub fn int(&mut self, ty: Ty, number: i64) -> Value {
        if number < 0 && ty.bits() > 64 { self.pool.signed(ty, number) } else { self.bits(ty, number as u64) }
    }

    /// An integer or float with these bits, or a vector with them in every lane.
    pub fn bits(&mut self, ty: Ty, bits: u64) -> Value {
        let hash = foldhash::fast::FixedState::default().hash_one((ty, bits));
        match &mut self.recent_numbers[hash as usize % RECENT_NUMBER_COUNT] {
            &mut Some((cached_type, cached_bits, value)) if (cached_type, cached_bits) == (ty, bits) => value,
            entry => entry.insert((ty, bits, self.pool.bits(ty, bits))).2,
        }
    }

    /// The zero or null of any type.
    pub fn zero(&mut self, ty: Ty) -> Value {
        self.pool.add(ty, Constant::Zero)
    }

    /// The poison of any type.
    pub fn poison(&mut self, ty: Ty) -> Value {
        self.pool.add(ty, Constant::Poison)
    }

    /// Appends an operation on two values of one type.
    pub fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        self.inst(Op::Binary(op), self.type_of(lhs), &[lhs, rhs])
    }

    /// Appends an integer operation whose right side is a constant.
    pub fn binary_imm(&mut self, op: BinOp, lhs: Value, rhs: i64) -> Value {
        let rhs = self.int(self.type_of(lhs), rhs);
        self.binary(op, lhs, rhs)
    }

    /// Appends the inversion of every bit.
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_imm(BinOp::Xor, value, -1)
    }

    /// Appends a comparison of integers or pointers.
    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.inst(Op::ICmp(predicate), self.type_of(lhs).with_scalar(Ty::I1), &[lhs, rhs])
    }

    /// Appends a comparison of an integer with a constant.
    pub fn icmp_imm(&mut self, predicate: IntPredicate, lhs: Value, rhs: i64) -> Value {
        let rhs = self.int(self.type_of(lhs), rhs);
        self.icmp(predicate, lhs, rhs)
    }

    /// Appends a comparison of floats.
    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        self.inst(Op::FCmp(predicate), self.type_of(lhs).with_scalar(Ty::I1), &[lhs, rhs])
    }

    /// Appends a `select`.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.inst(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// Appends a conversion, unless the value has the type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Ty) -> Value {
        if self.type_of(value) == ty { value } else { self.inst(Op::Cast(op), ty, &[value]) }
    }

    /// Truncates or extends an integer to another integer type.
    pub fn resize(&mut self, value: Value, ty: Ty, signed: bool) -> Value {
        match ty.bits().cmp(&self.type_of(value).bits()) {
            Ordering::Equal => value,
            Ordering::Less => self.cast(CastOp::Trunc, value, ty),
            Ordering::Greater => self.cast(if signed { CastOp::SExt } else { CastOp::ZExt }, value, ty),
        }
    }

    /// Appends a call of an intrinsic that takes no pointer.
    pub fn intrinsic(&mut self, id: Intrinsic, ty: Ty, args: &[Value]) -> Value {
        self.inst(Op::intrinsic(id), ty, args)
    }

    /// Extracts the member `index` of an array, struct or vector. Folds if `composite` is a constant.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        if let Some(member) = self.pool.element(composite, index.into()) {
            return member;
        }
        let ty = self.type_of(composite);
        let member = self.pool.member(ty, index.into()).expect("the index names a member");
        if ty.is_vector() {
            let index = self.int(Ty::I32, index.into());
            self.inst(Op::ExtractElement, member, &[composite, index])
        } else {
            self.inst(Op::ExtractValue, member, &[composite, Value::literal(index)])
        }
    }

    /// An array, struct or vector with one member replaced.
    pub fn insert(&mut self, composite: Value, member: Value, index: u32) -> Value {
        let ty = self.type_of(composite);
        if ty.is_vector() {
            let index = self.int(Ty::I32, index.into());
            self.inst(Op::InsertElement, ty, &[composite, member, index])
        } else {
            self.inst(Op::InsertValue, ty, &[composite, member, Value::literal(index)])
        }
    }

    /// An array, struct or vector made of all its members.
    pub fn compose(&mut self, ty: Ty, members: &[Value]) -> Value {
        let empty = self.poison(ty);
        members.iter().zip(0..).fold(empty, |composite, (&member, index)| self.insert(composite, member, index))
    }

    /// Appends a `shufflevector` that picks these lanes.
    pub fn shuffle(&mut self, first: Value, second: Value, lanes: impl IntoIterator<Item = u32>) -> Value {
        let args = [first, second].into_iter().chain(lanes.into_iter().map(Value::literal));
        let args = ArenaVec::from_iter_in(args, self.arena).into_bump_slice();
        self.push(Op::ShuffleVector, self.type_of(first).with_lanes(args.len() as u32 - 2), Flags::empty(), args)
    }

    /// A vector with a scalar in every lane, or the scalar itself for 0 lanes.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if lanes == 0 {
            return scalar;
        }
        let empty = self.poison(self.type_of(scalar).with_lanes(lanes));
        let first = self.insert(empty, scalar, 0);
        self.shuffle(first, empty, (0..lanes).map(|_| 0))
    }

    /// Appends an `alloca` of one value, and returns it with its alignment.
    pub fn alloca(&mut self, allocated: Ty) -> (Value, Align) {
        let (align, count) = (self.pool.abi_align(allocated), self.int(Ty::I32, 1));
        (self.inst(Op::Alloca { allocated, align }, Ty::ptr(0), &[count]), align)
    }

    /// Appends a load that is not atomic.
    pub fn load(&mut self, ty: Ty, pointer: Value, align: Align, flags: Flags) -> Value {
        self.inst_with_flags(Op::Load { align, atomic: None }, ty, flags, &[pointer])
    }

    /// Appends a store that is not atomic.
    pub fn store(&mut self, value: Value, pointer: Value, align: Align, flags: Flags) {
        self.inst_with_flags(Op::Store { align, atomic: None }, Ty::VOID, flags, &[value, pointer]);
    }

    /// The address `index` elements of a type past a scalar pointer.
    pub fn gep(&mut self, source: Ty, pointer: Value, index: Value) -> Value {
        self.inst(Op::Gep { source }, self.type_of(pointer), &[pointer, index])
    }

    /// The address a constant number of bytes past a scalar pointer.
    pub fn offset(&mut self, pointer: Value, bytes: u64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let index = self.pool.bits(self.address_type(), bytes);
        self.gep(Ty::I8, pointer, index)
    }

    /// The integer type that is as wide as a pointer.
    pub fn address_type(&self) -> Ty {
        Ty::int(self.pool.layout().pointer_bits(0))
    }

    /// Appends an unconditional branch.
    pub fn br(&mut self, target: BlockId) {
        self.inst(Op::Br, Ty::VOID, &[target.into()]);
    }

    /// Appends a conditional branch.
    pub fn cond_br(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        self.inst(Op::CondBr, Ty::VOID, &[condition, if_true.into(), if_false.into()]);
    }
}
