//! Resolves the name of a declaration to a [`Builtin`], and dispatches its expansion. An unlisted name, or an overload
//! with a user-defined parameter type, is left to the linker.

use super::atomics::{self, AtomicFunction};
use super::barriers::{self, Barrier, build_work_group_barrier};
use super::c_library::{self, LibraryFunction};
use super::conversions::{self, Conversion};
use super::device_enqueue::{self, Enqueue};
use super::expander::{Arg, Expander};
use super::groups::{self, GroupFunction};
use super::images::{self, ImageFunction};
use super::instruction::SingleInstruction::{self, Core, OpenCl, Scoped};
use super::instruction::find_opencl_op;
use super::mangling::{self, BaseType, Param, Params, parse_lane_count};
use super::memory::{self, MemoryFunction};
use super::reductions::{self, Reduction};
use super::spirv_calls::{self, SpirvCall};
use super::{bit_fields, intel_avc, printf, work_items};
use crate::foreign_names::{is_cuda_module, is_rust_panic};
use spirant_grammar::Opcode;
use spirant_grammar::spirv::{BuiltIn, MemorySemantics, Op, OpenclStd100Op as OpenClOp, Scope};
use spirant_ir::{GlobalId, Intrinsic, Module, Result, Ty, Value, bail};

/// What a builtin does, as far as its declaration determines.
#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Instruction(SingleInstruction),
    /// A builtin variable, or the lane of it that the name or else the argument gives.
    Variable(BuiltIn, Option<u8>),
    Abort(Opcode),
    Atomic(AtomicFunction),
    Barrier(Barrier),
    BitField(Op),
    Conversion(Conversion),
    Enqueue(Enqueue),
    Group(GroupFunction),
    Image(ImageFunction),
    IntelAvc,
    Library(LibraryFunction),
    Memory(MemoryFunction),
    Printf,
    /// `printf`, and then a trap.
    PrintfAndTrap,
    Reduction(Reduction),
    Spirv(SpirvCall),
    /// A work-group barrier without arguments.
    SyncThreads,
    /// A reserved name that has no translation, with the reason.
    Unsupported(&'static str),
}

impl Builtin {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        match self {
            Self::Instruction(instruction) => instruction.expand_call(x, ty, args),
            Self::Variable(variable, lane) => work_items::expand_call(x, variable, lane, ty, args),
            Self::Abort(opcode) => spirv_calls::expand_abort(x, opcode, args),
            Self::Atomic(function) => function.expand_call(x, ty, args),
            Self::Barrier(barrier) => barrier.expand_call(x, ty, args),
            Self::BitField(op) => bit_fields::expand_call(x, op, ty, args),
            Self::Conversion(conversion) => conversion.expand_call(x, ty, args),
            Self::Enqueue(enqueue) => enqueue.expand_call(x, ty, args),
            Self::Group(function) => function.expand_call(x, ty, args),
            Self::Image(function) => function.expand_call(x, ty, args),
            Self::IntelAvc => intel_avc::expand_call(x, ty, args),
            Self::Library(function) => function.expand_call(x, ty, args),
            Self::Memory(function) => function.expand_call(x, ty, args),
            Self::Printf => printf::expand_call(x, args),
            Self::PrintfAndTrap => printf::expand_call(x, args).map(|_| x.intrinsic(Intrinsic::Trap, Ty::VOID, &[])),
            Self::Reduction(reduction) => reduction.expand_call(x, ty, args),
            Self::Spirv(call) => call.expand_call(x, ty, args),
            // As CUDA's `__syncthreads`, it orders both local and global memory.
            Self::SyncThreads => x.expect_args::<0>(args).map(|_| {
                build_work_group_barrier(x, MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY)
            }),
            Self::Unsupported(reason) => bail!(Unsupported, "{reason}"),
        }
    }
}

/// Whether a function of this name is a builtin of OpenCL or SPIR-V if nothing defines it.
pub fn is_builtin_name(name: &[u8]) -> bool {
    resolve_name(name).is_some()
}

