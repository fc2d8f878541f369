//! The builtins of one program, by symbol, and the pass that expands their calls.

use super::barriers::Barrier;
use super::c_library::LibraryFunction;
use super::expander::{Arg, Expander};
use super::images::{check_sampled_image_uses, creates_sampled_image, remove_unused_sampled_images};
use super::mangling::get_base_name;
use super::memory_order::SEQ_CST;
use super::resolve::{Builtin, resolve_declaration};
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use crate::{Environment, Target};
use bumpalo::Bump;
use spirant_ir::{
    ArenaVec, Body, Builder, CastOp, Cfg, Error, ErrorKind, GlobalId, Inst, Op, PointerStorage, Pool, Result, SpirvOp,
    Tables, Ty, Value, ValueKind, bail, print, strip_pointer_casts,
};
use spirant_link::{Program, Symbol, Unit};
use std::sync::OnceLock;

/// How instruction selection emits the calls of a builtin that need no expansion.
#[derive(Clone, Copy)]
pub enum DirectCall {
    /// One instruction whose operands are the call's arguments.
    Instruction {
        /// The instruction.
        op: SpirvOp,
        /// The pointee and storage class of the pointer argument, if there is one.
        pointer: Option<(Ty, PointerStorage)>,
        /// A literal operand that follows the arguments.
        literal: Option<Value>,
        /// Whether the instruction's result is a condition, which the call returns as 1 in a scalar or -1 in a vector.
        returns_condition: bool,
    },
    /// A lane of the `<3 x size_t>` builtin variable with this number. The argument is a constant below 3.
    VariableLane(u32),
}

#[derive(Clone, Copy)]
struct Resolution {
    builtin: Builtin,
    direct_call: Option<DirectCall>,
}

/// The builtins among a program's declarations. Each is resolved on first use, by any thread.
pub struct Builtins<'m> {
    program: &'m Program<'m>,
    target: Target,
    /// For each symbol, its index in `declarations`; out of range unless it is a function declaration.
    declaration_indices: Vec<u32>,
    declarations: Vec<OnceLock<Option<Resolution>>>,
}

impl<'m> Builtins<'m> {
    /// Creates the table for a program whose symbols are resolved.
    pub fn new(program: &'m Program<'m>, target: Target) -> Self {
        let (mut declaration_indices, mut count) = (Vec::with_capacity(program.global_count()), 0);
        for unit in program.units() {
            declaration_indices.extend(unit.module.globals.iter().map(|global| {
                let is_declaration = global.as_function().is_some() && !global.is_definition();
                count += u32::from(is_declaration);
                if is_declaration { count - 1 } else { u32::MAX }
            }));
        }
        Self { program, target, declaration_indices, declarations: vec![OnceLock::new(); count as usize] }
    }

    #[inline(always)]
    fn get_resolution(&self, symbol: Symbol) -> Option<&Resolution> {
        let declaration = self.declarations.get(*self.declaration_indices.get(symbol.index())? as usize)?;
        declaration.get_or_init(|| self.resolve_symbol(symbol)).as_ref()
    }

    /// Whether `symbol` is the declaration of a builtin that no input or library defines.
    #[inline]
    pub fn is_builtin(&self, symbol: Symbol) -> bool {
        self.get_resolution(symbol).is_some()
    }

    /// Whether a call of `symbol` expands to `llvm.trap`.
    pub fn is_trap(&self, symbol: Symbol) -> bool {
        match self.get_resolution(symbol).map(|resolution| resolution.builtin) {
            Some(Builtin::Library(LibraryFunction::Trap) | Builtin::PrintfAndTrap) => true,
            Some(Builtin::Abort(_)) => !self.target.legality.abort,
            _ => false,
        }
    }

    /// Returns the instruction for the calls of `symbol` that [`expand_calls`](Self::expand_calls) leaves.
    #[inline]
    pub fn get_direct_call(&self, symbol: Symbol) -> Option<DirectCall> {
        self.get_resolution(symbol)?.direct_call
    }

