//! Integer and float literals, in the syntax of every version. Floats are rounded once, to nearest even.

use super::lexer::{Lexer, scan_u32};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, Round};
use spirant_ir::{Constant, Pool, Result, Ty, Value, error, print};

/// Whether `text` starts with a number.
#[inline]
pub(super) fn is_number(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9' | b'-' | b'+', ..] | [b'u' | b's' | b'f', b'0', b'x', ..])
}

/// Parses a number of the type `ty`, which must be a scalar.
pub(super) fn parse_number(lex: &mut Lexer, pool: &mut Pool, ty: Ty) -> Result<Value> {
    match ty.bits() {
        _ if ty.is_vector() || ty.bits() == 0 => {
            Err(lex.expected_error(&format!("a constant of type {}", print::ty(pool, ty))))
        }
        ..=64 => parse_bits(lex, ty).map(|bits| pool.add(ty, Constant::Bits(bits))),
        _ if ty.is_int() => {
            let mut words = vec![0; ty.bits().div_ceil(64) as usize];
            parse_integer(lex, &mut words).map(|()| pool.add(ty, Constant::Wide(&words)))
        }
        _ => parse_wide_float(lex, pool, ty),
    }
}

/// Parses a number of the scalar type `ty`, which has at most 64 bits. Bits above its width may be set.
#[inline]
pub(super) fn parse_bits(lex: &mut Lexer, ty: Ty) -> Result<u64> {
    if ty.is_int()
        && let Some(number) = lex.eat_u32(0)
    {
        return Ok(number.into());
    }
    parse_other_bits(lex, ty)
}

fn parse_other_bits(lex: &mut Lexer, ty: Ty) -> Result<u64> {
    if ty.is_int() {
        if let Some((magnitude, after)) = lex.rest().strip_prefix(b"-").and_then(scan_u32) {
            lex.resume_at(after);
            return Ok(u64::from(magnitude).wrapping_neg());
        }
        let mut word = [0];
        return parse_integer(lex, &mut word).map(|()| word[0]);
    }
    let token = scan_float(lex.rest());
    let bits = match ty {
        Ty::HALF => parse_float::<Half>(token, ty),
        Ty::BFLOAT => parse_float::<BFloat>(token, ty),
        Ty::FLOAT => parse_float::<Single>(token, ty),
        _ => parse_float::<Double>(token, ty),
    };
    let bits = bits.ok_or_else(|| lex.expected_error(&format!("a valid {}-bit floating-point literal", ty.bits())))?;
    lex.advance(token.len());
    Ok(bits)
}

/// Parses a decimal, `u0x` or `s0x` integer into `words`, which are zero. What does not fit is dropped, as in LLVM.
fn parse_integer(lex: &mut Lexer, words: &mut [u64]) -> Result<()> {
    let word = lex.peek_word();
    let (radix, digits) = match word {
        [b'u' | b's', b'0', b'x', digits @ ..] => (16, digits),
        _ => (10, word.strip_prefix(b"-").unwrap_or(word)),
    };
    if digits.is_empty() || !digits.iter().all(|&digit| char::from(digit).is_digit(radix)) {
        return Err(lex.expected_error("an integer"));
    }
    let multiply_add = |words: &mut [u64], factor: u32, addend: u32| {
        words.iter_mut().fold(u128::from(addend), |carry, word| {
            let sum = u128::from(*word) * u128::from(factor) + carry;
            *word = sum as u64;
            sum >> 64
        });
    };
    for digit in digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix)) {
        multiply_add(words, radix, digit);
    }
    if word[0] == b'-' {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(words, 1, 1);
    } else if let (b's', Some(top)) = (word[0], words.iter().rposition(|&word| word != 0)) {
        // The highest bit that is set is the sign.
        words[top] |= u64::MAX << words[top].ilog2();
        words[top + 1..].fill(u64::MAX);
    }
    lex.advance(word.len());
    Ok(())
}

/// Returns the float literal that starts `text`, including the payload of a NaN.
fn scan_float(text: &[u8]) -> &[u8] {
    const FLOAT_BYTES: [bool; 256] =
        super::lexer::byte_set!(b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'+' | b'-');
    let find_end = |text: &[u8]| text.iter().position(|&byte| !FLOAT_BYTES[usize::from(byte)]);
    let len = find_end(text).unwrap_or(text.len());
    let payload_len = text[len..].strip_prefix(b"(").and_then(find_end);
    &text[..payload_len.map_or(len, |payload_len| len + payload_len + 2)]
}

fn parse_hexadecimal(digits: &[u8]) -> Option<u128> {
    let parse_word = |digits: &[u8]| {
        digits.iter().try_fold(0u64, |bits, &digit| Some(bits << 4 | u64::from(char::from(digit).to_digit(16)?)))
    };
    let (high, low) = digits.split_at(digits.len().saturating_sub(16));
    let (overflow, high) = high.split_at(high.len().saturating_sub(16));
    let is_valid = !low.is_empty() && overflow.iter().all(|&digit| digit == b'0');
    is_valid.then_some(u128::from(parse_word(high)?) << 64 | u128::from(parse_word(low)?))
}

