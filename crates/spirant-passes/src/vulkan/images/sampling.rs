//! Addressing and filtering as the OpenCL specification defines them, over reads of single texels.
//!
//! Vulkan's samplers cannot express them: an unnormalized one excludes arrays and 3D images, and a border color is either
//! an integer or a float. The tests of a constant sampler are folded.

use super::descriptor::Descriptor;
use super::types::ChannelType;
use crate::builtins::control_flow::build_branch;
use crate::vulkan::expansion::split_lanes;
use spirant_grammar::spirv::ImageChannelOrder;
use spirant_ir::{BinOp, Builder, CastOp, Flags, IntPredicate, Intrinsic, Op, Ty, Value};

/// A field of a sampler's mask, and one of its values.
type Property = (u64, u64);

const NORMALIZED: Property = (0x1, 0x1);
const CLAMP_TO_BORDER: Property = (0xe, 0x4);
const REPEAT: Property = (0xe, 0x6);
const MIRRORED_REPEAT: Property = (0xe, 0x8);
const NEAREST: Property = (0x30, 0x10);
const LINEAR: Property = (0x30, 0x20);

/// The channel orders whose border has an alpha of 1.
const OPAQUE_ORDERS: [ImageChannelOrder; 5] = {
    use ImageChannelOrder::*;
    [R, RG, RGB, Luminance, sRGB]
};

/// Returns the mask for the operands of `OpConstantSampler`.
pub(super) fn encode_sampler(addressing: u64, is_normalized: bool, is_linear: bool) -> u64 {
    u64::from(is_normalized) | addressing << 1 | if is_linear { LINEAR.1 } else { NEAREST.1 }
}

/// A coordinate of a texel.
#[derive(Clone, Copy)]
struct Index {
    /// The nearest coordinate in the image.
    clamped: Value,
    is_outside: Value,
}

/// One read through a sampler.
pub(super) struct Sampling {
    image: Descriptor,
    channel_order: Value,
    sampler: Value,
    level: Value,
    sizes: Vec<Value>,
}

impl Sampling {
    /// `parameters` are a level of detail or two gradients.
    pub fn new(b: &mut Builder, image: Descriptor, channel_order: Value, sampler: Value, parameters: &[Value]) -> Self {
        let level = choose_level(b, image, parameters);
        Self { image, channel_order, sampler, level, sizes: image.query_size(b, level) }
    }

    /// Returns the four channels at `coordinate`.
    pub fn build_sample(&self, b: &mut Builder, coordinate: Value) -> Value {
        let (ty, mut coordinates) = (self.image.ty, split_lanes(b, coordinate));
        let is_float = b.type_of(coordinate).is_float();
        let layer = ty.is_arrayed.then(|| {
            let (mut layer, count) = (coordinates[ty.dimension_count()], self.sizes[ty.dimension_count()]);
            if is_float {
                let (nearest, limit) = (apply_intrinsic(b, Intrinsic::RoundEven, &[layer]), convert_to_float(b, count));
                let nearest = clamp_position(b, nearest, limit);
                layer = b.cast(CastOp::FpToSi, nearest, Ty::I32);
            }
            clamp_index(b, layer, count)
        });
        coordinates.truncate(ty.dimension_count());
        if !is_float {
            return self.read_nearest(b, &coordinates, layer);
        }
        let positions: Vec<_> =
            coordinates.iter().zip(&self.sizes).map(|(&it, &size)| self.compute_position(b, it, size)).collect();
        // Linear filtering of integers is undefined.
        let is_linear =
            if self.image.channel_type == ChannelType::Float { self.test_sampler(b, LINEAR) } else { b.zero(Ty::I1) };
        build_branch(b, is_linear, |b, is_linear| {
            if is_linear {
                return self.read_linear(b, &positions, layer);
            }
            let indices: Vec<_> = positions.iter().map(|&position| split_position(b, position).0).collect();
            self.read_nearest(b, &indices, layer)
        })
    }

    fn test_sampler(&self, b: &mut Builder, (field, expected): Property) -> Value {
        if let Some(mask) = b.pool.as_bits(self.sampler) {
            return b.int(Ty::I1, (mask & field == expected).into());
        }
        let mask = b.resize(self.sampler, Ty::I32, false);
        let actual = b.binary_imm(BinOp::And, mask, field as i64);
        b.icmp_imm(IntPredicate::Eq, actual, expected as i64)
    }

