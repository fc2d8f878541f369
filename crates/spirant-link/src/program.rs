//! The inputs of one translation, under one dense numbering of their symbols. Shared by every thread.

use hashbrown::{HashMap, HashSet};
use spirant_ir::{Align, Body, Constant, Error, Global, GlobalId, GlobalKind, Input, Inst, Linkage, Module, Op, Pool};
use spirant_ir::{Result, Value, bail, constant_address, limits, strip_pointer_casts};

/// A function or variable of the output. It is also the key of its id in every fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    /// The index, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One input or library.
#[derive(Clone, Copy)]
pub struct Unit<'m> {
    /// The source of its readers.
    pub input: &'m dyn Input,
    /// Its module-level tables.
    pub module: &'m Module,
    /// Its name in error messages.
    pub name: Option<&'m str>,
    /// Whether its definitions are emitted only if reachable, and never exported.
    pub is_library: bool,
    /// Whether it is the device math library, which only code that legalization generates can call.
    pub is_math_library: bool,
    first_symbol: u32,
}

impl Unit<'_> {
    /// The symbol of one of the unit's own globals, before resolution.
    pub fn symbol(&self, global: GlobalId) -> Symbol {
        Symbol(self.first_symbol + global.index() as u32)
    }
}

/// The one variable that every `extern __shared__` array of a program resolves to.
#[derive(Clone, Copy)]
pub struct DynamicLocalMemory {
    /// The first such array.
    pub symbol: Symbol,
    /// The largest alignment of any of them.
    pub align: Align,
}

/// The units of a translation, and how their symbols resolve.
pub struct Program<'m> {
    /// The width of a pointer: 32 or 64.
    pub pointer_bits: u32,
    /// Whether an input defines a kernel. Such a program is complete; any other is an object for a later link.
    pub has_kernels: bool,
    /// Set by symbol resolution, in a program that has kernels.
    pub dynamic_local_memory: Option<DynamicLocalMemory>,
    units: Vec<Unit<'m>>,
    global_count: u32,
    /// Maps a symbol to the one of its name that prevails, which is itself no key.
    pub(crate) redirections: HashMap<Symbol, Symbol>,
    /// The members of the comdats that another unit's copy replaces.
    pub(crate) discarded: HashSet<Symbol>,
    pub(crate) output_names: HashMap<Symbol, Vec<u8>>,
    /// The link errors that are reported only if their symbol is reachable.
    pub(crate) deferred_errors: HashMap<Symbol, String>,
}

impl<'m> Program<'m> {
    /// A program with no units.
    pub fn new(pointer_bits: u32) -> Self {
        Self {
            pointer_bits,
            has_kernels: false,
            dynamic_local_memory: None,
            units: Vec::new(),
            global_count: 0,
            redirections: HashMap::new(),
            discarded: HashSet::new(),
            output_names: HashMap::new(),
            deferred_errors: HashMap::new(),
        }
    }

    /// Adds an input whose module is verified.
    pub fn add_unit(&mut self, input: &'m dyn Input, name: Option<&'m str>, is_library: bool) -> Result<()> {
        let (module, first_symbol) = (input.module(), self.global_count);
        limits::TABLE_ENTRIES.check(u64::from(first_symbol) + module.globals.len() as u64)?;
        self.global_count += module.globals.len() as u32;
        self.has_kernels |=
            !is_library && module.globals.iter().any(|global| global.is_kernel() && global.is_definition());
        self.units.push(Unit { input, module, name, is_library, is_math_library: false, first_symbol });
        Ok(())
    }

    /// Adds the device math library to a resolved program. Its names are not resolved, so that no input can replace a
    /// builtin that it calls.
    pub fn add_math_library(&mut self, input: &'m dyn Input) -> Result<()> {
        let index = self.units.len();
        self.add_unit(input, Some("the math library"), true)?;
        self.units[index].is_math_library = true;
        Ok(())
    }

    /// The units, in the order added.
    pub fn units(&self) -> &[Unit<'m>] {
        &self.units
    }

    /// The number of symbols that are globals of a unit. Later stages number their own symbols from here.
    pub fn global_count(&self) -> usize {
        self.global_count as usize
    }

