//! Replaces the parameters of an entry point with loads of its arguments, and makes each function copy its `byval`
//! parameters, which Vulkan has no attribute for.

use super::images::{build_image_argument, build_sampler_argument};
use super::interface::{ArgumentLayout, ArgumentSlot, UNIFORM_STRIDE};
use super::{Array, VulkanSymbol};
use crate::PassContext;
use bumpalo::Bump;
use spirant_ir::edit::Editor;
use spirant_ir::{Align, BlockId, Body, Builder, CastOp, Cfg, Flags, IntPredicate, Intrinsic, Op, ParamAttributes};
use spirant_ir::{ParamFlags, Pool, Result, SymbolIndex, Ty, Value, bail};
use spirant_link::Symbol;

pub(crate) fn convert_parameters<'a>(
    body: &Body<'a>,
    _: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let abi = context.get_abi(context.symbol);
    let attributes = context.module().attributes_of(body.function);
    let by_value = ParamFlags::BY_VAL | if abi.is_entry_point { ParamFlags::BY_REF } else { ParamFlags::empty() };
    let get_copied =
        |index| Some(attributes.param(index)).filter(|given| abi.has_attributes && given.flags.intersects(by_value));
    if !abi.is_entry_point && (0..body.params).all(|index| get_copied(index).is_none()) {
        return Ok(None);
    }
    let layout = abi.is_entry_point.then(|| ArgumentLayout::compute(context, abi.prototype)).transpose()?;
    let mut editor = Editor::new(body, pool, arena);
    let anchor = Value::inst(body.range(BlockId::ENTRY).start);
    for (index, param) in body.insts[..body.params].iter().enumerate() {
        let copied = get_copied(index);
        let Some(layout) = &layout else {
            if let Some(given) = copied {
                // The copy reads a new parameter, because every use of the old one becomes the copy.
                let source = editor.replace_parameter(index);
                let copy = editor.insert_before(anchor, |b| build_copy(b, source, given.align, given, param.ty));
                editor.replace_uses(Value::inst(index), copy);
            }
            continue;
        };
        let Some(&slot) = layout.slots.get(index) else { bail!(Unsupported, "a kernel cannot be variadic") };
        let argument = Argument { context, kernel: abi.prototype, ty: param.ty, copied };
        let value = editor.insert_before(anchor, |b| argument.build_value(b, slot))?;
        editor.replace_uses(Value::inst(index), value);
    }
    if abi.is_entry_point {
        editor.remove_parameters();
    }
    Ok(Some(editor.finish()))
}

/// Copies the pointee of a parameter with the attributes `given` to the frame. Returns its address as a `ty`.
fn build_copy(b: &mut Builder, source: Value, source_align: Option<Align>, given: ParamAttributes, ty: Ty) -> Value {
    let allocated = given.pointee.unwrap_or(Ty::I8);
    let natural = b.pool.abi_align(allocated);
    let (align, one) = (given.align.unwrap_or(natural).max(natural), b.int(Ty::I32, 1));
    let copy = b.inst(Op::Alloca { allocated, align }, Ty::ptr(0), &[one]);
    let (length, is_volatile) = (b.int(Ty::I64, b.pool.alloc_size(allocated) as i64), b.zero(Ty::I1));
    let op = Op::Intrinsic { id: Intrinsic::Memcpy, aligns: [align, source_align.unwrap_or(Align::ONE)] };
    b.inst(op, Ty::VOID, &[copy, source, length, is_volatile]);
    b.cast(CastOp::AddrSpaceCast, copy, ty)
}

struct Argument<'c> {
    context: &'c PassContext<'c>,
    kernel: Symbol,
    ty: Ty,
    /// The attributes of a `byval` or `byref` parameter.
    copied: Option<ParamAttributes>,
}

impl Argument<'_> {
    fn build_symbol_address(&self, b: &mut Builder, symbol: VulkanSymbol, ty: Ty) -> Value {
        b.inst(Op::SymbolAddress(SymbolIndex(self.context.intern_vulkan_symbol(symbol).0)), ty, &[])
    }

    /// Returns the address of the bytes at `offset` in the uniform buffer or in the push constants, and its alignment.
    fn locate_bytes(&self, b: &mut Builder, is_uniform: bool, offset: u32) -> (Value, Align) {
        let array = if is_uniform { Array::Uniforms(self.kernel) } else { Array::PushConstants(self.kernel) };
        let block = self.build_symbol_address(b, VulkanSymbol::Array { array, element: Ty::I32 }, Ty::ptr(2));
        (b.offset(block, offset.into()), Align::natural(UNIFORM_STRIDE.into()).at_offset(offset.into()))
    }

    fn load_word(&self, b: &mut Builder, is_uniform: bool, offset: u32) -> Value {
        let (pointer, align) = self.locate_bytes(b, is_uniform, offset);
        b.load(Ty::I32, pointer, align, Flags::empty())
    }

    fn build_value(&self, b: &mut Builder, slot: ArgumentSlot) -> Result<Value> {
        let ((pointer, align), is_address) = match slot {
            ArgumentSlot::Local(slot) => {
                return Ok(self.build_symbol_address(b, VulkanSymbol::DynamicLocal(slot), self.ty));
            }
            ArgumentSlot::Image { binding, is_uniform, offset, .. } => {
                let format = [offset, offset + 4].map(|offset| self.load_word(b, is_uniform, offset));
                return Ok(build_image_argument(b, self.ty, binding, format));
            }
            ArgumentSlot::Sampler { offset, .. } => {
                let mask = self.load_word(b, false, offset);
                return Ok(build_sampler_argument(b, self.ty, mask));
            }
            ArgumentSlot::Bytes { is_uniform, offset, is_address, .. } => {
                (self.locate_bytes(b, is_uniform, offset), is_address)
            }
        };
        Ok(match self.copied {
            Some(given) => build_copy(b, pointer, Some(align), given, self.ty),
            // A host can pass nothing but global memory, whatever the address space.
            None if is_address && self.ty != Ty::ptr(2) => {
                let address = b.load(Ty::ptr(1), pointer, align, Flags::empty());
                b.cast(CastOp::AddrSpaceCast, address, self.ty)
            }
            None if self.ty == Ty::I1 => {
                let byte = b.load(Ty::I8, pointer, align, Flags::empty());
                b.icmp_imm(IntPredicate::Ne, byte, 0)
            }
            None => b.load(self.ty, pointer, align, Flags::empty()),
        })
    }
}
