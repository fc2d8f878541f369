//! Images and samplers.

use super::expander::{Arg, Expander, build_unchecked};
use super::types::{TypeSet, get_handle_name, intern_target_type, rename_target_type};
use crate::rewrite::{LiveInstructions, rewrite_body};
use bumpalo::Bump;
use spirant_grammar::spirv::{Dim, ImageOperands, Op};
use spirant_ir::{BinOp, Body, Cfg, Compound, Op as IrOp, Pool, Result, SpirvOp, Ty, Value, bail, error, print};

/// `CLK_SNORM_INT8` and `CLK_R`, which are 0 in SPIR-V.
pub(crate) const FIRST_DATA_TYPE: u16 = 0x10d0;
pub(crate) const FIRST_CHANNEL_ORDER: u16 = 0x10b0;

const IMAGE: &str = "spirv.Image";
const SAMPLED_IMAGE: &str = "spirv.SampledImage";
const SAMPLED_COORDINATES: TypeSet = TypeSet::INT32S.union(TypeSet::SINGLES);
const EXTENSIONS: ImageOperands = ImageOperands::SIGN_EXTEND.union(ImageOperands::ZERO_EXTEND);

#[derive(Clone, Copy)]
pub(super) enum ImageFunction {
    Read {
        is_unsigned: bool,
    },
    Write {
        is_unsigned: bool,
    },
    /// The width, height or depth.
    Extent(u8),
    Extents,
    LayerCount,
    /// A query, and the OpenCL C value of its result 0.
    Channel(Op, u16),
    /// A query that is one instruction.
    Query(Op),
    /// A sampler from a constant initializer.
    SamplerInitializer,
}

pub(super) fn resolve_name(name: &str) -> Option<ImageFunction> {
    use ImageFunction::*;
    Some(match name {
        "read_imagef" | "read_imageh" | "read_imagei" => Read { is_unsigned: false },
        "read_imageui" => Read { is_unsigned: true },
        "write_imagef" | "write_imageh" | "write_imagei" => Write { is_unsigned: false },
        "write_imageui" => Write { is_unsigned: true },
        "get_image_width" => Extent(0),
        "get_image_height" => Extent(1),
        "get_image_depth" => Extent(2),
        "get_image_dim" => Extents,
        "get_image_array_size" => LayerCount,
        "get_image_channel_data_type" => Channel(Op::ImageQueryFormat, FIRST_DATA_TYPE),
        "get_image_channel_order" => Channel(Op::ImageQueryOrder, FIRST_CHANNEL_ORDER),
        "get_image_num_mip_levels" => Query(Op::ImageQueryLevels),
        "get_image_num_samples" => Query(Op::ImageQuerySamples),
        _ => return None,
    })
}

impl ImageFunction {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        let mut rest = args;
        let [first] = x.take_args(&mut rest)?;
        match self {
            Self::Read { is_unsigned } => Image::new(x, first, IMAGE)?.expand_read(x, ty, is_unsigned, rest),
            Self::Write { is_unsigned } => Image::new(x, first, IMAGE)?.expand_write(x, ty, is_unsigned, rest),
            _ if !rest.is_empty() => Err(x.make_count_error(args, 1)),
            Self::Extent(axis) => Image::new(x, first, IMAGE)?.query_size_lane(x, ty, Some(axis.into())),
            Self::LayerCount => Image::new(x, first, IMAGE)?.query_size_lane(x, ty, None),
            Self::Extents => Image::new(x, first, IMAGE)?.query_extents(x),
            Self::Channel(op, first_value) => {
                let number = x.build_core(op, Ty::I32, args)?;
                Ok(x.binary_imm(BinOp::Add, number, first_value.into()))
            }
            Self::Query(op) => expand_instruction(x, op, ty, false, args),
            Self::SamplerInitializer => build_constant_sampler(x, first).map(|sampler| sampler.value),
        }
    }
}

