//! The slots whose handle type follows from a function's name or a kernel's metadata. Slot 0 is the result.

use super::flow::{can_be_handle, is_scalar_pointer, list_slot_types};
use crate::builtins::device_enqueue::Enqueue;
use crate::builtins::groups::GroupFunction;
use crate::builtins::images::ImageFunction;
use crate::builtins::instruction::SingleInstruction;
use crate::builtins::mangling::{BaseType, Param, Params};
use crate::builtins::memory::MemoryFunction;
use crate::builtins::resolve::{Builtin, resolve_name};
use crate::builtins::signatures::get_core_signature;
use crate::builtins::types::Constraint;
use bumpalo::Bump;
use spirant_ir::{AttachmentKind, Body, Compound, GlobalId, Module, ParamFlags, Pool, Reader, Result, Ty};

/// Calls `visit` with each slot of the function `id` that its name gives a handle type, and with that type.
pub(super) fn visit_declared_types(
    module: &Module,
    id: GlobalId,
    pool: &mut Pool,
    mut visit: impl FnMut(usize, Ty),
) -> Result<()> {
    if !list_slot_types(module, id).any(is_scalar_pointer) {
        return Ok(());
    }
    let mut visit_slot = |slot, ty| {
        if list_slot_types(module, id).nth(slot).is_some_and(can_be_handle) {
            visit(slot, ty);
        }
    };
    let name = module.name(id);
    let first_slot = 1 + usize::from(module.attributes_of(id).param(0).flags.contains(ParamFlags::SRET));
    let mut first_handle = None;
    for (index, param) in Params::parse(name).enumerate() {
        if let Some(ty) = intern_mangled_type(param, pool)? {
            first_handle.get_or_insert(ty);
            visit_slot(first_slot + index, ty);
        }
    }
    let Some(builtin) = resolve_name(name).filter(|_| !module.global(id).is_definition()) else { return Ok(()) };
    let is_write = name.windows(5).any(|part| part.eq_ignore_ascii_case(b"write")) || name.ends_with(b"_wo");
    for (slot, constraint) in list_constraints(builtin).enumerate() {
        let Constraint::Handle(name) = constraint else { continue };
        let (types, ints) = match (name, first_handle.and_then(|image| pool.compound(image))) {
            ("spirv.SampledImage", Some(Compound::Target { types, ints, .. })) if slot == 0 => {
                (types.to_vec(), ints.to_vec())
            }
            ("spirv.Image" | "spirv.SampledImage" | "spirv.VmeImageINTEL", _) => continue,
            ("spirv.Pipe", _) => (Vec::new(), vec![is_write.into()]),
            _ => Default::default(),
        };
        visit_slot(slot, pool.intern(Compound::Target { name: name.as_bytes(), types: &types, ints: &ints })?);
    }
    Ok(())
}

/// Returns the constraints on a builtin's leading slots, as far as those can be handles that its mangling omits.
fn list_constraints(builtin: Builtin) -> impl Iterator<Item = Constraint> {
    let get_constraints =
        |op, implicit_count: usize| get_core_signature(op).map(|it| (it.result, &it.params[implicit_count..]));
    let constraints = match builtin {
        Builtin::Instruction(instruction) | Builtin::Group(GroupFunction::Instruction(instruction)) => {
            match instruction {
                SingleInstruction::Core(op) => get_constraints(op, 0),
                SingleInstruction::Scoped(op, _) => get_constraints(op, 1),
                SingleInstruction::OpenCl(_) => None,
            }
        }
        Builtin::Spirv(call) => call.opcode.op().and_then(|op| get_constraints(op, 0)),
        Builtin::Memory(MemoryFunction::AsyncCopy | MemoryFunction::AsyncStridedCopy) => {
            Some((Constraint::Handle("spirv.Event"), &[][..]))
        }
        Builtin::Image(ImageFunction::SamplerInitializer) => Some((Constraint::Handle("spirv.Sampler"), &[][..])),
        Builtin::Enqueue(Enqueue::Kernel { .. }) => Some((Constraint::Void, &[Constraint::Handle("spirv.Queue")][..])),
        _ => None,
    };
    constraints.into_iter().flat_map(|(result, params)| std::iter::once(result).chain(params.iter().copied()))
}

/// Interns the handle type that is mangled as `ocl_image2d_ro`, or as a pointer to `__spirv_Image__void_1_0_0_0_0_0_0`.
fn intern_mangled_type(param: Param, pool: &mut Pool) -> Result<Option<Ty>> {
    let BaseType::Named(name) = param.base else { return Ok(None) };
    let name = String::from_utf8_lossy(name);
    let name = match (name.strip_prefix("ocl_"), name.strip_prefix("__spirv_"), param.pointer_depth) {
        // The mangling of a pipe omits its access qualifier.
        (Some("pipe"), ..) => return Ok(None),
        (Some("clkevent"), _, 0) => "opencl.clk_event_t".into(),
        (Some("reserveid"), _, 0) => "opencl.reserve_id_t".into(),
        (Some(name), _, 0) => format!("opencl.{}_t", name.trim_end_matches("_t")),
        (_, Some(name), 1) => format!("spirv.{}", name.replacen("__", "._", 1)),
        _ => return Ok(None),
    };
    pool.intern_handle_type(&name)
}

/// Returns each slot for which `kernel_arg_*` metadata names a type, with the name of that type's opaque struct.
pub(super) fn read_argument_type_names(body: &Body, reader: &mut dyn Reader, arena: &Bump) -> Vec<(usize, String)> {
    let nodes = [AttachmentKind::ArgBaseType, AttachmentKind::ArgAccessQual, AttachmentKind::ArgTypeQual]
        .map(|kind| body.metadata.function_attachment(kind).and_then(|id| reader.read_node(id, arena).ok()));
    let get_type_name = |index| {
        let [ty, access, qualifier] = nodes.map(|node| {
            String::from_utf8_lossy(node.and_then(|node| node.operand(index).as_string()).unwrap_or_default())
        });
        let access = match &*access {
            "write_only" => "wo",
            "read_write" => "rw",
            _ => "ro",
        };
        match ty.strip_suffix("_t") {
            _ if qualifier.contains("pipe") => Some(format!("opencl.pipe_{access}_t")),
            Some(image) if image.starts_with("image") => Some(format!("opencl.{image}_{access}_t")),
            stem => stem.map(|_| format!("opencl.{ty}")),
        }
    };
    let indices = (0..body.params).filter(|&index| can_be_handle(body.insts[index].ty));
    indices.filter_map(|index| Some((index + 1, get_type_name(index)?))).collect()
}