    /// The unit index and the global of a symbol below [`global_count`](Self::global_count).
    #[inline]
    pub fn locate(&self, symbol: Symbol) -> (usize, GlobalId) {
        if self.units.len() == 1 {
            return (0, GlobalId::new(symbol.index()));
        }
        let unit = self.units.partition_point(|unit| unit.first_symbol <= symbol.0) - 1;
        (unit, GlobalId::new((symbol.0 - self.units[unit].first_symbol) as usize))
    }

    /// As [`locate`](Self::locate), with the unit's module.
    #[inline]
    pub fn locate_module(&self, symbol: Symbol) -> (&'m Module, GlobalId) {
        let (unit, global) = self.locate(symbol);
        (self.units[unit].module, global)
    }

    /// The global of a symbol; `None` for a synthetic symbol.
    #[inline]
    pub fn global(&self, symbol: Symbol) -> Option<&'m Global> {
        (symbol.0 < self.global_count).then(|| {
            let (module, global) = self.locate_module(symbol);
            module.global(global)
        })
    }

    /// The name of a global in its unit.
    pub fn name(&self, symbol: Symbol) -> &'m [u8] {
        let (module, global) = self.locate_module(symbol);
        module.name(global)
    }

    /// The name of a global in the output, which differs if a local name collides with another.
    pub fn output_name(&self, symbol: Symbol) -> &[u8] {
        self.output_names.get(&symbol).map_or_else(|| self.name(symbol), Vec::as_slice)
    }

    /// The name of a symbol's unit in error messages.
    pub(crate) fn get_unit_name(&self, symbol: Symbol) -> String {
        let unit = self.locate(symbol).0;
        self.units[unit].name.map_or_else(|| format!("input {}", unit + 1), String::from)
    }

    /// Adds the file and the name of a global to an error.
    #[cold]
    pub fn add_symbol_context(&self, error: Error, symbol: Symbol) -> Error {
        let (unit, global) = self.locate(symbol);
        let unit = &self.units[unit];
        error.located(|location| {
            location.file = location.file.take().or(unit.name.map(String::from));
            location.symbol.get_or_insert_with(|| unit.module.display_name(global).into_owned());
        })
    }

    /// Whether the output defines a global. A mutable `available_externally` variable lives in another module, so a
    /// copy would miss that module's stores.
    pub fn is_definition(&self, symbol: Symbol) -> bool {
        self.global(symbol).is_some_and(|global| match global.kind {
            GlobalKind::Variable(variable) if global.linkage == Linkage::AvailableExternally => variable.constant,
            _ => global.is_definition(),
        })
    }

    /// Whether a symbol is a function with a body.
    #[inline]
    pub fn is_function_definition(&self, symbol: Symbol) -> bool {
        self.global(symbol).is_some_and(|global| global.as_function().is_some() && global.is_definition())
    }

    /// Whether a symbol is a function, with or without a body.
    #[inline]
    pub fn is_function(&self, symbol: Symbol) -> bool {
        self.global(symbol).is_some_and(|global| global.as_function().is_some())
    }

    /// Whether a symbol is a kernel.
    #[inline]
    pub fn is_kernel(&self, symbol: Symbol) -> bool {
        self.global(symbol).is_some_and(Global::is_kernel)
    }

    /// Whether a resolved symbol is a weak reference that no later link can define, so that its address is null. The
    /// virtual tables of the C++ runtime count as weak: each `type_info` refers to one, and only that runtime reads it.
    pub fn is_undefined_weak(&self, symbol: Symbol) -> bool {
        let is_weak = |global: &Global| {
            global.linkage == Linkage::ExternWeak
                || !global.is_definition() && self.name(symbol).starts_with(b"_ZTVN10__cxxabiv1")
        };
        self.has_kernels && self.global(symbol).is_some_and(is_weak)
    }

    /// Whether the output exports a definition.
    pub fn is_exported(&self, symbol: Symbol) -> bool {
        let (unit, global) = self.locate(symbol);
        let global = self.units[unit].module.global(global);
        let is_hidden = global.linkage.is_local() || global.linkage == Linkage::AvailableExternally;
        !is_hidden && global.name.len != 0 && !self.units[unit].is_library && self.resolve(symbol) == symbol
    }

    /// The size of a function's body in bytes of bitcode, as a measure of work; 0 for any other symbol.
    pub fn estimate_body_bytes(&self, symbol: Symbol) -> usize {
        const TEXT_BYTES_PER_BITCODE_BYTE: usize = 6;
        let Some(function) = self.global(symbol).and_then(Global::as_function) else { return 0 };
        let is_text = self.locate_module(symbol).0.producer.is_empty();
        (function.body.len as usize).div_ceil(if is_text { TEXT_BYTES_PER_BITCODE_BYTE } else { 1 })
    }

    /// The symbol that prevails for this one's name.
    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> Symbol {
        if self.redirections.is_empty() { symbol } else { self.redirections.get(&symbol).copied().unwrap_or(symbol) }
    }

    /// Resolves a symbol and follows aliases. Returns a function or variable, and a byte offset into it.
    pub fn resolve_address(&self, mut symbol: Symbol) -> Result<(Symbol, u64)> {
        let mut offset = 0u64;
        for depth in 0..=limits::CONSTANT_DEPTH.max {
            if let Some(message) = self.deferred_errors.get(&symbol) {
                bail!(Link, "{message}");
            }
            if depth == 0 || !self.is_bound_by_alias(symbol) {
                symbol = self.resolve(symbol);
            }
            let (unit, global) = self.locate(symbol);
            let unit = &self.units[unit];
            let GlobalKind::Alias(aliasee) = unit.module.global(global).kind else { return Ok((symbol, offset)) };
            let Some((aliasee, aliasee_offset)) = constant_address(&unit.module.pool, aliasee) else {
                bail!(
                    Unsupported,
                    "aliasee of @{} is not a constant offset from a global",
                    unit.module.display_name(global)
                );
            };
            (symbol, offset) = (unit.symbol(aliasee), offset.wrapping_add(aliasee_offset));
        }
        bail!(Limit, "alias chain is cyclic or longer than {}", limits::CONSTANT_DEPTH.max)
    }

    /// Whether an alias keeps this definition even if another of its name prevails, as in an object file.
    pub(crate) fn is_bound_by_alias(&self, aliasee: Symbol) -> bool {
        self.is_definition(aliasee) && !self.discarded.contains(&aliasee)
    }

    /// The function that an instruction of `unit` calls by name; `None` for an indirect call or any other instruction.
    pub fn get_direct_callee(&self, unit: usize, body: &Body, pool: &Pool, inst: &Inst) -> Option<Symbol> {
        let (Op::Call { .. }, &[callee, ..]) = (inst.op, inst.args) else { return None };
        let callee = strip_pointer_casts(pool, body.insts, callee);
        if let Some(&Inst { op: Op::SymbolAddress(spirant_ir::SymbolIndex(symbol)), .. }) = body.definition(callee) {
            return Some(Symbol(symbol));
        }
        let (symbol, offset) = self.resolve_address(self.units[unit].symbol(pool.as_global(callee)?)).ok()?;
        (offset == 0 && self.is_function(symbol)).then_some(symbol)
    }

    /// The symbols whose addresses a variable's initializer contains, in order. Empty for any other symbol.
    pub fn collect_referenced_symbols(&self, symbol: Symbol) -> Result<Vec<Symbol>> {
        let kind = self.global(symbol).filter(|_| self.is_definition(symbol)).map(|global| global.kind);
        let Some(GlobalKind::Variable(variable)) = kind else { return Ok(Vec::new()) };
        let unit = &self.units[self.locate(symbol).0];
        let mut globals = GlobalCollector::default();
        variable.initializer.inspect(|&value| globals.add(&unit.module.pool, value));
        globals.found.into_iter().map(|global| Ok(self.resolve_address(unit.symbol(global))?.0)).collect()
    }
}

/// Collects the globals inside constants, and visits a shared constant once.
#[derive(Default)]
pub(crate) struct GlobalCollector {
    pub found: Vec<GlobalId>,
    visited: HashSet<Value>,
}

impl GlobalCollector {
    pub fn add(&mut self, pool: &Pool, value: Value) {
        match pool.constant(value) {
            Some(Constant::Global(global)) => self.found.push(global),
            Some(Constant::Splat(lane)) => self.add(pool, lane),
            Some(Constant::Aggregate(operands) | Constant::Expr { args: operands, .. })
                if self.visited.insert(value) =>
            {
                operands.iter().for_each(|&operand| self.add(pool, operand));
            }
            _ => {}
        }
    }
}
