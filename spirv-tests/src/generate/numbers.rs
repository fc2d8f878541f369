//! Bit patterns of inputs and constants, biased toward boundary values.

use half::f16;
use num_bigint::BigUint;

use super::entropy::Sampler;
use super::types::Ty;

/// The constraint on each lane of an operand under which an operation has a defined result.
#[derive(Clone, Copy)]
pub(super) enum Range {
    Any,
    Exactly(usize),
    Below(usize),
    NonZero,
    NonNegative,
    /// Neither 0 nor -1, so that no signed division overflows.
    Divisor,
    /// Non-negative, and small enough that neither the sum nor the product of two overflows.
    Short,
    Finite,
    /// An integer value small enough that sums and products of three are exact in every float type.
    Small,
    /// A float that fits an integer of this many bits however it is rounded.
    Signed(usize),
    /// A float that fits an unsigned integer of this many bits when it is rounded towards zero.
    Unsigned(usize),
}

fn get_power_of_two(exponent: usize) -> BigUint {
    BigUint::from(1u8) << exponent
}

pub(super) fn get_low_mask(count: usize) -> BigUint {
    get_power_of_two(count) - 1u8
}

pub(super) fn generate_bits(sampler: &mut Sampler, bits: usize) -> BigUint {
    BigUint::new((0..bits.div_ceil(32)).map(|_| sampler.0.sample_below(1 << 32) as u32).collect()) & get_low_mask(bits)
}

fn generate_integer(sampler: &mut Sampler, bits: usize) -> BigUint {
    let length = sampler.sample_between(0, bits);
    let number = match sampler.sample_below(10) {
        0 => BigUint::from(sampler.sample_below(3)),
        1 => get_low_mask(bits - bits.min(1)),
        2 => get_power_of_two(length) + sampler.sample_below(3) - 1u8,
        3 => {
            // Whole words of zeros and ones provoke carries and the corrections of long division.
            let words = (0..bits.div_ceil(32)).map(|_| sampler.pick(&[0, u32::MAX, 1, 1 << 31]));
            BigUint::new(words.collect())
        }
        4 => {
            // Halfway between two floats, or just beyond.
            let precision = sampler.pick(&[24, 53, 11]);
            let tie = (get_power_of_two(precision) | generate_bits(sampler, precision) | get_power_of_two(0))
                << length.saturating_sub(precision + 1);
            tie + sampler.sample_below(2)
        }
        5 | 6 => generate_bits(sampler, length),
        _ => generate_bits(sampler, bits),
    } & get_low_mask(bits);
    if sampler.is_chosen_one_in(3) { number ^ get_low_mask(bits) } else { number }
}

