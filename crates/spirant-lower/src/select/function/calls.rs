//! Calls: of builtins, of functions and through pointers.

use crate::context::encode_alignment;
use crate::select::constants::pointers::Pointer;
use crate::select::function::FunctionSelector;
use crate::select::types::signatures::{Param, Signature};
use crate::unsupported_dialects;
use hashbrown::HashMap;
use spirant_emit::spirv::{Decoration, MemoryAccess, Op, StorageClass};
use spirant_emit::{Id, Section};
use spirant_ir::{
    Align, Constant, GlobalId, Inst, Op as IrOp, ParamFlags, Result, Ty, Value, bail, print, strip_pointer_casts,
};
use spirant_link::Symbol;
use spirant_passes::builtins::DirectCall;
use spirant_passes::lower_function_type;

/// What each called global resolves to.
pub type CalleeCache = HashMap<GlobalId, Callee>;

/// The resolved target of a call.
#[derive(Clone)]
pub enum Callee {
    Builtin(DirectCall),
    Function {
        symbol: Symbol,
        ty: Ty,
        signature: Signature,
        is_import: bool,
    },
    /// The global is not a function, so the call is indirect.
    Address,
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    fn resolve_callee(&mut self, global: GlobalId) -> Result<Callee> {
        if let Some(callee) = self.cache.callees.get(&global) {
            return Ok(callee.clone());
        }
        let named = self.session.units()[self.unit].symbol(global);
        let (symbol, offset) = self.session.resolve_address(named)?;
        let callee = match self.session.global(symbol).filter(|target| target.as_function().is_some() && offset == 0) {
            None => Callee::Address,
            Some(target) => match self.session.builtins.get_direct_call(named) {
                Some(call) => Callee::Builtin(call),
                None => {
                    self.check_callee(symbol, target.is_definition()).and_then(|()| self.describe_function(symbol))?
                }
            },
        };
        self.cache.callees.insert(global, callee.clone());
        Ok(callee)
    }

    /// Rejects an import that no driver can resolve.
    fn check_callee(&self, symbol: Symbol, is_defined: bool) -> Result<()> {
        let name = self.session.name(symbol);
        if !is_defined {
            unsupported_dialects::check_import(name)?;
        }
        let is_imported = |prefix: &String| name.starts_with(prefix.as_bytes());
        if name.starts_with(b"llvm.") && !self.session.settings.imported_intrinsics.iter().any(is_imported) {
            let name = String::from_utf8_lossy(name);
            bail!(
                Unsupported,
                "the intrinsic {name} has no translation; Options::imported_intrinsics can make it an import"
            );
        }
        Ok(())
    }

    /// The global that a call names, also under the casts that typed pointers needed.
    pub fn get_called_global(&self, callee: Value) -> Option<GlobalId> {
        self.pool
            .as_global(callee)
            .or_else(|| self.pool.as_global(strip_pointer_casts(self.pool, self.body.insts, callee)))
    }

    fn describe_function(&mut self, symbol: Symbol) -> Result<Callee> {
        let (declared, abi, target) =
            (self.get_function_type(symbol)?, self.session.get_abi(symbol), &self.session.target);
        let ty = lower_function_type(self.pool, declared, abi, target)?;
        let is_import = !self.session.is_definition(abi.prototype) && abi.prototype == symbol;
        Ok(Callee::Function { symbol, ty, signature: self.declare_function_signature(symbol)?, is_import })
    }

    pub fn calls_builtin(&mut self, inst: &Inst) -> Result<bool> {
        let callee = self.get_called_global(inst.args[0]).map(|global| self.resolve_callee(global)).transpose()?;
        Ok(matches!(callee, Some(Callee::Builtin(_))))
    }

    /// The id of the function that a value is the address of, under any casts.
    pub fn get_function_id(&mut self, mut value: Value) -> Result<Id> {
        while let Some(&Inst { op: IrOp::Cast(_), args: &[operand], .. }) = self.body.definition(value) {
            value = operand;
        }
        match self.pool.as_stripped_global(value).map(|global| self.resolve_callee(global)).transpose()? {
            Some(Callee::Function { symbol, .. }) => {
                let symbol = self.session.get_function_without_flag(symbol);
                Ok(self.reference_symbol(symbol))
            }
            _ => bail!(Unsupported, "expected the address of a function, found a computed pointer"),
        }
    }