/// No device computes with floats of more than 64 bits, so only their bit patterns and zero get a value.
fn parse_wide_float(lex: &mut Lexer, pool: &mut Pool, ty: Ty) -> Result<Value> {
    let token = scan_float(lex.rest());
    let bits = match token {
        [b'f', b'0', b'x', digits @ ..] | [b'0', b'x', b'K', digits @ ..] => parse_hexadecimal(digits),
        [b'0', b'x', b'L' | b'M', digits @ ..] => parse_hexadecimal(digits).map(|bits| bits.rotate_left(64)),
        _ => match parse_float::<Double>(token, Ty::DOUBLE) {
            Some(bits) => (bits == 0).then_some(0),
            None => return Err(lex.expected_error("a floating-point literal")),
        },
    };
    lex.advance(token.len());
    Ok(match bits {
        Some(bits) => pool.add(ty, Constant::Wide(&[bits as u64, (bits >> 64) as u64])),
        None => pool.add(ty, Constant::Unsupported("a decimal float of more than 64 bits")),
    })
}

/// Returns the bits of the literal `token` in the format `F`, which is that of `ty`.
fn parse_float<F: Float>(token: &[u8], ty: Ty) -> Option<u64> {
    let parse_bit_pattern =
        |digits| parse_hexadecimal(digits).filter(|bits| bits >> F::BITS == 0).map(|bits| bits as u64);
    match token {
        [b'f', b'0', b'x', digits @ ..] => parse_bit_pattern(digits),
        [b'0', b'x', b'H', digits @ ..] if ty == Ty::HALF => parse_bit_pattern(digits),
        [b'0', b'x', b'R', digits @ ..] if ty == Ty::BFLOAT => parse_bit_pattern(digits),
        [b'0', b'x', digits @ ..] if let Some(bits) = parse_hexadecimal(digits) => {
            narrow_exactly::<F>(bits.try_into().ok()?)
        }
        [b'-', magnitude @ ..] => Some(1 << (F::BITS - 1) | parse_magnitude::<F>(magnitude)?),
        [b'+', magnitude @ ..] | magnitude => parse_magnitude::<F>(magnitude),
    }
}

fn parse_magnitude<F: Float>(token: &[u8]) -> Option<u64> {
    let (infinity, quiet_bit) = (F::INFINITY.to_bits() as u64, 1 << (F::PRECISION - 2));
    let parse_payload =
        |text: &[u8]| Some(parse_hexadecimal(text.strip_prefix(b"(0x")?.strip_suffix(b")")?)? as u64 % quiet_bit);
    match token {
        b"inf" => Some(infinity),
        b"qnan" => Some(infinity | quiet_bit),
        [b'n', b'a', b'n', rest @ ..] => Some(infinity | quiet_bit | parse_payload(rest)?),
        [b's', b'n', b'a', b'n', rest @ ..] => {
            Some(infinity | Some(parse_payload(rest)?).filter(|&payload| payload != 0).unwrap_or(quiet_bit >> 1))
        }
        [b'0'..=b'9', ..] if token.contains(&b'.') => match (str::from_utf8(token).ok()?, F::BITS) {
            // The standard library also rounds correctly, and is several times faster for decimal literals.
            (text, 32) if !text.starts_with("0x") => text.parse::<f32>().ok().map(|it| it.to_bits().into()),
            (text, 64) if !text.starts_with("0x") => text.parse::<f64>().ok().map(f64::to_bits),
            (text, _) => F::from_str_r(text, Round::NearestTiesToEven).ok().map(|it| it.value.to_bits() as u64),
        },
        _ => None,
    }
}

/// Converts the bits of a double to the format `F`; `None` if that changes the value or the payload of a NaN.
fn narrow_exactly<F: Float>(double_bits: u64) -> Option<u64> {
    let (double, dropped_bits) = (f64::from_bits(double_bits), (Double::PRECISION - F::PRECISION) as u32);
    if double.is_nan() {
        // A conversion would quiet a signaling NaN.
        let fraction = double_bits & ((1 << (Double::PRECISION - 1)) - 1);
        let bits = (double_bits >> 63) << (F::BITS - 1) | F::INFINITY.to_bits() as u64 | fraction >> dropped_bits;
        return (fraction.trailing_zeros() >= dropped_bits).then_some(bits);
    }
    let single = double as f32;
    match F::BITS {
        64 => Some(double_bits),
        _ if f64::from(single) != double => None,
        32 => Some(single.to_bits().into()),
        _ if F::PRECISION == BFloat::PRECISION => {
            (single.to_bits() as u16 == 0).then(|| (single.to_bits() >> 16).into())
        }
        _ => {
            let mut is_inexact = false;
            let half: Half =
                rustc_apfloat::FloatConvert::convert(Single::from_bits(single.to_bits().into()), &mut is_inexact).value;
            (!is_inexact).then(|| half.to_bits() as u64)
        }
    }
}

/// Parses the index of a member, as a literal operand.
pub(super) fn parse_member_index(lex: &mut Lexer) -> Result<Value> {
    let index = lex.parse_u64()?;
    let literal = u32::try_from(index).ok().filter(|&index| (index as usize) < Value::MAX_INDEX);
    literal
        .map(Value::literal)
        .ok_or_else(|| error!(Limit, "member index {index} exceeds the maximum of {}", Value::MAX_INDEX - 1))
}
