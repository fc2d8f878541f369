//! The part of a Vulkan module that depends on every function: the memory that they share, entry points and reflection.

use crate::finish::{FLUSH_WORDS, Finisher, check_unique_names};
use crate::recursion::check_no_recursion;
use crate::vulkan::{Interface, KernelLayout};
use crate::{Kernel, SHARED_MEMORY_SPEC_ID};
use spirant_ir::{Result, bail};
use spirant_link::{Role, Roots, Symbol};
use spirant_lower::{EntryPoint, ModuleLayout, Session};
use spirant_passes::vulkan::data::DataLayout;
use spirant_passes::vulkan::layout::{LocalLayout, StackLayout};
use spirant_passes::vulkan::{Array, LocalSize, VulkanSymbol};
use spirant_passes::{EntryActions, SyntheticSymbol};

/// How many `SpecId`s, from [`SHARED_MEMORY_SPEC_ID`], the interface reserves.
const RESERVED_SPEC_ID_COUNT: u32 = 256;

impl Finisher<'_, '_, '_, '_> {
    /// Commits everything that is left, and returns the kernels and the interface without its device requirements.
    pub fn finish_vulkan_module(mut self, roots: &Roots) -> Result<(Vec<Kernel>, Interface)> {
        self.remove_initializer_references();
        self.check_vulkan_support()?;
        let entries = self.lower_vulkan_wrappers(roots)?;
        let functions: Vec<_> = entries.iter().map(|entry| entry.symbol).collect();
        let (mut kernels, mut kernel_layouts) = (Vec::new(), Vec::<KernelLayout>::new());
        for entry in &entries {
            let (kernel, layout) = self.lowerer.describe_vulkan_kernel(entry.function, entry.role, self.batch)?;
            kernels.push(kernel);
            kernel_layouts.push(layout);
        }
        check_unique_names(&kernels)?;

        let (session, symbols) = (self.committer.session, std::mem::take(&mut self.committer.variables));
        let groups: Vec<_> = functions.iter().map(std::slice::from_ref).collect();
        let mut layout = self.lay_out_memory(&symbols, &groups)?;
        let required_size = kernels.iter().find_map(|kernel| kernel.required_work_group_size);
        layout.default_work_group_size = required_size.unwrap_or([1; 3]);
        self.lowerer.emit_vulkan_prologue(&mut layout, self.batch)?;
        for &symbol in &symbols {
            self.lowerer.emit_vulkan_symbol(symbol, &mut layout, self.batch)?;
            self.flush_batch(FLUSH_WORDS)?;
        }
        let mut interface = self.lowerer.reflect_vulkan_module(&mut layout, self.batch)?;

        let variables: Vec<_> = symbols.into_iter().filter(|&symbol| is_variable(session, symbol)).collect();
        let budget = self.committer.get_remaining_budget()?;
        let interfaces = self.build_reference_graph().collect_reached(&groups, &variables, budget)?;
        for (index, (kernel, variables)) in kernels.iter_mut().zip(&interfaces).enumerate() {
            for size in variables.iter().filter_map(|&variable| get_local_size(session, variable, &layout)) {
                kernel.local_memory_bytes += u64::from(size.static_bytes);
                kernel.uses_dynamic_local_memory |= size.iter_slots().next() == Some(0);
            }
            kernel_layouts[index].uses_printf =
                variables.iter().any(|&it| session.get_vulkan_symbol(it) == Some(VulkanSymbol::PrintfBuffer));
            self.lowerer.emit_vulkan_entry_point(
                functions[index],
                kernel,
                &kernel_layouts[index],
                variables,
                self.batch,
            )?;
            self.flush_batch(FLUSH_WORDS)?;
        }
        self.flush_batch(0)?;
        // A variable of the IR is an offset in an array or a buffer, which debug info cannot describe as its storage.
        self.committer.reserve_debug_info_budget(self.batch.heap_bytes())?;
        self.committer.debug_info_emitter.finish(&[], self.committer.builder)?;
        for (entry, layout) in entries.iter().zip(kernel_layouts) {
            match entry.role {
                Role::Kernel => interface.kernels.push(layout),
                Role::Constructor => interface.constructors = Some(layout),
                Role::Destructor => interface.destructors = Some(layout),
            }
        }
        kernels.truncate(roots.kernels.len());
        Ok((kernels, interface))
    }

