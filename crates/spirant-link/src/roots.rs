//! The symbols that are emitted even if nothing refers to them: kernels, exports, and the entries of LLVM's lists.

use crate::{Program, Symbol, Unit};
use hashbrown::{HashMap, HashSet};
use spirant_ir::{GlobalId, GlobalKind, Linkage, Result, Ty, Variable, bail};

/// How many kernel names an error lists.
const MAX_LISTED_KERNELS: usize = 8;

/// Why a function is an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The host launches it.
    Kernel,
    /// It is in `llvm.global_ctors`.
    Constructor,
    /// It is in `llvm.global_dtors`.
    Destructor,
}

/// An entry of `llvm.global_ctors` or `llvm.global_dtors`.
#[derive(Clone, Copy)]
struct Structor {
    role: Role,
    priority: u64,
    unit: usize,
    function: Symbol,
}

/// The roots of a program.
#[derive(Default)]
pub struct Roots {
    /// The functions and variables of the inputs, in input order.
    pub symbols: Vec<Symbol>,
    /// The kernels that become entry points.
    pub kernels: Vec<Symbol>,
    /// Functions, each with an exported alias of it.
    pub function_aliases: Vec<(Symbol, Symbol)>,
    /// Variables that are exported under the name of an alias.
    pub variable_aliases: HashMap<Symbol, Symbol>,
    /// In the order that constructors run.
    structors: Vec<Structor>,
    /// By unit index: the entries of a library's lists.
    library_roots: HashMap<usize, Vec<Symbol>>,
}

