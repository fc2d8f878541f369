//! `cl_intel_device_side_avc_motion_estimation`, whose function names match their instruction names.
//!
//! Each search kind (`ime`, `ref`, `sic`) also has the functions of the common `mce` kind. For those, SPIR-V converts
//! the payload or result to the `mce` type and back.

use super::expander::{Arg, Expander};
use super::mangling::get_base_name;
use super::types::{get_handle_name, intern_target_type, rename_target_type};
use spirant_grammar::spirv::Op;
use spirant_grammar::{Instruction, Opcode};
use spirant_ir::{ArenaVec, Result, Ty, Value, error};

const PREFIX: &str = "intel_sub_group_avc_";

/// The one function whose name in opencl-c.h lacks [`PREFIX`].
const WINDOW_SIZE_NAME: &str = "intel_sub_group_ime_ref_window_size";

pub(super) fn is_avc_function(name: &str) -> bool {
    name.starts_with(PREFIX) || name == WINDOW_SIZE_NAME
}

/// Returns `OpSubgroupAvc…INTEL` for the snake-case middle part of its name.
fn find_opcode(stem: &str) -> Option<Opcode> {
    let letters = stem.split('_').flat_map(|word| {
        word.chars().enumerate().map(|(index, letter)| if index == 0 { letter.to_ascii_uppercase() } else { letter })
    });
    let name: String = "SubgroupAvc".chars().chain(letters).chain("INTEL".chars()).collect();
    spirant_grammar::instruction_named(&name).map(Instruction::opcode)
}

/// Whether the name of the argument's target extension type contains `substring`.
fn has_type_name(x: &Expander, arg: Arg, substring: &str) -> bool {
    get_handle_name(x.pool, arg.ty).is_some_and(|name| String::from_utf8_lossy(name).contains(substring))
}

/// Returns the stem for [`find_opcode`]. It differs from `name` where overloads have different instructions.
fn get_instruction_stem(x: &Expander, name: &str, args: &[Arg]) -> String {
    let is_dual = args.first().is_some_and(|&first| has_type_name(x, first, "Dual"));
    match name {
        WINDOW_SIZE_NAME => "ime_ref_window_size".into(),
        "sic_set_skc_bilinear_filter_enable" => name.replace("skc_", ""),
        "sic_configure_ipe" if args.len() > 8 => format!("{name}_luma_chroma"),
        "sic_configure_ipe" => format!("{name}_luma"),
        _ if name.ends_with("multi_reference") && args.len() > 4 => format!("{name}_interlaced"),
        _ if name.ends_with("best_inter_distortion") => format!("{name}s"),
        _ if name.ends_with("minor_shapes") => name.replace("shapes", "shape"),
        _ if is_dual => name.replace("streamout_major", "streamout_dual_reference_major"),
        _ => name.replace("streamout_major", "streamout_single_reference_major"),
    }
}

pub(super) fn expand_call(x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
    let name = String::from_utf8_lossy(get_base_name(x.callee_name()));
    let stem = get_instruction_stem(x, name.strip_prefix(PREFIX).unwrap_or(&name), args);
    if let Some(op) = find_opcode(&stem) {
        let operands = build_vme_images(x, args)?;
        return x.build_core(op, ty, &operands);
    }
    let make_error = || error!(Unsupported, "{name} does not map to a supported opcode");
    let (kind, action) = stem.split_once('_').ok_or_else(make_error)?;
    let (&last, rest) = args.split_last().ok_or_else(|| x.make_count_range_error(args, 1, None))?;
    let is_payload = has_type_name(x, last, "Payload");
    let (noun, mce_type) =
        if is_payload { ("payload", "spirv.AvcMcePayloadINTEL") } else { ("result", "spirv.AvcMceResultINTEL") };
    let stems =
        [format!("{kind}_convert_to_mce_{noun}"), format!("mce_{action}"), format!("mce_convert_to_{kind}_{noun}")];
    let [Some(to_mce), Some(op), Some(from_mce)] = stems.map(|stem| find_opcode(&stem)) else {
        return Err(make_error());
    };
    let mce_type = intern_target_type(x.pool, mce_type)?;
    let converted = x.build_operand(to_mce, mce_type, &[last])?;
    let operands = x.concat_args(rest, &[converted]);
    if !is_payload {
        return x.build_core(op, ty, operands);
    }
    let payload = x.build_operand(op, mce_type, operands)?;
    x.build_core(from_mce, ty, &[payload])
}

/// Returns `args` without the sampler, which is combined with each image by `OpVmeImageINTEL`.
fn build_vme_images<'a>(x: &mut Expander<'_, 'a, '_, '_>, args: &[Arg]) -> Result<ArenaVec<'a, Arg>> {
    let sampler = args.iter().copied().find(|&arg| has_type_name(x, arg, "spirv.Sampler"));
    let mut operands = ArenaVec::new_in(x.arena);
    for &arg in args {
        if has_type_name(x, arg, "spirv.Image") {
            let sampler =
                sampler.ok_or_else(|| x.make_argument_error(arg, "a sampler to go with the image", "none"))?;
            let ty = rename_target_type(x.pool, arg.ty, "spirv.VmeImageINTEL")?;
            operands.push(x.build_operand(Op::VmeImageINTEL, ty, &[arg, sampler])?);
        } else if !has_type_name(x, arg, "spirv.Sampler") {
            operands.push(arg);
        }
    }
    Ok(operands)
}
