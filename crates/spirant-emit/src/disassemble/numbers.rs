//! Prints numeric literals so that the assembler recovers every bit, including NaN payloads.

/// How the literals of a type are written.
#[derive(Clone, Copy)]
pub(super) enum NumberFormat {
    Unsigned {
        word_count: u8,
    },
    Signed {
        word_count: u8,
    },
    Half,
    Float,
    Double,
    /// A type that the assembler has no exact notation for.
    Raw,
}

/// The field widths of an IEEE 754 format.
struct FloatLayout {
    exponent_bits: u32,
    fraction_bits: u32,
}

const HALF: FloatLayout = FloatLayout { exponent_bits: 5, fraction_bits: 10 };
const FLOAT: FloatLayout = FloatLayout { exponent_bits: 8, fraction_bits: 23 };
const DOUBLE: FloatLayout = FloatLayout { exponent_bits: 11, fraction_bits: 52 };

impl NumberFormat {
    pub(super) fn from_integer_type(width: u32, is_signed: bool) -> Self {
        match u8::try_from(width.div_ceil(32)) {
            Ok(word_count) if is_signed => Self::Signed { word_count },
            Ok(word_count) => Self::Unsigned { word_count },
            Err(_) => Self::Raw,
        }
    }

    pub(super) fn from_float_type(width: u32) -> Self {
        match width {
            16 => Self::Half,
            32 => Self::Float,
            64 => Self::Double,
            _ => Self::Raw,
        }
    }

    /// The number of words in an `OpSwitch` literal of this type.
    pub(super) fn word_count(self) -> usize {
        match self {
            Self::Unsigned { word_count } | Self::Signed { word_count } => word_count.into(),
            _ => 1,
        }
    }

    pub(super) fn push_literal(self, text: &mut Vec<u8>, words: &[u32]) {
        let join_words = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let literal = match (self, words) {
            (Self::Unsigned { word_count: 1 }, &[word]) => return push_integer(text, word),
            (Self::Unsigned { word_count: 2 }, &[low, high]) => join_words(low, high).to_string(),
            (Self::Signed { word_count: 1 }, &[word]) => word.cast_signed().to_string(),
            (Self::Signed { word_count: 2 }, &[low, high]) => join_words(low, high).cast_signed().to_string(),
            // The assembler rounds a decimal half twice, so only hexadecimal is exact.
            (Self::Half, &[word @ ..=0xffff]) => HALF.format_hexadecimal(word.into()),
            (Self::Float, &[word]) => match f32::from_bits(word) {
                value if value.is_normal() || word == 0 => format!("{value:?}"),
                _ => FLOAT.format_hexadecimal(word.into()),
            },
            (Self::Double, &[low, high]) => match f64::from_bits(join_words(low, high)) {
                value if value.is_normal() || value.to_bits() == 0 => format!("{value:?}"),
                value => DOUBLE.format_hexadecimal(value.to_bits()),
            },
            _ => words.iter().map(|word| format!("!{word:#x}")).collect::<Vec<_>>().join(" "),
        };
        text.extend_from_slice(literal.as_bytes());
    }
}

impl FloatLayout {
    /// Formats `bits` in the assembler's notation, in which infinities and NaNs have the maximum exponent plus one.
    fn format_hexadecimal(&self, bits: u64) -> String {
        let &Self { exponent_bits, fraction_bits } = self;
        let fraction_mask = (1 << fraction_bits) - 1;
        let sign = if bits >> (exponent_bits + fraction_bits) != 0 { "-" } else { "" };
        let (fraction, biased_exponent) =
            match (bits & fraction_mask, bits >> fraction_bits & ((1 << exponent_bits) - 1)) {
                (0, 0) => return format!("{sign}0x0p+0"),
                (subnormal, 0) => {
                    let shift = fraction_bits - subnormal.ilog2();
                    (subnormal << shift & fraction_mask, 1 - i64::from(shift))
                }
                (fraction, biased_exponent) => (fraction, biased_exponent.cast_signed()),
            };
        let exponent = biased_exponent - ((1 << (exponent_bits - 1)) - 1);
        let point_and_digits = format!(".{:016x}", fraction << (u64::BITS - fraction_bits));
        format!("{sign}0x1{}p{exponent:+}", point_and_digits.trim_end_matches(['0', '.']))
    }
}

#[inline]
pub(super) fn push_integer(text: &mut Vec<u8>, value: u32) {
    text.extend_from_slice(value.format_into(&mut core::fmt::NumBuffer::new()).as_bytes());
}