/// Returns the builtin that the function `id` is if nothing defines it.
pub(super) fn resolve_declaration(module: &Module, id: GlobalId) -> Option<Builtin> {
    resolve_name(module.name(id)).or_else(|| {
        let name = str::from_utf8(module.name(id)).ok()?;
        resolve_library_function(module, id, name)
            .or_else(|| is_rust_panic(module, id).then_some(Builtin::Library(LibraryFunction::Trap)))
            .or_else(|| (name == "__spirant_barrier").then_some(Builtin::SyncThreads))
            .or_else(|| resolve_cuda_declaration(module, id, name).filter(|_| is_cuda_module(module)))
    })
}

/// Returns the C function `name`, if the declaration `id` has its prototype.
fn resolve_library_function(module: &Module, id: GlobalId, name: &str) -> Option<Builtin> {
    let (result, params, false) = module.pool.signature(module.global(id).value_type)? else { return None };
    c_library::resolve_declaration(name, result, params).map(Builtin::Library)
}

/// The `nvvm` pass replaces most calls of these functions first, and unpacks the arguments of those that print.
fn resolve_cuda_declaration(module: &Module, id: GlobalId, name: &str) -> Option<Builtin> {
    const UNDEFINED: Builtin =
        Builtin::Unsupported("only libdevice defines it; let clang link that, without -nocudalib");
    Some(match name {
        "vprintf" => Builtin::Printf,
        "__assertfail" => Builtin::PrintfAndTrap,
        "llvm.nvvm.exit" => Builtin::Library(LibraryFunction::Trap),
        _ if let Some(name) = name.strip_prefix("__nv_") => {
            resolve_library_function(module, id, name).unwrap_or(UNDEFINED)
        }
        _ if name.starts_with("llvm.nvvm.") || name.starts_with("__nvvm_reflect") => {
            Builtin::Unsupported("expected a call from a module whose triple is nvptx64")
        }
        _ => return None,
    })
}

pub(super) fn resolve_name(name: &[u8]) -> Option<Builtin> {
    let base_name = str::from_utf8(mangling::get_base_name(name)).ok()?;
    match base_name.strip_prefix("__") {
        Some(rest) => rest.strip_prefix("spirv_").map_or_else(|| resolve_runtime_name(rest), resolve_spirv_name),
        None if base_name == "printf" => Some(Builtin::Printf),
        None if base_name.len() == name.len() => resolve_intrinsic_name(base_name.strip_prefix("llvm.spv.")?),
        None => resolve_opencl_name(base_name, parse_opencl_parameters(name)?),
    }
}

/// Returns the first two parameters, if every parameter has a type that OpenCL C provides.
fn parse_opencl_parameters(name: &[u8]) -> Option<[Param<'_>; 2]> {
    const PREFIXES: [&str; 6] = ["ocl_", "memory_", "intel_sub_group_avc_", "ndrange_t", "__spirv_", "clk_"];
    let mut leading = [Param::default(); 2];
    for (index, param) in Params::parse(name).enumerate() {
        match param.base {
            BaseType::Named(name) if !PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes())) => return None,
            BaseType::Other => return None,
            _ if index < leading.len() => leading[index] = param,
            _ => {}
        }
    }
    (leading[0] != Param::default()).then_some(leading)
}

