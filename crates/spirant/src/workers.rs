//! Lowers the reachable functions on several threads, and commits them in order.
//!
//! Each worker takes a batch of functions from the queue and lowers it. The worker that finds the oldest batch complete
//! assigns its ids, which is the only serial step, so no worker waits for its turn. The next worker to take that batch
//! writes its words to the temporary file. The number of batches is fixed, which bounds the work in flight.

use crate::affinity::ParentCpu;
use crate::committer::Committer;
use spirant_ir::{ErrorKind, MemoryBudget, Result};
use spirant_link::{Program, Symbol};
use spirant_lower::{Batch, Lowerer, Scratch, Session, convert_fault};
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// The [weight](estimate_weight) of a batch: about 3,000 instructions, which amortizes locking and interning.
const BATCH_WEIGHT: usize = 24 << 10;
/// The weight that amortizes starting a thread.
const THREAD_WEIGHT: usize = 2 * BATCH_WEIGHT;
/// With more threads, the serial stages dominate.
const MAX_DEFAULT_THREAD_COUNT: usize = 16;
pub(crate) const BATCHES_PER_THREAD: usize = 3;

/// Estimates the work of lowering `function`, in bytes of bitcode.
fn estimate_weight(program: &Program, function: Symbol) -> usize {
    const SYNTHETIC_FUNCTION_WEIGHT: usize = 64;
    if program.global(function).is_some() { program.estimate_body_bytes(function) } else { SYNTHETIC_FUNCTION_WEIGHT }
}

/// Estimates the work of lowering every function of the inputs, without libraries.
pub(crate) fn estimate_input_weight(program: &Program) -> usize {
    let inputs = program.units().iter().filter(|unit| !unit.is_library);
    let symbols = inputs.flat_map(|unit| unit.module.all_globals().map(|(id, _)| unit.symbol(id)));
    symbols.map(|symbol| estimate_weight(program, symbol)).sum()
}

/// Chooses the number of threads for `program`. The default `max_thread_count` depends on the machine.
pub(crate) fn choose_thread_count(program: &Program, max_thread_count: Option<NonZeroUsize>) -> usize {
    let weight = estimate_input_weight(program);
    match max_thread_count {
        Some(max_thread_count) => max_thread_count.get().min(weight.div_ceil(BATCH_WEIGHT)).max(1),
        None if weight < 2 * THREAD_WEIGHT => 1,
        None => thread::available_parallelism()
            .map_or(1, NonZeroUsize::get)
            .min(weight / THREAD_WEIGHT)
            .min(MAX_DEFAULT_THREAD_COUNT),
    }
}

pub(crate) fn choose_batch_count(thread_count: usize) -> usize {
    if thread_count == 1 { 1 } else { thread_count * BATCHES_PER_THREAD }
}

/// The memory limits of a run. The default is unlimited.
#[derive(Clone, Copy, Default)]
pub(crate) struct WorkerBudgets {
    /// For one batch and the thread that lowers it.
    pub batch: MemoryBudget,
    /// For all batches together.
    pub total_bytes: usize,
}

/// Why a run ended. The functions that it did not commit are pending again.
pub(crate) enum RunOutcome {
    /// No function is pending, or the tables have grown into [`WorkerBudgets::total_bytes`].
    Stopped,
    /// The first `function_count` pending functions exceeded [`WorkerBudgets::batch`].
    BudgetExceeded { function_count: usize },
}

struct State<'c, 'm, 'b> {
    /// The uncommitted functions, of which the first `dispatched_count` are in flight.
    queue: VecDeque<Symbol>,
    dispatched_count: usize,
    /// At least [`BATCH_WEIGHT`]. Each batch declares the constants that it uses again, so the weight grows with the
    /// size of those duplicates, which keeps the time linear when many functions use one large constant.
    batch_weight: usize,
    /// Committed batches, which may have pending output.
    idle_batches: &'c mut Vec<Batch>,
    /// The dispatched batches that are not committed, oldest first. `None` while a batch is being lowered.
    in_flight: VecDeque<Option<(Batch, Result<()>)>>,
    /// The sequence number of the first batch of `in_flight`.
    oldest_sequence_number: usize,
    /// `None` while a worker is committing.
    committer: Option<&'c mut Committer<'m, 'b>>,
    /// A lowering error is the first one in output order.
    outcome: Result<RunOutcome>,
    is_stopped: bool,
    waiting_worker_count: usize,
}

