//! Visits every reachable function body once, on several threads. This is the only pass over bodies that precedes
//! lowering, and it runs only for a program that needs summaries.

use crate::{Program, Roots, Symbol};
use bumpalo::Bump;
use spirant_ir::{
    Body, Cfg, ErrorKind, GlobalId, Inst, MemoryBudget, Op, Pool, ReadOptions, Reader, Result, Tables, verify,
};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Bounds the results that wait to be collected.
const MAX_WAVE_LENGTH: usize = 4096;
/// Bounds the references in those results, through the encoded size of their functions.
const MAX_WAVE_BYTES: usize = 1 << 20;
/// The memory that `collect` may retain for one reference.
const REFERENCE_BYTES: usize = 16;
/// The bytes of bodies that pay for starting a thread.
const MIN_BYTES_PER_THREAD: usize = 64 << 10;

/// A verified function body, as a visitor receives it.
#[allow(missing_docs)]
pub struct VisitedFunction<'v, 'a, 'm> {
    pub symbol: Symbol,
    /// The index of the function's unit.
    pub unit: usize,
    pub body: Body<'a>,
    pub cfg: Cfg<'a>,
    pub pool: &'v mut Pool<'m>,
    pub reader: &'v mut dyn Reader,
    pub arena: &'a Bump,
}

/// The symbols that one function or variable refers to, with links and aliases resolved.
#[derive(Default)]
pub struct References {
    /// The functions that it calls directly.
    pub callees: Vec<Symbol>,
    /// The functions and variables whose address it uses in any other way.
    pub addresses: Vec<Symbol>,
}

/// The parameters of a walk.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Walk<'w, 'm> {
    pub program: &'w Program<'m>,
    pub roots: &'w Roots,
    pub max_threads: usize,
    pub budget: MemoryBudget,
}

/// The buffers of one thread. The reader is that of the unit with the given index.
#[derive(Default)]
struct Worker<'m> {
    reader: Option<(usize, Box<dyn Reader + 'm>)>,
    arena: Bump,
    tables: Tables,
}

type Outcome<T> = Result<(References, Option<T>)>;

