//! Computes the summaries of a program in one walk over its reachable functions.

use crate::builtins::HandleInference;
use crate::dispatch_table::DispatchTable;
use crate::escape::{EscapeAnalysis, find_loop_allocas};
use crate::inline::{CallSummary, InlinePlan};
use crate::math_functions::is_likely_to_call_math;
use crate::vulkan::LocalVariableUsers;
use crate::{Environment, PassContext, ProgramContext, traps};
use spirant_ir::{Error, FunctionFlags, Intrinsic, ProgramFeatures, Result};
use spirant_link::{FunctionSummary, Program, SummaryBuilder, Symbol, VisitedFunction, Walk};

/// Whether a declaration shows that the program can trap, which saves a restart when the first trap is lowered.
pub(crate) fn declares_trap(program: &Program) -> bool {
    program.units().iter().any(|unit| {
        unit.module.all_globals().any(|(id, global)| {
            let Some(function) = global.as_function().filter(|_| !global.is_definition()) else { return false };
            matches!(function.intrinsic, Some(Intrinsic::Trap | Intrinsic::UbsanTrap))
                || unit.module.attributes_of(id).flags.contains(FunctionFlags::NO_RETURN)
        })
    })
}

fn is_noreturn_import(program: &Program, symbol: Symbol) -> bool {
    let (module, global) = program.locate_module(symbol);
    !program.is_definition(symbol) && module.attributes_of(global).flags.contains(FunctionFlags::NO_RETURN)
}

impl ProgramContext<'_> {
    /// Fills in the summaries, if the program's features ask for them.
    pub fn summarize(&mut self, walk: Walk) -> Result<()> {
        let handles = HandleInference::new(self.program)?;
        let is_vulkan = self.target.environment == Environment::Vulkan;
        self.find_builtin_users(walk)?;
        let inlines = is_vulkan || self.builtin_users.has_inlined_functions();
        if inlines || handles.is_some() || declares_trap(self.program) {
            self.features |= ProgramFeatures::CALL_GRAPH;
        }
        if !self.features.contains(ProgramFeatures::CALL_GRAPH) {
            return Ok(());
        }
        let (mut builder, mut dispatch_table) = (SummaryBuilder::default(), DispatchTable::default());
        if is_vulkan {
            for role in [spirant_link::Role::Constructor, spirant_link::Role::Destructor] {
                builder.add_callees(self.program, &walk.roots.collect_structors(role, |_| true));
            }
        }
        let mut local_users = LocalVariableUsers::default();
        let (mut handle_constraints, mut call_summaries) = (Vec::new(), Vec::new());
        let has_math_library = self.features.contains(ProgramFeatures::MATH_LIBRARY);
        let visit = |function: &mut VisitedFunction| {
            if is_vulkan && !has_math_library && is_likely_to_call_math(&function.body) {
                return Err(Error::restart(ProgramFeatures::MATH_LIBRARY));
            }
            let constraints = handles.as_ref().map(|handles| handles.visit_function(function));
            let context = PassContext::new(self, function.symbol);
            let calls = inlines.then(|| CallSummary::new(&function.body, function.pool, &context));
            Ok((summarize_function(function, &context), (constraints, calls)))
        };
        walk.run(visit, |symbol, references, visited| {
            let (summary, others) = visited.unzip();
            let (constraints, calls) = others.unwrap_or_default();
            handle_constraints.extend(constraints);
            call_summaries.extend(calls.map(|calls| (symbol, calls)));
            let has_trap = || is_noreturn_import(self.program, symbol) || self.builtins.is_trap(symbol);
            let summary =
                summary.unwrap_or_else(|| FunctionSummary { has_trap: has_trap(), ..FunctionSummary::default() });
            builder.add_symbol(self.program, symbol, references, summary);
            dispatch_table.add_references(self.program, symbol, references);
            if is_vulkan {
                local_users.add_references(self.program, symbol, references);
            }
            Ok(())
        })?;
        (self.summaries, self.dispatch_table) = (builder.finish(self.program), dispatch_table);
        self.local_variable_users = local_users;
        self.inline_plan = InlinePlan::new(self.program, &self.summaries, &call_summaries);
        self.handle_types = handles.map(|handles| handles.solve_constraints(handle_constraints)).transpose()?;
        Ok(())
    }
}

fn summarize_function(function: &VisitedFunction, context: &PassContext) -> FunctionSummary {
    let VisitedFunction { body, cfg, pool, arena, .. } = function;
    let has_indirect_call = body.insts.iter().any(|inst| context.is_indirect_call(body, pool, inst));
    // A dispatcher traps on a pointer that is no function of the call's type.
    let has_trap = has_indirect_call && context.uses_dispatch()
        || body.insts.iter().any(|inst| traps::is_trap(inst.op))
        || context.dialect().is_cuda && crate::dialects::cuda::has_trap_assembly(body, pool);
    let mut summary = FunctionSummary { has_trap, has_indirect_call, ..FunctionSummary::default() };

    let loop_allocas =
        if context.target.legality.variable_length_arrays { &[] } else { find_loop_allocas(body, cfg, pool, arena) };
    // The stack overflows only if an alloca escapes, which depends on summaries that are not complete yet.
    summary.has_trap |= !loop_allocas.is_empty();

    if context.features.contains(ProgramFeatures::CAPTURES) {
        let is_builtin = |symbol| context.is_builtin(symbol);
        let mut analysis = EscapeAnalysis::new((context.program, function.unit), &is_builtin, (body, cfg), pool, arena);
        for index in (0..body.params).filter(|&index| body.insts[index].ty.is_ptr()) {
            let record_callee = |parameter| {
                summary.forwarded_parameters.push((index as u32, parameter));
                false
            };
            if analysis.may_escape(index, record_callee) {
                summary.captured_parameters.push(index as u32);
            }
        }
    }
    summary
}
