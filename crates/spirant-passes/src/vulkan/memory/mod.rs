//! Replaces pointers with integers, and each access with accesses to array elements or device addresses.
//!
//! A pointer becomes its `i64` address and, unless it may address global memory, an `i32` offset in its array.
//! Accesses to arrays use only the offset, so dead code elimination removes most such addresses.
//!
//! Afterwards a value of pointer type is one of the following:
//!
//! | definition | meaning |
//! |---|---|
//! | `alloca`, `Op::SymbolAddress` | an array variable, or a callee |
//! | `getelementptr` | the logical pointer to an element of an array variable |
//! | `Op::TypedPointer` | a `PhysicalStorageBuffer` pointer |
//! | any other | an `i64` in a call, a return or an aggregate |

mod access;
mod atomics;
mod early_exits;
mod launch_values;
mod regions;
mod vectorize;

pub(crate) use early_exits::delay_early_exits;
pub(crate) use vectorize::vectorize_accesses;

use super::address_spaces::{Node, PointerAnalysis, Spaces, build_space_test, is_derived_pointer};
use super::memory_builtins::is_event_type;
use super::objects::ObjectKind;
use crate::debug_expressions::ExpressionEditor;
use crate::escape::is_lifetime_marker;
use crate::legalize::eliminate_dead_code;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, alloc_part, replace_operands, rewrite_body};
use crate::{FunctionAddress, PassContext};
use access::{Access, AccessBuilder, Location, Variable, decode_access};
use bumpalo::Bump;
use hashbrown::HashMap;
use launch_values::LaunchValues;
use regions::{PointerTarget, Regions};
use spirant_grammar::spirv::BuiltIn;
use spirant_ir::{
    Align, ArenaVec, BinOp, BlockId, Body, Builder, CastOp, Cfg, Compound, Constant, Flags, Inst, Op, Pool,
};
use spirant_ir::{
    DebugRecord, ProgramFeatures, Result, SymbolIndex, Ty, Value, bail, error, print, strip_pointer_casts,
};
use spirant_link::Symbol;

pub(crate) fn lower_memory<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let analysis = PointerAnalysis::run(body, cfg, pool, arena, context)?;
    let mut lowering = MemoryLowering {
        context,
        body: *body,
        analysis,
        regions: None,
        pointers: HashMap::new(),
        aliases: HashMap::new(),
        divergent_zero: None,
        expressions: ExpressionEditor::new(body),
    };
    let lowered = rewrite_body(body, cfg, pool, arena, &mut lowering)?;
    let lowered = lowering.expressions.finish(lowered, arena);
    Ok(eliminate_dead_code(&lowered, &Cfg::new(&lowered, arena), pool, arena, context)?.or(Some(lowered)))
}

/// Returns the constant byte offset of a `getelementptr`, and calls `visit` with each other index and its stride.
fn decompose_gep(pool: &Pool, source: Ty, indices: &[Value], mut visit: impl FnMut(Value, u64)) -> u64 {
    let (mut ty, mut offset) = (source, 0u64);
    for (position, &index) in indices.iter().enumerate() {
        let number = pool.as_signed(index).map(i64::cast_unsigned);
        if position > 0 && matches!(pool.compound(ty), Some(Compound::Struct { .. })) {
            let member = number.unwrap_or(0);
            (ty, offset) = (pool.member(ty, member).unwrap_or(ty), offset.wrapping_add(pool.member_offset(ty, member)));
            continue;
        }
        if position > 0 {
            ty = pool.member(ty, 0).unwrap_or(ty);
        }
        match (number, pool.alloc_size(ty)) {
            (Some(number), stride) => offset = offset.wrapping_add(number.wrapping_mul(stride)),
            (None, 0) => {}
            (None, stride) => visit(index, stride),
        }
    }
    offset
}

fn describe_operation(op: Op) -> String {
    match op {
        Op::Spirv(op) => op.to_string(),
        Op::Intrinsic { id, .. } => format!("llvm.{}", id.name()),
        _ => "va_arg".into(),
    }
}