    fn resolve_symbol(&self, symbol: Symbol) -> Option<Resolution> {
        let (linked, _) = self.program.resolve_address(symbol).ok()?;
        if self.program.is_definition(linked) {
            return None;
        }
        let (unit, id) = self.program.locate(symbol);
        let unit = &self.program.units()[unit];
        let builtin = match resolve_declaration(unit.module, id)? {
            // OpenCL 1.2 allows no other order on a fence.
            Builtin::Barrier(Barrier::Fence(_)) if is_opencl_c_1(unit) => Builtin::Barrier(Barrier::Fence(SEQ_CST)),
            builtin => builtin,
        };
        Some(Resolution { builtin, direct_call: self.find_direct_call(unit, id, builtin) })
    }

    /// Expands a call whose arguments are parameters, and returns the direct call that has the same result.
    fn find_direct_call(&self, unit: &Unit, callee: GlobalId, builtin: Builtin) -> Option<DirectCall> {
        let (ty, params, false) = unit.module.pool.signature(unit.module.global(callee).value_type)? else {
            return None;
        };
        if !params.iter().chain([&ty]).all(|ty| ty.is_legal_primitive())
            || ty.is_ptr()
            || self.target.environment == Environment::Vulkan
        {
            return None;
        }
        let (mut pool, arena) = (unit.module.pool.overlay(Tables::default()), Bump::new());
        let mut builder = Builder::new(&arena, &mut pool, params.len() + 2);
        let values = arena.alloc_slice_fill_iter(params.iter().map(|&ty| builder.inst(Op::Param, ty, &[])));
        let entry = builder.new_block();
        builder.start_block(entry);
        let mut expander = Expander::new(&mut builder, &self.target, unit.module, callee, values.len());
        let result = expand_call(&mut expander, builtin, ty, values).ok()?;
        let insts = &expander.insts()[params.len()..];
        if insts.is_empty() || result != Value::inst(expander.insts().len() - 1) {
            return None;
        }
        let (pointer, inst, returns_condition) = match *insts {
            [Inst { op: Op::LoadBuiltin(variable), ty: variable_type, .. }, ..] => {
                let is_lane = params == [Ty::I32] && variable_type.lanes() == 3 && variable_type.scalar() == ty;
                return is_lane.then_some(DirectCall::VariableLane(variable.into()));
            }
            [inst] => (None, inst, false),
            [inst, Inst { op: Op::Cast(CastOp::ZExt | CastOp::SExt), .. }] if inst.ty.is_bool() => (None, inst, true),
            [Inst { op: Op::TypedPointer { pointee, storage }, args: &[pointer], .. }, inst]
                if pointee.is_primitive() =>
            {
                *values.get_mut(pointer.as_inst()?)? = Value::inst(params.len());
                (Some((pointee, storage)), inst, false)
            }
            _ => return None,
        };
        let literal = match *inst.args.strip_prefix(&*values)? {
            [] => None,
            [literal] if matches!(literal.kind(), ValueKind::Literal(_)) => Some(literal),
            _ => return None,
        };
        let Op::Spirv(op) = inst.op else { return None };
        let is_direct = !expander.depends_on_values.get()
            && params.iter().filter(|ty| ty.is_ptr()).count() == usize::from(pointer.is_some());
        is_direct.then_some(DirectCall::Instruction { op, pointer, literal, returns_condition })
    }

    /// Returns the builtin that `inst`, an instruction of `body` in `unit`, calls, unless it is a direct call.
    #[inline(always)]
    fn find_callee(&self, unit: &Unit, body: &Body, pool: &Pool, inst: &Inst) -> Option<(GlobalId, &Builtin)> {
        let Op::Call { signature } = inst.op else { return None };
        let Some(callee) = pool.as_global(inst.args[0]) else { return self.find_cast_callee(unit, body, pool, inst) };
        let Resolution { builtin, direct_call } = self.get_resolution(unit.symbol(callee))?;
        let is_direct = match direct_call {
            _ if signature != unit.module.global(callee).value_type => false,
            Some(DirectCall::Instruction { .. }) => true,
            Some(DirectCall::VariableLane(_)) => pool.as_bits(inst.args[1]).is_some_and(|lane| lane < 3),
            None => false,
        };
        (!is_direct).then_some((callee, builtin))
    }

