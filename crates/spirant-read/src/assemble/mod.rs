//! The body builder that both readers share, so that a text and its bitcode give the same [`Body`].
//!
//! In a finished body every block ends in its only terminator, every forward reference has the type that its use
//! declared, and each instruction's origin is its index. The verifier checks all other operand types.

mod calls;
mod debug;
mod exceptions;
pub(crate) mod fold;
mod result_types;

pub(crate) use calls::{Call, MAX_ERROR_KEY, check_bundle};
use result_types::decode_shuffle_mask;
pub(crate) use result_types::{canonicalize_cast, expand_shuffle_mask, infer_result_type};

use bumpalo::Bump;
use spirant_ir::{
    ArenaVec, Attachment, AttachmentKind, BlockId, Body, BodyMetadata, CallSiteAttributes, CastOp, DebugLoc, Flags,
    GlobalId, Inst, Intrinsic, Md, Module, Op, Pool, ReadOptions, Result, Ty, Value, ValueKind, bail, error, limits,
    print,
};

/// The number of instructions between two checks of the limits and the memory budget.
const CHECK_INTERVAL: usize = 256;
const _: () = assert!(limits::INSTRUCTIONS.max.is_multiple_of(CHECK_INTERVAL as u64));

/// Above this estimated instruction count a reader counts the instructions first, because a list that grows in an arena
/// leaves its old copies behind.
pub(crate) const MAX_ESTIMATED_INSTRUCTIONS: usize = 1 << 15;

/// A value with its type, which saves a lookup at each use.
#[derive(Clone, Copy)]
pub(crate) struct TypedValue {
    pub value: Value,
    pub ty: Ty,
}

/// An operand that is used before its definition.
struct ForwardReference {
    /// Identifies the definition to the reader.
    key: u32,
    expected: Ty,
    /// The index of the next instruction at the time of the use.
    user: u32,
}

/// Builds one body, an instruction at a time. A block starts implicitly after the parameters and after a terminator.
pub(crate) struct Assembler<'a, 'p, 'm> {
    /// The body's types and constants.
    pub pool: &'p mut Pool<'m>,
    arena: &'a Bump,
    module: &'p Module,
    function: GlobalId,
    options: ReadOptions,
    param_count: usize,
    insts: ArenaVec<'a, Inst<'a>>,
    /// The instruction range of each terminated block.
    blocks: ArenaVec<'a, (u32, u32)>,
    /// The index of the first instruction of the current block.
    block_start: u32,
    /// The length of `insts` when an input instruction was last dropped.
    len_at_drop: usize,
    /// The length of `insts` after the most recent `invoke`.
    len_at_invoke: usize,
    forward_references: ArenaVec<'a, ForwardReference>,
    function_attachments: ArenaVec<'a, Attachment>,
    attachments: ArenaVec<'a, (u32, Attachment)>,
    locations: ArenaVec<'a, Option<DebugLoc>>,
    metadata: ArenaVec<'a, Md<'a>>,
    /// For each element of `metadata` that wraps values: its index and the values.
    wrapped_values: ArenaVec<'a, (usize, &'a [Value])>,
    call_attributes: ArenaVec<'a, CallSiteAttributes>,
    max_errors: ArenaVec<'a, (u32, f32)>,
    names: ArenaVec<'a, (u32, &'a [u8])>,
    block_names: ArenaVec<'a, (BlockId, &'a [u8])>,
    offsets: ArenaVec<'a, u64>,
}