fn resolve_opencl_name(name: &str, [first, second]: [Param; 2]) -> Option<Builtin> {
    (resolve_overloaded_name(name, first).or_else(|| resolve_math_name(name)).map(OpenCl))
        .or_else(|| resolve_core_name(name))
        .map(Builtin::Instruction)
        .or_else(|| work_items::resolve_name(name).map(|variable| Builtin::Variable(variable, None)))
        .or_else(|| conversions::resolve_name(name, first).map(Builtin::Conversion))
        .or_else(|| memory::resolve_name(name).map(Builtin::Memory))
        .or_else(|| reductions::resolve_name(name, first, second).map(Builtin::Reduction))
        .or_else(|| barriers::resolve_name(name).map(Builtin::Barrier))
        .or_else(|| atomics::resolve_name(name, first).map(Builtin::Atomic))
        .or_else(|| images::resolve_name(name).map(Builtin::Image))
        .or_else(|| groups::resolve_name(name, first).map(Builtin::Group))
        .or_else(|| bit_fields::resolve_name(name).map(Builtin::BitField))
        .or_else(|| device_enqueue::resolve_name(name).map(Builtin::Enqueue))
        .or_else(|| resolve_bfloat16_name(name).map(|op| Builtin::Instruction(Core(op))))
        .or_else(|| intel_avc::is_avc_function(name).then_some(Builtin::IntelAvc))
}

/// Resolves the functions whose `OpenCL.std` instruction depends on the type of the first parameter.
fn resolve_overloaded_name(name: &str, first: Param) -> Option<OpenClOp> {
    use OpenClOp::*;
    let integer = |signed, unsigned| [signed, unsigned, signed];
    Some(first.select_by_type(match name {
        "abs" => [s_abs, u_abs, fabs],
        "clamp" => [s_clamp, u_clamp, fclamp],
        "max" => [s_max, u_max, fmax_common],
        "min" => [s_min, u_min, fmin_common],
        "abs_diff" => integer(s_abs_diff, u_abs_diff),
        "add_sat" => integer(s_add_sat, u_add_sat),
        "hadd" => integer(s_hadd, u_hadd),
        "mad24" => integer(s_mad24, u_mad24),
        "mad_hi" => integer(s_mad_hi, u_mad_hi),
        "mad_sat" => integer(s_mad_sat, u_mad_sat),
        "mul24" => integer(s_mul24, u_mul24),
        "mul_hi" => integer(s_mul_hi, u_mul_hi),
        "rhadd" => integer(s_rhadd, u_rhadd),
        "sub_sat" => integer(s_sub_sat, u_sub_sat),
        "upsample" => integer(s_upsample, u_upsample),
        _ => return None,
    }))
}

/// Resolves the functions that have the name and the operands of their `OpenCL.std` instruction.
fn resolve_math_name(name: &str) -> Option<OpenClOp> {
    if matches!(name.as_bytes(), [b's' | b'u', b'_', ..] | [b'v', ..]) {
        return None;
    }
    find_opencl_op(name).filter(|op| !matches!(op, OpenClOp::fclamp | OpenClOp::fmax_common | OpenClOp::fmin_common))
}

/// Resolves the functions that are one core instruction.
fn resolve_core_name(name: &str) -> Option<SingleInstruction> {
    Some(match name {
        "isequal" => Core(Op::FOrdEqual),
        "isnotequal" => Core(Op::FUnordNotEqual),
        "isgreater" => Core(Op::FOrdGreaterThan),
        "isgreaterequal" => Core(Op::FOrdGreaterThanEqual),
        "isless" => Core(Op::FOrdLessThan),
        "islessequal" => Core(Op::FOrdLessThanEqual),
        "islessgreater" => Core(Op::FOrdNotEqual),
        "isordered" => Core(Op::Ordered),
        "isunordered" => Core(Op::Unordered),
        "isfinite" => Core(Op::IsFinite),
        "isinf" => Core(Op::IsInf),
        "isnan" => Core(Op::IsNan),
        "isnormal" => Core(Op::IsNormal),
        "signbit" => Core(Op::SignBitSet),
        "wait_group_events" => Scoped(Op::GroupWaitEvents, Scope::Workgroup),
        "clock_read_device" | "clock_read_hilo_device" => Scoped(Op::ReadClockKHR, Scope::Device),
        "clock_read_work_group" | "clock_read_hilo_work_group" => Scoped(Op::ReadClockKHR, Scope::Workgroup),
        "clock_read_sub_group" | "clock_read_hilo_sub_group" => Scoped(Op::ReadClockKHR, Scope::Subgroup),
        "is_valid_reserve_id" => Core(Op::IsValidReserveId),
        "enqueue_marker" => Core(Op::EnqueueMarker),
        "retain_event" => Core(Op::RetainEvent),
        "release_event" => Core(Op::ReleaseEvent),
        "create_user_event" => Core(Op::CreateUserEvent),
        "is_valid_event" => Core(Op::IsValidEvent),
        "set_user_event_status" => Core(Op::SetUserEventStatus),
        "capture_event_profiling_info" => Core(Op::CaptureEventProfilingInfo),
        "get_default_queue" => Core(Op::GetDefaultQueue),
        _ => return None,
    })
}

