//! The state of one translation that every thread shares.

use crate::select::globals::variables::DEFAULT_DYNAMIC_LOCAL_BYTES;
use crate::tables::{Table, find_tables};
use crate::{FpContract, HostInterface, Settings, Symbol, unsupported_dialects};
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_emit::signature::SHARED_MEMORY_SPEC_ID;
use spirant_ir::{Attachment, Pool, Result, Ty};
use spirant_link::{Program, Roots, Walk};
use spirant_passes::ProgramContext;
use spirant_passes::builtins::is_builtin_name;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The parts of a kernel's body that its callers and its entry point need.
#[derive(Debug, Default)]
pub(crate) struct KernelHeader {
    pub attachments: Vec<Attachment>,
    pub param_names: Vec<String>,
}

/// A linked program with the settings of its translation.
pub struct Session<'m> {
    context: ProgramContext<'m>,
    /// The options of the translation.
    pub settings: &'m Settings,
    tables: HashMap<Symbol, Table>,
    kernel_headers: Mutex<HashMap<Symbol, Arc<KernelHeader>>>,
    host_interface: Mutex<HostInterface>,
}

impl<'m> std::ops::Deref for Session<'m> {
    type Target = ProgramContext<'m>;

    #[inline]
    fn deref(&self) -> &ProgramContext<'m> {
        &self.context
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'m> Session<'m> {
    /// Runs the whole-program analyses.
    pub fn new(program: &'m Program<'m>, settings: &'m Settings, roots: &Roots, max_threads: usize) -> Result<Self> {
        for unit in program.units() {
            unsupported_dialects::check_attributes(unit.module)
                .map_err(|error| error.located(|location| location.file = unit.name.map(String::from)))?;
        }
        let target = crate::target::build_target(settings, program.pointer_bits);
        let mut context = ProgramContext::new(program, target, settings.features);
        context.push_constant_limit = settings.push_constant_limit;
        context.dynamic_local_size_constant = [SHARED_MEMORY_SPEC_ID, DEFAULT_DYNAMIC_LOCAL_BYTES];
        context.allows_contraction = settings.fp_contract != FpContract::Off;
        let walk = Walk { program, roots, max_threads, budget: settings.budget.named("the function") };
        context.summarize(walk)?;
        let tables = find_tables(&context);
        Ok(Self { context, settings, tables, kernel_headers: Mutex::default(), host_interface: Mutex::default() })
    }

    /// Returns the `OpName` of a function definition. A driver replaces a function whose name it knows, so the name of
    /// a library's function or of a builtin gets a prefix unless it is exported.
    pub(crate) fn get_definition_name(&self, symbol: Symbol) -> Cow<'_, [u8]> {
        let (name, is_of_library) = (self.output_name(symbol), self.units()[self.locate(symbol).0].is_library);
        let may_collide = is_of_library || !self.is_exported(symbol) && is_builtin_name(name);
        match may_collide && self.target.workarounds.prefix_builtin_names {
            true => [b"own.", name].concat().into(),
            false => name.into(),
        }
    }

    /// Returns the type of a function, with its handles, as a type of `pool`, which is an overlay for `unit`.
    pub(crate) fn get_declared_type(&self, function: Symbol, unit: usize, pool: &mut Pool, arena: &Bump) -> Result<Ty> {
        let (own_unit, global) = self.locate(function);
        let module = self.units()[own_unit].module;
        let ty = module.global(global).value_type;
        let ty = if own_unit == unit { ty } else { pool.import(&module.pool, ty)? };
        self.handle_types.as_ref().map_or(Ok(ty), |types| types.retype_signature(function, ty, pool, arena))
    }

    pub(crate) fn get_table(&self, variable: Symbol) -> Option<Table> {
        self.tables.get(&variable).copied()
    }

    /// The imports and specialization constants that have been emitted so far.
    pub fn lock_host_interface(&self) -> MutexGuard<'_, HostInterface> {
        lock(&self.host_interface)
    }

    pub(crate) fn get_kernel_header(&self, symbol: Symbol) -> Option<Arc<KernelHeader>> {
        lock(&self.kernel_headers).get(&symbol).cloned()
    }

    pub(crate) fn cache_kernel_header(&self, symbol: Symbol, header: KernelHeader) -> Arc<KernelHeader> {
        lock(&self.kernel_headers).entry(symbol).or_insert_with(|| Arc::new(header)).clone()
    }
}
