//! Traps below a chain of calls through functions, kernels, inputs and libraries. A trap ends its work-item: earlier
//! stores remain, and no caller continues.

use super::builder::{Builder, Value};
use super::calls::{CalleeOptions, emit_call, emit_void_call};
use super::numbers::Range;
use super::types::{I1, I32};

const MAX_CALL_DEPTH: usize = 3;

/// Records that execution reached the current position. The store is volatile, because `opt` may otherwise move it
/// across a trap.
fn emit_marker(builder: &mut Builder, operation: &str) {
    let output = builder.allocate_output(4, operation);
    builder.emit_line(format_args!("store volatile i32 1, {output}, align 4"));
}

/// Emits `depth` nested calls, the innermost of which traps unless the `i32` `selector` is zero.
fn emit_trap_chain(builder: &mut Builder, selector: Value, depth: usize) {
    emit_marker(builder, "a store before a conditional trap");
    let module = if builder.sampler.is_chosen_one_in(2) { builder.pick_module() } else { builder.module };
    let options = CalleeOptions::in_module(module);
    match builder.sampler.sample_below(3) {
        choice if depth == 0 => {
            let must_trap = builder.emit(&I1, format_args!("icmp ne {selector}, 0"));
            builder.emit_if_else(&must_trap, |builder, is_true| {
                if !is_true {
                    return;
                }
                if choice == 0 {
                    // Like the failure handler of an assertion.
                    emit_void_call(builder, options, [], |builder, []| builder.emit_line("call void @llvm.trap()"));
                } else {
                    builder.emit_line("call void @llvm.trap()");
                }
                builder.emit_line("unreachable");
                let label = builder.make_unique_name("dead");
                builder.begin_block(&label);
            });
        }
        0 => {
            let result = emit_call(builder, options, &I32, [selector], |builder, [received]| {
                emit_trap_chain(builder, received, depth - 1);
                builder.generate_input(&I32, Range::NonZero)
            });
            builder.record_exact(result, "the result of a function that may trap");
        }
        choice => {
            // A kernel parameter cannot be a pointer in address space 0.
            let options = CalleeOptions { is_kernel: choice == 1 && !builder.is_flat(), ..options };
            emit_void_call(builder, options, [selector], |builder, [received]| {
                emit_trap_chain(builder, received, depth - 1)
            });
        }
    }
    emit_marker(builder, "a store after a conditional trap");
}

pub(super) fn generate_trap(builder: &mut Builder) {
    // A nested step may be in a loop, where `opt` may sink the stores of earlier steps past the trap.
    let is_taken = builder.depth == 1 && builder.sampler.is_chosen_one_in(2);
    let selector = builder.generate_input(&I32, Range::Exactly(is_taken.into()));
    let depth = builder.sampler.sample_between(0, MAX_CALL_DEPTH);
    emit_trap_chain(builder, selector, depth);
}