/// Resolves `intel_convert_bfloat16N_as_ushortN` and `intel_convert_as_bfloat16N_floatN`.
fn resolve_bfloat16_name(name: &str) -> Option<Op> {
    let patterns = [
        ("intel_convert_bfloat16", "_as_ushort", Op::ConvertFToBF16INTEL),
        ("intel_convert_as_bfloat16", "_float", Op::ConvertBF16ToFINTEL),
    ];
    patterns.into_iter().find_map(|(prefix, infix, op)| {
        let (from, to) = name.strip_prefix(prefix)?.split_once(infix)?;
        parse_lane_count(from).filter(|_| from == to).map(|_| op)
    })
}

/// Resolves the functions that clang calls for language features. `name` excludes the leading `__`.
fn resolve_runtime_name(name: &str) -> Option<Builtin> {
    Some(Builtin::Instruction(match name {
        "translate_sampler_initializer" => return Some(Builtin::Image(ImageFunction::SamplerInitializer)),
        "to_global" | "to_local" | "to_private" => {
            return Some(Builtin::Memory(MemoryFunction::GenericCast(Op::GenericCastToPtrExplicit)));
        }
        "read_pipe_2" => Core(Op::ReadPipe),
        "write_pipe_2" => Core(Op::WritePipe),
        "read_pipe_4" => Core(Op::ReservedReadPipe),
        "write_pipe_4" => Core(Op::ReservedWritePipe),
        "reserve_read_pipe" => Core(Op::ReserveReadPipePackets),
        "reserve_write_pipe" => Core(Op::ReserveWritePipePackets),
        "commit_read_pipe" => Core(Op::CommitReadPipe),
        "commit_write_pipe" => Core(Op::CommitWritePipe),
        "get_pipe_num_packets_ro" | "get_pipe_num_packets_wo" => Core(Op::GetNumPipePackets),
        "get_pipe_max_packets_ro" | "get_pipe_max_packets_wo" => Core(Op::GetMaxPipePackets),
        _ => match groups::split_scope(name) {
            Some((scope, "reserve_read_pipe")) => Scoped(Op::GroupReserveReadPipePackets, scope),
            Some((scope, "reserve_write_pipe")) => Scoped(Op::GroupReserveWritePipePackets, scope),
            Some((scope, "commit_read_pipe")) => Scoped(Op::GroupCommitReadPipe, scope),
            Some((scope, "commit_write_pipe")) => Scoped(Op::GroupCommitWritePipe, scope),
            _ => return device_enqueue::resolve_runtime_name(name).map(Builtin::Enqueue),
        },
    }))
}

