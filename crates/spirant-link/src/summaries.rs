//! What a function's callers must know about it without reading its body.

use crate::{Program, References, Symbol};
use hashbrown::{HashMap, HashSet};
use std::hash::Hash;

/// A function and the index of one of its parameters.
pub type Parameter = (Symbol, u32);

/// The properties of one body, before those of its callees are added.
#[derive(Default)]
pub struct FunctionSummary {
    /// Whether it has an instruction that traps.
    pub has_trap: bool,
    /// Whether it calls through a pointer.
    pub has_indirect_call: bool,
    /// The parameters whose address it may keep after it returns.
    pub captured_parameters: Vec<u32>,
    /// Its parameters, each with a parameter of a callee that it passes the address to.
    pub forwarded_parameters: Vec<(u32, Parameter)>,
}

/// The summaries of a program, closed over its call graph. The default is that of a program that was not summarized.
#[derive(Default)]
pub struct Summaries {
    /// Whether a call through a function pointer can trap.
    pub indirect_calls_can_trap: bool,
    trapping: HashSet<Symbol>,
    /// The kernels that a function calls or takes the address of.
    referenced_kernels: HashSet<Symbol>,
    captured: HashSet<Parameter>,
    /// The functions whose address is taken, in an order that is the same for text and bitcode.
    address_taken: Vec<Symbol>,
    address_indices: HashMap<Symbol, u32>,
}

impl Summaries {
    /// Whether a call of `function` can trap.
    #[inline]
    pub fn can_trap(&self, function: Symbol) -> bool {
        !self.trapping.is_empty() && self.trapping.contains(&function)
    }

    /// Whether no function can trap.
    pub fn is_trap_free(&self) -> bool {
        self.trapping.is_empty()
    }

    /// Whether device code calls `kernel` or takes its address.
    pub fn is_referenced_kernel(&self, kernel: Symbol) -> bool {
        self.referenced_kernels.contains(&kernel)
    }

    /// Whether a function that has a body may keep the address in a parameter after it returns.
    pub fn is_captured(&self, parameter: Parameter) -> bool {
        self.captured.contains(&parameter)
    }

    /// The functions whose address is taken.
    pub fn address_taken(&self) -> &[Symbol] {
        &self.address_taken
    }

    /// The index of `function` in [`address_taken`](Self::address_taken).
    pub fn get_address_index(&self, function: Symbol) -> Option<u32> {
        self.address_indices.get(&function).copied()
    }
}

/// Collects the summaries of single functions, then propagates them from callees to callers.
#[derive(Default)]
pub struct SummaryBuilder {
    summaries: Summaries,
    trapping: Vec<Symbol>,
    indirect_callers: Vec<Symbol>,
    /// Callee and caller.
    call_edges: Vec<(Symbol, Symbol)>,
    captured: Vec<Parameter>,
    /// The callee's parameter and the caller's.
    capture_edges: Vec<(Parameter, Parameter)>,
}

impl SummaryBuilder {
    /// Records that code which no input has will call `functions`.
    pub fn add_callees(&mut self, program: &Program, functions: &[Symbol]) {
        self.summaries.referenced_kernels.extend(functions.iter().filter(|&&function| program.is_kernel(function)));
    }

    /// Adds a reachable function or variable.
    pub fn add_symbol(&mut self, program: &Program, symbol: Symbol, references: &References, summary: FunctionSummary) {
        let Summaries { referenced_kernels, address_taken, address_indices, .. } = &mut self.summaries;
        let referenced = references.callees.iter().chain(&references.addresses);
        referenced_kernels.extend(referenced.filter(|&&target| program.is_kernel(target)));
        for &function in references.addresses.iter().filter(|&&target| program.is_function(target)) {
            address_indices.entry(function).or_insert_with(|| {
                address_taken.push(function);
                address_taken.len() as u32 - 1
            });
        }
        self.trapping.extend(summary.has_trap.then_some(symbol));
        self.indirect_callers.extend(summary.has_indirect_call.then_some(symbol));
        self.call_edges.extend(references.callees.iter().map(|&callee| (callee, symbol)));
        self.captured.extend(summary.captured_parameters.iter().map(|&index| (symbol, index)));
        self.capture_edges
            .extend(summary.forwarded_parameters.iter().map(|&(index, callee)| (callee, (symbol, index))));
    }

    /// Closes the summaries over the call graph.
    pub fn finish(mut self, program: &Program) -> Summaries {
        // A weak function whose address is tested is null, and a call of null traps.
        let address_taken = &self.summaries.address_taken;
        self.trapping.extend(address_taken.iter().filter(|&&function| program.is_undefined_weak(function)));
        // One node stands between all indirect calls and all their possible callees, which keeps the graph linear.
        let indirect_call = Symbol(u32::MAX);
        if !self.indirect_callers.is_empty() {
            self.call_edges.extend(address_taken.iter().map(|&callee| (callee, indirect_call)));
            self.call_edges.extend(self.indirect_callers.iter().map(|&caller| (indirect_call, caller)));
        }
        let trapping = find_reachable(self.trapping, self.call_edges);
        Summaries {
            indirect_calls_can_trap: trapping.contains(&indirect_call),
            trapping,
            captured: find_reachable(self.captured, self.capture_edges),
            ..self.summaries
        }
    }
}

/// Returns the nodes that are reachable from `seeds` along `edges`, each of which is `(source, target)`.
fn find_reachable<N: Copy + Ord + Hash>(mut seeds: Vec<N>, mut edges: Vec<(N, N)>) -> HashSet<N> {
    edges.sort_unstable();
    let mut reached = HashSet::new();
    while let Some(node) = seeds.pop() {
        if reached.insert(node) {
            let outgoing = &edges[edges.partition_point(|edge| edge.0 < node)..];
            seeds.extend(outgoing.iter().take_while(|edge| edge.0 == node).map(|edge| edge.1));
        }
    }
    reached
}