impl Roots {
    /// Finds the roots of a resolved program. If `entries` names kernels, no other kernel and no export is a root.
    pub fn find(program: &Program, entries: &[String]) -> Result<Self> {
        let mut roots = Self::default();
        let (mut kernels, mut variables, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
        for (unit_index, unit) in program.units().iter().enumerate() {
            for (id, global) in unit.module.all_globals().filter(|(_, global)| global.is_definition()) {
                let symbol = unit.symbol(id);
                if unit.is_library && global.as_function().is_some() {
                    continue;
                }
                // With kernels, the module is complete, so nothing can need an unreferenced linkonce definition.
                let is_discardable =
                    program.has_kernels && matches!(global.linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr);
                match (unit.module.name(id), global.kind) {
                    (b"llvm.global_ctors", _) => roots.add_structors(program, unit_index, id, Role::Constructor)?,
                    (b"llvm.global_dtors", _) => roots.add_structors(program, unit_index, id, Role::Destructor)?,
                    (b"llvm.used" | b"llvm.compiler.used", _) => {
                        let mut used = program.collect_referenced_symbols(symbol)?;
                        used.retain(|used| !program.is_kernel(*used) && !program.discarded.contains(used));
                        match unit.is_library {
                            true => roots.library_roots.entry(unit_index).or_default().extend(used),
                            false => variables.extend(used),
                        }
                    }
                    _ if unit.is_library
                        || program.resolve(symbol) != symbol
                        || program.discarded.contains(&symbol) => {}
                    _ if global.is_kernel() => kernels.push(symbol),
                    _ if !entries.is_empty() => {}
                    // A debugger or a runtime may look these up by name.
                    (_, GlobalKind::Variable(_))
                        if global.linkage == Linkage::Internal && global.address_type != Ty::ptr(0) =>
                    {
                        variables.push(symbol)
                    }
                    (name, _) if name.starts_with(b"llvm.") || !program.is_exported(symbol) => {}
                    (_, GlobalKind::Variable(variable)) if variable.externally_initialized => variables.push(symbol),
                    _ if is_discardable => {}
                    (_, GlobalKind::Alias(_)) => aliases.push(symbol),
                    (_, GlobalKind::Function(_)) => roots.symbols.push(symbol),
                    (_, GlobalKind::Variable(_)) => variables.push(symbol),
                }
            }
        }
        // At equal priority a library is initialized before the inputs that use it.
        roots.structors.sort_by_key(|structor| (structor.priority, !program.units()[structor.unit].is_library));
        roots.select_kernels(program, kernels, entries)?;

        // Functions are read fastest in input order. Text and bitcode interleave the kinds of global differently, so
        // each kind is ordered separately.
        roots.symbols.extend(&roots.kernels);
        roots.symbols.sort_unstable();
        roots.symbols.extend(variables);
        aliases.into_iter().try_for_each(|alias| roots.add_alias(program, alias))?;
        Ok(roots)
    }

    /// Removes every root that is no entry point, for a target that has no linkage.
    pub fn retain_entry_points(&mut self, program: &Program) {
        let structors = self.structors.iter().filter(|structor| !program.units()[structor.unit].is_library);
        self.symbols = structors.map(|structor| structor.function).chain(self.kernels.iter().copied()).collect();
        self.function_aliases.clear();
        self.variable_aliases.clear();
    }

    /// The symbols that become roots once any symbol of the library with this unit index is reachable.
    pub fn get_library_roots(&self, unit: usize) -> impl Iterator<Item = Symbol> {
        self.library_roots.get(&unit).into_iter().flatten().copied()
    }

    /// Whether the output can have an entry point.
    pub fn has_entry_points(&self) -> bool {
        !self.kernels.is_empty() || !self.structors.is_empty()
    }

    /// The constructors or the destructors of the units for which `is_unit_linked` holds, in execution order.
    pub fn collect_structors(&self, role: Role, is_unit_linked: impl Fn(usize) -> bool) -> Vec<Symbol> {
        let structors = self.structors.iter().filter(|structor| structor.role == role && is_unit_linked(structor.unit));
        let functions = structors.map(|structor| structor.function);
        if role == Role::Destructor { functions.rev().collect() } else { functions.collect() }
    }

    fn add_structors(&mut self, program: &Program, unit_index: usize, list: GlobalId, role: Role) -> Result<()> {
        let unit = &program.units()[unit_index];
        for (priority, function) in collect_list_entries(program, unit, list)? {
            self.structors.push(Structor { role, priority, unit: unit_index, function });
            match unit.is_library {
                true => self.library_roots.entry(unit_index).or_default().push(function),
                false => self.symbols.push(function),
            }
        }
        Ok(())
    }

    /// SPIR-V links a variable whole and under one name. In a program with kernels a second name is not needed once
    /// its uses are resolved. Any other module exists for its exports, and must not lose one.
    fn add_alias(&mut self, program: &Program, alias: Symbol) -> Result<()> {
        let (target, offset) = program.resolve_address(alias)?;
        self.symbols.push(target);
        if offset == 0 && program.is_function(target) {
            self.function_aliases.push((target, alias));
        } else if offset == 0 && !program.is_exported(target) && !self.variable_aliases.contains_key(&target) {
            self.variable_aliases.insert(target, alias);
        } else if !self.has_entry_points() {
            let name = String::from_utf8_lossy(program.name(alias));
            bail!(Unsupported, "alias @{name} must be internal: SPIR-V exports a variable whole and under one name");
        }
        Ok(())
    }

    fn select_kernels(&mut self, program: &Program, mut kernels: Vec<Symbol>, entries: &[String]) -> Result<()> {
        if !entries.is_empty() {
            let kernel_names: HashSet<_> = kernels.iter().map(|&kernel| program.name(kernel)).collect();
            if let Some(missing) = entries.iter().find(|entry| !kernel_names.contains(entry.as_bytes())) {
                let names = kernels
                    .iter()
                    .take(MAX_LISTED_KERNELS)
                    .map(|&kernel| String::from_utf8_lossy(program.name(kernel)));
                let names = if kernels.is_empty() { "none".into() } else { names.collect::<Vec<_>>().join(", ") };
                bail!(Link, "no kernel is named `{missing}`; the kernels are: {names}");
            }
            let entries: HashSet<_> = entries.iter().map(String::as_bytes).collect();
            kernels.retain(|&kernel| entries.contains(program.name(kernel)));
        }
        // C++ for OpenCL gives its constructors the calling convention of kernels.
        let structors: HashSet<_> = self.structors.iter().map(|structor| structor.function).collect();
        kernels.retain(|kernel| !structors.contains(kernel));
        self.kernels = kernels;
        Ok(())
    }
}

/// The priority and the function of each entry of `llvm.global_ctors` or `llvm.global_dtors` that must run.
fn collect_list_entries(program: &Program, unit: &Unit, list: GlobalId) -> Result<Vec<(u64, Symbol)>> {
    let pool = &unit.module.pool;
    let get_symbol = |value| pool.as_stripped_global(value).map(|global| unit.symbol(global));
    let GlobalKind::Variable(Variable { initializer: Some(list), .. }) = unit.module.global(list).kind else {
        return Ok(Vec::new());
    };
    let mut entries = Vec::new();
    for &entry in pool.aggregate_members(list) {
        let &[priority, function, ref associated @ ..] = pool.aggregate_members(entry) else { continue };
        let Some(function) = get_symbol(function) else { continue };
        // An entry is discarded with the definition that it initializes.
        let is_replaced =
            |data| program.discarded.contains(&data) || program.is_definition(data) && program.resolve(data) != data;
        if associated.first().and_then(|&data| get_symbol(data)).is_some_and(is_replaced) {
            continue;
        }
        let (target, _) = program.resolve_address(function)?;
        let (module, global) = program.locate_module(target);
        if !program.is_function_definition(target) {
            bail!(Unsupported, "the constructor or destructor @{} is not defined", module.display_name(global));
        }
        let ty = module.global(global).value_type;
        if !matches!(module.pool.signature(ty), Some((Ty::VOID, [], _))) {
            let (name, ty) = (module.display_name(global), spirant_ir::print::ty(&module.pool, ty));
            bail!(Invalid, "constructor or destructor @{name}: expected type void (), found {ty}");
        }
        entries.push((pool.as_bits(priority).unwrap_or(0), target));
    }
    Ok(entries)
}
