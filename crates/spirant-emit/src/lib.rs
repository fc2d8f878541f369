//! A streaming SPIR-V emitter with bounded memory, for OpenCL kernels and Vulkan compute shaders.
//!
//! Instructions are written into [`Fragment`]s, on any thread, and a [`ModuleBuilder`] commits those in order.
//!
//! - **The output is independent of the fragment boundaries.** Final ids are dense, in order of first use.
//! - **Types and constants are interned** across the module, and unused ones are never emitted.
//! - **The header is inferred** from the instructions: the lowest version, and exactly the capabilities and
//!   extensions that they require. A requirement that [`Allowed`] excludes is a [`Fault`] at that instruction.
//! - **Memory is bounded.** Beyond a threshold, sections spill to temporary files.
//! - **Only id assignment is serial.** See [`ModuleBuilder::assign_ids`].
//!
//! The emitter does not validate: the caller is responsible for rules such as operand types. [`grammar`] describes
//! every instruction, [`reader`] parses a binary, a [`BinaryEditor`] extends it and a [`Disassembler`] prints it.
//!
//! ```
//! use spirant_emit::spirv::{AddressingModel, ExecutionModel, Op};
//! use spirant_emit::{Allowed, Fragment, ModuleBuilder, Section, Version};
//!
//! let mut f = Fragment::new(Allowed::default());
//! let void = f.declare(Op::TypeVoid, None, |_| {});
//! let signature = f.declare(Op::TypeFunction, None, |o| { o.id(void); });
//! let (kernel, block) = (f.id(), f.id());
//! f.inst(Section::EntryPoints, Op::EntryPoint, |o| { o.word(ExecutionModel::Kernel as u32).id(kernel).string("k"); });
//! f.inst(Section::Code, Op::Function, |o| { o.id(void).id(kernel).word(0).id(signature); });
//! f.inst(Section::Code, Op::Label, |o| { o.id(block); });
//! f.inst(Section::Code, Op::Return, |_| {});
//! f.inst(Section::Code, Op::FunctionEnd, |_| {});
//!
//! let mut module = ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 1 << 20);
//! module.commit(&mut f)?;
//! let mut binary = Vec::new();
//! assert_eq!(module.finish(&mut binary)?.version, Version::V1_0);
//! # Ok::<(), spirant_emit::Fault>(())
//! ```

mod capability;
mod chunks;
mod declarations;
mod disassemble;
mod editor;
mod fault;
mod fragment;
pub mod grammar;
mod id;
mod id_map;
mod infer;
pub mod limits;
mod module;
mod numbering;
mod operands;
pub mod reader;
mod requirements;
mod runs;
mod sections;
pub mod signature;
mod spill;
mod value_types;

pub use capability::Capabilities;
pub use disassemble::Disassembler;
pub use editor::{BinaryEditor, EditedSection};
pub use fault::{Fault, Feature, IoPlace};
pub use fragment::Fragment;
pub use grammar::Opcode;
pub use id::Id;
pub use module::{ModuleBuilder, Report};
pub use operands::{Operands, Word, encode_string_words};
pub use requirements::Allowed;
pub use runs::{Mark, Moment, Section};
pub use spirant_grammar::{Environment, Extension, Extensions, UnknownVersion, Version};
pub use spirv;

/// Returns the size of the allocation of `vector`.
fn get_capacity_bytes<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}
