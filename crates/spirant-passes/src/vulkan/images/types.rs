//! The types of images and samplers, and their descriptor bindings.

use spirant_grammar::spirv::{AccessQualifier, Dim};
use spirant_ir::{Compound, Pool, Ty, Value};

/// The descriptor type of an image or a sampler. The order is that of the bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the `VkDescriptorType` of that name")]
#[non_exhaustive]
pub enum DescriptorType {
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Sampler,
}

impl DescriptorType {
    /// Returns its `VkDescriptorType`.
    pub fn to_vulkan(self) -> u32 {
        if self == Self::Sampler { 0 } else { self as u32 + 2 }
    }

    pub(crate) const COUNT: usize = 5;
    /// The uniform buffer and the `printf` buffer precede it.
    const FIRST_BINDING: u32 = 2;

    /// Returns the binding of a kernel's argument that follows `index` others of this type. A binding has one type in
    /// every kernel, because kernels may share the function that uses it.
    pub(crate) fn get_binding(self, index: u32) -> u32 {
        Self::FIRST_BINDING + index * Self::COUNT as u32 + self as u32
    }
}

/// What the type of an image says of its descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct ImageType {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// Whether kernels may write to it.
    pub is_storage: bool,
    pub is_write_only: bool,
}

/// The type of a texel's channels, which the access decides and the image's format must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ChannelType {
    Float,
    Signed,
    Unsigned,
}

/// The type of a handle that Vulkan can represent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Handle {
    Image(ImageType),
    SampledImage(ImageType),
    Sampler,
}

impl Handle {
    pub fn from_type(pool: &Pool, ty: Ty) -> Option<Self> {
        match pool.compound(ty)? {
            Compound::Target { name: b"spirv.Image" | b"spirv.SignedImage", ints, .. } => {
                ImageType::from_parameters(ints).map(Self::Image)
            }
            Compound::Target { name: b"spirv.SampledImage", ints, .. } => {
                ImageType::from_parameters(ints).map(Self::SampledImage)
            }
            Compound::Target { name: b"spirv.Sampler", .. } => Some(Self::Sampler),
            _ => None,
        }
    }
}

/// Whether `ty` is an image or a sampler, which is selected as an `i64`.
pub fn is_image_or_sampler(pool: &Pool, ty: Ty) -> bool {
    ty.is_compound() && Handle::from_type(pool, ty).is_some()
}

impl ImageType {
    /// `parameters` are the literal operands of `OpTypeImage`.
    fn from_parameters(parameters: &[u32]) -> Option<Self> {
        let &[dim, _, arrayed, multisampled, _, _, ref access @ ..] = parameters else { return None };
        let (dim, is_arrayed, is_multisampled) = (Dim::from_u32(dim)?, arrayed != 0, multisampled != 0);
        let is_valid = match dim {
            Dim::Dim1D => !is_multisampled,
            Dim::Dim2D => true,
            Dim::Dim3D | Dim::DimBuffer => !is_multisampled && !is_arrayed,
            _ => false,
        };
        let access = AccessQualifier::from_u32(access.first().copied().unwrap_or(0))?;
        let (is_storage, is_write_only) = (access != AccessQualifier::ReadOnly, access == AccessQualifier::WriteOnly);
        is_valid.then_some(Self { dim, is_arrayed, is_multisampled, is_storage, is_write_only })
    }

    pub(super) fn to_literal(self) -> Value {
        let flags = [self.is_arrayed, self.is_multisampled, self.is_storage, self.is_write_only];
        Value::literal(flags.into_iter().fold(self.dim as u32, |bits, flag| bits << 1 | u32::from(flag)))
    }

    pub(super) fn from_literal(literal: Value) -> Self {
        let bits = literal.index() as u32;
        let [is_arrayed, is_multisampled, is_storage, is_write_only] = [8, 4, 2, 1].map(|bit| bits & bit != 0);
        let dim = Dim::from_u32(bits >> 4).expect("`to_literal` made the literal");
        Self { dim, is_arrayed, is_multisampled, is_storage, is_write_only }
    }

    /// The type of its descriptor.
    pub fn descriptor_type(self) -> DescriptorType {
        match (self.dim == Dim::DimBuffer, self.is_storage) {
            (false, false) => DescriptorType::SampledImage,
            (false, true) => DescriptorType::StorageImage,
            (true, false) => DescriptorType::UniformTexelBuffer,
            (true, true) => DescriptorType::StorageTexelBuffer,
        }
    }

    /// Its name in OpenCL C, where a depth image counts as one with a single channel.
    pub fn name(self) -> &'static str {
        match (self.dim, self.is_arrayed, self.is_multisampled) {
            (Dim::Dim1D, false, _) => "image1d_t",
            (Dim::Dim1D, true, _) => "image1d_array_t",
            (Dim::Dim2D, false, false) => "image2d_t",
            (Dim::Dim2D, true, false) => "image2d_array_t",
            (Dim::Dim2D, false, true) => "image2d_msaa_t",
            (Dim::Dim2D, true, true) => "image2d_array_msaa_t",
            (Dim::Dim3D, ..) => "image3d_t",
            _ => "image1d_buffer_t",
        }
    }

    /// Whether its accesses and its size query have a level operand.
    pub fn has_levels(self) -> bool {
        self.dim != Dim::DimBuffer && !self.is_multisampled && !self.is_storage
    }

    pub(super) fn dimension_count(self) -> usize {
        if self.dim == Dim::DimBuffer { 1 } else { self.dim as usize + 1 }
    }

    pub(super) fn coordinate_count(self) -> usize {
        self.dimension_count() + usize::from(self.is_arrayed)
    }
}
