//! Commits lowered batches in order, and accumulates the state that the final stage requires.
//!
//! Symbols become reachable only here, in output order, so the output is the same for any number of threads.

use crate::{FunctionStats, Progress, Stats};
use spirant_emit::ModuleBuilder;
use spirant_ir::{GlobalKind, MemoryBudget, Result};
use spirant_link::{Roots, Symbol};
use spirant_lower::{Batch, DebugInfoEmitter, Reference, Session, Summary, convert_fault};
use spirant_passes::{FunctionAddress, SyntheticSymbol};
use std::collections::VecDeque;
use std::time::Instant;

/// The state of a symbol in the output.
#[derive(Clone, Copy, Default)]
pub(crate) struct SymbolState {
    pub is_reachable: bool,
    /// Whether code or an initializer refers to it.
    pub is_referenced: bool,
    pub forbids_contraction: bool,
}

pub(crate) struct Committer<'m, 'b> {
    pub session: &'m Session<'m>,
    roots: &'m Roots,
    /// By unit index. A library is linked once any of its symbols is reachable.
    pub is_unit_reachable: Vec<bool>,
    pub builder: &'b mut ModuleBuilder,
    /// By symbol; builtin variables extend it.
    pub states: Vec<SymbolState>,
    /// The variables and the functions without a body, in order of first reference.
    pub variables: Vec<Symbol>,
    pub imports: Vec<Symbol>,
    /// Recorded only if there is an entry point, whose interface is computed from them.
    pub references: Option<Vec<Reference>>,
    pub has_generic_atomics: bool,
    pub stats: Stats,
    pub ir_dump: String,
    /// The reachable functions that are not yet dispatched to the workers.
    pub pending: VecDeque<Symbol>,
    pub observer: Option<&'b mut Observer>,
    pub debug_info_emitter: DebugInfoEmitter<'m>,
    /// The memory for the tables that grow with the output, and for all the work.
    pub budget: MemoryBudget,
    reachable_function_count: u64,
    largest_functions: Vec<Summary>,
}

pub(crate) type Observer = Box<dyn FnMut(Progress) + Send>;

const LARGEST_FUNCTION_COUNT: usize = 5;

impl<'m, 'b> Committer<'m, 'b> {
    pub fn new(session: &'m Session<'m>, builder: &'b mut ModuleBuilder, roots: &'m Roots) -> Self {
        Self {
            session,
            roots,
            is_unit_reachable: session.units().iter().map(|unit| !unit.is_library).collect(),
            builder,
            states: vec![SymbolState::default(); session.global_count()],
            variables: Vec::new(),
            imports: Vec::new(),
            references: roots.has_entry_points().then(Vec::new),
            has_generic_atomics: false,
            stats: Stats::default(),
            ir_dump: String::new(),
            pending: VecDeque::new(),
            observer: None,
            debug_info_emitter: DebugInfoEmitter::new(session),
            budget: MemoryBudget::default(),
            reachable_function_count: 0,
            largest_functions: Vec::with_capacity(LARGEST_FUNCTION_COUNT + 1),
        }
    }

    fn get_state(&mut self, symbol: Symbol) -> &mut SymbolState {
        if symbol.index() >= self.states.len() {
            self.states.resize(symbol.index() + 1, SymbolState::default());
        }
        &mut self.states[symbol.index()]
    }

    /// Marks the roots as reachable.
    pub fn add_roots(&mut self) -> Result<()> {
        self.roots.symbols.iter().try_for_each(|&root| self.mark_reachable(root))?;
        // An inlined function is never committed, but it links its library.
        for function in self.session.inline_plan.iter_functions() {
            self.mark_unit_reachable(function).try_for_each(|root| self.mark_reachable(root))?;
        }
        self.roots.function_aliases.iter().try_for_each(|&(callee, alias)| {
            self.mark_reachable(self.session.synthetic_symbols.intern(SyntheticSymbol::Alias { callee, alias }))
        })
    }

    /// Adds a symbol to the output, with everything that its initializer refers to.
    fn mark_reachable(&mut self, symbol: Symbol) -> Result<()> {
        let mut next_index = self.variables.len();
        self.enqueue_symbol(symbol);
        while let Some(&from) = self.variables.get(next_index) {
            next_index += 1;
            self.scan_initializer(from).map_err(|error| self.session.add_symbol_context(error, from))?;
        }
        Ok(())
    }

    fn scan_initializer(&mut self, from: Symbol) -> Result<()> {
        for mut to in self.session.collect_referenced_symbols(from)? {
            if self.session.is_function(to) {
                let FunctionAddress::Pointer(function) = self.session.get_function_address(to)? else { continue };
                to = function;
            }
            self.add_reference(Reference { from, to });
            self.enqueue_symbol(to);
        }
        Ok(())
    }

