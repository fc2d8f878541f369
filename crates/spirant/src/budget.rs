//! Lowers the functions within a memory limit.
//!
//! The work proceeds in rounds. In each, the workers share a fraction of the available memory and the tables may grow
//! into the rest, so a lower limit means fewer threads. A round ends when either part is exhausted. A function that
//! exceeded its batch's budget is then lowered single-threaded, with all available memory. Only that attempt can reject
//! it, so the result is independent of the number of threads and their timing.

use crate::committer::Committer;
use crate::workers::{self, BATCHES_PER_THREAD, RunOutcome, WorkerBudgets};
use spirant_ir::{ErrorKind, MemoryBudget, Result};
use spirant_lower::{Batch, Lowerer, Scratch};

/// The maximum size of the buffered sections of the output.
const MAX_SPILL_THRESHOLD_BYTES: usize = 256 << 10;
/// The memory for a typical batch, and for a part of its thread's stack and read buffers.
const MIN_BATCH_BYTES: usize = 512 << 10;
/// The workers' fraction of the available memory, as a divisor. The allocator may retain their memory after they exit,
/// so it must be small compared with the headroom that a single-threaded attempt needs.
const WORKER_SHARE_DIVISOR: usize = 8;
/// For each symbol: its resolution, its state, its id, and its entries in the queue and in the variable order.
const SYMBOL_BYTES: usize = 48;
/// For a kernel, and for each of its parameters: the header, the entry point and the description in the report.
const KERNEL_BYTES: usize = 256;

/// Returns the size beyond which the sections of the output spill to a temporary file.
pub(crate) fn compute_spill_threshold(budget: MemoryBudget) -> usize {
    MAX_SPILL_THRESHOLD_BYTES.min(budget.available_bytes() / 64)
}

/// Returns `budget` minus the per-symbol tables and the section buffers.
pub(crate) fn reserve_symbol_tables(program: &spirant_link::Program, budget: MemoryBudget) -> Result<MemoryBudget> {
    // A section retains its capacity after it is spilled.
    const BUFFER_COUNT: usize = 4;
    budget.reserve(|| {
        let modules = program.units().iter().map(|unit| unit.module);
        let kernels = modules.flat_map(|module| {
            let kernels = module.globals.iter().filter(|global| global.is_kernel());
            kernels.filter_map(|kernel| module.pool.signature(kernel.value_type))
        });
        let kernel_bytes: usize = kernels.map(|(_, params, _)| (2 + params.len()) * KERNEL_BYTES).sum();
        program.global_count() * SYMBOL_BYTES + kernel_bytes + BUFFER_COUNT * compute_spill_threshold(budget)
    })
}

/// Lowers and commits the pending functions and all that they reach, on at most `max_thread_count` threads.
pub(crate) fn lower_within_budget(committer: &mut Committer, max_thread_count: usize) -> Result<()> {
    committer.stats.threads = 1;
    while !committer.pending.is_empty() {
        if let RunOutcome::BudgetExceeded { function_count } = run_round(committer, max_thread_count)? {
            (0..function_count).try_for_each(|_| lower_single_threaded(committer))?;
        }
    }
    Ok(())
}

fn run_round(committer: &mut Committer, max_thread_count: usize) -> Result<RunOutcome> {
    let budget = committer.get_remaining_budget()?;
    let worker_bytes = budget.available_bytes() / WORKER_SHARE_DIVISOR;
    let thread_count = max_thread_count.min(worker_bytes / (BATCHES_PER_THREAD * MIN_BATCH_BYTES)).max(1);
    committer.stats.threads = committer.stats.threads.max(thread_count);
    let mut scratches: Vec<_> = (0..thread_count).map(|_| Scratch::default()).collect();
    let mut batches: Vec<_> = (0..workers::choose_batch_count(thread_count))
        .map(|_| Batch::new(committer.session.settings.allowed))
        .collect();
    let budgets = WorkerBudgets { batch: budget.limit_to(worker_bytes / batches.len()), total_bytes: worker_bytes };
    workers::lower_pending_functions(committer, &mut scratches, &mut batches, budgets)
}

fn lower_single_threaded(committer: &mut Committer) -> Result<()> {
    let Some(function) = committer.pending.pop_front() else { return Ok(()) };
    let (session, budget) = (committer.session, committer.get_remaining_budget()?.named("the function"));
    let mut batch = Batch::new(session.settings.allowed);
    {
        let mut scratch = Scratch::default();
        let mut lowerer = Lowerer::new(session, &mut scratch, budget);
        lowerer.begin_batch(&mut batch);
        lowerer.lower_function(function, &mut batch)?;
    }
    committer.commit_batch(&mut batch).map_err(|error| match error.kind() {
        ErrorKind::Memory => session.add_symbol_context(error, session.get_abi(function).prototype),
        _ => error,
    })
}
