//! The pass `images`: expands image instructions to accesses of descriptors.
//!
//! A Vulkan instruction names its descriptor. If a handle may be several images, the instruction becomes a `switch` on
//! its binding, with one case for each.

mod descriptor;
mod handles;
mod sampling;
mod types;

pub(crate) use handles::convert_handles;
pub(super) use handles::{build_image_argument, build_sampler_argument};
pub(crate) use types::Handle;
pub use types::{ChannelType, DescriptorType, ImageType, is_image_or_sampler};

use super::expansion::{expand_selected, join_lanes, split_lanes};
use super::interface::{ArgumentLayout, ArgumentSlot};
use super::shader_op::{ShaderOp, get_core_opcode};
use crate::builtins::control_flow::collect_sources;
use crate::builtins::{FIRST_CHANNEL_ORDER, FIRST_DATA_TYPE};
use crate::{PassContext, ProgramContext};
use bumpalo::Bump;
use descriptor::Descriptor;
use hashbrown::HashMap;
use sampling::Sampling;
use spirant_grammar::spirv::{ImageOperands, Op as CoreOp};
use spirant_ir::{BinOp, Body, Builder, CastOp, Cfg, Inst, Op, Pool, Result, Ty, Value, bail};
use spirant_link::Symbol;
use std::collections::BTreeSet;

/// The bindings of the image arguments of one or more kernels, by type.
#[derive(Default)]
pub(crate) struct ImageBindings(HashMap<ImageType, BTreeSet<u32>>);

impl ImageBindings {
    /// A kernel whose arguments have no layout is skipped, because it is an error by itself if it is translated.
    fn collect(context: &ProgramContext, kernels: impl Iterator<Item = Symbol>) -> Self {
        let mut bindings = Self::default();
        for slot in kernels.flat_map(|kernel| ArgumentLayout::compute(context, kernel)).flat_map(|layout| layout.slots)
        {
            if let ArgumentSlot::Image { ty, binding, .. } = slot {
                bindings.0.entry(ty).or_default().insert(binding);
            }
        }
        bindings
    }
}

fn is_image_instruction(inst: &Inst) -> bool {
    use CoreOp::*;
    get_core_opcode(inst.op).is_some_and(|op| {
        matches!(op, SampledImage | ImageSampleExplicitLod | ImageRead | ImageWrite)
            || (ImageQueryFormat..=ImageQuerySamples).contains(&op)
    })
}

pub(crate) fn expand_images<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_selected =
        |inst: &Inst| is_image_instruction(inst) || ShaderOp::ImageHandle.match_instruction(inst).is_some();
    let mut expansion = ImageExpansion { context, body, own_bindings: None };
    expand_selected((body, cfg), pool, arena, is_selected, |b, inst, old| expansion.expand_instruction(b, inst, old))
}

struct ImageExpansion<'e> {
    context: &'e PassContext<'e>,
    body: &'e Body<'e>,
    /// Those of the function, if it is an entry point. Computed on demand.
    own_bindings: Option<ImageBindings>,
}