/// Adds `addend` to an integer, and folds constants.
fn add_constant(b: &mut Builder, value: Value, addend: u64) -> Value {
    match b.pool.as_bits(value) {
        Some(bits) => b.pool.bits(b.type_of(value), bits.wrapping_add(addend)),
        None if addend == 0 => value,
        None => b.binary_imm(BinOp::Add, value, addend.cast_signed()),
    }
}

/// Applies `shl` or `lshr` by `amount` to an integer, and folds constants.
fn shift_constant(b: &mut Builder, op: BinOp, value: Value, amount: u32) -> Value {
    match b.pool.as_bits(value) {
        Some(bits) => b.pool.bits(b.type_of(value), if op == BinOp::Shl { bits << amount } else { bits >> amount }),
        None if amount == 0 => value,
        None => b.binary_imm(op, value, amount.into()),
    }
}

/// Returns `base` plus the offset of a `getelementptr`, counted in `unit`s and at the width of `base`.
fn add_gep_offset(b: &mut Builder, base: Value, source: Ty, indices: &[Value], unit: Align) -> Value {
    let (ty, unit_bits, mut terms) = (b.type_of(base), unit.bytes().ilog2(), ArenaVec::new_in(b.arena));
    let offset = decompose_gep(b.pool, source, indices, |index, stride| terms.push((index, stride >> unit_bits)));
    let mut sum = base;
    for (mut index, stride) in terms {
        if let Some(&Inst { op: Op::Cast(CastOp::SExt | CastOp::ZExt), args: &[narrow], .. }) =
            index.as_inst().map(|it| &b.insts()[it])
            && b.type_of(narrow) == ty
        {
            index = narrow;
        }
        let index = b.resize(index, ty, true);
        let term = if stride == 1 { index } else { b.binary_imm(BinOp::Mul, index, stride.cast_signed()) };
        sum = if b.pool.as_bits(sum) == Some(0) { term } else { b.add(sum, term) };
    }
    add_constant(b, sum, (offset.cast_signed() >> unit_bits).cast_unsigned())
}

/// Builds the subgroup size if it is below 32. The drivers of most GPUs fold this to 0, and with it a workaround.
fn build_narrow_subgroup_size(b: &mut Builder) -> Value {
    let size = b.inst(Op::LoadBuiltin(BuiltIn::SubgroupSize as u16), Ty::I32, &[]);
    b.binary_imm(BinOp::And, size, 31)
}

/// Builds an `i64` zero that seems to differ between the work-items of a narrow subgroup.
fn build_divergent_zero(b: &mut Builder) -> Value {
    let lane = b.inst(Op::LoadBuiltin(BuiltIn::SubgroupLocalInvocationId as u16), Ty::I32, &[]);
    let (multiple, mask) = (b.binary_imm(BinOp::Mul, lane, 3 * 32), build_narrow_subgroup_size(b));
    let zero = b.and(multiple, mask);
    b.cast(CastOp::ZExt, zero, Ty::I64)
}

struct MemoryLowering<'a, 'c> {
    context: &'c PassContext<'c>,
    body: Body<'a>,
    analysis: PointerAnalysis<'c>,
    /// Set by the prologue.
    regions: Option<Regions<'c>>,
    /// The parts of the address of each object.
    pointers: HashMap<Node, Parts<'a>>,
    /// The parts of each address that is a variable plus a byte offset.
    aliases: HashMap<(Node, u64), Parts<'a>>,
    /// For `Workarounds::divergent_load_addresses`.
    divergent_zero: Option<Value>,
    expressions: ExpressionEditor<'a>,
}