    /// Returns the result of `transform` if the sampler has `property`, and otherwise `value`.
    fn apply_if(
        &self,
        b: &mut Builder,
        property: Property,
        value: Value,
        transform: impl FnOnce(&mut Builder) -> Value,
    ) -> Value {
        let condition = self.test_sampler(b, property);
        match b.pool.as_bits(condition) {
            Some(0) => value,
            Some(_) => transform(b),
            None => {
                let transformed = transform(b);
                b.select(condition, transformed, value)
            }
        }
    }

    /// Converts a coordinate to texels, from -1 to `size` + 1.
    fn compute_position(&self, b: &mut Builder, coordinate: Value, size: Value) -> Value {
        let coordinate = self.apply_if(b, REPEAT, coordinate, |b| {
            let whole = apply_intrinsic(b, Intrinsic::Floor, &[coordinate]);
            b.binary(BinOp::FSub, coordinate, whole)
        });
        let coordinate = self.apply_if(b, MIRRORED_REPEAT, coordinate, |b| {
            let half = apply_constant(b, BinOp::FMul, coordinate, 0.5);
            let period = apply_intrinsic(b, Intrinsic::RoundEven, &[half]);
            let origin = b.binary(BinOp::FAdd, period, period);
            let offset = b.binary(BinOp::FSub, coordinate, origin);
            apply_intrinsic(b, Intrinsic::FAbs, &[offset])
        });
        let size = convert_to_float(b, size);
        let position = self.apply_if(b, NORMALIZED, coordinate, |b| b.binary(BinOp::FMul, coordinate, size));
        clamp_position(b, position, size)
    }

    fn resolve_index(&self, b: &mut Builder, index: Value, size: Value) -> Index {
        let index = self.apply_if(b, REPEAT, index, |b| {
            let (is_below, is_above) =
                (b.icmp_imm(IntPredicate::Slt, index, 0), b.icmp(IntPredicate::Sge, index, size));
            let (raised, lowered) = (b.add(index, size), b.sub(index, size));
            let index = b.select(is_below, raised, index);
            b.select(is_above, lowered, index)
        });
        Index { clamped: clamp_index(b, index, size), is_outside: b.icmp(IntPredicate::Uge, index, size) }
    }

    fn read_nearest(&self, b: &mut Builder, indices: &[Value], layer: Option<Value>) -> Value {
        let indices: Vec<_> =
            indices.iter().zip(&self.sizes).map(|(&it, &size)| self.resolve_index(b, it, size)).collect();
        self.read_texel(b, &indices, layer)
    }

    /// Returns the weighted sum of the 2, 4 or 8 texels around `positions`.
    fn read_linear(&self, b: &mut Builder, positions: &[Value], layer: Option<Value>) -> Value {
        let find_neighbors = |(&position, &size): (&Value, &Value)| {
            let position = apply_constant(b, BinOp::FSub, position, 0.5);
            let (index, whole) = split_position(b, position);
            let (next, fraction) = (b.binary_imm(BinOp::Add, index, 1), b.binary(BinOp::FSub, position, whole));
            let one = get_float(b, 1.0);
            [(index, b.binary(BinOp::FSub, one, fraction)), (next, fraction)]
                .map(|(index, weight)| (self.resolve_index(b, index, size), weight))
        };
        let axes: Vec<_> = positions.iter().zip(&self.sizes).map(find_neighbors).collect();
        let mut sum = None;
        for corner in 0..1 << axes.len() {
            let (indices, weights): (Vec<_>, Vec<_>) =
                axes.iter().enumerate().map(|(axis, neighbors)| neighbors[corner >> axis & 1]).unzip();
            let weight = weights[1..].iter().fold(weights[0], |product, &it| b.binary(BinOp::FMul, product, it));
            let (weight, texel) = (b.splat(weight, 4), self.read_texel(b, &indices, layer));
            let term = b.binary(BinOp::FMul, weight, texel);
            sum = Some(sum.map_or(term, |sum| b.binary(BinOp::FAdd, sum, term)));
        }
        sum.expect("an image has a dimension")
    }

    fn read_texel(&self, b: &mut Builder, indices: &[Index], layer: Option<Value>) -> Value {
        let coordinates: Vec<_> = indices.iter().map(|index| index.clamped).chain(layer).collect();
        let texel = self.image.read_texel(b, &coordinates, self.level);
        self.apply_if(b, CLAMP_TO_BORDER, texel, |b| {
            let is_outside = indices[1..].iter().fold(indices[0].is_outside, |any, index| b.or(any, index.is_outside));
            let border = self.build_border(b);
            b.select(is_outside, border, texel)
        })
    }