impl ImageExpansion<'_> {
    fn expand_instruction(&mut self, b: &mut Builder, inst: &Inst, old: &Inst) -> Result<Value> {
        if let Some(&[binding, format]) = ShaderOp::ImageHandle.match_instruction(inst) {
            return Ok(b.binary_imm(BinOp::Or, format, binding.index() as i64));
        }
        let (Some(op), &[mut handle, ref args @ .., ty]) = (get_core_opcode(inst.op), inst.args) else {
            unreachable!("the pass `image-handles` adds the type to the image operand");
        };
        let (mut old_handle, mut sampler) = (old.args[0], None);
        match op {
            CoreOp::SampledImage => {
                return Ok(b.compose(Ty::I64.with_lanes(2), &[handle, args[0]]));
            }
            CoreOp::ImageQueryOrder | CoreOp::ImageQueryFormat => {
                let (shift, first) = match op {
                    CoreOp::ImageQueryOrder => (handles::CHANNEL_ORDER_SHIFT, FIRST_CHANNEL_ORDER),
                    _ => (handles::DATA_TYPE_SHIFT, FIRST_DATA_TYPE),
                };
                let field = extract_field(b, handle, shift);
                let number = b.binary_imm(BinOp::Sub, field, first.into());
                return Ok(b.resize(number, inst.ty, false));
            }
            CoreOp::ImageSampleExplicitLod => {
                let is_combined = |inst: &&Inst| get_core_opcode(inst.op) == Some(CoreOp::SampledImage);
                let Some(combined) = self.body.definition(old_handle).filter(is_combined) else {
                    bail!(Unsupported, "sampled image: expected the result of OpSampledImage on Vulkan");
                };
                // A constant sampler stays one, so that its tests are folded.
                let own = Some(combined.args[1]).filter(|it| it.is_constant()).unwrap_or_else(|| b.extract(handle, 1));
                (handle, old_handle, sampler) = (b.extract(handle, 0), combined.args[0], Some(own));
            }
            _ => {}
        }
        let ty = ImageType::from_literal(ty);
        let access = Access::decode(b.pool, op, ty, (inst.ty, args))?;
        let bindings = self.trace_bindings(old_handle).unwrap_or_else(|| self.list_bindings(ty));
        let (context, is_shared) = (self.context, bindings.len() > 1 || !self.is_entry_point());
        Ok(build_dispatch(b, handle, &bindings, inst.ty, |b, binding| {
            let image = Descriptor::new(context, binding, ty, access.get_channel_type(b), is_shared);
            match sampler {
                Some(sampler) => access.build_sample(b, image, handle, sampler),
                None => access.build_direct_access(b, image),
            }
        }))
    }

    fn is_entry_point(&self) -> bool {
        self.context.get_abi(self.context.symbol).is_entry_point
    }

    /// Returns the bindings that `handle` may have, through phis and selects; `None` if it has any other source.
    fn trace_bindings(&self, handle: Value) -> Option<BTreeSet<u32>> {
        let sources = collect_sources(self.body, handle, |value| value)?;
        // A constant is an undefined image.
        let definitions = sources.into_iter().filter_map(|source| self.body.definition(source));
        definitions.map(|inst| Some(ShaderOp::ImageHandle.match_instruction(inst)?[0].index() as u32)).collect()
    }

    /// Returns the binding of each argument of type `ty` that can reach the function.
    fn list_bindings(&mut self, ty: ImageType) -> BTreeSet<u32> {
        let context = self.context;
        let bindings = if self.is_entry_point() {
            let kernel = context.get_abi(context.symbol).prototype;
            &*self.own_bindings.get_or_insert_with(|| ImageBindings::collect(context, [kernel].into_iter()))
        } else {
            let symbols = (0..context.global_count() as u32).map(Symbol);
            let kernels = symbols.filter(|&symbol| context.is_kernel(symbol) && context.is_definition(symbol));
            context.image_bindings.get_or_init(|| ImageBindings::collect(context, kernels))
        };
        bindings.0.get(&ty).cloned().unwrap_or_default()
    }
}

/// Returns the 16 bits of `handle` from `shift`, as an `i32`.
fn extract_field(b: &mut Builder, handle: Value, shift: i64) -> Value {
    let shifted = b.binary_imm(BinOp::LShr, handle, shift);
    let word = b.resize(shifted, Ty::I32, false);
    b.binary_imm(BinOp::And, word, 0xffff)
}

/// Builds `build_case` for whichever of `bindings` is that of `handle`. Its result has the type `ty`.
fn build_dispatch(
    b: &mut Builder,
    handle: Value,
    bindings: &BTreeSet<u32>,
    ty: Ty,
    build_case: impl Fn(&mut Builder, u32) -> Value,
) -> Value {
    match (bindings.first(), bindings.len()) {
        (None, _) => return if ty == Ty::VOID { handle } else { b.poison(ty) },
        (Some(&binding), 1) => return build_case(b, binding),
        _ => {}
    }
    let cases: Vec<_> = bindings.iter().map(|&binding| (binding, b.new_block())).collect();
    let mut operands = vec![b.resize(handle, Ty::I32, false), cases[0].1.into()];
    operands.extend(cases[1..].iter().flat_map(|&(binding, block)| [b.int(Ty::I32, binding.into()), block.into()]));
    b.inst(Op::Switch, Ty::VOID, &operands);
    let (merge, mut incoming) = (b.new_block(), Vec::new());
    for (binding, block) in cases {
        b.start_block(block);
        incoming.extend([build_case(b, binding), b.current_block().into()]);
        b.br(merge);
    }
    b.start_block(merge);
    if ty == Ty::VOID { handle } else { b.inst(Op::Phi, ty, &incoming) }
}