struct Scheduler<'c, 'm, 'b> {
    session: &'m Session<'m>,
    budgets: WorkerBudgets,
    state: Mutex<State<'c, 'm, 'b>>,
    state_changed: Condvar,
}

/// Lowers and commits the pending functions and all that they reach, on one thread for each of `scratches`.
pub(crate) fn lower_pending_functions(
    committer: &mut Committer,
    scratches: &mut [Scratch],
    batches: &mut Vec<Batch>,
    budgets: WorkerBudgets,
) -> Result<RunOutcome> {
    let session = committer.session;
    // An earlier translation that failed may have left pending output.
    batches.iter_mut().for_each(|batch| batch.fragment.reset(session.settings.allowed));
    let state = State {
        queue: std::mem::take(&mut committer.pending),
        dispatched_count: 0,
        batch_weight: BATCH_WEIGHT,
        idle_batches: batches,
        in_flight: VecDeque::new(),
        oldest_sequence_number: 0,
        committer: Some(committer),
        outcome: Ok(RunOutcome::Stopped),
        is_stopped: false,
        waiting_worker_count: 0,
    };
    let scheduler = Scheduler { session, budgets, state: Mutex::new(state), state_changed: Condvar::new() };
    if let [scratch] = scratches {
        // `thread::scope` allocates a handle for the calling thread, which a C program would never free.
        scheduler.run_worker(scratch);
    } else if let Some((own_scratch, other_scratches)) = scratches.split_first_mut() {
        let (scheduler, parent_cpu) = (&scheduler, ParentCpu::current());
        thread::scope(|scope| {
            for scratch in other_scratches {
                // If a thread cannot be started, the others do its work.
                _ = thread::Builder::new().spawn_scoped(scope, move || {
                    parent_cpu.migrate_thread();
                    scheduler.run_worker(scratch);
                });
            }
            // Yield so that workers can change their affinity.
            thread::yield_now();
            scheduler.run_worker(own_scratch);
        });
    }
    let State { queue, outcome, .. } = scheduler.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    committer.pending = queue;
    outcome
}

/// Stops the run when a worker exits, so that a panic does not leave the others waiting.
struct StopGuard<'s, 'c, 'm, 'b>(&'s Scheduler<'c, 'm, 'b>);

impl Drop for StopGuard<'_, '_, '_, '_> {
    fn drop(&mut self) {
        let mut state = self.0.lock_state();
        state.is_stopped = true;
        self.0.notify_workers(&state);
    }
}

type StateGuard<'s, 'c, 'm, 'b> = MutexGuard<'s, State<'c, 'm, 'b>>;

impl<'c, 'm, 'b> Scheduler<'c, 'm, 'b> {
    fn lock_state(&self) -> StateGuard<'_, 'c, 'm, 'b> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn notify_workers(&self, state: &State) {
        // `notify_all` makes a system call even if no thread waits.
        if state.waiting_worker_count != 0 {
            self.state_changed.notify_all();
        }
    }

    fn run_worker(&self, scratch: &mut Scratch) {
        let stop_guard = StopGuard(self);
        let mut lowerer = Lowerer::new(self.session, scratch, self.budgets.batch);
        let mut functions = Vec::new();
        while let Some((sequence_number, mut batch)) = self.take_batch(&mut functions) {
            let write_result = batch.fragment.write_output().map_err(convert_fault);
            lowerer.begin_batch(&mut batch);
            let result = write_result.and_then(|()| {
                functions.iter().try_for_each(|&function| lowerer.lower_function(function, &mut batch))?;
                batch.fragment.prepare_commit();
                Ok(())
            });
            let mut state = self.lock_state();
            let index = sequence_number - state.oldest_sequence_number;
            state.in_flight[index] = Some((batch, result));
            self.commit_complete_batches(state);
        }
        drop(stop_guard);
        self.write_idle_batches();
    }