impl<'a, 'p, 'm> Assembler<'a, 'p, 'm> {
    /// Starts a body with the parameters of `function`, and reserves memory for `capacity` instructions.
    #[inline]
    pub fn new(
        module: &'p Module,
        function: GlobalId,
        options: ReadOptions,
        pool: &'p mut Pool<'m>,
        arena: &'a Bump,
        capacity: usize,
    ) -> Result<Self> {
        let Some((_, params, _)) = module.pool.signature(module.global(function).value_type) else {
            bail!(Invalid, "@{} has a body, but no function type", module.display_name(function));
        };
        let capacity = capacity.min(limits::INSTRUCTIONS.max as usize);
        pool.budget.check(|| capacity * size_of::<Inst>())?;
        let mut insts = ArenaVec::with_capacity_in(params.len() + capacity, arena);
        for (&ty, origin) in params.iter().zip(0..) {
            insts.push(Inst { op: Op::Param, ty, flags: Flags::empty(), origin, args: &[] });
        }
        Ok(Self {
            pool,
            arena,
            module,
            function,
            options,
            param_count: params.len(),
            insts,
            blocks: ArenaVec::with_capacity_in(4, arena),
            block_start: params.len() as u32,
            len_at_drop: params.len(),
            len_at_invoke: usize::MAX,
            forward_references: ArenaVec::new_in(arena),
            function_attachments: ArenaVec::new_in(arena),
            attachments: ArenaVec::new_in(arena),
            locations: ArenaVec::new_in(arena),
            metadata: ArenaVec::new_in(arena),
            wrapped_values: ArenaVec::new_in(arena),
            call_attributes: ArenaVec::new_in(arena),
            max_errors: ArenaVec::new_in(arena),
            names: ArenaVec::new_in(arena),
            block_names: ArenaVec::new_in(arena),
            offsets: ArenaVec::new_in(arena),
        })
    }

    /// The parameters.
    pub fn params(&self) -> &[Inst<'a>] {
        &self.insts[..self.param_count]
    }

    /// The number of instructions so far, without the parameters.
    pub fn inst_count(&self) -> usize {
        self.insts.len() - self.param_count
    }

    /// The number of terminated blocks.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Reserves memory for `count` blocks, unless there is too little for as many instructions.
    pub fn reserve_blocks(&mut self, count: usize) {
        self.blocks.reserve_exact(count.min(self.insts.capacity()));
    }

    /// The origin of the most recent input instruction; `None` if it was dropped.
    #[inline]
    pub fn last_origin(&self) -> Option<u32> {
        (self.insts.len() != self.len_at_drop).then(|| self.insts.len() as u32 - 1)
    }

    /// Records that the current input instruction produces no instruction.
    #[inline]
    pub fn drop_instruction(&mut self) {
        self.len_at_drop = self.insts.len();
    }

    /// Returns a placeholder for a value or block that is not defined yet. [`finish`](Self::finish) resolves `key`.
    pub fn add_forward_reference(&mut self, key: u32, expected: Ty) -> Result<Value> {
        limits::TABLE_ENTRIES.check(self.forward_references.len() as u64)?;
        self.forward_references.push(ForwardReference { key, expected, user: self.insts.len() as u32 });
        Ok(Value::forward(self.forward_references.len() - 1))
    }

    /// The type of any operand, including a forward reference.
    #[inline]
    pub fn type_of(&self, value: Value) -> Ty {
        match value.as_forward() {
            Some(index) => self.forward_references[index].expected,
            None => value.type_in(&self.insts, self.pool),
        }
    }

    /// Appends an instruction with the result type `ty`.
    #[inline(always)]
    pub fn append(&mut self, op: Op, ty: Ty, flags: Flags, args: &[Value]) -> Result<TypedValue> {
        self.append_allocated(op, ty, flags, self.arena.alloc_slice_copy(args))
    }

    /// [`append`](Self::append) for `args` that are already in the arena.
    #[inline(always)]
    pub fn append_allocated(&mut self, op: Op, ty: Ty, flags: Flags, args: &'a [Value]) -> Result<TypedValue> {
        let index = self.insts.len();
        self.insts.push(Inst { op, ty, flags, origin: index as u32, args });
        if op.is_terminator() {
            self.blocks.push((self.block_start, index as u32 + 1));
            self.block_start = index as u32 + 1;
        }
        if index.is_multiple_of(CHECK_INTERVAL) {
            self.check_limits()?;
        }
        Ok(TypedValue { value: Value::inst(index), ty })
    }

