//! Numbers. The expected bits are those that LLVM 22 or 23 gives.

use crate::index_text;
use spirant_ir::{Constant, GlobalKind, Result};

fn parse_words(typed_literal: &str) -> Result<Vec<u64>> {
    let text = format!("@g = global {typed_literal}");
    let input = index_text(text.as_bytes())?;
    let GlobalKind::Variable(variable) = input.module().globals[0].kind else { panic!("not a variable") };
    match input.module().pool.constant(variable.initializer.unwrap()).unwrap() {
        Constant::Bits(bits) => Ok(vec![bits]),
        Constant::Wide(words) => Ok(words.into()),
        other => panic!("{typed_literal} is {other:?}"),
    }
}

#[test]
fn every_form_of_number_has_its_bits() {
    let cases: [(&str, &[u64]); 29] = [
        ("i8 -1", &[0xff]),
        ("i8 257", &[1]),
        ("i64 -9223372036854775808", &[1 << 63]),
        ("i16 u0x8000", &[0x8000]),
        ("i16 s0x0001", &[0xffff]),
        ("i72 -2", &[u64::MAX - 1, 0xff]),
        ("i128 18446744073709551616", &[0, 1]),
        ("float -0.0", &[0x8000_0000]),
        ("float 0.1", &[0x3dcc_cccd]),
        ("float 1.0e-45", &[1]),
        ("float 0x3FB99999A0000000", &[0x3dcc_cccd]),
        ("float 0x36A0000000000000", &[1]),
        ("float 0x7FF0000020000000", &[0x7f80_0001]),
        ("float f0x3dcccccd", &[0x3dcc_cccd]),
        ("float +inf", &[0x7f80_0000]),
        ("float -qnan", &[0xffc0_0000]),
        ("float +nan(0x1)", &[0x7fc0_0001]),
        ("float -snan(0x1)", &[0xff80_0001]),
        ("float 0x1.000001p+0", &[0x3f80_0000]),
        ("float 0x1.00000100000000000001p+0", &[0x3f80_0001]),
        ("double 0x1.8p+1", &[0x4008 << 48]),
        ("double -0x1.p-1074", &[1 << 63 | 1]),
        ("half 0xH3C00", &[0x3c00]),
        ("half 9.997550e-02", &[0x2e66]),
        ("half 65520.0", &[0x7c00]),
        ("bfloat 0xR3F80", &[0x3f80]),
        ("bfloat 0.1", &[0x3dcd]),
        ("fp128 0xL00000000000000013FFF000000000000", &[1, 0x3fff << 48]),
        ("x86_fp80 0xK3FFF8000000000000000", &[1 << 63, 0x3fff]),
    ];
    for (literal, expected) in cases {
        assert_eq!(parse_words(literal).unwrap(), expected, "{literal}");
    }
}

#[test]
fn hexadecimal_floats_round_as_the_hardware_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let (fraction, exponent) = (random.u64(..1 << 52) & u64::MAX << random.u32(..52), random.i32(-160..135));
        let double = f64::from_bits(((exponent + 1023) as u64) << 52 | fraction);
        let literal = format!("float 0x1.{fraction:013x}p{exponent:+}");
        assert_eq!(parse_words(&literal).unwrap(), [u64::from((double as f32).to_bits())], "{literal}");
    }
}

#[test]
fn a_literal_of_the_wrong_type_is_rejected() {
    for literal in ["float 1", "float 0x3FB999999999999A", "float 0xH3C00", "half f0x10000", "i32 1.5", "ptr 0", "i8 -"]
    {
        assert!(parse_words(literal).unwrap_err().message().starts_with("expected"), "{literal}");
    }
}
