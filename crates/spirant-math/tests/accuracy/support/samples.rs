//! Operands: every combination of special values, and random ones from several distributions.

use super::format::Format;
use super::functions::{Function, Operands};
use fastrand::Rng;
use std::env;
use std::f64::consts::FRAC_PI_2;

/// Returns the value of the environment variable `name`, if it is set.
pub fn read_count(name: &str) -> Option<usize> {
    env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name}: expected a count, found `{text}`")))
}

fn list_special_values(code: u8, format: Format, operand_count: usize) -> Vec<f64> {
    if code == b'i' {
        return [0, 1, -1, 2, -2, 3, -3, 1025, i32::MAX, i32::MIN].map(f64::from).to_vec();
    }
    let (max, max_odd) = (format.step(f64::INFINITY, -1), libm::ldexp(2.0, format.fraction_bits() as i32) - 1.0);
    let mut magnitudes = vec![0.0, 1.0, f64::INFINITY, max, format.decode(1)];
    if operand_count < 3 {
        magnitudes.extend([0.5, 2.0, 3.0, format.min_normal(), max_odd, format.step(1.0, 1), format.step(1.0, -1)]);
    }
    if operand_count < 2 {
        // The last two are the `float` and the `double` that are closest to a multiple of `pi / 2`.
        magnitudes.extend([
            0.25,
            1.5,
            2.5,
            10.0,
            65536.0,
            libm::ldexp(16367173.0, 72),
            libm::ldexp(6381956970095103.0, 797),
        ]);
    }
    magnitudes.into_iter().flat_map(|x| [format.round(x), format.round(-x)]).chain([f64::NAN]).collect()
}

fn generate_float(random: &mut Rng, format: Format) -> f64 {
    let (bits, shift) = (random.u64(..) >> (65 - format.width()), random.u32(..=format.fraction_bits()));
    let neighbor = random.i64(-3..=3) << if random.bool() { 0 } else { shift / 2 };
    let magnitude = match random.u8(..16) {
        0..=3 => format.decode(bits),
        4 => format.decode(bits >> (format.width() - 2 - shift)),
        // Few significant bits make exact results and ties.
        5 => format.decode((bits >> shift << shift) + u64::from(random.u8(..4) == 0)),
        6 => f64::from(random.u8(..)) / f64::from(1 << random.u8(..8)),
        7 => format.step(f64::from(random.u8(1..=24)) / 2.0, neighbor),
        8 => format.step(f64::from(random.u32(..) >> random.u32(..32) | 1) * FRAC_PI_2, neighbor),
        9 => random.f64() * f64::from(format.max_exponent()) * 1.2,
        10 => random.f64() * 40.0,
        // Beside a midpoint of two `half` values.
        11 => format.step(libm::ldexp(f64::from(random.u16(2048..4096) | 1), random.i32(-36..5)), random.i64(-1..=1)),
        12 | 13 => libm::ldexp(1.0 + random.f64(), random.i32(-30..30)),
        _ => random.f64() * 2.0,
    };
    // OpenCL does not distinguish signaling NaNs, but the references do.
    let magnitude = if magnitude.is_nan() { f64::NAN } else { magnitude };
    format.round(if random.bool() { -magnitude } else { magnitude })
}

fn generate_operands(random: &mut Rng, function: &Function, format: Format) -> Operands {
    let mut operands = [1.0; 3];
    for (operand, code) in operands.iter_mut().zip(function.operand_codes()) {
        *operand =
            if *code == b'i' { (random.i32(..) >> random.u32(..32)).into() } else { generate_float(random, format) };
    }
    // Independent operands rarely give a power within the range, a cancellation, or lanes of similar magnitudes.
    let [x, y, _] = operands;
    let exponent = (random.f64() * 2.2 - 1.1) * f64::from(format.max_exponent()) / x.abs().log2();
    match function.name {
        _ if random.bool() => {}
        "pow" | "powr" => operands = [x.abs(), format.round(exponent), 1.0],
        "pown" => operands[1] = f64::from(exponent as i32),
        "fma" => operands[2] = format.step(-x * y, random.i64(-1..=1)),
        _ if function.operand_codes().starts_with(b"ff") => operands[1] = format.round(x * (random.f64() * 8.0 - 4.0)),
        _ => {}
    }
    operands
}

/// Returns the special operands of `function`, followed by `random_count` others.
pub fn iter_samples(function: &Function, format: Format, random_count: usize) -> impl Iterator<Item = Operands> {
    let (codes, mut special) = (function.operand_codes(), vec![[1.0; 3]]);
    for (index, &code) in codes.iter().enumerate() {
        let values = list_special_values(code, format, codes.len());
        let replace = |mut operands: Operands, value| {
            operands[index] = value;
            operands
        };
        special = special.iter().flat_map(|&operands| values.iter().map(move |&it| replace(operands, it))).collect();
    }
    let mut random = Rng::with_seed(1);
    special.into_iter().chain((0..random_count).map(move |_| generate_operands(&mut random, function, format)))
}
