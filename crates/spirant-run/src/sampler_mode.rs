//! Describes samplers for either API.

use std::str::FromStr;

use opencl3::memory as cl;

use crate::error::{Error, Result, ensure};

/// A sampler's addressing mode, for coordinates outside the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Addressing {
    /// The border colour.
    Clamp = cl::CL_ADDRESS_CLAMP,
    /// The nearest texel.
    ClampToEdge = cl::CL_ADDRESS_CLAMP_TO_EDGE,
    /// The image, tiled. Needs normalized coordinates.
    Repeat = cl::CL_ADDRESS_REPEAT,
    /// The image, tiled with its mirror image. Needs normalized coordinates.
    MirroredRepeat = cl::CL_ADDRESS_MIRRORED_REPEAT,
}

/// A sampler's filter mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Filter {
    /// The nearest texel.
    Nearest = cl::CL_FILTER_NEAREST,
    /// Linear interpolation of the neighbouring texels.
    Linear = cl::CL_FILTER_LINEAR,
}

/// The properties of a sampler.
///
/// As text it is a comma-separated list of `normalized`, `nearest` (the default) or `linear`, and `border` (the default),
/// `edge`, `repeat` or `mirror`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerMode {
    /// Whether coordinates run from 0 to 1.
    pub normalized: bool,
    /// The addressing mode.
    pub addressing: Addressing,
    /// The filter mode.
    pub filter: Filter,
}

impl SamplerMode {
    /// Returns the value that initializes such a sampler in OpenCL C.
    pub(crate) fn encode_mask(self) -> u32 {
        let filter = if self.filter == Filter::Linear { 0x20 } else { 0x10 };
        u32::from(self.normalized) | (self.addressing as u32 - cl::CL_ADDRESS_NONE) << 1 | filter
    }
}

impl FromStr for SamplerMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut mode = Self { normalized: false, addressing: Addressing::Clamp, filter: Filter::Nearest };
        for word in text.split(',') {
            match word {
                "normalized" => mode.normalized = true,
                "nearest" => mode.filter = Filter::Nearest,
                "linear" => mode.filter = Filter::Linear,
                "border" => mode.addressing = Addressing::Clamp,
                "edge" => mode.addressing = Addressing::ClampToEdge,
                "repeat" => mode.addressing = Addressing::Repeat,
                "mirror" => mode.addressing = Addressing::MirroredRepeat,
                _ => {
                    let expected = "normalized, nearest, linear, border, edge, repeat or mirror";
                    return Err(Error::Mismatch(format!("sampler: expected {expected}, found `{word}`")));
                }
            }
        }
        let repeats = matches!(mode.addressing, Addressing::Repeat | Addressing::MirroredRepeat);
        ensure!(mode.normalized || !repeats, "sampler: `repeat` and `mirror` require `normalized`, found `{text}`");
        Ok(mode)
    }
}
