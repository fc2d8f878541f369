//! One thread's driver: reads, verifies, rewrites and selects a function in the arena, then resets the arena.

mod vulkan;

use crate::context::EmitContext;
use crate::error_context::add_function_context;
use crate::opencl::source::{emit_opencl_cpp_source, emit_source_language};
use crate::readers::Readers;
use crate::select::function::{FunctionProperties, FunctionSelector};
use crate::select::globals::GlobalEmitter;
use crate::select::{Caches, create_lowering};
use crate::{Batch, Contraction, DebugInfo, EntryPoint, Session, Summary, Symbol};
use bumpalo::Bump;
use spirant_emit::signature::Kernel;
use spirant_ir::analysis::Cfg;
use spirant_ir::{Body, MemoryBudget, Pool, ReadOptions, Result, Tables, arena_bytes, print, verify};
use spirant_passes::pipeline::{Pass, PassObserver, get_passes, run_passes};
use spirant_passes::{EntryActions, PassContext, build_synthetic_body};
use std::time::{Duration, Instant};

/// The memory that a [`Lowerer`] works in. It outlives a translation, so that the next one allocates nothing.
#[derive(Default)]
pub struct Scratch {
    arena: Bump,
    tables: Tables,
    caches: Caches,
}

impl Scratch {
    /// The memory held.
    pub fn heap_bytes(&self) -> usize {
        self.arena.allocated_bytes() + self.tables.heap_bytes()
    }
}

/// Lowers functions and variables of one program into batches.
pub struct Lowerer<'m, 's> {
    session: &'m Session<'m>,
    scratch: &'s mut Scratch,
    readers: Readers<'m>,
    /// An overlay on the module of `unit`. Its types last until the batch or the unit changes, as the caches do.
    pool: Pool<'m>,
    unit: Option<usize>,
    /// The memory that the lowerer and its batch may take.
    pub budget: MemoryBudget,
}

/// Adds the time since the last lap to a stage, if stages are timed.
struct Stopwatch(Option<Instant>);

impl Stopwatch {
    fn record_lap(&mut self, stage: &mut Duration) {
        if let Some(last) = &mut self.0 {
            let now = Instant::now();
            *stage += now - std::mem::replace(last, now);
        }
    }
}

impl<'m, 's> Lowerer<'m, 's> {
    /// A lowerer for a program that has at least one input.
    pub fn new(session: &'m Session<'m>, scratch: &'s mut Scratch, budget: MemoryBudget) -> Self {
        let pool = session.units()[0].module.pool.overlay(std::mem::take(&mut scratch.tables));
        Self { session, scratch, readers: Readers::new(session), pool, unit: None, budget }
    }

    /// Empties a batch. Everything lowered from now until the next call must go into it.
    pub fn begin_batch(&mut self, batch: &mut Batch) {
        batch.clear(self.session.settings.allowed);
        batch.fragment.set_environment(self.session.target.environment);
        self.unit = None;
    }

    fn enter_unit(&mut self, unit: usize) {
        self.scratch.arena.reset();
        self.pool.clear_constants();
        if self.unit.replace(unit) != Some(unit) {
            let tables = std::mem::take(&mut self.pool).into_tables();
            self.pool = self.session.units()[unit].module.pool.overlay(tables);
            self.scratch.caches.clear();
        }
        self.pool.budget = self.budget;
    }

    /// Lowers a function that has a body, or a synthetic one.
    pub fn lower_function(&mut self, symbol: Symbol, batch: &mut Batch) -> Result<()> {
        self.lower_entry_wrapper(symbol, &EntryActions::default(), batch)
    }

    /// As [`lower_function`](Self::lower_function), for the wrapper of an entry point.
    pub fn lower_entry_wrapper(&mut self, symbol: Symbol, actions: &EntryActions, batch: &mut Batch) -> Result<()> {
        self.lower_body(symbol, actions, batch)
            .map_err(|error| add_function_context(error, self.session, symbol, self.get_remaining_budget()))
    }

    fn get_remaining_budget(&self) -> MemoryBudget {
        self.budget.limit_to(self.budget.available_bytes().saturating_sub(arena_bytes(&self.scratch.arena)))
    }

