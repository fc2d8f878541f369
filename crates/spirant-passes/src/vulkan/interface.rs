//! Where the host writes each argument of a kernel. The layout follows from the kernel's declaration alone.

use super::images::{DescriptorType, Handle, ImageType};
use crate::ProgramContext;
use spirant_ir::{Align, ParamFlags, Pool, Result, Ty, TypeFlags, bail, print};
use spirant_link::Symbol;

/// The push constant offset of the data buffer's 64-bit address.
pub const DATA_ADDRESS_OFFSET: u32 = 0;
/// The push constant offset of the global offset, which is three 32-bit integers.
pub const GLOBAL_OFFSET_OFFSET: u32 = 8;
/// The bytes of push constants that precede the arguments of every kernel.
pub const MODULE_CONSTANT_BYTES: u32 = 20;
/// The smallest `maxPushConstantsSize` of any device.
pub const DEFAULT_PUSH_CONSTANT_LIMIT: u32 = 128;

/// The `maxUniformBufferRange` of Vulkan 1.4.
const MAX_UNIFORM_BYTES: u64 = 1 << 16;
/// The stride of an array in a uniform buffer, and the largest alignment of an argument.
pub const UNIFORM_STRIDE: u32 = 16;

/// How one argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ArgumentSlot {
    /// As `size` bytes at `offset` in the uniform buffer or in the push constants.
    Bytes { is_uniform: bool, offset: u32, size: u32, is_address: bool },
    /// As the size of the dynamic local memory with this slot number.
    Local(u8),
    /// As a descriptor, with two `i32` at `offset`: the channel order and the channel data type.
    Image { ty: ImageType, binding: u32, is_uniform: bool, offset: u32 },
    /// As the `i32` mask at `offset` in the push constants. No instruction uses the descriptor.
    Sampler { binding: u32, offset: u32 },
}

/// The arguments of one kernel.
#[derive(Clone, Debug)]
pub struct ArgumentLayout {
    /// One for each parameter.
    pub slots: Vec<ArgumentSlot>,
    /// The end of the last push constant, rounded up to 4.
    pub push_constant_bytes: u32,
    /// The size of the uniform buffer, rounded up to [`UNIFORM_STRIDE`]; 0 if there is none.
    pub uniform_bytes: u32,
}

impl ArgumentLayout {
    /// Assigns the arguments of `kernel` to push constants until one exceeds the limit, then to the uniform buffer.
    pub fn compute(context: &ProgramContext, kernel: Symbol) -> Result<Self> {
        let (module, global) = context.locate_module(kernel);
        let (pool, attributes) = (&module.pool, module.attributes_of(global));
        let params = pool.signature(module.global(global).value_type).map_or(&[][..], |signature| signature.1);
        let get_handle = |index| {
            let inferred = context.handle_types.as_ref().and_then(|types| types.get_parameter_type(kernel, index));
            let (pool, ty) = inferred.unwrap_or((pool, params[index]));
            (Handle::from_type(pool, ty), pool, ty)
        };
        // The reflection can describe a sampler's mask only as a push constant, so the masks come first.
        let sampler_count = (0..params.len()).filter(|&index| get_handle(index).0 == Some(Handle::Sampler)).count();
        let (mut push_end, limit) =
            (u64::from(MODULE_CONSTANT_BYTES) + 4 * sampler_count as u64, context.push_constant_limit);
        if push_end > limit.into() {
            bail!(
                Limit,
                "Options::push_constant_limit: expected at least {push_end} bytes for the samplers, found {limit}"
            );
        }
        let (mut uniform_end, mut local_count, mut descriptor_counts) = (None, 0, [0; DescriptorType::COUNT]);
        let mut allocate_descriptor = |ty: DescriptorType| {
            let index = descriptor_counts[ty as usize];
            descriptor_counts[ty as usize] += 1;
            (index, ty.get_binding(index))
        };
        let mut slots = Vec::with_capacity(params.len());
        for (index, &declared) in params.iter().enumerate() {
            let given = attributes.param(index);
            let pointee = given.pointee.filter(|_| given.flags.intersects(ParamFlags::BY_VAL | ParamFlags::BY_REF));
            let (ty, image) = match get_handle(index) {
                (Some(Handle::Sampler), ..) => {
                    let (index, binding) = allocate_descriptor(DescriptorType::Sampler);
                    slots.push(ArgumentSlot::Sampler { binding, offset: MODULE_CONSTANT_BYTES + 4 * index });
                    continue;
                }
                (Some(Handle::Image(image)), ..) => (Ty::I32.with_lanes(2), Some(image)),
                (_, pool, ty) if pool.type_flags(ty).contains(TypeFlags::HANDLE) => {
                    return reject_type(index, pool, ty);
                }
                _ => (pointee.unwrap_or(declared), None),
            };
            if pool.type_flags(ty).intersects(TypeFlags::HANDLE | TypeFlags::UNSIZED) {
                return reject_type(index, pool, ty);
            } else if pointee.is_none() && ty == Ty::ptr(3) {
                local_count += 1;
                if local_count == u64::BITS {
                    bail!(Limit, "argument {}: expected at most {} local-memory arguments", index + 1, u64::BITS - 1);
                }
                slots.push(ArgumentSlot::Local(local_count as u8));
                continue;
            }
            let size = pool.alloc_size(ty);
            let align = pool.abi_align(ty).clamp(Align::natural(4), Align::natural(UNIFORM_STRIDE.into()));
            let is_uniform = uniform_end.is_some() || (align.pad(push_end) + size).next_multiple_of(4) > limit.into();
            let end = if is_uniform { uniform_end.get_or_insert(0) } else { &mut push_end };
            let offset = align.pad(*end);
            *end = offset + size;
            if is_uniform && *end > MAX_UNIFORM_BYTES {
                bail!(
                    Limit,
                    "argument {}: expected at most {MAX_UNIFORM_BYTES} bytes of arguments, found {end}",
                    index + 1
                );
            }
            let is_address = pointee.is_none() && ty.is_ptr() && !ty.is_vector();
            let offset = offset as u32;
            slots.push(match image {
                Some(ty) => {
                    ArgumentSlot::Image { ty, binding: allocate_descriptor(ty.descriptor_type()).1, is_uniform, offset }
                }
                None => ArgumentSlot::Bytes { is_uniform, offset, size: size as u32, is_address },
            });
        }
        Ok(Self {
            slots,
            push_constant_bytes: push_end.next_multiple_of(4) as u32,
            uniform_bytes: uniform_end.map_or(0, |end| (end as u32).max(1).next_multiple_of(UNIFORM_STRIDE)),
        })
    }
}

fn reject_type<T>(index: usize, pool: &Pool, ty: Ty) -> Result<T> {
    bail!(Unsupported, "argument {}: type {} is unsupported on Vulkan", index + 1, print::ty(pool, ty))
}
