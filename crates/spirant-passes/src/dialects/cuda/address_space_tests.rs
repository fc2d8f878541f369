//! `__isGlobal`, `__isShared`, `__isLocal` and `__isConstant`.
//!
//! The first three become `OpGenericCastToPtrExplicit`. Intel's CPU runtime and PoCL have one flat memory, in which
//! that cast never fails. So for OpenCL, a pass compares the address with each object that the kernel has in shared
//! or private memory. A `__constant__` variable is in global memory on both targets, so it is always found that way.

use super::emitter::Emitter;
use crate::PassContext;
use crate::dialects::allocas::hoist_allocas;
use bumpalo::Bump;
use spirant_grammar::spirv::{self, StorageClass};
use spirant_ir::analysis::Uses;
use spirant_ir::edit::Editor;
use spirant_ir::{
    Body, Builder, CastOp, Cfg, Constant, GlobalKind, IntPredicate, Module, Op, ParamFlags, PointerStorage,
};
use spirant_ir::{Pool, Result, SpirvOp, SymbolIndex, Ty, Value, bail};

const CHECKED_CAST: Op = Op::Spirv(SpirvOp::Core(spirv::Op::GenericCastToPtrExplicit as u16));
const CONSTANT_POINTER: Ty = Ty::ptr(4);

/// The address of an object, and its size in bytes as an `i64`.
type Range = (Value, Value);

pub(crate) fn is_address_space_test(name: &[u8]) -> bool {
    name.starts_with(b"llvm.nvvm.isspacep.")
}

/// Builds whether `pointer` is in one of `ranges`.
fn build_range_test(b: &mut Builder, pointer: Value, ranges: &[Range]) -> Result<Value> {
    b.check_expansion(ranges.len() as u64)?;
    let convert_address = |b: &mut Builder, pointer| {
        let generic = b.cast(CastOp::AddrSpaceCast, pointer, Ty::ptr(4));
        b.cast(CastOp::PtrToInt, generic, Ty::I64)
    };
    let (address, never) = (convert_address(b, pointer), b.zero(Ty::I1));
    Ok(ranges.iter().fold(never, |is_inside, &(start, size)| {
        let start = convert_address(b, start);
        let offset = b.sub(address, start);
        let is_in_range = b.icmp(IntPredicate::Ult, offset, size);
        b.or(is_inside, is_in_range)
    }))
}

impl Emitter<'_, '_, '_, '_> {
    /// Expands `llvm.nvvm.isspacep.SPACE`.
    pub(super) fn expand_address_space_test(&mut self, module: &Module, space: &str, args: &[Value]) -> Result<Value> {
        let [pointer] = self.check_args(args, [Ty::ptr(0)])?;
        let (class, ty) = match space {
            "const" => return self.build_constant_test(module, pointer),
            "global" => (StorageClass::CrossWorkgroup, Ty::ptr(1)),
            "shared" => (StorageClass::Workgroup, Ty::ptr(3)),
            "local" => (StorageClass::Function, Ty::ptr(0)),
            _ => bail!(Unsupported, "address space: expected global, shared, local or const, found {space}"),
        };
        let generic = self.cast(CastOp::AddrSpaceCast, pointer, Ty::ptr(4));
        let typed =
            self.inst(Op::TypedPointer { pointee: Ty::I8, storage: PointerStorage::Generic }, Ty::ptr(4), &[generic]);
        let (specific, null) = (self.inst(CHECKED_CAST, ty, &[typed, Value::literal(class as u32)]), self.zero(ty));
        let is_in_class = self.icmp(IntPredicate::Ne, specific, null);
        if class != StorageClass::CrossWorkgroup {
            return Ok(is_in_class);
        }
        let is_constant = self.build_constant_test(module, pointer)?;
        let is_writable = self.not(is_constant);
        Ok(self.and(is_in_class, is_writable))
    }

    fn build_constant_test(&mut self, module: &Module, pointer: Value) -> Result<Value> {
        let mut ranges = Vec::new();
        for (id, global) in module.all_globals().filter(|(_, global)| global.address_type == CONSTANT_POINTER) {
            if matches!(global.kind, GlobalKind::Variable(_)) && global.is_definition() {
                let size = self.bits(Ty::I64, module.pool.alloc_size(global.value_type));
                ranges.push((self.pool.add(CONSTANT_POINTER, Constant::Global(id)), size));
            }
        }
        build_range_test(self, pointer, &ranges)
    }
}

