//! Call and invoke records.

use super::Decoder;
use crate::assemble::{Call, TypedValue, check_bundle};
use crate::bitcode::operands::{OperandReader, Operands, get_entry};
use crate::bitcode::operators::decode_fast_math_flags;
use spirant_ir::{ArenaVec, Flags, Result, Ty, Value, bail};

/// Bits of the operand that holds the calling convention.
const HAS_SIGNATURE: u64 = 1 << 15;
const HAS_FAST_MATH: u64 = 1 << 17;
const INVOKE_HAS_SIGNATURE: u64 = 1 << 13;

impl<'a> Decoder<'a, '_, '_, '_> {
    #[inline(always)]
    pub(super) fn decode_call(&mut self, operands: &mut impl OperandReader) -> Result<()> {
        let (attribute_list, markers) = (operands.read()?, operands.read()?);
        let flags =
            if markers & HAS_FAST_MATH == 0 { Flags::empty() } else { decode_fast_math_flags(operands.read()?) };
        self.decode_call_operands(attribute_list, flags, markers & HAS_SIGNATURE != 0, operands)
    }

    #[cold]
    pub(super) fn decode_invoke(&mut self, operands: &mut Operands) -> Result<()> {
        let [attribute_list, markers, normal_destination, _unwind_destination] = operands.read_array()?;
        self.decode_call_operands(attribute_list, Flags::empty(), markers & INVOKE_HAS_SIGNATURE != 0, operands)?;
        self.assembler.append_invoke_branch(self.get_block(normal_destination)?)?;
        self.buffers.origins.add_inserted_record(self.assembler.inst_count());
        Ok(())
    }

    /// Decodes a call from its function type onwards.
    #[inline(always)]
    fn decode_call_operands(
        &mut self,
        attribute_list: u64,
        flags: Flags,
        has_signature: bool,
        operands: &mut impl OperandReader,
    ) -> Result<()> {
        let (module, signature) = (&self.index.module, self.read_type(operands)?);
        let Some((result_type, params, is_variadic)) = module.pool.signature(signature).filter(|_| has_signature)
        else {
            bail!(Malformed, "call record: expected an explicit function type");
        };
        let callee = self.read_typed_value(operands)?.value;
        if !self.buffers.bundle_tags.is_empty() {
            self.check_bundles(callee)?;
        }
        // Dropping a debug intrinsic here saves decoding its metadata operands.
        if params.first() == Some(&Ty::METADATA)
            && !self.options.debug
            && result_type == Ty::VOID
            && self.assembler.callee_name(callee).starts_with(b"llvm.dbg.")
        {
            self.assembler.drop_instruction();
            self.buffers.origins.add_dropped_record(self.assembler.inst_count());
            return Ok(());
        }
        let mut args = self.arena.alloc_slice_fill_copy(1 + params.len(), callee);
        for (arg, &ty) in args[1..].iter_mut().zip(params) {
            *arg = match ty {
                Ty::METADATA | Ty::LABEL => self.decode_metadata_argument(operands.read()?, ty)?,
                _ => self.read_value(operands, ty)?,
            };
        }
        if !operands.is_at_end() {
            if !is_variadic {
                bail!(Malformed, "call record: expected {} arguments, found more", params.len());
            }
            let mut buffer = std::mem::take(&mut self.buffers.record);
            args = self.append_variadic_arguments(args, &mut operands.collect_rest(&mut buffer))?;
            self.buffers.record = buffer;
        }
        let Some(attributes) = module.attribute_list(attribute_list) else {
            bail!(Malformed, "attribute list {attribute_list} is not defined");
        };
        let call = Call {
            result_type,
            flags,
            operands: args,
            arg_attributes: &attributes.params,
            result_attributes: &attributes.result,
            string_attributes: &attributes.strings,
            inline_max_error: None,
            fixed_arg_count: params.len(),
        };
        let result = self.assembler.append_call(signature, &call)?;
        self.define_optional_result(result);
        Ok(())
    }

    /// Defines the `result` of a record that may be void or may have been dropped.
    #[inline(always)]
    pub(super) fn define_optional_result(&mut self, result: TypedValue) {
        if self.assembler.last_origin().is_none() {
            self.record_dropped_instruction(result.ty);
        }
        self.define_result(result);
    }

    #[inline(never)]
    fn record_dropped_instruction(&mut self, result_type: Ty) {
        self.buffers.origins.add_dropped_record(self.assembler.inst_count());
        self.buffers.alias_ids.extend((result_type != Ty::VOID).then(|| self.values.next_id()));
    }

    #[inline(never)]
    fn decode_metadata_argument(&mut self, distance: u64, ty: Ty) -> Result<Value> {
        if ty == Ty::LABEL {
            bail!(Unsupported, "call arguments of type label are unsupported");
        }
        self.decode_metadata_operand(self.values.to_absolute(distance))
    }

    #[cold]
    fn append_variadic_arguments(
        &mut self,
        args: &[Value],
        operands: &mut impl OperandReader,
    ) -> Result<&'a mut [Value]> {
        let mut args = ArenaVec::from_iter_in(args.iter().copied(), self.arena);
        while !operands.is_at_end() {
            args.push(self.read_typed_value(operands)?.value);
        }
        Ok(args.into_bump_slice_mut())
    }

    #[cold]
    fn check_bundles(&mut self, callee: Value) -> Result<()> {
        while let Some(id) = self.buffers.bundle_tags.pop() {
            let Some(&tag) = get_entry(&self.index.bundle_tags, id) else {
                bail!(Malformed, "operand bundle tag {id} is not defined");
            };
            check_bundle(self.index.module.bytes(tag), self.assembler.callee_name(callee))?;
        }
        Ok(())
    }
}
