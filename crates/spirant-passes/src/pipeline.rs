//! The pass list.
//!
//! To add a pass, add a flag to `Features`, set it in `scan.rs` (and exclude the instruction from `FastPath` there),
//! add a row here, and add a directory of test cases under `tests/cases`.

pub use crate::pass_manager::{Pass, PassFn, PassObserver, run_passes};

use crate::dialects::{barriers, cuda};
use crate::features::Features;
use crate::pass_manager::Function;
use crate::{
    Environment, PassContext, address_spaces, builtins, freeze, indirect_calls, inline, inline_asm, kernel_abi,
    legalize, object_padding, sroa, stack, structurize, traps, variadics, vulkan,
};
use bumpalo::Bump;
use spirant_ir::{Body, Cfg, Pool, Result, bail};

const INLINE_PASS: &str = "inline";
/// Intel's CPU runtime can compute a wrong result for a shuffle in a function that it does not inline.
const INLINE_TRIGGERS: Features =
    Features::VULKAN.union(Features::ADDRESS_SPACE_TESTS).union(Features::WARP_OPERATIONS);

const PASSES: &[Pass] = &[
    Pass::new("nvvm-reflect", Features::CUDA, cuda::fold_reflection),
    Pass::new("nvvm", Features::CUDA, cuda::expand_calls),
    Pass::new("nvvm-address-spaces", Features::CUDA, cuda::convert_address_spaces),
    Pass::new("handles", Features::HANDLES, |body, _, pool, arena, context| {
        context.handle_types.as_ref().map(|types| types.retype_body(context.symbol, body, pool, arena)).transpose()
    }),
    Pass::new("builtins", Features::BUILTIN_CALLS, |body, cfg, pool, arena, context| {
        context.builtins.expand_calls(context.unit, body, cfg, pool, arena).map(Some)
    }),
    Pass::new("inline-asm", Features::EMPTY_ASSEMBLY, inline_asm::remove_empty_assembly),
    Pass::new("variadics", Features::VARIADICS, variadics::lower_variadics),
    Pass::new("object-padding", Features::NARROW_ATOMICS, object_padding::pad_frame_objects)
        .only_on(Environment::OpenCl),
    Pass::new("address-spaces", Features::LOADED_POINTERS, address_spaces::check_private_pointers),
    Pass::new("memory-builtins", Features::VULKAN, vulkan::expand_memory_builtins).only_on(Environment::Vulkan),
    Pass::new("parameters", Features::VULKAN, vulkan::convert_parameters).only_on(Environment::Vulkan),
    Pass::new("stack", Features::LATE_ALLOCAS, stack::allocate_loop_allocas),
    Pass::new("indirect-calls", Features::INDIRECT_CALLS, indirect_calls::replace_indirect_calls),
    Pass::new("kernel-abi", Features::KERNEL_ABI, kernel_abi::convert_kernel_parameters),
    Pass::new(INLINE_PASS, INLINE_TRIGGERS, inline_calls),
    Pass::new("nvvm-address-space-tests", Features::ADDRESS_SPACE_TESTS, cuda::compare_address_ranges)
        .only_on(Environment::OpenCl),
    Pass::new("barrier-calls", Features::BARRIERS, |body, cfg, pool, arena, context| {
        let inlined = inline_calls(body, cfg, pool, arena, context)?;
        barriers::select_divergent_body(body, cfg, pool, arena, context, inlined)
    })
    .introducing(Features::DIVERGENT_BARRIERS),
    Pass::new("traps", Features::TRAPS, traps::lower_traps),
    Pass::new("barriers", Features::DIVERGENT_BARRIERS, barriers::merge_barriers),
    Pass::new("image-handles", Features::VULKAN, vulkan::convert_handles).only_on(Environment::Vulkan),
    Pass::new("sroa", Features::VULKAN, sroa::replace_aggregates).only_on(Environment::Vulkan),
    Pass::new("groups", Features::VULKAN, vulkan::expand_group_functions).only_on(Environment::Vulkan),
    Pass::new("printf", Features::VULKAN, vulkan::expand_printf).only_on(Environment::Vulkan),
    Pass::new("images", Features::VULKAN, vulkan::expand_images).only_on(Environment::Vulkan),
    Pass::new("freeze", Features::FREEZES, freeze::lower_freezes),
    Pass::new("expand", Features::EXPANSION, legalize::expand_operations),
    Pass::new("index-width", Features::NARROW_INDICES, legalize::wrap_narrow_indices),
    Pass::new("aggregates", Features::AGGREGATES, legalize::legalize_aggregates),
    Pass::new("vectors", Features::VECTORS, legalize::legalize_vectors).introducing(Features::DEAD_CODE),
    Pass::new("operations", Features::OPERATIONS, legalize::legalize_operations),
    Pass::new("scalars", Features::SCALARS, legalize::legalize_scalars).introducing(Features::DEAD_CODE),
    Pass::new("late-expand", Features::EXPANSION, legalize::expand_operations).only_on(Environment::Vulkan),
    Pass::new("dead-code", Features::DEAD_CODE, legalize::eliminate_dead_code),
    Pass::new("vectorize", Features::VULKAN, vulkan::vectorize_accesses).only_on(Environment::Vulkan),
    Pass::new("memory", Features::VULKAN, vulkan::lower_memory).only_on(Environment::Vulkan),
    Pass::new("early-exits", Features::VULKAN, vulkan::delay_early_exits).only_on(Environment::Vulkan),
    Pass::new("atomics", Features::ATOMICS, |body, cfg, pool, arena, _| {
        builtins::lower_llvm_atomics(body, cfg, pool, arena).map(Some)
    }),
    Pass::new("synchronization", Features::VULKAN, vulkan::convert_synchronization).only_on(Environment::Vulkan),
    Pass::new("structurize", Features::VULKAN, structurize::structurize_control_flow).only_on(Environment::Vulkan),
];