/// Builds the sampler for a mask of `CLK_NORMALIZED_COORDS_*`, `CLK_ADDRESS_*` and `CLK_FILTER_*`.
fn build_constant_sampler(x: &mut Expander, mask: Arg) -> Result<Arg> {
    const MAX_ADDRESSING_MODE: u32 = 4;
    const FILTER_LINEAR: u32 = 0x20;
    let Some(bits) = x.get_constant(mask) else {
        bail!(Unsupported, "argument {}: expected a constant sampler initializer, found a variable", mask.position);
    };
    let (normalized, addressing, filter) = (bits & 1, bits >> 1 & 7, u32::from(bits & FILTER_LINEAR != 0));
    if addressing > MAX_ADDRESSING_MODE {
        return Err(x.make_value_error(mask, "a sampler initializer with a valid addressing mode"));
    }
    let ty = intern_target_type(x.pool, "spirv.Sampler")?;
    let sampler = build_unchecked(x, Op::ConstantSampler, ty, &[addressing, normalized, filter].map(Value::literal));
    Ok(x.derive_arg(mask, sampler))
}

/// Returns `ZeroExtend` for an unsigned integer texel, if the target has that image operand.
fn get_extension_operand(x: &Expander, texel: Ty, is_unsigned: bool) -> ImageOperands {
    let is_extended = is_unsigned && texel.is_int() && x.target.legality.texel_extension;
    if is_extended { ImageOperands::ZERO_EXTEND } else { ImageOperands::NONE }
}

/// An image argument and the parameters of its type.
#[derive(Clone, Copy)]
struct Image {
    arg: Arg,
    sampled_type: Ty,
    dimension_count: u32,
    is_arrayed: bool,
    is_multisampled: bool,
    is_buffer: bool,
}

impl Image {
    /// `type_name` is [`IMAGE`] or [`SAMPLED_IMAGE`].
    fn new(x: &Expander, arg: Arg, type_name: &str) -> Result<Self> {
        if let Some(Compound::Target { types, ints: &[dim, _, arrayed, multisampled, ..], .. }) =
            x.pool.compound(arg.ty)
            && get_handle_name(x.pool, arg.ty) == Some(type_name.as_bytes())
            && let Some(dim @ (Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimBuffer)) = Dim::from_u32(dim)
        {
            let is_buffer = dim == Dim::DimBuffer;
            return Ok(Self {
                arg,
                sampled_type: types.first().copied().unwrap_or(Ty::VOID),
                dimension_count: if is_buffer { 1 } else { dim as u32 + 1 },
                is_arrayed: arrayed != 0,
                is_multisampled: multisampled != 0,
                is_buffer,
            });
        }
        Err(x.make_type_error(arg, format_args!("a target({type_name:?}) with Dim 1D, 2D, 3D or Buffer")))
    }

    fn coordinate_count(self) -> u32 {
        self.dimension_count + u32::from(self.is_arrayed)
    }

    fn has_levels(self) -> bool {
        !self.is_multisampled && !self.is_buffer
    }

    fn gradient_type(self) -> Ty {
        Ty::FLOAT.with_lanes(if self.dimension_count > 1 { self.dimension_count } else { 0 })
    }

    fn check_kind(self, x: &Expander, is_accepted: bool, expected: &str) -> Result<()> {
        if is_accepted { Ok(()) } else { Err(x.make_type_error(self.arg, expected)) }
    }

    fn check_has_levels(self, x: &Expander) -> Result<()> {
        self.check_kind(x, self.has_levels(), "an image that is neither multisampled nor a buffer")
    }

    fn check_coordinate(self, x: &Expander, coordinate: Arg, types: TypeSet) -> Result<()> {
        let lane_counts = &[0, 2, 3, 4][self.coordinate_count() as usize - 1..];
        x.check_type(coordinate, types.with_lanes(lane_counts))
    }