impl<'a> MemoryLowering<'a, '_> {
    fn regions(&self) -> &Regions<'_> {
        self.regions.as_ref().expect("the prologue precedes every instruction")
    }

    /// Whether the pointer `node` has an offset besides its address.
    fn has_offset(&self, node: Node) -> bool {
        !self.analysis.get_spaces(node).contains(Spaces::GLOBAL)
            || self.regions().get_region(&self.analysis, node).is_some()
    }

    fn get_unit(&self, node: Node) -> Align {
        self.regions().get_region(&self.analysis, node).map_or(Align::ONE, |region| region.unit)
    }

    /// Returns the function's array that stores the alloca `pointer`, and its constant offset there.
    fn locate_alloca(&self, pool: &Pool, pointer: Value) -> Option<(Value, u64)> {
        let (regions, node) = (self.regions(), strip_pointer_casts(pool, self.body.insts, pointer).as_inst()?);
        let offset = pool.as_bits(regions.addresses.get(&node)?.offset)?;
        match (self.body.insts[node].op, regions.get_region(&self.analysis, node).or(regions.stack)?.variable) {
            (Op::Alloca { .. }, Variable::Alloca(array)) => Some((array, offset)),
            _ => None,
        }
    }

    /// Returns the parts of a pointer of unknown provenance.
    fn split_pointer(b: &mut Builder<'a, '_, '_>, pointer: Value) -> Parts<'a> {
        let address = b.cast(CastOp::PtrToInt, pointer, Ty::I64);
        Self::split_address(b, address)
    }

    fn split_address(b: &mut Builder<'a, '_, '_>, address: Value) -> Parts<'a> {
        b.arena.alloc_slice_copy(&[address, b.cast(CastOp::Trunc, address, Ty::I32)])
    }

    fn make_constant_parts(b: &mut Builder<'a, '_, '_>, address: u64) -> Parts<'a> {
        b.arena.alloc_slice_copy(&[b.pool.bits(Ty::I64, address), b.pool.bits(Ty::I32, address)])
    }

    /// Builds the address of each object, and initializes the copies of builtin variables.
    fn build_object_pointers(&mut self, b: &mut Builder<'a, '_, '_>) -> Result<()> {
        let launch_values = LaunchValues(self.context);
        for &(node, object) in &self.analysis.objects {
            let placed = self.regions().addresses.get(&node).copied();
            let offset = placed.map_or_else(|| b.zero(Ty::I32), |placed| placed.offset);
            let address = match object.kind {
                ObjectKind::Data { symbol, .. } => {
                    let (base, offset) = (
                        launch_values.load_data_address(b),
                        b.inst(Op::SymbolValue(SymbolIndex(symbol.0)), Ty::I32, &[]),
                    );
                    let offset = b.cast(CastOp::ZExt, offset, Ty::I64);
                    b.add(base, offset)
                }
                _ => {
                    let low = match b.pool.as_bits(offset) {
                        Some(bits) => b.pool.bits(Ty::I64, bits),
                        None => b.cast(CastOp::ZExt, offset, Ty::I64),
                    };
                    add_constant(b, low, u64::from(placed.map_or(0, |placed| placed.tag)) << 32)
                }
            };
            let offset = shift_constant(b, BinOp::LShr, offset, self.get_unit(node).bytes().ilog2());
            let parts = &*b.arena.alloc_slice_copy(&[address, offset]);
            if let ObjectKind::Builtin { variable, lane, lanes } = object.kind {
                let region = self.regions().get_region(&self.analysis, node).or(self.regions().stack);
                let location = Location::Array { region: region.expect("a private object has an array"), offset };
                let access = AccessBuilder::new(location, b.pool.abi_align(lane), Flags::empty());
                for dimension in 0..lanes {
                    let value = launch_values.build_builtin_lane(b, variable, dimension as u32, lane)?;
                    access.build_store(b, value, dimension * b.pool.alloc_size(lane));
                }
            }
            self.pointers.insert(node, parts);
        }
        Ok(())
    }

    /// Builds the addresses of the aliases that point into a variable.
    fn build_alias_pointers(&mut self, b: &mut Builder<'a, '_, '_>, cfg: &Cfg) -> Result<()> {
        let insts =
            cfg.order.iter().flat_map(|&block| self.body.block(block)).filter(|inst| !matches!(inst.op, Op::Debug(_)));
        for &operand in insts.flat_map(|inst| inst.args) {
            if let Some((symbol, offset @ 1..)) = self.analysis.resolve_constant(b.pool, operand)?
                && let Some(node) = self.analysis.get_symbol_node(symbol)
            {
                let (base, unit_bits) = (self.pointers[&node], self.get_unit(node).bytes().ilog2());
                self.aliases.entry((node, offset)).or_insert_with(|| {
                    let units = (offset.cast_signed() >> unit_bits).cast_unsigned();
                    b.arena.alloc_slice_copy(&[add_constant(b, base[0], offset), add_constant(b, base[1], units)])
                });
            }
        }
        Ok(())
    }

    fn get_symbol_parts(&self, b: &mut Builder<'a, '_, '_>, symbol: Symbol, offset: u64) -> Result<Parts<'a>> {
        let number = match self.analysis.get_symbol_node(symbol) {
            Some(node) if offset == 0 => return Ok(self.pointers[&node]),
            Some(node) => return Ok(self.aliases.get(&(node, offset)).copied().unwrap_or(&[])),
            None if self.context.is_function(symbol) => match self.context.get_function_address(symbol)? {
                FunctionAddress::Handle(handle) => handle,
                FunctionAddress::Pointer(_) => 0,
            },
            None => 0,
        };
        Ok(Self::make_constant_parts(b, offset.wrapping_add(number.into())))
    }

    fn rewrite_derived_pointer(
        &self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Parts<'a> {
        let part_count = 1 + usize::from(self.has_offset(index));
        let get_part = |b: &mut Builder, operand: &Operand, part: usize| {
            operand.parts.get(part).copied().unwrap_or_else(|| b.cast(CastOp::Trunc, operand.value(), Ty::I32))
        };
        b.arena.alloc_slice_fill_with(part_count, |part| match inst.op {
            Op::Gep { source } => {
                let (base, unit) =
                    (get_part(b, &operands[0], part), if part == 0 { Align::ONE } else { self.get_unit(index) });
                let indices = b.arena.alloc_slice_fill_iter(operands[1..].iter().map(Operand::value));
                add_gep_offset(b, base, source, indices, unit)
            }
            Op::Select => {
                let (if_true, if_false) = (get_part(b, &operands[1], part), get_part(b, &operands[2], part));
                b.select(operands[0].value(), if_true, if_false)
            }
            _ => get_part(b, &operands[0], part),
        })
    }

    fn rewrite_access(
        &self,
        b: &mut Builder<'a, '_, '_>,
        inst: &Inst,
        access: Access,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        if is_event_type(b.pool, access.ty) {
            let event = (inst.ty != Ty::VOID).then(|| b.zero(inst.ty));
            return Ok(alloc_optional_part(b, event));
        } else if access.ty.is_compound() {
            bail!(Unsupported, "type {} in memory is unsupported on Vulkan", print::ty(b.pool, access.ty));
        }
        let pointer = operands[usize::from(matches!(inst.op, Op::Store { .. }))];
        let mut inst = replace_operands(b.arena, inst, operands);
        let is_pointer = inst.ty.is_ptr();
        if is_pointer {
            inst.ty = Ty::I64;
        }
        let result =
            match self.regions().get_pointer_target(&self.analysis, self.analysis.get_node(b.pool, access.pointer)) {
                PointerTarget::Region(region) => {
                    self.build_access(b, &inst, access, Location::Array { region, offset: pointer.parts[1] })?
                }
                PointerTarget::Spaces(spaces) => self.build_generic_access(b, &inst, access, pointer, spaces)?,
            };
        Ok(match result {
            Some(address) if is_pointer => Self::split_address(b, address),
            _ => alloc_optional_part(b, result),
        })
    }

    fn build_access(
        &self,
        b: &mut Builder,
        inst: &Inst,
        access: Access,
        mut location: Location,
    ) -> Result<Option<Value>> {
        if let (Location::Device { address, .. }, Op::Load { .. }, Some(zero)) =
            (&mut location, inst.op, self.divergent_zero)
            && (b.current_block() != BlockId::ENTRY || !self.context.get_abi(self.context.symbol).is_entry_point)
        {
            *address = b.add(*address, zero);
        }
        let is_shared = !matches!(location, Location::Array { region, .. } if !region.is_local);
        if is_shared && inst.flags.contains(Flags::VOLATILE) {
            self.context.features.require(ProgramFeatures::SYNCHRONIZATION)?;
        }
        let builder = AccessBuilder::new(location, access.align, inst.flags);
        Ok(match (access.atomic, inst.op) {
            (Some(atomic), _) => atomics::build_atomic(b, inst, access, atomic, &builder),
            (None, Op::Load { .. }) => Some(builder.build_load(b, inst.ty, 0)),
            (None, _) => {
                builder.build_store(b, inst.args[0], 0);
                None
            }
        })
    }

    /// Builds the access once for each of `spaces`, and branches on the tag of the address.
    fn build_generic_access(
        &self,
        b: &mut Builder,
        inst: &Inst,
        access: Access,
        pointer: Operand,
        spaces: Spaces,
    ) -> Result<Option<Value>> {
        let address = pointer.value();
        let build_in_space = |b: &mut Builder, space| {
            let region = match space {
                Spaces::PRIVATE => self.regions().stack,
                Spaces::LOCAL => self.regions().shared_local,
                _ => None,
            };
            let location =
                region.map_or(Location::Device { address, is_constant: pointer.ty == Ty::ptr(2) }, |region| {
                    let offset =
                        pointer.parts.get(1).copied().unwrap_or_else(|| b.cast(CastOp::Trunc, address, Ty::I32));
                    Location::Array { region, offset }
                });
            self.build_access(b, inst, access, location)
        };
        if spaces.bits().is_power_of_two() {
            return build_in_space(b, spaces);
        }
        let (merge, mut incoming, mut remaining) = (b.new_block(), Vec::new(), spaces);
        // Global memory is the most likely.
        for space in [Spaces::GLOBAL, Spaces::PRIVATE, Spaces::LOCAL].into_iter().filter(|&it| spaces.contains(it)) {
            remaining.remove(space);
            let next = (!remaining.is_empty()).then(|| {
                let (is_in_space, taken, next) = (build_space_test(b, address, space), b.new_block(), b.new_block());
                b.cond_br(is_in_space, taken, next);
                b.start_block(taken);
                next
            });
            if let Some(result) = build_in_space(b, space)? {
                incoming.extend([result, b.current_block().into()]);
            }
            b.br(merge);
            b.start_block(next.unwrap_or(merge));
        }
        Ok((inst.ty != Ty::VOID).then(|| b.inst(Op::Phi, inst.ty, &incoming)))
    }

    /// Copies an instruction that only passes pointers on.
    fn rewrite_boundary(
        &self,
        b: &mut Builder<'a, '_, '_>,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        if matches!(inst.op, Op::Spirv(_) | Op::Intrinsic { .. } | Op::VaArg) {
            bail!(Unsupported, "{} with a pointer operand is unsupported on Vulkan", describe_operation(inst.op));
        }
        let callee = self.context.get_direct_callee(&self.body, b.pool, inst);
        let args = b.arena.alloc_slice_fill_with(operands.len(), |position| match (operands[position], callee) {
            (Operand { ty, .. }, Some(callee)) if position == 0 => {
                match strip_pointer_casts(b.pool, self.body.insts, inst.args[0]) {
                    named if named.is_constant() => named,
                    _ => b.inst(Op::SymbolAddress(SymbolIndex(callee.0)), ty, &[]),
                }
            }
            _ if position == 0 && matches!(inst.op, Op::Call { .. }) && inst.args[0].is_constant() => inst.args[0],
            (operand, _) if operand.ty.is_ptr() => b.cast(CastOp::IntToPtr, operand.value(), operand.ty),
            (operand, _) => operand.value(),
        });
        let result = b.push(inst.op, inst.ty, inst.flags, args);
        Ok(if inst.ty.is_ptr() { Self::split_pointer(b, result) } else { alloc_part(b, result) })
    }
}

impl<'a> Rewriter<'a> for MemoryLowering<'a, '_> {
    fn is_live(&self, index: usize) -> bool {
        !is_lifetime_marker(self.body.insts[index].op)
    }

    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(inst.ty.is_ptr()
            || matches!(inst.op, Op::LoadBuiltin(_))
            || inst.args.iter().any(|&arg| body.type_of(pool, arg).is_ptr()))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        if let Some(access) = decode_access(inst, |value| self.body.type_of(b.pool, value)) {
            return self.rewrite_access(b, inst, access, operands);
        }
        let result = match inst.op {
            _ if is_derived_pointer(inst) => return Ok(self.rewrite_derived_pointer(b, index, inst, operands)),
            Op::Alloca { .. } => return Ok(self.pointers[&index]),
            Op::SymbolAddress(SymbolIndex(symbol)) => return self.get_symbol_parts(b, Symbol(symbol), 0),
            Op::Cast(CastOp::IntToPtr) => {
                let address = b.resize(operands[0].value(), Ty::I64, false);
                return Ok(Self::split_address(b, address));
            }
            Op::Cast(CastOp::PtrToInt) => b.resize(operands[0].value(), inst.ty, false),
            Op::ICmp(predicate) => b.icmp(predicate, operands[0].value(), operands[1].value()),
            Op::LoadBuiltin(number) => {
                let variable =
                    BuiltIn::from_u32(number.into()).ok_or_else(|| error!(Invalid, "unknown BuiltIn {number}"))?;
                LaunchValues(self.context).build_builtin(b, variable, inst.ty)?
            }
            _ => return self.rewrite_boundary(b, inst, operands),
        };
        Ok(alloc_part(b, result))
    }

    /// A pointer is described by its address, and a variable in memory by its array.
    fn rewrite_debug_record(&mut self, b: &mut Builder<'a, '_, '_>, record: &Inst, parts: Parts<'a>) -> bool {
        let (variable, expression, value) = (record.args[0], record.args[1], record.args[2]);
        let operands = match (record.op, parts.first()) {
            (Op::Debug(DebugRecord::Value), Some(&address)) => [variable, expression, address],
            _ if let Some((array, offset)) = self.locate_alloca(b.pool, value) => {
                [variable, self.expressions.edit_expression(expression, |edit| edit.displacement += offset), array]
            }
            _ => return false,
        };
        b.inst(record.op, record.ty, &operands);
        true
    }

    fn unpack_parameter(&mut self, b: &mut Builder<'a, '_, '_>, index: usize, ty: Ty) -> Result<Parts<'a>> {
        Ok(if ty.is_ptr() { Self::split_pointer(b, Value::inst(index)) } else { alloc_part(b, Value::inst(index)) })
    }

    fn build_prologue(&mut self, b: &mut Builder<'a, '_, '_>, body: &Body, cfg: &Cfg) -> Result<()> {
        self.regions = Some(Regions::build(b, body, cfg, &self.analysis, self.context)?);
        if self.analysis.has_calls && self.context.get_abi(self.context.symbol).is_entry_point {
            LaunchValues(self.context).copy_module_constants(b);
        }
        self.divergent_zero = self.context.target.workarounds.divergent_load_addresses.then(|| build_divergent_zero(b));
        self.build_object_pointers(b)?;
        self.build_alias_pointers(b, cfg)
    }

    fn rewrite_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value) -> Result<Option<Parts<'a>>> {
        if !b.type_of(constant).is_ptr() {
            return Ok(None);
        }
        match (self.analysis.resolve_constant(b.pool, constant)?, b.pool.constant(constant)) {
            (Some((symbol, offset)), _) => self.get_symbol_parts(b, symbol, offset).map(Some),
            (_, Some(Constant::Unsupported(what))) => bail!(Unsupported, "constant {what} is unsupported"),
            _ => Ok(Some(Self::make_constant_parts(b, 0))),
        }
    }

    fn get_phi_types(&mut self, _: &mut Pool, index: usize, ty: Ty) -> Result<Option<Vec<Ty>>> {
        Ok(ty.is_ptr().then(|| if self.has_offset(index) { vec![Ty::I64, Ty::I32] } else { vec![Ty::I64] }))
    }
}