fn get_fraction_bits(bits: usize) -> usize {
    match bits {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

fn encode_float(number: f64, bits: usize) -> BigUint {
    match bits {
        16 => f16::from_f64(number).to_bits().into(),
        32 => (number as f32).to_bits().into(),
        _ => number.to_bits().into(),
    }
}

fn decode_float(pattern: &BigUint, bits: usize) -> f64 {
    let pattern = pattern.iter_u64_digits().next().unwrap_or(0);
    match bits {
        16 => f16::from_bits(pattern as u16).to_f64(),
        32 => f32::from_bits(pattern as u32).into(),
        _ => f64::from_bits(pattern),
    }
}

fn generate_float(sampler: &mut Sampler, bits: usize) -> BigUint {
    let fraction = get_fraction_bits(bits);
    let top = (1usize << (bits - 1 - fraction)) - 1;
    let compose = |exponent: usize, fraction_part: BigUint| BigUint::from(exponent) << fraction | fraction_part;
    let magnitude = match sampler.sample_below(12) {
        0 | 1 => BigUint::ZERO,
        2 => compose(top, BigUint::ZERO),
        3 => compose(top, generate_integer(sampler, fraction) | get_power_of_two(sampler.pick(&[fraction - 1, 0]))),
        4 => compose(sampler.pick(&[0, 1, top - 1]), generate_integer(sampler, fraction)),
        5 | 6 => encode_float(sampler.sample_below(20) as f64 / 2.0, bits),
        7 => {
            // Near the limits of an integer type.
            let exponent = top / 2 + sampler.pick(&[8, 16, 32, 64, 128, fraction + 1]) - sampler.sample_below(3);
            compose(exponent.min(top - 1), sampler.pick(&[BigUint::ZERO, get_low_mask(fraction)]))
        }
        8 => generate_bits(sampler, bits - 1),
        _ => compose(top / 2 - 3 + sampler.sample_below(12), generate_integer(sampler, fraction)),
    };
    magnitude | BigUint::from(sampler.sample_below(2)) << (bits - 1)
}

/// A float whose magnitude is below two to the power of `limit`.
fn generate_float_below(sampler: &mut Sampler, bits: usize, limit: usize) -> f64 {
    let default_value = decode_float(&generate_float(sampler, bits), bits);
    let fraction = get_fraction_bits(bits);
    let significand = 1.0
        + decode_float(&(generate_integer(sampler, fraction) << (52 - fraction) | get_low_mask(10) << 52), 64).fract();
    let max_exponent = limit.min(1 << (bits - 2 - fraction));
    let exponent = if sampler.is_chosen_one_in(3) { max_exponent } else { sampler.sample_between(0, max_exponent) };
    let fitted = (significand * 2f64.powi(exponent as i32 - 1)).copysign(default_value);
    if default_value.abs() < 2f64.powi(limit as i32) && sampler.is_chosen_one_in(2) { default_value } else { fitted }
}

/// The bits of one lane of `ty`.
pub(super) fn generate_lane(sampler: &mut Sampler, ty: &Ty, range: Range) -> BigUint {
    let bits = ty.width();
    match range {
        Range::Any if matches!(ty.scalar(), Ty::Float(_)) => generate_float(sampler, bits),
        Range::Any => generate_integer(sampler, bits),
        Range::Exactly(number) => number.into(),
        Range::Below(bound) if sampler.is_chosen_one_in(3) => {
            (sampler.pick(&[0, bound - 1, 32, 64, 128]) % bound).into()
        }
        Range::Below(bound) => sampler.sample_below(bound).into(),
        Range::NonZero => generate_integer(sampler, bits).max(get_power_of_two(0)),
        Range::NonNegative => generate_integer(sampler, bits - 1),
        Range::Divisor => generate_integer(sampler, bits).clamp(get_power_of_two(0), get_low_mask(bits) - 1u8),
        Range::Short => generate_integer(sampler, (bits - 1) / 2),
        Range::Finite => encode_float(generate_float_below(sampler, bits, 1024), bits),
        Range::Small => encode_float(sampler.sample_below(17) as f64 - 8.0, bits),
        Range::Signed(width) => {
            let max = 2f64.powi(width as i32 - 1) - 1.0;
            encode_float(generate_float_below(sampler, bits, width - 1).clamp(-max, max), bits)
        }
        Range::Unsigned(width) => encode_float(generate_float_below(sampler, bits, width).abs(), bits),
    }
}

/// The constant of `ty`'s scalar type with these bits.
pub(super) fn format_literal(ty: &Ty, pattern: &BigUint) -> String {
    match *ty.scalar() {
        Ty::Float(16) => format!("0xH{pattern:04X}"),
        Ty::Float(bits) => format!("0x{:016X}", decode_float(pattern, bits).to_bits()),
        _ => pattern.to_string(),
    }
}

/// Returns the canonical quiet NaN of `ty`.
pub(super) fn get_quiet_nan(ty: &Ty) -> BigUint {
    let below_quiet_bit = get_fraction_bits(ty.width()) - 1;
    get_low_mask(ty.width() - 1) ^ get_low_mask(below_quiet_bit)
}
