//! The part of an OpenCL module that depends on every function: entry points, variables and imports.

use crate::committer::Committer;
use crate::interfaces::ReferenceGraph;
use crate::{FpContract, Kernel, Version};
use spirant_ir::{Result, bail, error};
use spirant_link::{Role, Roots, Symbol};
use spirant_lower::{Batch, Contraction, EntryPoint, Lowerer, convert_fault};
use spirant_passes::{EntryActions, SyntheticSymbol, requires_zeroing};

/// The size at which the batch is committed, so that memory does not grow with the number of variables.
pub(crate) const FLUSH_WORDS: usize = 1 << 14;

pub(crate) struct Finisher<'f, 'm, 'b, 's> {
    pub committer: &'f mut Committer<'m, 'b>,
    pub lowerer: Lowerer<'m, 's>,
    pub batch: &'f mut Batch,
}

impl Finisher<'_, '_, '_, '_> {
    /// Commits everything that is left, and returns the kernels.
    pub fn finish_opencl_module(mut self, roots: &Roots) -> Result<Vec<Kernel>> {
        let entries = self.lower_entry_wrappers(roots)?;
        self.lowerer.begin_batch(self.batch);
        self.lowerer.emit_source(self.committer.has_generic_atomics, self.batch)?;
        let variables = sort_by_dependencies(self.committer)?;
        for &variable in &variables {
            let mut next_chunk = 0;
            while let Some(chunk) = self.lowerer.emit_table_chunks(variable, next_chunk, self.batch)? {
                next_chunk = chunk;
                self.flush_batch(0)?;
            }
            self.lowerer.emit_variable(variable, roots.variable_aliases.get(&variable).copied(), self.batch)?;
            self.flush_batch(FLUSH_WORDS)?;
        }
        for import in std::mem::take(&mut self.committer.imports) {
            self.lowerer.emit_import(import, self.batch)?;
            self.flush_batch(FLUSH_WORDS)?;
        }
        let kernels = self.emit_entry_points(&entries, &variables)?;
        self.committer.reserve_debug_info_budget(self.batch.heap_bytes())?;
        self.committer.debug_info_emitter.finish(&variables, self.committer.builder)?;
        Ok(kernels)
    }

    pub fn flush_batch(&mut self, min_words: usize) -> Result<()> {
        if self.batch.fragment.words() >= min_words {
            self.committer.builder.commit(&mut self.batch.fragment).map_err(convert_fault)?;
            self.lowerer.begin_batch(self.batch);
            self.lowerer.budget = self.committer.get_remaining_budget()?;
        }
        Ok(())
    }

    /// Returns the entry points, after lowering a wrapper for each whose function cannot be one itself.
    fn lower_entry_wrappers(&mut self, roots: &Roots) -> Result<Vec<EntryPoint>> {
        let session = self.committer.session;
        let [constructors, destructors] = [Role::Constructor, Role::Destructor]
            .map(|role| roots.collect_structors(role, |unit| self.committer.is_unit_reachable[unit]));
        let structors = [(Role::Constructor, &constructors[..]), (Role::Destructor, &destructors[..])];
        let kernels = roots.kernels.iter().map(|kernel| (Role::Kernel, std::slice::from_ref(kernel)));
        let groups: Vec<_> = structors.into_iter().filter(|group| !group.1.is_empty()).chain(kernels).collect();

        let zeroed: Vec<_> =
            self.committer.variables.iter().copied().filter(|&it| requires_zeroing(session, it)).collect();
        let functions: Vec<_> = groups.iter().map(|group| group.1).collect();
        let budget = self.committer.get_remaining_budget()?;
        let zeroed = self.build_reference_graph().collect_reached(&functions, &zeroed, budget)?;
        let mut entries = Vec::with_capacity(groups.len());
        self.lowerer.begin_batch(self.batch);
        for ((role, functions), zeroed_variables) in groups.into_iter().zip(zeroed) {
            let (function, later_functions) = (functions[0], functions[1..].to_vec());
            let mut entry = EntryPoint { symbol: function, function, role, is_structor_list: functions.len() > 1 };
            // A function can be only one entry point, and is then neither called nor exported.
            entry.is_structor_list |= role == Role::Destructor && constructors.contains(&function);
            let needs_wrapper = entry.is_structor_list
                || self.committer.states[function.index()].is_referenced
                || role == Role::Constructor && destructors.contains(&function)
                || session.is_exported(function) && !session.is_kernel(function)
                || session.get_abi(function).takes_trap_flag
                || !zeroed_variables.is_empty();
            if needs_wrapper {
                self.wrap_entry_point(&mut entry, &EntryActions { zeroed_variables, later_functions })?;
            }
            entries.push(entry);
        }
        Ok(entries)
    }

    /// Commits a wrapper that performs `actions` and calls the function of `entry`, and makes it the entry point.
    pub fn wrap_entry_point(&mut self, entry: &mut EntryPoint, actions: &EntryActions) -> Result<()> {
        let wrapper = SyntheticSymbol::EntryPoint(entry.function, entry.role);
        entry.symbol = self.committer.session.synthetic_symbols.intern(wrapper);
        self.lowerer.lower_entry_wrapper(entry.symbol, actions, self.batch)?;
        self.committer.commit_batch(self.batch)?;
        self.lowerer.begin_batch(self.batch);
        Ok(())
    }