    /// Checks the image operands `mask` and their `parameters` against the instruction and the image type.
    fn check_operands(self, x: &Expander, op: Op, mask: ImageOperands, parameters: &[Arg]) -> Result<()> {
        let is_sampling = op == Op::ImageSampleExplicitLod;
        let expected: Option<&[Ty]> = match mask - EXTENSIONS - ImageOperands::NONTEMPORAL {
            _ if mask.contains(EXTENSIONS) => None,
            ImageOperands::NONE if !is_sampling && !self.is_multisampled => Some(&[]),
            ImageOperands::SAMPLE if !is_sampling && self.is_multisampled => Some(&[Ty::I32]),
            ImageOperands::LOD if self.has_levels() => Some(&[if is_sampling { Ty::FLOAT } else { Ty::I32 }]),
            ImageOperands::GRAD if self.has_levels() && is_sampling => Some(&[self.gradient_type(); 2]),
            _ => None,
        };
        let Some(expected) = expected else {
            let image = print::ty(x.pool, self.arg.ty);
            bail!(Invalid, "image operand mask {:#x} is invalid for Op{op:?} on {image}", mask.bits());
        };
        if parameters.len() != expected.len() {
            return Err(x.make_count_error(parameters, expected.len()));
        }
        parameters.iter().zip(expected).try_for_each(|(&parameter, &ty)| x.check_exact_type(parameter, ty))
    }

    /// Builds a read, write or sample. `operands` are the coordinate and, for a write, the texel.
    fn build_access(
        self,
        x: &mut Expander,
        op: Op,
        ty: Ty,
        operands: &[Arg],
        (mask, parameters): (ImageOperands, &[Arg]),
    ) -> Result<Value> {
        let is_sampling = op == Op::ImageSampleExplicitLod;
        self.check_coordinate(x, operands[0], if is_sampling { SAMPLED_COORDINATES } else { TypeSet::INT32S })?;
        self.check_operands(x, op, mask, parameters)?;
        let texel = operands.get(1).map_or(ty, |texel| texel.ty);
        if ![Ty::VOID, texel.scalar()].contains(&self.sampled_type) {
            let (expected, found) = (print::ty(x.pool, self.sampled_type), print::ty(x.pool, texel));
            bail!(Invalid, "texel: expected lanes of the image's sampled type {expected}, found {found}");
        }
        let mask = (!mask.is_empty()).then(|| x.make_int32(mask.bits()));
        let args = x.concat_args(x.concat_args(&[self.arg], operands), x.concat_args(mask.as_slice(), parameters));
        if !is_sampling {
            return x.build_core(op, ty, args);
        }
        // The instruction's result has four lanes, even for a depth image.
        x.check_result_type(ty, TypeSet::NUMBERS.with_lanes(&[0, 4]))?;
        let texel = x.build_core(op, ty.with_lanes(4), args)?;
        Ok(if ty.is_vector() { texel } else { x.extract(texel, 0) })
    }

    fn expand_read(self, x: &mut Expander, ty: Ty, is_unsigned: bool, args: &[Arg]) -> Result<Value> {
        let extension = get_extension_operand(x, ty, is_unsigned);
        let mask = match *args {
            [sampler, coordinate, ref options @ ..] if sampler.ty.is_compound() => {
                return self.expand_sample(x, ty, extension, [sampler, coordinate], options);
            }
            [_] if !self.is_multisampled => extension,
            [_, _] if self.is_multisampled => extension | ImageOperands::SAMPLE,
            // SPIR 1.2 passes a sampler as an integer.
            [initializer, coordinate] if initializer.ty == Ty::I32 => {
                let sampler = build_constant_sampler(x, initializer)?;
                return self.expand_sample(x, ty, extension, [sampler, coordinate], &[]);
            }
            _ => return Err(x.make_count_error(args, 1 + usize::from(self.is_multisampled))),
        };
        self.build_access(x, Op::ImageRead, ty, &args[..1], (mask, &args[1..]))
    }

    /// `options` are nothing, a level of detail, or two gradients.
    fn expand_sample(
        self,
        x: &mut Expander,
        ty: Ty,
        mask: ImageOperands,
        args: [Arg; 2],
        options: &[Arg],
    ) -> Result<Value> {
        let [sampler, coordinate] = args;
        self.check_has_levels(x)?;
        let (level, parameters) = match *options {
            [] => (ImageOperands::LOD, &[Arg { value: x.zero(Ty::FLOAT), ty: Ty::FLOAT, position: 0 }][..]),
            [_] => (ImageOperands::LOD, options),
            [dx, dy] => (ImageOperands::GRAD, &[self.narrow_gradient(x, dx), self.narrow_gradient(x, dy)][..]),
            _ => return Err(x.make_count_range_error(options, 0, Some(2))),
        };
        let sampled_type = rename_target_type(x.pool, self.arg.ty, SAMPLED_IMAGE)?;
        let sampled = Self { arg: x.build_operand(Op::SampledImage, sampled_type, &[self.arg, sampler])?, ..self };
        sampled.build_access(x, Op::ImageSampleExplicitLod, ty, &[coordinate], (mask | level, parameters))
    }