    fn build_border(&self, b: &mut Builder) -> Value {
        // The first `cl_channel_order` is a multiple of 16, so the low five bits distinguish all of them.
        let get_bit = |order: &ImageChannelOrder| 1 << ((*order as u16 + crate::builtins::FIRST_CHANNEL_ORDER) % 32);
        let opaque_orders = b.int(Ty::I32, OPAQUE_ORDERS.iter().map(get_bit).sum());
        let position = b.binary_imm(BinOp::And, self.channel_order, 31);
        let shifted = b.lshr(opaque_orders, position);
        let mut alpha = b.binary_imm(BinOp::And, shifted, 1);
        if self.image.channel_type == ChannelType::Float {
            alpha = convert_to_float(b, alpha);
        }
        let black = b.zero(self.image.texel_type());
        b.insert(black, alpha, 3)
    }
}

/// Returns the mipmap level that is nearest to a level of detail, or to that of two gradients.
fn choose_level(b: &mut Builder, image: Descriptor, parameters: &[Value]) -> Value {
    let zero = b.zero(Ty::I32);
    let detail = match *parameters {
        [detail] if b.pool.is_zero(detail) => return zero,
        [detail] => detail,
        _ => {
            let sizes = image.query_size(b, zero);
            let mut max_square = get_float(b, 1.0);
            for &gradient in parameters {
                let mut sum = get_float(b, 0.0);
                for (lane, &size) in split_lanes(b, gradient).into_iter().zip(&sizes) {
                    let size = convert_to_float(b, size);
                    let texels = b.binary(BinOp::FMul, lane, size);
                    sum = apply_intrinsic(b, Intrinsic::FMulAdd, &[texels, texels, sum]);
                }
                max_square = apply_intrinsic(b, Intrinsic::MaxNum, &[max_square, sum]);
            }
            let logarithm = b.inst_with_flags(Op::intrinsic(Intrinsic::Log2), Ty::FLOAT, Flags::AFN, &[max_square]);
            apply_constant(b, BinOp::FMul, logarithm, 0.5)
        }
    };
    let (lowered, count) = (apply_constant(b, BinOp::FSub, detail, 0.5), image.query_level_count(b));
    let (nearest, limit) = (apply_intrinsic(b, Intrinsic::Ceil, &[lowered]), convert_to_float(b, count));
    let nearest = clamp_position(b, nearest, limit);
    let level = b.cast(CastOp::FpToSi, nearest, Ty::I32);
    clamp_index(b, level, count)
}

/// Returns the floor of `position`, as an integer and as a float.
fn split_position(b: &mut Builder, position: Value) -> (Value, Value) {
    let whole = apply_intrinsic(b, Intrinsic::Floor, &[position]);
    (b.cast(CastOp::FpToSi, whole, Ty::I32), whole)
}

/// Clamps a float to -1 and `size` + 1, beyond which no texel has a weight. The result fits in an integer.
fn clamp_position(b: &mut Builder, position: Value, size: Value) -> Value {
    let (min, max) = (get_float(b, -1.0), apply_constant(b, BinOp::FAdd, size, 1.0));
    let raised = apply_intrinsic(b, Intrinsic::MaxNum, &[position, min]);
    apply_intrinsic(b, Intrinsic::MinNum, &[raised, max])
}

fn clamp_index(b: &mut Builder, index: Value, size: Value) -> Value {
    let (zero, last) = (b.zero(Ty::I32), b.binary_imm(BinOp::Sub, size, 1));
    let raised = apply_intrinsic(b, Intrinsic::SMax, &[index, zero]);
    apply_intrinsic(b, Intrinsic::SMin, &[raised, last])
}

fn apply_intrinsic(b: &mut Builder, id: Intrinsic, args: &[Value]) -> Value {
    b.intrinsic(id, b.type_of(args[0]), args)
}

fn apply_constant(b: &mut Builder, op: BinOp, value: Value, number: f32) -> Value {
    let constant = get_float(b, number);
    b.binary(op, value, constant)
}

fn get_float(b: &mut Builder, number: f32) -> Value {
    b.pool.bits(Ty::FLOAT, number.to_bits().into())
}

fn convert_to_float(b: &mut Builder, integer: Value) -> Value {
    b.cast(CastOp::SiToFp, integer, Ty::FLOAT)
}