    pub fn build_reference_graph(&mut self) -> ReferenceGraph<'_> {
        ReferenceGraph::new(self.committer.references.as_deref_mut().unwrap_or_default(), self.committer.states.len())
    }

    /// Adds the local memory variables that each entry point reaches to its description in `kernels`.
    fn add_local_memory(&mut self, entries: &[EntryPoint], variables: &[Symbol], kernels: &mut [Kernel]) {
        let session = self.committer.session;
        let get_local_size = |&variable: &Symbol| {
            let global = session.global(variable).filter(|global| global.address_type.address_space() == 3)?;
            Some((variable, session.units()[session.locate(variable).0].module.pool.alloc_size(global.value_type)))
        };
        let (local_variables, sizes): (Vec<_>, Vec<_>) = variables.iter().filter_map(get_local_size).unzip();
        let symbols: Vec<_> = entries.iter().map(|entry| std::slice::from_ref(&entry.symbol)).collect();
        self.build_reference_graph().visit_reached(&symbols, &local_variables, |entry, variable| {
            let kernel = &mut kernels[entry];
            match session.dynamic_local_memory {
                Some(memory) if memory.symbol == local_variables[variable] => kernel.uses_dynamic_local_memory = true,
                _ => kernel.local_memory_bytes = kernel.local_memory_bytes.saturating_add(sizes[variable]),
            }
        });
    }

    fn emit_entry_points(&mut self, entries: &[EntryPoint], variables: &[Symbol]) -> Result<Vec<Kernel>> {
        let session = self.committer.session;
        // The interface depends on the version, so everything that can raise the version is emitted first.
        let (mut kernels, mut contractions) = (Vec::with_capacity(entries.len()), Vec::new());
        for entry in entries {
            let (kernel, contraction) = self.lowerer.emit_execution_modes(entry, self.batch)?;
            kernels.push(kernel);
            contractions.push(contraction);
            self.flush_batch(FLUSH_WORDS)?;
        }
        check_unique_names(&kernels)?;
        self.add_local_memory(entries, variables, &mut kernels);
        self.flush_batch(0)?;

        let lists_all = self.committer.builder.version() >= Version::V1_4;
        let listed: Vec<_> = variables
            .iter()
            .copied()
            .filter(|&it| {
                lists_all || matches!(session.synthetic_symbols.get(it), Some(SyntheticSymbol::BuiltinVariable(..)))
            })
            .collect();
        let states = self.committer.states.iter().zip(0..);
        let uncontracted: Vec<_> =
            states.filter(|(state, _)| state.forbids_contraction).map(|(_, it)| Symbol(it)).collect();
        let symbols: Vec<_> = entries.iter().map(|entry| std::slice::from_ref(&entry.symbol)).collect();
        let budget = self.committer.get_remaining_budget()?;
        let mut graph = self.build_reference_graph();
        let (interfaces, reaches_uncontracted) =
            (graph.collect_reached(&symbols, &listed, budget)?, graph.reaches_any(&symbols, &uncontracted));
        for (index, interface) in interfaces.iter().enumerate() {
            let forbids_contraction = match session.settings.fp_contract {
                _ if contractions[index] == Contraction::Specified => false,
                FpContract::On => contractions[index] == Contraction::Off || reaches_uncontracted[index],
                contract => contract == FpContract::Off,
            };
            self.lowerer.emit_entry_point(
                &entries[index],
                &kernels[index].name,
                interface,
                forbids_contraction,
                self.batch,
            )?;
            self.flush_batch(FLUSH_WORDS)?;
        }
        self.flush_batch(0)?;
        let launched = entries.iter().zip(kernels).filter(|(entry, _)| entry.role == Role::Kernel);
        Ok(launched.map(|(_, kernel)| kernel).collect())
    }
}

/// Internal kernels of different inputs may share a name, which entry points may not.
pub(crate) fn check_unique_names(kernels: &[Kernel]) -> Result<()> {
    let mut names: Vec<_> = kernels.iter().map(|kernel| &kernel.name).collect();
    names.sort_unstable();
    match names.array_windows().find(|[first, second]| first == second) {
        Some([name, _]) => bail!(Link, "two kernels are named `{name}`"),
        None => Ok(()),
    }
}

/// Orders each variable after those that its initializer refers to, because SPIR-V has no forward reference there.
fn sort_by_dependencies(committer: &Committer) -> Result<Vec<Symbol>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Unvisited,
        Open,
        Closed,
    }
    let Committer { session, variables, states, .. } = committer;
    let is_emitted = |&symbol: &Symbol| states[symbol.index()].is_reachable && !session.is_function(symbol);
    let mut visits = vec![Visit::Unvisited; if variables.is_empty() { 0 } else { states.len() }];
    let mut order = Vec::with_capacity(variables.len());
    let mut stack: Vec<_> = variables.iter().rev().map(|&variable| (variable, Visit::Open)).collect();
    while let Some((variable, next)) = stack.pop() {
        match (std::mem::replace(&mut visits[variable.index()], next), next) {
            (_, Visit::Closed) => order.push(variable),
            (Visit::Closed, _) => visits[variable.index()] = Visit::Closed,
            (Visit::Open, _) => {
                let name = String::from_utf8_lossy(session.name(variable));
                return Err(session.add_symbol_context(
                    error!(Unsupported, "cyclic initializer reference through @{name}"),
                    variable,
                ));
            }
            (Visit::Unvisited, _) => {
                stack.push((variable, Visit::Closed));
                let dependencies = session.collect_referenced_symbols(variable)?;
                stack.extend(dependencies.into_iter().rev().filter(is_emitted).map(|symbol| (symbol, Visit::Open)));
            }
        }
    }
    Ok(order)
}