    fn enqueue_symbol(&mut self, symbol: Symbol) {
        let session = self.session;
        if self.get_state(symbol).is_reachable {
            return;
        }
        let Some(global) = session.global(symbol) else {
            self.states[symbol.index()].is_reachable = true;
            return match session.synthetic_symbols.get(symbol).and_then(SyntheticSymbol::prototype) {
                Some(_) => self.pending.push_back(symbol),
                None => self.variables.push(symbol),
            };
        };
        match global.kind {
            GlobalKind::Function(_) if global.is_definition() => {
                self.pending.push_back(symbol);
                self.reachable_function_count += 1;
            }
            GlobalKind::Function(_) => self.imports.push(symbol),
            _ if session.is_undefined_weak(symbol) => return,
            _ => self.variables.push(symbol),
        }
        self.states[symbol.index()].is_reachable = true;
        // An export keeps its declared signature.
        if session.summaries.can_trap(symbol)
            && global.is_definition()
            && !global.is_kernel()
            && session.is_exported(symbol)
        {
            self.enqueue_symbol(session.get_function_without_flag(symbol));
        }
        if global.is_definition() {
            self.mark_unit_reachable(symbol).for_each(|root| self.enqueue_symbol(root));
        }
    }

    /// Marks the unit of `definition` as reachable. Returns the roots of that library if it was not yet.
    fn mark_unit_reachable(&mut self, definition: Symbol) -> impl Iterator<Item = Symbol> + use<'m> {
        let (unit, roots) = (self.session.locate(definition).0, self.roots);
        let is_new = !std::mem::replace(&mut self.is_unit_reachable[unit], true);
        is_new.then(|| roots.get_library_roots(unit)).into_iter().flatten()
    }

    fn add_reference(&mut self, reference: Reference) {
        self.get_state(reference.to).is_referenced = true;
        if let Some(references) = &mut self.references {
            references.push(reference);
        }
    }

    /// The budget minus the size of the tables.
    pub fn get_remaining_budget(&self) -> Result<MemoryBudget> {
        self.budget.reserve(|| self.table_bytes() + self.debug_info_emitter.table_bytes())
    }

    fn table_bytes(&self) -> usize {
        self.builder.table_bytes() + self.ir_dump.len() + self.references.as_deref().map_or(0, size_of_val)
    }

    /// Sets the debug info budget to the limit minus the other tables and `held_bytes`.
    pub fn reserve_debug_info_budget(&mut self, held_bytes: usize) -> Result<()> {
        self.budget.reserve(|| self.table_bytes() + held_bytes).map(|budget| self.debug_info_emitter.budget = budget)
    }

    /// Appends a batch that was lowered outside the workers to the module.
    pub fn commit_batch(&mut self, batch: &mut Batch) -> Result<()> {
        self.append_batch(batch, batch.heap_bytes())?;
        batch.fragment.write_output().map_err(convert_fault)
    }

    /// Does the serial step of appending a worker's batch. The caller must then write the fragment's output.
    pub fn commit_worker_batch(&mut self, batch: &mut Batch) -> Result<()> {
        // The batch's memory is part of the workers' budget.
        self.append_batch(batch, 0)
    }

    fn append_batch(&mut self, batch: &mut Batch, held_bytes: usize) -> Result<()> {
        let start = Instant::now();
        self.reserve_debug_info_budget(held_bytes)?;
        self.debug_info_emitter.assign_batch_ids(batch, self.builder)?;
        for &reference in &batch.references {
            self.add_reference(reference);
            self.mark_reachable(reference.to)?;
        }
        for &summary in &batch.summaries {
            self.get_state(summary.symbol).forbids_contraction = summary.forbids_contraction;
            self.has_generic_atomics |= summary.has_generic_atomics;
            if summary.symbol.index() < self.session.global_count() {
                self.record_function_stats(summary);
            }
        }
        self.ir_dump += &batch.ir_dump;
        let (stats, times) = (&mut self.stats, batch.times);
        stats.read += times.read;
        stats.verify += times.verify;
        stats.legalize += times.legalize;
        stats.select += times.select;
        stats.commit += start.elapsed();
        if let Some(observer) = &mut self.observer {
            observer(Progress { done: stats.functions, total: self.reachable_function_count });
        }
        Ok(())
    }

    fn record_function_stats(&mut self, summary: Summary) {
        self.stats.functions += 1;
        self.stats.instructions += u64::from(summary.instructions);
        self.stats.arena_bytes += summary.arena_bytes as u64;
        let rank = self.largest_functions.iter().rposition(|other| other.arena_bytes >= summary.arena_bytes);
        let index = rank.map_or(0, |rank| rank + 1);
        if index < LARGEST_FUNCTION_COUNT {
            self.largest_functions.insert(index, summary);
            self.largest_functions.truncate(LARGEST_FUNCTION_COUNT);
        }
    }

    pub fn into_stats(self) -> Stats {
        let create_function_stats = |summary: &Summary| FunctionStats {
            name: String::from_utf8_lossy(self.session.name(summary.symbol)).into_owned(),
            instructions: summary.instructions,
            arena_bytes: summary.arena_bytes,
        };
        Stats { largest_functions: self.largest_functions.iter().map(create_function_stats).collect(), ..self.stats }
    }
}