/// Resolves the part of a name after `__spirv_`.
fn resolve_spirv_name(name: &str) -> Option<Builtin> {
    const UNSUPPORTED: Builtin = Builtin::Unsupported("the name does not map to a supported opcode");
    // LLVM makes a name unique by appending a dot and a number.
    let name = name.split('.').next()?;
    if let Some(name) = name.strip_prefix("ocl_") {
        return Some(match find_opencl_op(name.split("_R").next()?)? {
            OpenClOp::printf => Builtin::Printf,
            op => Builtin::Instruction(OpenCl(op)),
        });
    }
    if let Some(name) = name.strip_prefix("BuiltIn") {
        let unknown = Builtin::Unsupported("the name is not that of a known builtin variable");
        return Some(work_items::find_variable(name).map_or(unknown, |variable| Builtin::Variable(variable, None)));
    }
    let (stem, postfixes) = name.split_at(name.find('_').unwrap_or(name.len()));
    let Some(instruction) = spirant_grammar::instruction_named(stem) else {
        let lane = ["_x", "_y", "_z"].iter().position(|&axis| axis == postfixes).map(|lane| lane as u8);
        return match work_items::find_variable(stem) {
            Some(variable) if lane.is_some() || postfixes.is_empty() => Some(Builtin::Variable(variable, lane)),
            _ => ["INTEL", "ALTERA", "KHR", "EXT"].iter().any(|vendor| stem.ends_with(vendor)).then_some(UNSUPPORTED),
        };
    };
    Some(match instruction.opcode().op() {
        Some(op @ (Op::GenericCastToPtr | Op::GenericCastToPtrExplicit)) => {
            Builtin::Memory(MemoryFunction::GenericCast(op))
        }
        _ if stem == "AbortKHR" => Builtin::Abort(instruction.opcode()),
        _ => SpirvCall::new(instruction, postfixes).map_or(UNSUPPORTED, Builtin::Spirv),
    })
}

/// Resolves the part of a name after `llvm.spv.`: the intrinsics of LLVM's SPIR-V backend that clang emits for kernels.
fn resolve_intrinsic_name(mut name: &str) -> Option<Builtin> {
    use BuiltIn::*;
    // The suffixes of overloaded types, such as `.i64` and `.p1`, are the only parts that contain a digit.
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, last)| last.contains(|c: char| c.is_ascii_digit())) {
        name = stem;
    }
    let sub_group = |op| Some(Builtin::Instruction(Scoped(op, Scope::Subgroup)));
    let variable = match name {
        "thread.id" => GlobalInvocationId,
        "thread.id.in.group" => LocalInvocationId,
        "flattened.thread.id.in.group" => LocalInvocationIndex,
        "group.id" => WorkgroupId,
        "workgroup.size" => WorkgroupSize,
        "num.workgroups" => NumWorkgroups,
        "global.size" => GlobalSize,
        "global.offset" => GlobalOffset,
        "subgroup.size" | "wave.get.lane.count" => SubgroupSize,
        "subgroup.max.size" => SubgroupMaxSize,
        "num.subgroups" => NumSubgroups,
        "subgroup.id" => SubgroupId,
        "subgroup.local.invocation.id" => SubgroupLocalInvocationId,
        "subgroup.ballot" | "wave.ballot" => return sub_group(Op::GroupNonUniformBallot),
        "wave.readlane" => return sub_group(Op::GroupNonUniformShuffle),
        "wave.is.first.lane" => return sub_group(Op::GroupNonUniformElect),
        "wave.all" => return sub_group(Op::GroupNonUniformAll),
        "wave.any" => return sub_group(Op::GroupNonUniformAny),
        "group.memory.barrier.with.group.sync" => return Some(Builtin::SyncThreads),
        "generic.cast.to.ptr.explicit" => {
            return Some(Builtin::Memory(MemoryFunction::GenericCast(Op::GenericCastToPtrExplicit)));
        }
        "abort" => return resolve_spirv_name("AbortKHR"),
        "length" => return Some(Builtin::Instruction(OpenCl(OpenClOp::length))),
        "distance" => return Some(Builtin::Instruction(OpenCl(OpenClOp::distance))),
        "normalize" => return Some(Builtin::Instruction(OpenCl(OpenClOp::normalize))),
        "smoothstep" => return Some(Builtin::Instruction(OpenCl(OpenClOp::smoothstep))),
        _ => return None,
    };
    Some(Builtin::Variable(variable, None))
}