    pub fn select_call(&mut self, inst: &Inst, called_as: Ty) -> Result<Option<Id>> {
        let global = self.get_called_global(inst.args[0]);
        let callee = match (global, self.body.definition(inst.args[0])) {
            (Some(global), _) => self.resolve_callee(global)?,
            (_, Some(&Inst { op: IrOp::SymbolAddress(spirant_ir::SymbolIndex(symbol)), .. })) => {
                self.describe_function(Symbol(symbol))?
            }
            _ => Callee::Address,
        };
        let (op, callee, signature) = match callee {
            Callee::Builtin(call) => return self.select_direct_call(call, inst.ty, &inst.args[1..]),
            Callee::Function { symbol, ty, signature, is_import } if self.pool.is_structurally_equal(ty, called_as) => {
                if is_import && self.is_vulkan() {
                    let name = String::from_utf8_lossy(self.session.name(symbol));
                    bail!(Link, "function @{name} is undefined, and a Vulkan module cannot import it");
                }
                self.properties.forbids_contraction |= is_import;
                (Op::FunctionCall, self.reference_symbol(symbol), signature)
            }
            Callee::Function { ty, .. } if !self.allowed().supports(Op::FunctionPointerCallINTEL) => {
                let (ty, called_as) = (print::ty(self.pool, ty), print::ty(self.pool, called_as));
                bail!(Unsupported, "call: expected the callee's type `{ty}`, found `{called_as}`");
            }
            Callee::Address if matches!(self.pool.constant(inst.args[0]), Some(Constant::InlineAsm(_))) => {
                let signature = self.declare_indirect_signature(called_as)?;
                (Op::AsmCallINTEL, self.declare_inline_asm(inst.args[0], &signature)?, signature)
            }
            Callee::Function { .. } | Callee::Address => {
                self.properties.forbids_contraction = true;
                let callee = self.get_pointer_to(inst.args[0], called_as)?.id;
                (Op::FunctionPointerCallINTEL, callee, self.declare_indirect_signature(called_as)?)
            }
        };
        if inst.args.len() - 1 != signature.params.len() {
            bail!(Unsupported, "SPIR-V has no variadic functions other than printf");
        }
        let operands = self.arena.alloc_slice_fill_copy(inst.args.len(), callee);
        for position in 0..signature.params.len() {
            let param = self.get_params(&signature)[position];
            operands[position + 1] = self.lower_argument(inst.args[position + 1], param)?;
        }
        let result = self.out.value(op, signature.result_id, operands);
        if op == Op::FunctionPointerCallINTEL {
            self.check_indirect_call(inst)?;
        }
        Ok(Some(result))
    }

    /// A thunk applies the attributes of its function, but a pointer from another module may have none.
    fn check_indirect_call(&self, inst: &Inst) -> Result<()> {
        let mut attributes = self.body.metadata.call_site(inst.origin).iter();
        match attributes
            .find(|entry| entry.attributes.flags.contains(ParamFlags::BY_VAL))
            .and_then(|entry| entry.argument)
        {
            Some(index) if !self.session.has_kernels => {
                bail!(
                    Unsupported,
                    "argument {}: `byval` in an indirect call requires a module with a kernel",
                    index + 1
                )
            }
            _ => Ok(()),
        }
    }

    fn lower_argument(&mut self, value: Value, param: Param) -> Result<Id> {
        let Some((class, pointee)) = param.pointer else { return self.get_value_id(value) };
        if param.by_value && class == StorageClass::Function && self.get_pointer(value)?.class != StorageClass::Function
        {
            return Ok(self.emit_private_copy(value, pointee)?.id);
        }
        Ok(self.get_pointer_as(value, class, pointee)?.id)
    }

    /// Copies the pointee of a `byval` argument into the frame.
    fn emit_private_copy(&mut self, value: Value, pointee: Ty) -> Result<Pointer> {
        // Enough for any type, as the callee may rely on more than the type's own alignment.
        let align = self.pool.abi_align(pointee).max(Align::natural(128));
        let (copy, original) = (self.declare_local_variable(pointee)?, self.get_pointer_to(value, pointee)?);
        self.decorate(copy.id, Decoration::Alignment, &[encode_alignment(align)]);
        let unaligned = [MemoryAccess::ALIGNED.bits(), 1];
        self.out.inst(Section::Code, Op::CopyMemory, |o| _ = o.ids(&[copy.id, original.id]).words(&unaligned));
        Ok(copy)
    }
}
