//! Calls. A call of a known intrinsic becomes [`Op::Intrinsic`], with the signature of LLVM 22.

use super::{Assembler, TypedValue};
use crate::upgrade::{self, SignatureChange};
use spirant_ir::{
    Align, ArenaVec, CallSiteAttributes, Flags, Intrinsic, Op, ParamAttributes, Result, Str, Ty, Value, bail, error,
    strip_pointer_casts,
};

/// Fails unless the operand bundle `tag` can be dropped. `callee_name` is empty for an indirect call.
pub(crate) fn check_bundle(tag: &[u8], callee_name: &[u8]) -> Result<()> {
    if tag != b"convergencectrl" && callee_name != b"llvm.assume" {
        bail!(Unsupported, "operand bundle \"{}\" has no SPIR-V equivalent", tag.escape_ascii());
    }
    Ok(())
}

/// The string attribute that gives the error bound of an `llvm.fpbuiltin.*` call.
pub(crate) const MAX_ERROR_KEY: &[u8] = b"fpbuiltin-max-error";

/// A call as the input has it.
pub(crate) struct Call<'a, 'c> {
    pub result_type: Ty,
    pub flags: Flags,
    /// The callee, then the arguments.
    pub operands: &'a [Value],
    /// The call-site attributes of each argument. The list may be shorter than the arguments.
    pub arg_attributes: &'c [ParamAttributes],
    pub result_attributes: &'c ParamAttributes,
    /// The call-site string attributes that are in the module's strings.
    pub string_attributes: &'c [(Str, Str)],
    /// The value of a [`MAX_ERROR_KEY`] that a text gives outside an attribute group.
    pub inline_max_error: Option<&'c [u8]>,
    /// The number of parameters in the signature. Further arguments are variadic.
    pub fixed_arg_count: usize,
}

impl<'a> Assembler<'a, '_, '_> {
    /// The name of `callee`; empty unless it is a global.
    pub fn callee_name(&self, callee: Value) -> &[u8] {
        self.pool.as_global(callee).map_or(&[], |global| self.module.name(global))
    }

    /// Appends `call`, whose function type is `signature`.
    #[inline(always)]
    pub fn append_call(&mut self, signature: Ty, call: &Call<'a, '_>) -> Result<TypedValue> {
        let module = self.module;
        let mut is_direct = false;
        if let Some(global) = self.pool.as_global(call.operands[0]).map(|id| module.global(id)) {
            let (name, function) = (module.bytes(global.name), global.as_function());
            if name.starts_with(b"llvm.")
                && let Some(result) = self.append_llvm_call(name, function.and_then(|it| it.intrinsic), call)?
            {
                return Ok(result);
            }
            is_direct = function.is_some() && global.value_type == signature;
        }
        if !is_direct || call.operands.len() - 1 > call.fixed_arg_count {
            self.add_call_attributes(is_direct, call);
        }
        self.append_allocated(Op::Call { signature }, call.result_type, call.flags, call.operands)
    }

    /// Records the ABI attributes of the next instruction. For a direct call the declaration provides all but those of
    /// variadic arguments.
    #[cold]
    fn add_call_attributes(&mut self, is_direct: bool, call: &Call) {
        let origin = self.insts.len() as u32;
        let arguments = (0..call.operands.len() as u32 - 1).map(Some).zip(call.arg_attributes);
        let positions = [(None, call.result_attributes)].into_iter().chain(arguments);
        for (argument, attributes) in positions.skip(if is_direct { call.fixed_arg_count + 1 } else { 0 }) {
            let attributes = attributes.to_abi_attributes();
            self.call_attributes.extend(attributes.map(|attributes| CallSiteAttributes {
                origin,
                argument,
                attributes,
            }));
        }
    }

    /// Appends a call of the `llvm.*` function `name`, ignoring the callee operand. Returns `None`, and appends
    /// nothing, if the function is unknown.
    pub fn append_llvm_call(
        &mut self,
        name: &[u8],
        id: Option<Intrinsic>,
        call: &Call<'a, '_>,
    ) -> Result<Option<TypedValue>> {
        use Intrinsic::{ConvergenceAnchor, ConvergenceEntry, ConvergenceLoop};
        match id {
            Some(ConvergenceAnchor | ConvergenceEntry | ConvergenceLoop) => self.drop_instruction(),
            Some(id) => {
                if name.starts_with(b"llvm.fpbuiltin.") {
                    self.add_max_error(call)?;
                }
                return self.append_intrinsic(id, call).map(Some);
            }
            None => match name.strip_prefix(b"llvm.dbg.") {
                Some(suffix) => self.append_debug_intrinsic(suffix, &call.operands[1..])?,
                None => return Ok(None),
            },
        }
        Ok(Some(self.add_placeholder_result(call.result_type)))
    }

