//! The three float formats. The tests hold every value, integers included, as an `f64`.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    Float,
    Double,
}

impl Format {
    pub fn name(self) -> &'static str {
        ["half", "float", "double"][self as usize]
    }

    pub fn width(self) -> u32 {
        [16, 32, 64][self as usize]
    }

    pub fn fraction_bits(self) -> u32 {
        [10, 23, 52][self as usize]
    }

    pub fn max_exponent(self) -> i32 {
        [15, 127, 1023][self as usize]
    }

    pub fn min_normal(self) -> f64 {
        libm::ldexp(1.0, 1 - self.max_exponent())
    }

    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).into(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    /// Rounds to nearest even.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::Half => {
                // `f16::from_f64` may round twice, so the value is first made a multiple of the ULP.
                let ulp = libm::ldexp(1.0, libm::ilogb(value).clamp(-14, 16) - 10);
                f16::from_f64((value / ulp).round_ties_even() * ulp).to_bits().into()
            }
            Self::Float => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
        }
    }

    pub fn round(self, value: f64) -> f64 {
        self.decode(self.encode(value))
    }

    /// Adds `count` to the encoding of `value`.
    pub fn step(self, value: f64, count: i64) -> f64 {
        self.decode(self.encode(value).wrapping_add_signed(count))
    }
}