    /// The data buffer resolves the addresses in initializers, which may form cycles. What remains is the call graph.
    fn remove_initializer_references(&mut self) {
        let session = self.committer.session;
        if let Some(references) = &mut self.committer.references {
            references
                .retain(|reference| session.global(reference.from).is_none() || session.is_function(reference.from));
        }
    }

    fn check_vulkan_support(&self) -> Result<()> {
        let session = self.committer.session;
        let references = self.committer.references.as_deref().unwrap_or_default();
        check_no_recursion(session, references, self.committer.states.len())?;
        let reserved = SHARED_MEMORY_SPEC_ID..SHARED_MEMORY_SPEC_ID + RESERVED_SPEC_ID_COUNT;
        match session.lock_host_interface().specialization_constants.values().find(|it| reserved.contains(&it.id)) {
            Some(constant) => bail!(
                Unsupported,
                "SpecId {:#x}: expected an id outside the reserved range {reserved:#x?}",
                constant.id
            ),
            None => Ok(()),
        }
    }

    /// Returns the entry point of each kernel, and then one for all constructors and one for all destructors. Each is a
    /// wrapper, except for a kernel that no device code refers to.
    fn lower_vulkan_wrappers(&mut self, roots: &Roots) -> Result<Vec<EntryPoint>> {
        let (session, mut entries) = (self.committer.session, Vec::new());
        let structors = [Role::Constructor, Role::Destructor]
            .map(|role| (role, roots.collect_structors(role, |unit| self.committer.is_unit_reachable[unit])));
        self.lowerer.begin_batch(self.batch);
        for (role, functions) in roots.kernels.iter().map(|&kernel| (Role::Kernel, vec![kernel])).chain(structors) {
            let Some((&function, later_functions)) = functions.split_first() else { continue };
            let mut entry = EntryPoint { symbol: function, function, role, is_structor_list: role != Role::Kernel };
            if entry.is_structor_list || !session.get_abi(function).is_entry_point {
                let actions = EntryActions { later_functions: later_functions.to_vec(), ..EntryActions::default() };
                self.wrap_entry_point(&mut entry, &actions)?;
            }
            entries.push(entry);
        }
        Ok(entries)
    }

    fn lay_out_memory(&mut self, symbols: &[Symbol], entry_points: &[&[Symbol]]) -> Result<ModuleLayout> {
        let session = self.committer.session;
        let references = self.committer.references.iter().flatten().map(|reference| (reference.from, reference.to));
        let stack = StackLayout::compute(session, symbols, references)?;
        let local_variables = LocalLayout::filter_variables(session, symbols)?;
        let budget = self.committer.get_remaining_budget()?;
        let reached = self.build_reference_graph().collect_reached(entry_points, &local_variables, budget)?;
        let local = LocalLayout::compute(session, &local_variables, &reached)?;
        Ok(ModuleLayout { stack, local, data: DataLayout::compute(session, symbols)?, ..ModuleLayout::default() })
    }
}

/// Whether `symbol` is an `OpVariable`, and not a constant.
fn is_variable(session: &Session, symbol: Symbol) -> bool {
    use VulkanSymbol::{Array, GroupScratch, Image, PrintfBuffer};
    matches!(
        session.synthetic_symbols.get(symbol),
        Some(
            SyntheticSymbol::BuiltinVariable(..)
                | SyntheticSymbol::Vulkan(Array { .. } | GroupScratch(_) | Image { .. } | PrintfBuffer)
        )
    )
}

fn get_local_size(session: &Session, variable: Symbol, layout: &ModuleLayout) -> Option<LocalSize> {
    match session.get_vulkan_symbol(variable)? {
        VulkanSymbol::Array { array: Array::Local { size, .. }, .. } => Some(size),
        VulkanSymbol::Array { array: Array::SharedLocal, .. } => Some(layout.local.size),
        _ => None,
    }
}