    /// OpenCL C passes the gradient of a 3D image with four lanes, and SPIR-V takes three.
    fn narrow_gradient(self, x: &mut Expander, gradient: Arg) -> Arg {
        if self.dimension_count != 3 || gradient.ty != Ty::FLOAT.with_lanes(4) {
            return gradient;
        }
        let narrowed = x.shuffle(gradient.value, gradient.value, 0..3);
        x.derive_arg(gradient, narrowed)
    }

    fn expand_write(self, x: &mut Expander, ty: Ty, is_unsigned: bool, args: &[Arg]) -> Result<Value> {
        self.check_kind(x, !self.is_multisampled, "an image that is not multisampled")?;
        let (coordinate, texel, mask, parameters) = match *args {
            [coordinate, texel] => (coordinate, texel, ImageOperands::NONE, &[][..]),
            [coordinate, _, texel] => (coordinate, texel, ImageOperands::LOD, &args[1..2]),
            _ => return Err(x.make_count_range_error(args, 2, Some(3))),
        };
        let mask = mask | get_extension_operand(x, texel.ty, is_unsigned);
        self.build_access(x, Op::ImageWrite, ty, &[coordinate, texel], (mask, parameters))
    }

    /// Returns the extents, followed by the layer count if the image is arrayed.
    fn query_size(self, x: &mut Expander) -> Result<Value> {
        let ty = Ty::I32.with_lanes(if self.coordinate_count() > 1 { self.coordinate_count() } else { 0 });
        if !self.has_levels() {
            return x.build_core(Op::ImageQuerySize, ty, &[self.arg]);
        }
        let level = x.make_int32(0);
        x.build_core(Op::ImageQuerySizeLod, ty, &[self.arg, level])
    }

    /// Returns the extent along `axis`, or the layer count for `None`.
    fn query_size_lane(self, x: &mut Expander, ty: Ty, axis: Option<u32>) -> Result<Value> {
        match axis {
            Some(axis) => self.check_kind(x, axis < self.dimension_count, "an image that has the queried dimension")?,
            None => self.check_kind(x, self.is_arrayed, "an arrayed image")?,
        }
        x.check_result_type(ty, TypeSet::INTS.to_scalars())?;
        let size = self.query_size(x)?;
        let lane =
            if self.coordinate_count() > 1 { x.extract(size, axis.unwrap_or(self.dimension_count)) } else { size };
        Ok(x.resize(lane, ty, false))
    }

    /// Returns two extents, or three and a zero.
    fn query_extents(self, x: &mut Expander) -> Result<Value> {
        self.check_kind(x, self.dimension_count > 1, "a 2D or 3D image")?;
        let size = self.query_size(x)?;
        let zeros = x.zero(Ty::I32.with_lanes(self.coordinate_count()));
        let lanes = (0..self.dimension_count.next_power_of_two())
            .map(|axis| if axis < 3 { axis } else { self.coordinate_count() });
        Ok(x.shuffle(size, zeros, lanes))
    }
}

pub(super) fn is_image_instruction(op: Op) -> bool {
    use Op::*;
    matches!(op, ImageRead | ImageWrite | ImageSampleExplicitLod | SampledImage)
        || matches!(op, ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples)
}

