//! The program-level state that the passes read.

use crate::builtins::{Builtins, HandleTypes};
use crate::dialects::{BuiltinUsers, Dialect};
use crate::dispatch_table::DispatchTable;
use crate::inline::InlinePlan;
use crate::math_functions::MathFunctions;
use crate::synthetic::{SyntheticSymbol, SyntheticSymbols};
use crate::target::{Environment, Target};
use crate::vulkan::LocalVariableUsers;
use crate::vulkan::interface::DEFAULT_PUSH_CONSTANT_LIMIT;
use spirant_ir::{Body, Constant, Inst, Module, Op, ParamFlags, Pool, ProgramFeatures, Result, Ty, TypeFlags};
use spirant_link::{Program, Summaries, Symbol, Unit};
use std::ops::Deref;

/// The distance between function handles. C++ member function pointers use the lowest bit as a tag.
const HANDLE_STRIDE: u32 = 16;

/// The state of one translation that the passes of every function share.
pub struct ProgramContext<'m> {
    /// The linked inputs.
    pub program: &'m Program<'m>,
    /// What the passes produce code for.
    pub target: Target,
    /// The features that the translation runs with.
    pub features: ProgramFeatures,
    /// Whether a multiplication and an addition may be fused where the IR allows it.
    pub allows_contraction: bool,
    /// Vulkan: the maximum size in bytes of the push constants of a kernel.
    pub push_constant_limit: u32,
    /// The `SpecId` and the default of the specialization constant that is the size of dynamic local memory.
    pub dynamic_local_size_constant: [u32; 2],
    /// Empty without [`ProgramFeatures::CALL_GRAPH`].
    pub summaries: Summaries,
    /// The functions that are inlined. For OpenCL, only into the kernels that require it.
    pub inline_plan: InlinePlan,
    /// The builtins among the declarations.
    pub builtins: Builtins<'m>,
    /// The functions of the device math library.
    pub math_functions: MathFunctions<'m>,
    /// The types of the handles that the program passes as pointers, if it has any.
    pub handle_types: Option<HandleTypes<'m>>,
    /// The symbols that the translation creates.
    pub synthetic_symbols: SyntheticSymbols,
    pub(crate) dispatch_table: DispatchTable,
    pub(crate) local_variable_users: LocalVariableUsers,
    /// Vulkan: the image arguments of all kernels. Computed on demand.
    pub(crate) image_bindings: std::sync::OnceLock<crate::vulkan::ImageBindings>,
    /// Whether any kernel has a parameter that the `kernel-abi` pass may convert.
    pub(crate) has_converted_kernels: bool,
    /// Whether the program imports a function that takes a pointer.
    pub(crate) has_pointer_imports: bool,
    /// By unit index.
    pub(crate) dialects: Vec<Dialect>,
    pub(crate) builtin_users: BuiltinUsers,
}

/// How the signature of a function differs from that of its prototype.
#[derive(Clone, Copy)]
pub struct FunctionAbi {
    /// The function itself, or the function from which a synthetic one takes its type.
    pub prototype: Symbol,
    /// Whether the parameters follow the kernel ABI.
    pub is_kernel: bool,
    /// Whether the attributes of the prototype apply.
    pub has_attributes: bool,
    /// Whether a function handle precedes the parameters.
    pub is_dispatcher: bool,
    /// Whether a pointer to the trap flag follows the parameters.
    pub takes_trap_flag: bool,
    /// Whether it is a Vulkan entry point, which has no parameters and loads the arguments itself.
    pub is_entry_point: bool,
}

/// What the address of a function is in the output.
#[derive(Clone, Copy)]
pub enum FunctionAddress {
    /// An integer, which is 0 for an undefined weak function.
    Handle(u32),
    /// A function pointer to this symbol.
    Pointer(Symbol),
}

impl<'m> Deref for ProgramContext<'m> {
    type Target = Program<'m>;

    #[inline]
    fn deref(&self) -> &Program<'m> {
        self.program
    }
}

