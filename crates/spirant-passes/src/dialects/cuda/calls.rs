//! Replaces the calls that are particular to NVVM: intrinsics, libdevice, inline PTX and the device runtime.

use super::emitter::{Emitter, append_rounding_operands};
use super::stored_values::StoredValues;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, replace_operands, rewrite_body};
use crate::{Environment, PassContext};
use bumpalo::Bump;
use spirant_ir::{Atomic, Body, Builder, Cfg, Constant, Error, ErrorKind, Inst, Op, Ordering, Pool, Result, SyncScope};
use spirant_link::Unit;

/// The first version of clang that gives `atomicAdd` and the like their own ordering.
const FIRST_CLANG_WITH_RELAXED_ATOMICS: u32 = 23;
const STRONGEST_ATOMIC: Atomic = Atomic { ordering: Ordering::SeqCst, scope: SyncScope::System };

/// Whether `atomicrmw seq_cst` is relaxed and has device scope in `unit`. That holds before clang 23, which writes
/// CUDA's relaxed atomics so, and whose NVPTX back end ignores the ordering.
pub(crate) fn has_relaxed_atomics(unit: &Unit) -> bool {
    let (mut reader, arena) = (unit.input.create_reader(), Bump::new());
    let mut get_clang_version = |node| {
        let producer = str::from_utf8(reader.read_node(node, &arena).ok()?.operand(0).as_string()?).ok()?;
        producer.split_once("clang version ")?.1.split('.').next()?.parse::<u32>().ok()
    };
    let first_producer = unit.module.get_named_metadata("llvm.ident").and_then(<[_]>::first);
    first_producer.and_then(|&node| get_clang_version(node)).is_some_and(|it| it < FIRST_CLANG_WITH_RELAXED_ATOMICS)
}

/// Returns the name of the builtin that `inst` calls.
pub(super) fn get_builtin_name<'c>(
    context: &PassContext<'c>,
    body: &Body,
    pool: &Pool,
    inst: &Inst,
) -> Option<&'c str> {
    let callee = context.get_direct_callee(body, pool, inst).filter(|&callee| context.is_builtin(callee))?;
    str::from_utf8(context.program.name(callee)).ok()
}

/// The `nvvm` pass.
pub(crate) fn expand_calls<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut expansion = CallExpansion { context, body, stored_values: StoredValues::new(body, cfg, arena) };
    if !body.insts.iter().any(|inst| expansion.is_replaced(inst, pool)) {
        return Ok(None);
    }
    let expanded = rewrite_body(body, cfg, pool, arena, &mut expansion)?;
    Ok(Some(Body { metadata: append_rounding_operands(body.metadata, arena), ..expanded }))
}

struct CallExpansion<'c, 'a> {
    context: &'c PassContext<'c>,
    body: &'c Body<'a>,
    stored_values: StoredValues<'c, 'a>,
}

impl CallExpansion<'_, '_> {
    fn is_replaced(&self, inst: &Inst, pool: &Pool) -> bool {
        match inst.op {
            Op::AtomicRmw { atomic: STRONGEST_ATOMIC, .. } => self.context.dialect().has_relaxed_atomics,
            Op::Call { .. } => match pool.constant(inst.args[0]) {
                Some(Constant::InlineAsm(_)) => !crate::inline_asm::requires_rewrite(inst, pool),
                _ => get_builtin_name(self.context, self.body, pool, inst).is_some(),
            },
            _ => false,
        }
    }
}

#[cold]
fn add_error_context(error: Error, subject: &str) -> Error {
    match error.kind() {
        kind @ (ErrorKind::Invalid | ErrorKind::Unsupported) => {
            Error::new(kind, format!("cannot translate {subject}: {}", error.message()))
        }
        _ => error,
    }
}

impl<'a> Rewriter<'a> for CallExpansion<'_, 'a> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(self.is_replaced(inst, pool))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        old: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let mut inst = replace_operands(b.arena, old, operands);
        if let Op::AtomicRmw { atomic, .. } = &mut inst.op {
            *atomic = Atomic { ordering: Ordering::Monotonic, scope: SyncScope::Device };
            let result = b.push(inst.op, inst.ty, inst.flags, inst.args);
            return Ok(alloc_optional_part(b, Some(result)));
        }
        let name = get_builtin_name(self.context, self.body, b.pool, old);
        let is_vulkan = self.context.target.environment == Environment::Vulkan;
        let (module, ty, args) = (self.context.module(), inst.ty, &inst.args[1..]);
        let mut x = Emitter::new(b, is_vulkan, self.body.metadata);
        let result = match name {
            None => x.expand_assembly(&inst),
            Some("vprintf") => x.expand_vprintf(module, &self.stored_values, index, &inst).map(Some),
            Some("__assertfail") => x.expand_assertion(module, &self.stored_values, index, &inst).map(|()| None),
            Some(name) if let Some(space) = name.strip_prefix("llvm.nvvm.isspacep.") => {
                x.expand_address_space_test(module, space, args).map(Some)
            }
            Some(name) => match (name.strip_prefix("llvm.nvvm."), name.strip_prefix("__nv_")) {
                (Some(name), _) => x.expand_intrinsic(name, ty, args),
                (_, Some(name)) if let Some(function) = super::libdevice::find_function(name) => {
                    x.expand_libdevice_function(function, args)
                }
                // The `builtins` pass expands the rest.
                _ => Ok(Some(x.push(inst.op, ty, inst.flags, inst.args))),
            },
        };
        let result = result.and_then(|result| x.coerce_result(result, ty));
        let result = result.map_err(|error| add_error_context(error, name.unwrap_or("inline PTX")))?;
        Ok(alloc_optional_part(b, result))
    }
}