/// Returns the passes of `environment` at the start of an array, and their count.
const fn filter_passes(environment: Environment) -> ([Pass; PASSES.len()], usize) {
    let (mut passes, mut count, mut index) = ([PASSES[0]; PASSES.len()], 0, 0);
    while index < PASSES.len() {
        if !matches!(PASSES[index].environment, Some(only) if only as u8 != environment as u8) {
            passes[count] = PASSES[index];
            count += 1;
        }
        index += 1;
    }
    (passes, count)
}

/// Returns the passes of `environment`, in order.
pub fn get_passes(environment: Environment) -> &'static [Pass] {
    let (passes, count) = match environment {
        Environment::OpenCl => &const { filter_passes(Environment::OpenCl) },
        Environment::Vulkan => &const { filter_passes(Environment::Vulkan) },
    };
    &passes[..*count]
}

/// Fails unless each of `names` is a pass of `environment`.
pub fn check_pass_names(environment: Environment, names: &[String]) -> Result<()> {
    let known_names = || get_passes(environment).iter().map(|pass| pass.name);
    if let Some(name) = names.iter().find(|name| !known_names().any(|known| known == *name)) {
        bail!(Invalid, "unknown pass `{name}`: expected one of {}", known_names().collect::<Vec<_>>().join(", "));
    }
    Ok(())
}

/// The pass `inline`.
fn inline_calls<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    inline::inline_calls(body, cfg, pool, arena, context, run_passes_before_inlining)
}

fn run_passes_before_inlining<'a>(
    function: Function<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Function<'a>> {
    let passes = get_passes(context.target.environment).split(|pass| pass.name == INLINE_PASS).next();
    let (body, cfg) = run_passes(passes.unwrap_or_default(), function, pool, arena, context, None)?;
    // OpenCL leaves the copy of a `byval` argument to the driver, which an inlined call cannot.
    let copied = match context.target.environment {
        Environment::OpenCl => vulkan::convert_parameters(&body, &cfg, pool, arena, context)?,
        Environment::Vulkan => None,
    };
    Ok(copied.map_or((body, cfg), |body| (body, Cfg::new(&body, arena))))
}