impl<'m> ProgramContext<'m> {
    /// A context without summaries.
    pub fn new(program: &'m Program<'m>, mut target: Target, mut features: ProgramFeatures) -> Self {
        let modules = || program.units().iter().map(|unit| unit.module);
        let has_converted_kernel = |module: &Module| {
            let is_converted =
                |&ty: &Ty| !ty.is_legal_primitive() && !module.pool.type_flags(ty).contains(TypeFlags::HANDLE);
            let kernels = module.globals.iter().filter(|global| global.is_kernel());
            kernels
                .filter_map(|kernel| module.pool.signature(kernel.value_type))
                .flat_map(|parts| parts.1)
                .any(is_converted)
        };
        let dialects: Vec<_> = program.units().iter().map(Dialect::detect).collect();
        if dialects.iter().any(|dialect| dialect.is_cuda) {
            features |= ProgramFeatures::GENERIC_POINTERS;
        }
        // A panic takes the addresses of formatting functions that no input defines. A handle needs no definition.
        if program.has_kernels && dialects.iter().any(|dialect| dialect.has_rust_panics) {
            target.legality.function_pointers = false;
        }
        let builtins = Builtins::new(program, target);
        let has_pointer_imports = crate::object_padding::has_pointer_imports(program, &builtins);
        Self {
            program,
            target,
            features: if has_pointer_imports { features | ProgramFeatures::NARROW_ATOMICS } else { features },
            has_pointer_imports,
            allows_contraction: true,
            push_constant_limit: DEFAULT_PUSH_CONSTANT_LIMIT,
            dynamic_local_size_constant: [0; 2],
            local_variable_users: LocalVariableUsers::default(),
            image_bindings: Default::default(),
            summaries: Summaries::default(),
            inline_plan: InlinePlan::default(),
            synthetic_symbols: SyntheticSymbols::new(program.global_count()),
            dispatch_table: DispatchTable::default(),
            has_converted_kernels: modules().any(has_converted_kernel),
            dialects,
            builtin_users: BuiltinUsers::default(),
            builtins,
            math_functions: MathFunctions::new(program),
            handle_types: None,
        }
    }

    /// Whether address space 0 is the generic address space.
    #[inline]
    pub fn has_generic_pointers(&self) -> bool {
        self.features.contains(ProgramFeatures::GENERIC_POINTERS)
    }

    /// Whether a resolved symbol is a builtin function.
    pub fn is_builtin(&self, symbol: Symbol) -> bool {
        self.builtins.is_builtin(symbol)
    }

    /// Whether indirect calls go through dispatchers. That needs every possible callee, so a complete program.
    pub fn uses_dispatch(&self) -> bool {
        !self.target.legality.function_pointers && self.program.has_kernels
    }

    /// Returns the ABI of a global function or a synthetic one.
    pub fn get_abi(&self, function: Symbol) -> FunctionAbi {
        let synthetic = self.synthetic_symbols.get(function);
        let prototype = synthetic.and_then(SyntheticSymbol::prototype).unwrap_or(function);
        let is_dispatcher = matches!(synthetic, Some(SyntheticSymbol::Dispatcher { .. }));
        let has_attributes = !is_dispatcher && !matches!(synthetic, Some(SyntheticSymbol::Thunk(_)));
        let is_kernel = has_attributes && self.program.is_kernel(prototype);
        let takes_trap_flag = match synthetic {
            Some(SyntheticSymbol::Thunk(_)) => self.summaries.indirect_calls_can_trap,
            Some(_) => is_dispatcher,
            None => {
                self.summaries.can_trap(function)
                    && self.program.is_definition(function)
                    && (!is_kernel || self.summaries.is_referenced_kernel(function))
            }
        };
        let is_entry_point = self.target.environment == Environment::Vulkan
            && match synthetic {
                Some(synthetic) => matches!(synthetic, SyntheticSymbol::EntryPoint(..)),
                None => is_kernel && !self.summaries.is_referenced_kernel(function),
            };
        FunctionAbi { prototype, is_kernel, has_attributes, is_dispatcher, takes_trap_flag, is_entry_point }
    }

    /// Returns `function`, or its forwarder if it takes a trap flag.
    pub fn get_function_without_flag(&self, function: Symbol) -> Symbol {
        match self.get_abi(function).takes_trap_flag {
            true => self.synthetic_symbols.intern(SyntheticSymbol::Forwarder(function)),
            false => function,
        }
    }