impl<'m> Walk<'_, 'm> {
    /// Calls `visit` for each reachable body on any thread. Then calls `collect` for each reachable symbol on this
    /// thread, in an order that does not depend on the threads.
    ///
    /// A body that fails to decode or verify is skipped, because lowering reports that with its location.
    pub fn run<T: Send>(
        mut self,
        visit: impl Fn(&mut VisitedFunction) -> Result<T> + Sync,
        mut collect: impl FnMut(Symbol, &References, Option<T>) -> Result<()>,
    ) -> Result<()> {
        let mut is_reached = vec![false; self.program.global_count()];
        let mut is_unit_reached = vec![false; self.program.units().len()];
        let mut mark_reached = |symbol: &Symbol| !std::mem::replace(&mut is_reached[symbol.index()], true);
        let mut pending: Vec<_> = self.roots.symbols.iter().copied().filter(&mut mark_reached).collect();
        let mut workers = vec![Worker::default()];
        let mut start = 0;
        while start < pending.len() {
            let end = start + self.choose_wave_length(&pending[start..]);
            for (index, outcome) in self.visit_wave(&pending[start..end], &mut workers, &visit) {
                let (symbol, (references, summary)) = (pending[start + index], outcome?);
                let unit = self.program.locate(symbol).0;
                if self.program.is_definition(symbol) && !std::mem::replace(&mut is_unit_reached[unit], true) {
                    pending.extend(self.roots.get_library_roots(unit).filter(&mut mark_reached));
                }
                pending
                    .extend(references.callees.iter().chain(&references.addresses).copied().filter(&mut mark_reached));
                let count_bytes = || (1 + references.callees.len() + references.addresses.len()) * REFERENCE_BYTES;
                self.budget = self.budget.named("the call graph").reserve(count_bytes)?.named("the function");
                collect(symbol, &references, summary)?;
            }
            start = end;
        }
        Ok(())
    }

    /// Returns the number of symbols at the start of `pending` that form the next wave, which is at least one.
    fn choose_wave_length(self, pending: &[Symbol]) -> usize {
        let mut byte_count = 0;
        let has_capacity = |symbol: &&Symbol| {
            let previous_count = byte_count;
            byte_count += self.program.estimate_body_bytes(**symbol);
            previous_count < MAX_WAVE_BYTES
        };
        pending.iter().take(MAX_WAVE_LENGTH).take_while(has_capacity).count()
    }

    /// Returns the outcome for each index of `wave`, in order.
    fn visit_wave<T: Send>(
        self,
        wave: &[Symbol],
        workers: &mut Vec<Worker<'m>>,
        visit: &(impl Fn(&mut VisitedFunction) -> Result<T> + Sync),
    ) -> Vec<(usize, Outcome<T>)> {
        let byte_count: usize = wave.iter().map(|&symbol| self.program.estimate_body_bytes(symbol)).sum();
        // Under a memory limit, the verdict must not depend on the number of threads.
        let max_threads = if self.budget.is_limited() { 1 } else { self.max_threads };
        let thread_count = (byte_count / MIN_BYTES_PER_THREAD).clamp(1, max_threads);
        workers.resize_with(thread_count.max(workers.len()), Worker::default);
        let next_index = AtomicUsize::new(0);
        let drain_wave = |worker: &mut Worker<'m>| {
            let indices = std::iter::repeat_with(|| next_index.fetch_add(1, Ordering::Relaxed));
            let outcomes =
                indices.map_while(|index| Some((index, self.visit_symbol(*wave.get(index)?, worker, visit))));
            outcomes.collect::<Vec<_>>()
        };
        let (own_worker, other_workers) = workers[..thread_count].split_first_mut().expect("thread_count is positive");
        if other_workers.is_empty() {
            return drain_wave(own_worker);
        }
        let mut outcomes = thread::scope(|scope| {
            // If a thread cannot be spawned, the others take its functions.
            let spawn = |worker| thread::Builder::new().spawn_scoped(scope, || drain_wave(worker)).ok();
            let threads: Vec<_> = other_workers.iter_mut().filter_map(spawn).collect();
            let mut outcomes = drain_wave(own_worker);
            for thread in threads {
                outcomes.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            outcomes
        });
        outcomes.sort_unstable_by_key(|outcome| outcome.0);
        outcomes
    }

    fn visit_symbol<T>(
        self,
        symbol: Symbol,
        worker: &mut Worker<'m>,
        visit: impl Fn(&mut VisitedFunction) -> Result<T>,
    ) -> Outcome<T> {
        let program = self.program;
        if !program.is_function_definition(symbol) {
            let addresses = program.collect_referenced_symbols(symbol).unwrap_or_default();
            return Ok((References { callees: Vec::new(), addresses }, None));
        }
        let (unit, global) = program.locate(symbol);
        let Worker { reader, arena, tables } = worker;
        reader.take_if(|reader| reader.0 != unit);
        let reader = &mut *reader.get_or_insert_with(|| (unit, program.units()[unit].input.create_reader())).1;
        let module = program.units()[unit].module;
        let mut pool = module.pool.overlay(std::mem::take(tables));
        pool.budget = self.budget;
        arena.reset();
        let decoded = reader.read_body(global, ReadOptions::default(), &mut pool, arena);
        let outcome = match decoded.and_then(|body| Ok((body, verify::body(module, &pool, &body, arena)?))) {
            Ok((body, cfg)) => {
                let references = collect_references(program, unit, &body, &pool);
                let mut function = VisitedFunction { symbol, unit, body, cfg, pool: &mut pool, reader, arena };
                visit(&mut function).map(|summary| (references, Some(summary)))
            }
            Err(error) if error.kind() == ErrorKind::Memory => Err(error),
            Err(_) => Ok((References::default(), None)),
        };
        *tables = pool.into_tables();
        outcome.map_err(|error| program.add_symbol_context(error, symbol))
    }
}

fn collect_references(program: &Program, unit: usize, body: &Body, pool: &Pool) -> References {
    let mut references = References::default();
    let mut globals = crate::program::GlobalCollector::default();
    for inst in body.insts {
        let callee = program.get_direct_callee(unit, body, pool, inst);
        references.callees.extend(callee);
        let Inst { op, args, .. } = *inst;
        if !matches!(op, Op::Debug(_)) {
            args[usize::from(callee.is_some())..].iter().for_each(|&operand| globals.add(pool, operand));
        }
    }
    let resolve = |global: GlobalId| Some(program.resolve_address(program.units()[unit].symbol(global)).ok()?.0);
    references.addresses.extend(globals.found.into_iter().filter_map(resolve));
    for symbols in [&mut references.callees, &mut references.addresses] {
        // Symbol numbers differ between text and bitcode, so the order of first use is kept.
        let mut seen = hashbrown::HashSet::new();
        symbols.retain(|&symbol| seen.insert(symbol));
    }
    references
}