    #[cold]
    fn check_limits(&self) -> Result<()> {
        limits::INSTRUCTIONS.check(self.insts.len() as u64)?;
        self.pool.check_budget(self.arena)
    }

    /// Appends an instruction whose result type follows from `args`: see [`infer_result_type`].
    #[inline(always)]
    pub fn append_inferred(&mut self, op: Op, flags: Flags, args: &[Value]) -> Result<TypedValue> {
        let ty = match op {
            Op::CmpXchg { .. } => {
                let loaded = self.type_of(args[1]);
                self.pool.literal_struct(&[loaded, Ty::I1])?
            }
            _ => infer_result_type(self.pool, op, args, |value| self.type_of(value))?,
        };
        self.append(op, ty, flags, args)
    }

    /// Appends a cast. A bitcast to the type of `source`, such as one between typed pointers, is dropped.
    #[inline(always)]
    pub fn append_cast(&mut self, op: CastOp, flags: Flags, source: TypedValue, ty: Ty) -> Result<TypedValue> {
        let op = match op {
            CastOp::Bitcast if source.ty == ty && source.value.as_forward().is_none() => {
                self.drop_instruction();
                return Ok(source);
            }
            // A forward reference must not resolve to another, so this bitcast needs an instruction.
            CastOp::Bitcast if source.ty == ty => Op::Copy,
            _ => Op::Cast(canonicalize_cast(op, source.ty, ty)),
        };
        self.append(op, ty, flags, &[source.value])
    }

    /// Appends a `shufflevector` with the constant `mask`.
    pub fn append_shuffle(&mut self, first: TypedValue, second: Value, mask: TypedValue) -> Result<TypedValue> {
        const MAX_UNCHECKED_LANES: usize = 16;
        let lane_count = mask.ty.lanes() as usize;
        if lane_count > MAX_UNCHECKED_LANES {
            self.check_limits()?;
        }
        let args = self.arena.alloc_slice_fill_copy(2 + lane_count, first.value);
        args[1] = second;
        decode_shuffle_mask(self.pool, mask.value, &mut args[2..])?;
        let ty = infer_result_type(self.pool, Op::ShuffleVector, args, |_| first.ty)?;
        self.append_allocated(Op::ShuffleVector, ty, Flags::empty(), args)
    }

    pub fn attach_to_function(&mut self, attachment: Attachment) {
        self.function_attachments.push(attachment);
    }

    /// Attaches a node to the instruction at `origin`. Use [`set_location`](Self::set_location) for `!dbg`.
    pub fn attach_to_instruction(&mut self, origin: u32, attachment: Attachment) {
        // LLVM drops the attachments of a lifetime marker when it upgrades one, and they have no effect.
        let is_marker = |inst: &Inst| {
            matches!(inst.op, Op::Intrinsic { id: Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, .. })
        };
        if attachment.kind != AttachmentKind::Dbg && !self.insts.get(origin as usize).is_some_and(is_marker) {
            self.attachments.push((origin, attachment));
        }
    }

    /// Whether the names of parameters are kept.
    pub fn keeps_param_names(&self) -> bool {
        self.options.names || self.module.global(self.function).is_kernel()
    }

    /// Names the parameter at `index`, if parameter names are kept.
    pub fn set_param_name(&mut self, index: usize, name: &[u8]) {
        if index < self.param_count && self.keeps_param_names() {
            self.names.push((index as u32, self.arena.alloc_slice_copy(name)));
        }
    }

    /// Names a block or the result of an instruction, with [`ReadOptions::names`].
    #[inline]
    pub fn set_name(&mut self, value: Value, name: &[u8]) {
        match value.kind() {
            _ if !self.options.names => {}
            ValueKind::Block(block) => self.block_names.push((block, self.arena.alloc_slice_copy(name))),
            ValueKind::Inst(index) if index >= self.param_count => {
                self.names.push((index as u32, self.arena.alloc_slice_copy(name)));
            }
            _ => {}
        }
    }