    /// Records the error bound of the next instruction, from `call` or else from its callee.
    #[cold]
    fn add_max_error(&mut self, call: &Call) -> Result<()> {
        let module = self.module;
        let declared = self.pool.as_global(call.operands[0]).map_or(&[][..], |id| &module.attributes_of(id).strings);
        let pair = call.string_attributes.iter().chain(declared).find(|pair| module.bytes(pair.0) == MAX_ERROR_KEY);
        let Some(text) = call.inline_max_error.or(pair.map(|pair| module.bytes(pair.1))) else { return Ok(()) };
        // clang writes some bounds as C literals, such as `4.0f`.
        let bound = str::from_utf8(text).ok().and_then(|text| text.trim_end_matches('f').parse().ok());
        let bound = bound.ok_or_else(|| {
            error!(Invalid, "fpbuiltin-max-error: expected a number, found \"{}\"", text.escape_ascii())
        })?;
        self.max_errors.push((self.insts.len() as u32, bound));
        Ok(())
    }

    /// The result of a dropped call. A void result has no uses, and only operand bundles, also dropped, use a token.
    fn add_placeholder_result(&mut self, ty: Ty) -> TypedValue {
        let constant_type = if ty == Ty::VOID || ty == Ty::TOKEN { Ty::I1 } else { ty };
        TypedValue { value: self.pool.add(constant_type, spirant_ir::Constant::Poison), ty }
    }

    #[inline(always)]
    fn append_intrinsic(&mut self, id: Intrinsic, call: &Call<'a, '_>) -> Result<TypedValue> {
        let (args, mut aligns) = (&call.operands[1..], [Align::ONE; 2]);
        if call.arg_attributes.iter().any(|attributes| attributes.align.is_some()) {
            let pointers = id.param_codes().iter().zip(call.arg_attributes).filter(|it| is_pointer_code(it.0));
            for (align, (_, attributes)) in aligns.iter_mut().zip(pointers) {
                *align = attributes.align.unwrap_or_default();
            }
        }
        match upgrade::find_signature_change(id, args.len()) {
            None => self.append_allocated(Op::Intrinsic { id, aligns }, call.result_type, call.flags, args),
            Some(change) => self.append_upgraded_intrinsic(id, aligns, change, call),
        }
    }

    #[inline(never)]
    fn append_upgraded_intrinsic(
        &mut self,
        id: Intrinsic,
        mut aligns: [Align; 2],
        change: SignatureChange,
        call: &Call,
    ) -> Result<TypedValue> {
        let mut args = ArenaVec::from_iter_in(call.operands[1..].iter().copied(), self.arena);
        match change {
            SignatureChange::AlignArgument(index) => {
                let Some(bytes) = self.pool.as_bits(args.remove(index)) else {
                    bail!(Invalid, "argument {} of llvm.{}: expected a constant alignment", index + 1, id.name());
                };
                let accessed = if call.result_type == Ty::VOID { self.type_of(args[0]) } else { call.result_type };
                let align = match bytes {
                    0 if accessed.is_vector() => self.pool.abi_align(accessed.scalar()),
                    _ => Align::from_bytes(bytes.max(1))?,
                };
                let pointer_count = id.param_codes().iter().filter(|code| is_pointer_code(code)).count();
                aligns.iter_mut().take(pointer_count).for_each(|slot| *slot = align);
            }
            SignatureChange::SizeArgument => {
                // A lifetime marker now applies to a whole `alloca`. LLVM drops one on any other pointer.
                args.remove(0);
                args[0] = strip_pointer_casts(self.pool, &self.insts, args[0]);
                if !args[0].as_inst().is_some_and(|index| matches!(self.insts[index].op, Op::Alloca { .. })) {
                    self.drop_instruction();
                    return Ok(self.add_placeholder_result(call.result_type));
                }
            }
            SignatureChange::MissingArguments(ty, count) => {
                let ty = ty.unwrap_or_else(|| self.type_of(args[1]));
                args.resize(count, self.pool.add(ty, spirant_ir::Constant::Zero));
            }
        }
        self.append_allocated(Op::Intrinsic { id, aligns }, call.result_type, call.flags, args.into_bump_slice())
    }
}

fn is_pointer_code(code: &u8) -> bool {
    matches!(code, b'p' | b'P')
}