    /// Waits for an idle batch, and sets `functions` to the work for it. Returns `None` when the run has ended.
    fn take_batch(&self, functions: &mut Vec<Symbol>) -> Option<(usize, Batch)> {
        let mut state = self.lock_state();
        while state.dispatched_count == state.queue.len() || state.idle_batches.is_empty() {
            if state.is_stopped || state.in_flight.is_empty() && state.committer.is_some() {
                return None;
            }
            state.waiting_worker_count += 1;
            state = self.state_changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting_worker_count -= 1;
        }
        if state.is_stopped {
            return None;
        }
        functions.clear();
        let mut weight = 0;
        while weight < state.batch_weight
            && let Some(&function) = state.queue.get(state.dispatched_count)
        {
            state.dispatched_count += 1;
            weight += estimate_weight(self.session, function);
            functions.push(function);
        }
        let sequence_number = state.oldest_sequence_number + state.in_flight.len();
        state.in_flight.push_back(None);
        state.idle_batches.pop().map(|batch| (sequence_number, batch))
    }

    /// Writes the pending output of the batches that no worker will take again.
    fn write_idle_batches(&self) {
        let mut state = self.lock_state();
        while let Some(index) = state.idle_batches.iter().position(|batch| batch.fragment.has_pending_output()) {
            let mut batch = state.idle_batches.swap_remove(index);
            drop(state);
            let result = batch.fragment.write_output();
            state = self.lock_state();
            state.idle_batches.push(batch);
            if let (Err(fault), Ok(_)) = (result, &state.outcome) {
                state.outcome = Err(convert_fault(fault));
            }
        }
    }

    /// Commits `batch` if `lowering_result` is `Ok`. Returns an outcome if the run must end.
    fn commit_batch(
        &self,
        committer: &mut Committer,
        batch: &mut Batch,
        lowering_result: Result<()>,
    ) -> Result<Option<RunOutcome>> {
        if lowering_result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
            return Ok(Some(RunOutcome::BudgetExceeded { function_count: batch.summaries.len() + 1 }));
        }
        lowering_result?;
        committer.commit_worker_batch(batch)?;
        Ok((committer.get_remaining_budget()?.available_bytes() < self.budgets.total_bytes)
            .then_some(RunOutcome::Stopped))
    }

    fn commit_complete_batches<'s>(&'s self, mut state: StateGuard<'s, 'c, 'm, 'b>) {
        let Some(committer) = state.committer.take() else { return };
        while !state.is_stopped
            && let Some((mut batch, lowering_result)) = state.in_flight.front_mut().and_then(Option::take)
        {
            drop(state);
            let function_count = batch.summaries.len();
            let previous_duplicate_words = committer.builder.duplicate_declaration_words();
            let outcome = self.commit_batch(committer, &mut batch, lowering_result).transpose();
            let duplicate_words = committer.builder.duplicate_declaration_words() - previous_duplicate_words;
            state = self.lock_state();
            state.batch_weight = BATCH_WEIGHT.max(duplicate_words as usize);
            if !matches!(outcome, Some(Ok(RunOutcome::BudgetExceeded { .. }))) {
                state.queue.drain(..function_count);
                state.dispatched_count -= function_count;
            }
            state.in_flight.pop_front();
            state.oldest_sequence_number += 1;
            state.idle_batches.push(batch);
            state.queue.append(&mut committer.pending);
            if let Some(outcome) = outcome {
                // A failed write of an earlier batch takes precedence.
                if state.outcome.is_ok() {
                    state.outcome = outcome;
                }
                state.is_stopped = true;
            }
            self.notify_workers(&state);
        }
        state.committer = Some(committer);
    }
}