    /// Returns `function`, or its thunk if an indirect call cannot call it as it is.
    fn get_pointer_target(&self, function: Symbol) -> Symbol {
        let ((module, global), abi) = (self.program.locate_module(function), self.get_abi(function));
        let needs_thunk = abi.takes_trap_flag != self.summaries.indirect_calls_can_trap
            || module.attributes_of(global).params.iter().any(|param| param.flags.intersects(ParamFlags::ABI))
            || self.is_builtin(function);
        if needs_thunk { self.synthetic_symbols.intern(SyntheticSymbol::Thunk(function)) } else { function }
    }

    /// Returns the address of a resolved function.
    pub fn get_function_address(&self, function: Symbol) -> Result<FunctionAddress> {
        crate::variadics::check_address_is_callable(self, function)?;
        let is_null = self.program.is_undefined_weak(function) && !self.is_builtin(function);
        // A block literal of OpenCL C holds the address of an internal function, and nothing calls through it.
        let is_block = || {
            self.dialects[self.program.locate(function).0].is_opencl
                && self.program.global(function).is_some_and(|global| global.linkage.is_local())
        };
        if !is_null && (self.target.legality.function_pointers || !self.program.has_kernels && !is_block()) {
            return Ok(FunctionAddress::Pointer(self.get_pointer_target(function)));
        }
        self.features.require(ProgramFeatures::CALL_GRAPH)?;
        Ok(FunctionAddress::Handle(if is_null { 0 } else { self.get_function_handle(function) }))
    }

    pub(crate) fn get_function_handle(&self, function: Symbol) -> u32 {
        self.summaries.get_address_index(function).map_or(0, |index| (index + 1) * HANDLE_STRIDE)
    }
}

/// The function that the passes run on, and its program.
#[derive(Clone, Copy)]
pub struct PassContext<'c> {
    shared: &'c ProgramContext<'c>,
    /// The function, which may be synthetic.
    pub symbol: Symbol,
    /// The unit whose types and constants the function uses.
    pub unit: &'c Unit<'c>,
    /// The index of that unit.
    pub unit_index: usize,
    /// What the passes produce code for.
    pub target: &'c Target,
}

impl<'c> Deref for PassContext<'c> {
    type Target = ProgramContext<'c>;

    #[inline]
    fn deref(&self) -> &ProgramContext<'c> {
        self.shared
    }
}

impl<'c> PassContext<'c> {
    /// The context for the passes of the function `symbol`.
    pub fn new(shared: &'c ProgramContext<'c>, symbol: Symbol) -> Self {
        let prototype = shared.synthetic_symbols.get(symbol).and_then(SyntheticSymbol::prototype);
        let unit_index = shared.program.locate(prototype.unwrap_or(symbol)).0;
        Self { shared, symbol, unit: &shared.program.units()[unit_index], unit_index, target: &shared.target }
    }

    /// Whether the function is synthetic.
    pub fn is_synthetic(&self) -> bool {
        self.symbol.index() >= self.global_count()
    }

    /// The context for the passes of another function of the program.
    pub(crate) fn for_function(&self, symbol: Symbol) -> Self {
        Self::new(self.shared, symbol)
    }

    /// The module of the function's unit.
    pub fn module(&self) -> &'c Module {
        self.unit.module
    }

    /// Whether the function's front end may use address space 0 for memory that the host provides.
    pub(crate) fn may_have_flat_pointers(&self) -> bool {
        self.program.has_kernels && !self.dialect().is_opencl
    }

    /// The dialect of the function's unit.
    pub(crate) fn dialect(&self) -> Dialect {
        self.dialects[self.unit_index]
    }

    /// The function that `inst` calls by name; `None` for an indirect call or any other instruction.
    pub fn get_direct_callee(&self, body: &Body, pool: &Pool, inst: &Inst) -> Option<Symbol> {
        self.program.get_direct_callee(self.unit_index, body, pool, inst)
    }

    /// Whether `inst` calls through a pointer.
    pub fn is_indirect_call(&self, body: &Body, pool: &Pool, inst: &Inst) -> bool {
        matches!(inst.op, Op::Call { .. })
            && !matches!(
                pool.constant(inst.args[0]),
                Some(Constant::Global(_) | Constant::InlineAsm { .. } | Constant::Unsupported(_))
            )
            && self.get_direct_callee(body, pool, inst).is_none()
    }
}
