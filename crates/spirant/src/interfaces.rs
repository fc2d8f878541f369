//! Finds the variables and functions that each entry point reaches.
//!
//! Bits propagate from a symbol to its users, for 64 targets at a time. A deep call graph under many kernels is thus
//! traversed once for every 64 targets, and not once for every kernel. Where there are fewer kernels than targets, the
//! bits stand for kernels and propagate in the other direction.

use spirant_ir::{MemoryBudget, Result};
use spirant_link::Symbol;
use spirant_lower::Reference;
use std::collections::VecDeque;

/// The number of interface entries between checks of the memory budget.
const BUDGET_CHECK_INTERVAL: usize = 1 << 12;

/// The references between the symbols of the output.
pub(crate) struct ReferenceGraph<'r> {
    references: &'r mut [Reference],
    symbol_count: usize,
}

/// An edge, from the symbol that has bits to the one that receives them.
type GetEdge = fn(&Reference) -> (Symbol, Symbol);
const TO_USERS: GetEdge = |reference| (reference.to, reference.from);
const TO_USED: GetEdge = |reference| (reference.from, reference.to);

impl<'r> ReferenceGraph<'r> {
    pub fn new(references: &'r mut [Reference], symbol_count: usize) -> Self {
        Self { references, symbol_count }
    }

    /// For each group of functions, whether it is or reaches any of `targets`.
    pub fn reaches_any(&mut self, groups: &[&[Symbol]], targets: &[Symbol]) -> Vec<bool> {
        if groups.is_empty() {
            return Vec::new();
        }
        let mut propagation = Propagation::new(self, TO_USERS);
        propagation.run(targets.iter().map(|&target| (target, 1)));
        groups.iter().map(|group| group.iter().any(|function| propagation.masks[function.index()] != 0)).collect()
    }

    /// For each group of functions, those of `targets` that it reaches, in the order of `targets`.
    pub fn collect_reached(
        &mut self,
        groups: &[&[Symbol]],
        targets: &[Symbol],
        budget: MemoryBudget,
    ) -> Result<Vec<Vec<Symbol>>> {
        let budget = budget.named("the entry point interfaces");
        let (mut reached, mut entry_count, mut outcome) = (vec![Vec::new(); groups.len()], 0usize, Ok(()));
        self.visit_reached(groups, targets, |group, target| {
            if outcome.is_ok() {
                reached[group].push(target as u32);
                entry_count += 1;
                if entry_count.is_multiple_of(BUDGET_CHECK_INTERVAL) {
                    outcome = budget.check(|| entry_count * size_of::<u32>());
                }
            }
        });
        let get_symbols = |mut indices: Vec<u32>| {
            indices.sort_unstable();
            indices.dedup();
            indices.into_iter().map(|index| targets[index as usize]).collect()
        };
        outcome.map(|()| reached.into_iter().map(get_symbols).collect())
    }

    /// Calls `visit` with the indices of a group and of a target, once for each function of the group that reaches it.
    pub fn visit_reached(&mut self, groups: &[&[Symbol]], targets: &[Symbol], mut visit: impl FnMut(usize, usize)) {
        if groups.is_empty() || targets.is_empty() {
            return;
        }
        let targets: Vec<_> = targets.iter().map(std::slice::from_ref).collect();
        if targets.len() <= groups.len() {
            self.visit_connected(&targets, groups, TO_USERS, |target, group| visit(group, target));
        } else {
            self.visit_connected(groups, &targets, TO_USED, visit);
        }
    }

    /// Calls `visit` with the indices of each source and sink between which there is a path.
    fn visit_connected(
        &mut self,
        sources: &[&[Symbol]],
        sinks: &[&[Symbol]],
        get_edge: GetEdge,
        mut visit: impl FnMut(usize, usize),
    ) {
        let mut sink_indices: Vec<_> =
            sinks.iter().zip(0..).flat_map(|(sink, index)| sink.iter().map(move |&it| (it, index))).collect();
        sink_indices.sort_unstable();
        let mut propagation = Propagation::new(self, get_edge);
        for (chunk, first_source) in sources.chunks(64).zip((0..).step_by(64)) {
            propagation
                .run(chunk.iter().zip(0..).flat_map(|(source, bit)| source.iter().map(move |&it| (it, 1 << bit))));
            for symbol in propagation.visited.drain(..) {
                let mask = std::mem::take(&mut propagation.masks[symbol.index()]);
                let later_sinks = &sink_indices[sink_indices.partition_point(|entry| entry.0 < symbol)..];
                for &(_, sink) in later_sinks.iter().take_while(|entry| entry.0 == symbol) {
                    (0..chunk.len()).filter(|bit| mask >> bit & 1 == 1).for_each(|bit| visit(first_source + bit, sink));
                }
            }
        }
    }
}

struct Propagation<'p> {
    /// Sorted by the source of the edge.
    references: &'p [Reference],
    get_edge: GetEdge,
    /// By symbol.
    masks: Vec<u64>,
    is_queued: Vec<bool>,
    queue: VecDeque<Symbol>,
    /// The symbols whose mask is not zero.
    visited: Vec<Symbol>,
}

impl<'p> Propagation<'p> {
    fn new(graph: &'p mut ReferenceGraph, get_edge: GetEdge) -> Self {
        graph.references.sort_unstable_by_key(|reference| get_edge(reference).0);
        let (masks, is_queued) = (vec![0; graph.symbol_count], vec![false; graph.symbol_count]);
        Self { references: graph.references, get_edge, masks, is_queued, queue: VecDeque::new(), visited: Vec::new() }
    }

    fn add_bits(&mut self, symbol: Symbol, bits: u64) {
        let mask = &mut self.masks[symbol.index()];
        if *mask | bits != *mask {
            if *mask == 0 {
                self.visited.push(symbol);
            }
            *mask |= bits;
            if !std::mem::replace(&mut self.is_queued[symbol.index()], true) {
                self.queue.push_back(symbol);
            }
        }
    }

    /// Adds the bits of `seeds` to every symbol that is reachable from them.
    fn run(&mut self, seeds: impl Iterator<Item = (Symbol, u64)>) {
        seeds.for_each(|(symbol, bits)| self.add_bits(symbol, bits));
        while let Some(source) = self.queue.pop_front() {
            self.is_queued[source.index()] = false;
            let (references, get_edge) = (self.references, self.get_edge);
            let edges = references[references.partition_point(|reference| get_edge(reference).0 < source)..].iter();
            for (_, sink) in edges.map(get_edge).take_while(|edge| edge.0 == source) {
                self.add_bits(sink, self.masks[source.index()]);
            }
        }
    }
}