/// An image instruction without its image.
struct Access<'v> {
    op: CoreOp,
    ty: Ty,
    /// The operands that precede the mask.
    operands: &'v [Value],
    mask: ImageOperands,
    /// A level, a sample or two gradients.
    parameters: &'v [Value],
}

impl<'v> Access<'v> {
    fn decode(pool: &Pool, op: CoreOp, image: ImageType, (ty, args): (Ty, &'v [Value])) -> Result<Self> {
        let (operands, rest) = args.split_at(args.len().min(if op == CoreOp::ImageWrite { 2 } else { 1 }));
        let mask = ImageOperands::from_bits_retain(rest.first().map_or(0, |mask| mask.index() as u32));
        let parameters = rest.get(1..).unwrap_or_default();
        if op == CoreOp::ImageWrite && !image.is_storage {
            bail!(Invalid, "OpImageWrite: expected a writable image, found a read-only {}", image.name());
        } else if matches!(op, CoreOp::ImageRead | CoreOp::ImageSampleExplicitLod) && image.is_write_only {
            bail!(Invalid, "Op{op:?}: expected a readable image, found a write-only {}", image.name());
        }
        let has_level = mask.contains(ImageOperands::LOD) && !pool.is_zero(parameters[0]);
        if has_level && image.is_storage && op != CoreOp::ImageSampleExplicitLod {
            bail!(Unsupported, "the mipmap level of a writable image: expected 0 on Vulkan, which binds one level");
        }
        Ok(Self { op, ty, operands, mask, parameters })
    }

    fn get_channel_type(&self, b: &Builder) -> ChannelType {
        let texel = match self.op {
            CoreOp::ImageWrite => b.type_of(self.operands[1]),
            CoreOp::ImageRead | CoreOp::ImageSampleExplicitLod => self.ty,
            _ => Ty::FLOAT,
        };
        match texel.is_float() {
            true => ChannelType::Float,
            false if self.mask.contains(ImageOperands::ZERO_EXTEND) => ChannelType::Unsigned,
            false => ChannelType::Signed,
        }
    }

    fn build_sample(&self, b: &mut Builder, image: Descriptor, handle: Value, sampler: Value) -> Value {
        let order = extract_field(b, handle, handles::CHANNEL_ORDER_SHIFT);
        let texel = Sampling::new(b, image, order, sampler, self.parameters).build_sample(b, self.operands[0]);
        convert_channels(b, texel, self.ty, image.channel_type)
    }

    fn build_direct_access(&self, b: &mut Builder, image: Descriptor) -> Value {
        let zero = b.zero(Ty::I32);
        let numbers = match self.op {
            CoreOp::ImageRead => {
                let coordinates = split_lanes(b, self.operands[0]);
                let texel = image.read_texel(b, &coordinates, self.parameters.first().copied().unwrap_or(zero));
                return convert_channels(b, texel, self.ty, image.channel_type);
            }
            CoreOp::ImageWrite => {
                let coordinates = split_lanes(b, self.operands[0]);
                let texel = convert_channels(b, self.operands[1], image.texel_type(), image.channel_type);
                return image.write_texel(b, &coordinates, texel);
            }
            CoreOp::ImageQueryLevels => image.query_level_count(b),
            CoreOp::ImageQuerySamples => image.query_sample_count(b),
            _ => {
                let level = self.operands.first().map_or(zero, |&level| b.resize(level, Ty::I32, false));
                let sizes = image.query_size(b, level);
                join_lanes(b, &sizes)
            }
        };
        b.resize(numbers, self.ty, false)
    }
}

/// Converts a texel to the lane count and the width of `ty`. Further lanes are zero.
fn convert_channels(b: &mut Builder, mut texel: Value, ty: Ty, channel_type: ChannelType) -> Value {
    let from = b.type_of(texel);
    if from.lanes() != ty.lanes() {
        let mut lanes = split_lanes(b, texel);
        lanes.resize(ty.lanes().max(1) as usize, b.zero(from.scalar()));
        texel = join_lanes(b, &lanes);
    }
    match channel_type {
        ChannelType::Float => b.cast(if from.bits() < ty.bits() { CastOp::FpExt } else { CastOp::FpTrunc }, texel, ty),
        _ => b.resize(texel, ty, channel_type == ChannelType::Signed),
    }
}
