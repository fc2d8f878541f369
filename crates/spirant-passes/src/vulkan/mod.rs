//! Memory and the kernel interface of the Vulkan target, which has no pointers to private or workgroup memory.
//!
//! Every pointer becomes a 64-bit integer with one encoding in all address spaces: a buffer device address, or a tag
//! and a byte offset into an array of private or workgroup memory. Functions are lowered independently, so whatever
//! depends on the whole program is a [`VulkanSymbol`], which [`layout`] and [`data`] resolve at the end.
//!
//! | pass | what it removes |
//! |---|---|
//! | `memory-builtins` | the SPIR-V instructions that take pointers, other than atomics |
//! | `parameters` | the parameters of entry points, and `byval` |
//! | `image-handles`, `images` | images and samplers |
//! | `groups` | work-group functions, and the subgroup instructions that Vulkan lacks |
//! | `printf` | `printf` |
//! | `memory` | pointers, and the work-item builtins that Vulkan lacks |
//! | `synchronization` | the scopes and semantics that Vulkan lacks |

mod address_spaces;
mod attachments;
pub mod data;
mod expansion;
mod groups;
mod images;
pub mod interface;
pub mod layout;
mod memory;
mod memory_builtins;
mod objects;
mod parameters;
mod printf;
mod shader_op;
mod symbols;
mod synchronization;

pub use attachments::decode_attachments;
pub(crate) use groups::expand_group_functions;
pub use images::{ChannelType, DescriptorType, ImageType, is_image_or_sampler};
pub(crate) use images::{ImageBindings, convert_handles, expand_images};
pub(crate) use memory::{delay_early_exits, lower_memory, vectorize_accesses};
pub(crate) use memory_builtins::expand_memory_builtins;
pub use memory_builtins::is_event_type;
pub(crate) use objects::LocalVariableUsers;
pub(crate) use parameters::convert_parameters;
pub(crate) use printf::expand_printf;
pub use shader_op::ShaderOp;
pub use symbols::{Array, LocalSize, PrintfLayout, SpecConstant, StringLiteral, VulkanSymbol};
pub(crate) use synchronization::convert_synchronization;
pub use synchronization::is_synchronization;
