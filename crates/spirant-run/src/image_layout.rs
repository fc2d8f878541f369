//! Describes images for either API.

use std::str::FromStr;

use opencl3::memory as cl;

use crate::error::{Error, Result, ensure};

/// The type of each of a texel's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Texel {
    /// A byte, which kernels see as a float from 0 to 1.
    Unorm8 = cl::CL_UNORM_INT8,
    /// `i32`.
    Int = cl::CL_SIGNED_INT32,
    /// `u32`.
    Uint = cl::CL_UNSIGNED_INT32,
    /// `f32`.
    Float = cl::CL_FLOAT,
}

/// The channels of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
pub enum Channels {
    /// Red.
    R = cl::CL_R,
    /// Red and green.
    Rg = cl::CL_RG,
    /// Red, green, blue and alpha.
    Rgba = cl::CL_RGBA,
    /// The one channel of a depth image.
    Depth = cl::CL_DEPTH,
}

/// The dimensions of an image. Each is the OpenCL C type of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ImageKind {
    Image1d = cl::CL_MEM_OBJECT_IMAGE1D,
    Image1dArray = cl::CL_MEM_OBJECT_IMAGE1D_ARRAY,
    Image1dBuffer = cl::CL_MEM_OBJECT_IMAGE1D_BUFFER,
    Image2d = cl::CL_MEM_OBJECT_IMAGE2D,
    Image2dArray = cl::CL_MEM_OBJECT_IMAGE2D_ARRAY,
    Image3d = cl::CL_MEM_OBJECT_IMAGE3D,
}

/// Each kind with its name and the number of its sizes.
const KINDS: [(ImageKind, &str, usize); 6] = [
    (ImageKind::Image1d, "image1d", 1),
    (ImageKind::Image1dArray, "image1d_array", 2),
    (ImageKind::Image1dBuffer, "image1d_buffer", 1),
    (ImageKind::Image2d, "image2d", 2),
    (ImageKind::Image2dArray, "image2d_array", 3),
    (ImageKind::Image3d, "image3d", 3),
];

impl ImageKind {
    /// Returns the kind of a type of OpenCL C, such as `image2d_array_depth_t`.
    pub(crate) fn from_type_name(name: &str) -> Option<Self> {
        let name = name.trim_end_matches("_t").trim_end_matches("_depth");
        KINDS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    fn get_row(self) -> (Self, &'static str, usize) {
        KINDS.into_iter().find(|row| row.0 == self).expect("every kind has a row")
    }

    /// Fails unless this is the `expected` kind of the argument `index` of the kernel `name`.
    pub(crate) fn check_parameter(self, expected: Option<Self>, index: usize, name: &str) -> Result<()> {
        let (expected, actual) = (expected.unwrap_or(self).get_row().1, self.get_row().1);
        ensure!(expected == actual, "argument {index} of kernel `{name}`: expected an {expected}, found an {actual}");
        Ok(())
    }
}

/// The kind, format and size of an image. Its texels are stored row by row, then slice by slice or layer by layer.
///
/// As text it is `KIND:FORMAT[SIZES]`, such as `image2d_array:f32x4[8x8x2]`. A format is `depth`, or `unorm8`, `i32`,
/// `u32` or `f32` with an optional `x2` or `x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageLayout {
    pub(crate) kind: ImageKind,
    pub(crate) channels: Channels,
    texel: Texel,
    /// The width, height and depth, without the layers.
    pub(crate) extent: [usize; 3],
    pub(crate) layer_count: usize,
    byte_count: usize,
}

impl ImageLayout {
    /// `sizes` are the width, the height and the depth that the kind has, and then its layer count.
    pub fn new(kind: ImageKind, channels: Channels, texel: Texel, sizes: &[usize]) -> Result<Self> {
        let (_, name, count) = kind.get_row();
        ensure!(sizes.len() == count && !sizes.contains(&0), "{name}: expected {count} nonzero sizes, found {sizes:?}");
        let channel_count = match channels {
            Channels::R | Channels::Depth => 1,
            Channels::Rg => 2,
            Channels::Rgba => 4,
        };
        let texel_size: usize = channel_count * if texel == Texel::Unorm8 { 1 } else { 4 };
        let byte_count = sizes.iter().try_fold(texel_size, |product, &size| product.checked_mul(size));
        let byte_count =
            byte_count.ok_or_else(|| Error::Mismatch(format!("{name} {sizes:?}: the size overflows size_t")))?;
        let is_arrayed = matches!(kind, ImageKind::Image1dArray | ImageKind::Image2dArray);
        let (sides, layers) = sizes.split_at(count - usize::from(is_arrayed));
        let extent = [0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1));
        Ok(Self { kind, channels, texel, extent, layer_count: layers.iter().product(), byte_count })
    }

    /// The type of each channel.
    pub fn texel(&self) -> Texel {
        self.texel
    }

    /// The size of all texels, in bytes.
    pub fn size(&self) -> usize {
        self.byte_count
    }

    /// Fails unless `bytes` are the texels of such an image.
    pub(crate) fn check_contents(&self, bytes: &[u8]) -> Result<()> {
        let (expected, actual) = (self.byte_count, bytes.len());
        ensure!(expected == actual, "channels: expected {expected} bytes of texels, found {actual} bytes");
        Ok(())
    }
}

impl FromStr for ImageLayout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let make_error =
            |expected: &str, found: &str| Error::Mismatch(format!("image: expected {expected}, found `{found}`"));
        let split_parts = || {
            let (kind, rest) = text.strip_suffix(']')?.split_once(':')?;
            let (format, sizes) = rest.split_once('[')?;
            Some((kind, format, sizes.split('x').map(|size| size.parse().ok()).collect::<Option<Vec<_>>>()?))
        };
        let (kind, format, sizes) = split_parts().ok_or_else(|| make_error("KIND:FORMAT[SIZES]", text))?;
        let kind = ImageKind::from_type_name(kind)
            .ok_or_else(|| make_error(&format!("one of {}", KINDS.map(|row| row.1).join(", ")), kind))?;
        let make_format_error = || make_error("depth, or unorm8, i32, u32 or f32 with an optional x2 or x4", format);
        let (texel, channels) = match format.split_once('x') {
            None if format == "depth" => ("f32", Channels::Depth),
            None => (format, Channels::R),
            Some((texel, "2")) => (texel, Channels::Rg),
            Some((texel, "4")) => (texel, Channels::Rgba),
            Some(_) => return Err(make_format_error()),
        };
        let texel = match texel {
            "unorm8" => Texel::Unorm8,
            "i32" => Texel::Int,
            "u32" => Texel::Uint,
            "f32" => Texel::Float,
            _ => return Err(make_format_error()),
        };
        Self::new(kind, channels, texel, &sizes)
    }
}
