//! The LLVM IR model of spirant.
//!
//! A [`Module`] holds what is shared and small: types, constants, symbols and attributes. A function's [`Body`] is
//! decoded on demand by a [`Reader`] into an arena, with its own types and constants in a [`Pool`] laid over the
//! module's. Everything is a dense four-byte handle into a flat array.

#[macro_use]
mod keywords;

mod address;
pub mod analysis;
mod attributes;
mod body;
mod budget;
mod builder;
mod constant;
mod constant_bytes;
pub mod dump;
pub mod edit;
mod error;
mod features;
mod handle_types;
mod input;
mod inst;
mod intrinsic;
mod layout;
pub mod limits;
mod metadata;
mod module;
mod pool;
pub mod print;
mod spirv_op;
mod ty;
mod types;
mod value;
pub mod verify;

pub use address::{constant_address, constant_offset, strip_pointer_casts};
pub use analysis::Cfg;
pub use attributes::{Attributes, CallSiteAttributes, FunctionFlags, ParamAttributes, ParamFlags};
pub use body::{Body, BodyMetadata, DebugLoc, InlinedCall, SourceLocation};
pub use budget::{MemoryBudget, MemoryScope, arena_bytes, read_peak_resident_bytes};
pub use builder::Builder;
pub use constant::{Constant, InlineAsm};
pub use constant_bytes::decode_little_endian;
pub use error::{Error, ErrorKind, Place, Result, SourceLine};
pub use features::ProgramFeatures;
pub use input::{Input, ReadOptions, Reader};
pub use inst::{
    Atomic, BinOp, CastOp, DebugRecord, Flags, FloatPredicate, Inst, IntPredicate, Op, Ordering, RmwOp, SymbolIndex,
    SyncScope,
};
pub use intrinsic::Intrinsic;
pub use layout::{Align, DataLayout};
pub use metadata::{Attachment, AttachmentKind, Field, Md, MdId, Node, NodeKind};
pub use module::{
    CallingConv, Comdat, ComdatSelection, Function, Global, GlobalId, GlobalKind, Linkage, Module, Span, Str, Variable,
};
pub use pool::{Pool, Tables};
pub use spirv_op::{PointerStorage, RoundingMode, SpirvOp};
pub use ty::{Ty, TyKind};
pub use types::{Compound, TypeFlags};
pub use value::{BlockId, Value, ValueKind};

/// A vector that grows in a function's arena.
pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;