    fn lower_body(&mut self, symbol: Symbol, actions: &EntryActions, batch: &mut Batch) -> Result<()> {
        let context = PassContext::new(self.session, symbol);
        let unit = context.unit_index;
        self.enter_unit(unit);
        let Self { session, scratch: Scratch { arena, caches, .. }, readers, pool, .. } = self;
        let (module, settings) = (context.module(), session.settings);
        let mut watch = Stopwatch(settings.time_stages.then(Instant::now));

        let (body, cfg) = if symbol.index() < session.global_count() {
            let options = ReadOptions { debug: settings.debug_info != DebugInfo::Strip, names: false };
            let mut body = readers.get_reader(unit).read_body(session.locate(symbol).1, options, pool, arena)?;
            watch.record_lap(&mut batch.times.read);
            let cfg = verify::body(module, pool, &body, arena)?;
            watch.record_lap(&mut batch.times.verify);
            if session.target.environment == spirant_passes::Environment::Vulkan {
                body = spirant_passes::vulkan::decode_attachments(body, readers.get_reader(unit), arena)?;
            }
            if module.global(body.function).is_kernel() {
                readers.cache_kernel_header(symbol, &body);
            }
            (body, cfg)
        } else {
            let signature = session.get_declared_type(session.get_abi(symbol).prototype, unit, pool, arena)?;
            let body = build_synthetic_body(&context, signature, actions, pool, arena)?;
            (body, Cfg::new(&body, arena))
        };
        let instructions = (body.insts.len() - body.params) as u32;
        let passes = get_passes(session.target.environment);
        let mut dump_ir = |pass: &Pass, body: &Body, pool: &Pool| {
            if settings.print_after.iter().any(|name| name == pass.name) {
                let function = print::function(module, pool, body);
                batch.ir_dump += &format!("; IR after {}\n{}\n", pass.name, function.trim_start());
            }
        };
        let observer = (!settings.print_after.is_empty()).then_some::<PassObserver>(&mut dump_ir);
        let (body, cfg) = run_passes(passes, (body, cfg), pool, arena, &context, observer)?;
        watch.record_lap(&mut batch.times.legalize);
        let output = (&mut batch.fragment, &mut batch.references);
        let context = EmitContext::new(session, symbol, readers, (pool, arena), &mut caches.context, output);
        let lowering = create_lowering(context, &mut caches.types, &mut caches.constants);
        let FunctionProperties { forbids_contraction, has_generic_atomics } =
            FunctionSelector::new(lowering, &mut caches.function, &mut batch.debug_info, body).select_function(cfg)?;
        watch.record_lap(&mut batch.times.select);

        let arena_bytes = arena_bytes(arena);
        batch.summaries.push(Summary { symbol, forbids_contraction, has_generic_atomics, instructions, arena_bytes });
        Ok(())
    }

    /// Runs a step that concerns a symbol but needs no body.
    fn run_global_emitter<T>(
        &mut self,
        symbol: Symbol,
        batch: &mut Batch,
        step: impl FnOnce(&mut GlobalEmitter) -> Result<T>,
    ) -> Result<T> {
        let is_global = self.session.global(symbol).is_some();
        self.enter_unit(if is_global { self.session.locate(symbol).0 } else { self.unit.unwrap_or(0) });
        let Self { session, scratch: Scratch { arena, caches, .. }, readers, pool, .. } = self;
        let output = (&mut batch.fragment, &mut batch.references);
        let context = EmitContext::new(session, symbol, readers, (pool, arena), &mut caches.context, output);
        let mut emitter =
            GlobalEmitter { constants: create_lowering(context, &mut caches.types, &mut caches.constants) };
        let result = step(&mut emitter).and_then(|result| emitter.check_fault().map(|()| result));
        result.map_err(|error| if is_global { session.add_symbol_context(error, symbol) } else { error })
    }

    /// Emits some chunks of a variable that is a large table, from `first_chunk`. Returns the index of the next chunk,
    /// if there is one. All chunks must precede the variable.
    pub fn emit_table_chunks(&mut self, symbol: Symbol, first_chunk: u64, batch: &mut Batch) -> Result<Option<u64>> {
        if self.session.get_table(symbol).is_none() {
            return Ok(None);
        }
        self.run_global_emitter(symbol, batch, |emitter| emitter.emit_table_chunks(first_chunk))
    }

    /// Emits a variable, after those that its initializer refers to. `alias` is its name for linking.
    pub fn emit_variable(&mut self, symbol: Symbol, alias: Option<Symbol>, batch: &mut Batch) -> Result<()> {
        self.run_global_emitter(symbol, batch, |emitter| emitter.emit_variable(alias))
    }

    /// Declares a function that nothing defines.
    pub fn emit_import(&mut self, symbol: Symbol, batch: &mut Batch) -> Result<()> {
        self.run_global_emitter(symbol, batch, |emitter| emitter.emit_import())
    }

    /// Emits the execution modes of an entry point. Returns its description.
    pub fn emit_execution_modes(&mut self, entry: &EntryPoint, batch: &mut Batch) -> Result<(Kernel, Contraction)> {
        self.run_global_emitter(entry.function, batch, |emitter| emitter.describe_entry_point(entry))
    }

    /// Declares an entry point.
    pub fn emit_entry_point(
        &mut self,
        entry: &EntryPoint,
        name: &str,
        interface: &[Symbol],
        forbids_contraction: bool,
        batch: &mut Batch,
    ) -> Result<()> {
        self.run_global_emitter(entry.function, batch, |emitter| {
            emitter.emit_entry_point(entry, name, interface, forbids_contraction);
            Ok(())
        })
    }

    /// Emits the source language of the module.
    pub fn emit_source(&mut self, has_generic_atomics: bool, batch: &mut Batch) -> Result<()> {
        self.enter_unit(0);
        let Self { session, scratch: Scratch { arena, .. }, readers, .. } = self;
        if has_generic_atomics && session.target.workarounds.opencl_cpp_source {
            emit_opencl_cpp_source(&mut batch.fragment);
        }
        emit_source_language(session.units()[0].module, readers.get_reader(0), arena, &mut batch.fragment)
    }
}

impl Drop for Lowerer<'_, '_> {
    fn drop(&mut self) {
        self.scratch.tables = std::mem::take(&mut self.pool).into_tables();
    }
}