/// Expands an image instruction whose operands are `args`. `is_unsigned` applies to the texel of a read or write.
pub(super) fn expand_instruction(x: &mut Expander, op: Op, ty: Ty, is_unsigned: bool, args: &[Arg]) -> Result<Value> {
    let mut rest = args;
    let [first] = x.take_args(&mut rest)?;
    let mut image = Image::new(x, first, if op == Op::ImageSampleExplicitLod { SAMPLED_IMAGE } else { IMAGE })?;
    let operands: &[Arg] = match op {
        Op::ImageRead | Op::ImageSampleExplicitLod => &x.take_args::<1>(&mut rest)?,
        Op::ImageWrite => &x.take_args::<2>(&mut rest)?,
        _ => return check_query(x, image, op, ty).and_then(|()| x.build_core(op, ty, args)),
    };
    let mut mask = match rest.split_off_first() {
        Some(&mask) => x.get_constant(mask).ok_or_else(|| x.make_value_error(mask, "a constant ImageOperands mask"))?,
        None => 0,
    };
    let texel = operands.get(1).map_or(ty, |texel| texel.ty);
    if mask & EXTENSIONS.bits() == 0 {
        mask |= get_extension_operand(x, texel, is_unsigned).bits();
    } else if !texel.is_int() {
        bail!(Invalid, "texel: SignExtend and ZeroExtend require integers, found {}", print::ty(x.pool, texel));
    }
    // A sampled image must be created in the block that uses it, and later passes may split blocks.
    if let Some(definition) = x.get_definition(first.value).filter(|inst| creates_sampled_image(inst.op))
        && first.value.index() + 1 != x.insts().len()
    {
        image.arg.value = x.inst(definition.op, definition.ty, definition.args);
    }
    image.build_access(x, op, ty, operands, (ImageOperands::from_bits_retain(mask), rest))
}

/// Checks that a query or `OpSampledImage` applies to `image` and has the result type `ty`.
fn check_query(x: &mut Expander, image: Image, op: Op, ty: Ty) -> Result<()> {
    match op {
        Op::SampledImage => {
            let expected = rename_target_type(x.pool, image.arg.ty, SAMPLED_IMAGE)?;
            return if ty == expected { Ok(()) } else { Err(x.make_result_error(ty, print::ty(x.pool, expected))) };
        }
        Op::ImageQueryLevels => return image.check_has_levels(x),
        Op::ImageQuerySamples => {
            return image.check_kind(x, image.is_multisampled && image.dimension_count == 2, "a multisampled 2D image");
        }
        Op::ImageQuerySizeLod => image.check_has_levels(x)?,
        _ => {}
    }
    let lane_count = if image.coordinate_count() > 1 { image.coordinate_count() } else { 0 };
    x.check_result_type(ty, TypeSet::INTS.with_lanes(&[lane_count]))
}

pub(super) fn creates_sampled_image(op: IrOp) -> bool {
    [Op::SampledImage, Op::ConvertHandleToSampledImageINTEL]
        .iter()
        .any(|&it| op == IrOp::Spirv(SpirvOp::Core(it as u16)))
}

/// Rejects a body in which a sampled image that a builtin creates is an operand of anything but an image instruction.
pub(super) fn check_sampled_image_uses(body: &Body) -> Result<()> {
    let is_created = |&arg: &Value| body.definition(arg).is_some_and(|inst| creates_sampled_image(inst.op));
    let is_invalid_use = |op| !matches!(op, IrOp::Spirv(_) | IrOp::Debug(_));
    match body.insts.iter().find(|inst| is_invalid_use(inst.op) && inst.args.iter().any(is_created)) {
        Some(user) => {
            let error =
                error!(Unsupported, "a sampled image can only be an argument of an image builtin; optimize the IR");
            Err(error.at(user.origin))
        }
        None => Ok(()),
    }
}

/// Deletes the sampled images whose uses were all rematerialized. A driver expands `OpSampledImage` only at a use, so
/// an unused one is an undefined symbol in an unoptimized build.
pub(super) fn remove_unused_sampled_images<'a>(body: Body<'a>, pool: &mut Pool, arena: &'a Bump) -> Result<Body<'a>> {
    let is_live = arena.alloc_slice_fill_iter(body.insts.iter().map(|inst| !creates_sampled_image(inst.op)));
    let operands = body.insts.iter().filter(|inst| !matches!(inst.op, IrOp::Debug(_))).flat_map(|inst| inst.args);
    operands.filter_map(|operand| operand.as_inst()).for_each(|index| is_live[index] = true);
    if !is_live.contains(&false) {
        return Ok(body);
    }
    rewrite_body(&body, &Cfg::new(&body, arena), pool, arena, &mut LiveInstructions(is_live))
}