/// The pass `nvvm-address-space-tests`. Every function that reaches a test has been inlined into the kernel, so each
/// private object that a test can see is an `alloca` or a parameter of `body`.
pub(crate) fn compare_address_ranges<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let indices = || cfg.order.iter().flat_map(|&block| body.range(block));
    let mut callees = indices().filter_map(|index| context.get_direct_callee(body, pool, &body.insts[index]));
    if callees.any(|callee| context.can_reach(callee, &context.builtin_users.address_space_tests)) {
        bail!(
            Unsupported,
            "an address space test must be inlined into its kernel, \
            which a function pointer, recursion or the size of the code prevents"
        );
    }
    let private_objects = collect_private_objects(body, cfg, pool, arena, context);
    let mut editor = Editor::new(body, pool, arena);
    let start = hoist_allocas(&mut editor, body, cfg);
    let (shared, private) = editor.insert_before(start, |b| {
        let private: Vec<_> = private_objects.iter().map(|&(object, size)| (object, b.bits(Ty::I64, size))).collect();
        (build_shared_ranges(b, context), private)
    });
    let non_global = [&shared[..], &private].concat();
    for index in indices().filter(|&index| body.insts[index].op == CHECKED_CAST) {
        let (cast, pointer) = (&body.insts[index], body.insts[index].args[0]);
        let result = editor.insert_before(Value::inst(index), |b| -> Result<_> {
            let (specific, null) = (b.cast(CastOp::AddrSpaceCast, pointer, cast.ty), b.zero(cast.ty));
            let (ranges, if_inside, if_outside) = match cast.ty.address_space() {
                1 => (&non_global, null, specific),
                3 => (&shared, specific, null),
                _ => (&private, specific, null),
            };
            let is_inside = build_range_test(b, pointer, ranges)?;
            Ok(b.select(is_inside, if_inside, if_outside))
        })?;
        editor.replace_instruction(Value::inst(index), result);
        editor.check_budget()?;
    }
    Ok(Some(editor.finish()))
}

/// Returns each `alloca` and `byval` parameter whose address is not only loaded from and stored to, with its size.
fn collect_private_objects(
    body: &Body,
    cfg: &Cfg,
    pool: &Pool,
    arena: &Bump,
    context: &PassContext,
) -> Vec<(Value, u64)> {
    let (uses, attributes) = (Uses::new(body, cfg, arena), context.module().attributes_of(body.function));
    let get_size = |index: usize| match body.insts[index].op {
        Op::Alloca { allocated, .. } => {
            Some(pool.alloc_size(allocated).saturating_mul(pool.as_bits(body.insts[index].args[0])?))
        }
        Op::Param if attributes.param(index).flags.contains(ParamFlags::BY_VAL) => {
            attributes.param(index).pointee.map(|ty| pool.alloc_size(ty))
        }
        _ => None,
    };
    let is_address_taken = |&index: &usize| {
        let mut usages = uses.get(index).iter().map(|usage| (body.insts[usage.user as usize].op, usage.operand));
        usages.any(|usage| !matches!(usage, (Op::Load { .. } | Op::Debug(_), _) | (Op::Store { .. }, 1)))
    };
    let indices = (0..body.params).chain(cfg.order.iter().flat_map(|&block| body.range(block)));
    indices.filter(is_address_taken).filter_map(|index| Some((Value::inst(index), get_size(index)?))).collect()
}

/// Builds the range of each shared variable that the kernel reaches.
fn build_shared_ranges(b: &mut Builder, context: &PassContext) -> Vec<Range> {
    let mut ranges = Vec::new();
    for symbol in context.builtin_users.collect_reachable_symbols(context.symbol) {
        let Some(global) = context.global(symbol).filter(|global| global.address_type == Ty::ptr(3)) else { continue };
        let size = if context.dynamic_local_memory.is_some_and(|memory| memory.symbol == symbol) {
            let operands = context.dynamic_local_size_constant.map(|it| b.bits(Ty::I32, it.into()));
            let size = b.inst(Op::Spirv(SpirvOp::Core(spirv::Op::SpecConstant as u16)), Ty::I32, &operands);
            b.resize(size, Ty::I64, false)
        } else {
            b.bits(Ty::I64, context.locate_module(symbol).0.pool.alloc_size(global.value_type))
        };
        ranges.push((b.inst(Op::SymbolAddress(SymbolIndex(symbol.0)), Ty::ptr(3), &[]), size));
    }
    ranges
}
