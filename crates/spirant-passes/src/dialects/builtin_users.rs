//! The functions that reach a builtin whose translation concerns the whole kernel.

use super::{barriers, cuda};
use crate::{ProgramContext, SyntheticSymbol};
use hashbrown::{HashMap, HashSet};
use spirant_ir::Result;
use spirant_link::{Symbol, Walk};

/// For each symbol, the targets of its edges.
type Graph = HashMap<Symbol, Vec<Symbol>>;

/// Each set has the builtins, and the symbols that call them or refer to them at any depth. It is empty for SPIR.
#[derive(Default)]
pub(crate) struct BuiltinUsers {
    pub warp_operations: HashSet<Symbol>,
    pub barriers: HashSet<Symbol>,
    pub address_space_tests: HashSet<Symbol>,
    /// What each symbol refers to. Empty without address space tests.
    references: Graph,
}

impl BuiltinUsers {
    fn get_sets(&self) -> [&HashSet<Symbol>; 3] {
        [&self.warp_operations, &self.barriers, &self.address_space_tests]
    }

    /// Whether the translation of `function` may need it to be inlined into its kernel.
    pub fn requires_inlining(&self, function: Symbol) -> bool {
        self.get_sets().iter().any(|users| users.contains(&function))
    }

    /// Whether [`requires_inlining`](Self::requires_inlining) holds for any function.
    pub fn has_inlined_functions(&self) -> bool {
        self.get_sets().iter().any(|users| !users.is_empty())
    }

    /// Returns the symbols that `kernel` reaches, in ascending order.
    pub(super) fn collect_reachable_symbols(&self, kernel: Symbol) -> Vec<Symbol> {
        let mut symbols = Vec::from_iter(find_reachable(&self.references, vec![kernel]));
        symbols.sort_unstable();
        symbols
    }
}

fn find_reachable(graph: &Graph, mut pending: Vec<Symbol>) -> HashSet<Symbol> {
    let mut reached = HashSet::new();
    while let Some(symbol) = pending.pop() {
        if reached.insert(symbol) {
            pending.extend(graph.get(&symbol).into_iter().flatten());
        }
    }
    reached
}

impl ProgramContext<'_> {
    /// Fills in `builtin_users`. A program takes the walk if it declares one of the builtins, or may have inline PTX.
    pub(crate) fn find_builtin_users(&mut self, walk: Walk) -> Result<()> {
        let mut builtins = [cuda::is_warp_operation, barriers::is_barrier_name, cuda::is_address_space_test]
            .map(|has_name| self.collect_foreign_builtins(has_name));
        if builtins.iter().all(Vec::is_empty) && !self.dialects.iter().any(|dialect| dialect.is_cuda) {
            return Ok(());
        }
        let [.., has_address_space_tests] = builtins.each_ref().map(|symbols| !symbols.is_empty());
        let (mut users, mut references) = (Graph::new(), Graph::new());
        walk.run(
            |function| {
                let is_cuda = self.dialects[function.unit].is_cuda;
                Ok(if is_cuda { cuda::find_collective_assembly(&function.body, function.pool) } else { [false; 2] })
            },
            |user, used, has_assembly| {
                for (symbols, has_assembly) in builtins.iter_mut().zip(has_assembly.unwrap_or_default()) {
                    symbols.extend(has_assembly.then_some(user));
                }
                let used = used.callees.iter().chain(&used.addresses).copied();
                used.clone().for_each(|symbol| users.entry(symbol).or_default().push(user));
                references.extend(has_address_space_tests.then(|| (user, used.collect())));
                Ok(())
            },
        )?;
        let [warp_operations, barriers, address_space_tests] = builtins.map(|it| find_reachable(&users, it));
        self.builtin_users = BuiltinUsers { warp_operations, barriers, address_space_tests, references };
        Ok(())
    }

    /// Returns the builtins that satisfy `has_name`, from the units whose triple is not SPIR.
    fn collect_foreign_builtins(&self, has_name: fn(&[u8]) -> bool) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for (unit, _) in self.units().iter().zip(&self.dialects).filter(|(_, dialect)| !dialect.is_spir) {
            let globals = unit.module.all_globals().filter(|&(id, _)| has_name(unit.module.name(id)));
            symbols.extend(globals.map(|(id, _)| self.resolve(unit.symbol(id))).filter(|&it| self.is_builtin(it)));
        }
        symbols
    }

    /// Whether a call of the function `callee`, which may be a dispatcher, can reach one of `users`.
    pub(super) fn can_reach(&self, callee: Symbol, users: &HashSet<Symbol>) -> bool {
        match self.synthetic_symbols.get(callee) {
            Some(SyntheticSymbol::Dispatcher { .. }) => {
                let address_taken = self.summaries.address_taken();
                address_taken.iter().any(|function| users.contains(function))
            }
            synthetic => users.contains(&synthetic.and_then(SyntheticSymbol::prototype).unwrap_or(callee)),
        }
    }
}