    #[cold]
    fn find_cast_callee(&self, unit: &Unit, body: &Body, pool: &Pool, inst: &Inst) -> Option<(GlobalId, &Builtin)> {
        let callee = pool.as_global(strip_pointer_casts(pool, body.insts, inst.args[0]))?;
        Some((callee, &self.get_resolution(unit.symbol(callee))?.builtin))
    }

    /// Whether [`expand_calls`](Self::expand_calls) replaces `inst`, an instruction of `body` in `unit`.
    #[inline(always)]
    pub fn requires_expansion(&self, unit: &Unit, body: &Body, pool: &Pool, inst: &Inst) -> bool {
        self.find_callee(unit, body, pool, inst).is_some()
    }

    /// Expands every builtin call in `body`, a function of `unit`, that is not a [`DirectCall`].
    pub fn expand_calls<'a>(
        &self,
        unit: &Unit,
        body: &Body<'a>,
        cfg: &Cfg,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Body<'a>> {
        let mut expansion = CallExpansion { builtins: self, unit, body, callee: None, has_sampled_images: false };
        let expanded = rewrite_body(body, cfg, pool, arena, &mut expansion)?;
        if expansion.has_sampled_images {
            check_sampled_image_uses(&expanded)?;
            return remove_unused_sampled_images(expanded, pool, arena);
        }
        Ok(expanded)
    }
}

/// Whether `!opencl.ocl.version` says that `unit` was compiled from OpenCL C 1.x.
fn is_opencl_c_1(unit: &Unit) -> bool {
    let Some(&[version, ..]) = unit.module.get_named_metadata("opencl.ocl.version") else { return false };
    let arena = Bump::new();
    unit.input.create_reader().read_node(version, &arena).is_ok_and(|node| node.operand(0).as_bits() == Some(1))
}

/// Expands a call with the result type `ty` and the arguments `values`.
fn expand_call(x: &mut Expander, builtin: Builtin, ty: Ty, values: &[Value]) -> Result<Value> {
    let args = values.iter().zip(1..).map(|(&value, position)| Arg { value, ty: x.type_of(value), position });
    let args = ArenaVec::from_iter_in(args, x.arena);
    let result = builtin.expand_call(x, ty, &args)?;
    match x.type_of(result) {
        expected if expected == ty => Ok(result),
        expected => Err(x.make_result_error(ty, print::ty(x.pool, expected))),
    }
}

#[cold]
fn add_error_context(error: Error, name: &[u8]) -> Error {
    if !matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Unsupported) {
        return error;
    }
    let name = String::from_utf8_lossy(get_base_name(name));
    Error::new(error.kind(), format!("cannot translate the builtin {name}: {}", error.message()))
}

struct CallExpansion<'c> {
    builtins: &'c Builtins<'c>,
    unit: &'c Unit<'c>,
    body: &'c Body<'c>,
    /// The callee of the instruction being rewritten.
    callee: Option<(GlobalId, &'c Builtin)>,
    has_sampled_images: bool,
}

impl<'a> Rewriter<'a> for CallExpansion<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        self.callee = self.builtins.find_callee(self.unit, body, pool, inst);
        Ok(self.callee.is_some())
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let (module, (callee, &builtin)) =
            (self.unit.module, self.callee.expect("`requires_rewrite` found the callee"));
        let declared = module.global(callee).value_type;
        if let (Builtin::Library(_), Op::Call { signature }) = (builtin, inst.op)
            && signature != declared
        {
            let (name, expected, found) =
                (module.display_name(callee), print::ty(b.pool, declared), print::ty(b.pool, signature));
            bail!(Invalid, "call of {name}: expected the signature {expected}, found {found}");
        }
        let values = b.arena.alloc_slice_fill_iter(operands[1..].iter().map(Operand::value));
        let mut expander = Expander::new(b, &self.builtins.target, module, callee, values.len());
        expander.original_call = Some((self.body, &inst.args[1..]));
        let result = expand_call(&mut expander, builtin, inst.ty, values);
        let result = result.map_err(|error| add_error_context(error, module.name(callee)))?;
        self.has_sampled_images |= result.as_inst().is_some_and(|index| creates_sampled_image(b.insts()[index].op));
        Ok(alloc_part(b, result))
    }
}