    /// Sets the text offset of the parameters and instructions that have none, with [`ReadOptions::names`].
    #[inline]
    pub fn set_source_offset(&mut self, offset: u64) {
        if self.options.names {
            self.offsets.resize(self.insts.len(), offset);
        }
    }

    /// Returns the body. `resolve` maps the key and the expected type of each forward reference to its value. The
    /// caller must have checked its [`BlockId`]s against [`block_count`](Self::block_count).
    #[inline]
    pub fn finish(&mut self, resolve: impl FnMut(u32, Ty) -> Result<Value>) -> Result<Body<'a>> {
        if self.block_start as usize != self.insts.len() || self.blocks.is_empty() {
            bail!(Invalid, "block {}: expected a terminator, found the end of the function", self.blocks.len() + 1);
        }
        self.pool.check_budget(self.arena)?;
        if !self.forward_references.is_empty() {
            self.resolve_forward_references(resolve)?;
        }
        self.attachments.sort_unstable_by_key(|entry| (entry.0, entry.1.kind, entry.1.node.0));
        self.names.sort_unstable();
        self.names.dedup_by_key(|entry| entry.0);
        self.block_names.sort_unstable();
        let metadata = self.arena.alloc(BodyMetadata {
            inlined_locations: &[],
            function: take_slice(&mut self.function_attachments),
            attachments: take_slice(&mut self.attachments),
            locations: take_slice(&mut self.locations),
            operands: take_slice(&mut self.metadata),
            call_attributes: take_slice(&mut self.call_attributes),
            max_errors: take_slice(&mut self.max_errors),
            names: take_slice(&mut self.names),
            block_names: take_slice(&mut self.block_names),
            offsets: take_slice(&mut self.offsets),
        });
        let (insts, blocks) = (take_slice(&mut self.insts), take_slice(&mut self.blocks));
        Ok(Body { function: self.function, insts, params: self.param_count, blocks, metadata })
    }

    fn resolve_forward_references(&mut self, mut resolve: impl FnMut(u32, Ty) -> Result<Value>) -> Result<()> {
        let mut resolved = ArenaVec::with_capacity_in(self.forward_references.len(), self.arena);
        for reference in &self.forward_references {
            resolved.push(resolve(reference.key, reference.expected)?);
        }
        // Debug records move instructions and share operands, so with them any instruction may be a user.
        let all_indices = 0..if self.options.debug { self.insts.len() } else { 0 };
        let users = self.forward_references.chunk_by(|first, second| first.user == second.user);
        for index in users.map(|references| references[0].user as usize).chain(all_indices) {
            let has_forward_reference = |inst: &&Inst| inst.args.iter().any(|arg| arg.as_forward().is_some());
            let Some(inst) = self.insts.get(index).filter(has_forward_reference) else { continue };
            let args = self.arena.alloc_slice_copy(inst.args);
            for (position, arg) in (1..).zip(&mut *args) {
                let Some(number) = arg.as_forward() else { continue };
                *arg = resolved[number];
                let (expected, actual) = (self.forward_references[number].expected, self.type_of(*arg));
                if expected != actual {
                    let [expected, actual] = [expected, actual].map(|ty| print::ty(self.pool, ty));
                    return Err(
                        error!(Invalid, "operand {position}: expected {expected}, found {actual}").at(inst.origin)
                    );
                }
            }
            self.insts[index].args = args;
        }
        Ok(())
    }
}

/// Empties `list` and returns its elements.
#[inline]
fn take_slice<'a, T>(list: &mut ArenaVec<'a, T>) -> &'a [T] {
    std::mem::replace(list, ArenaVec::new_in(list.bump())).into_bump_slice()
}
