//! Symbols with definitions in several inputs and libraries. Each definition has its own value, so the result shows
//! which one the linker kept.

use super::builder::{Builder, Value};
use super::calls::{CalleeOptions, emit_call, emit_void_call};
use super::constructors::define_constructor;
use super::types::{GLOBAL, I1, I32, PRIVATE, Ty};
use super::{INPUT_COUNT, MODULE_COUNT};

/// An `i32` variable, or a function that returns an `i32`.
struct Symbol {
    address: Value,
    is_function: bool,
}

impl Symbol {
    fn new(builder: &mut Builder, is_function: bool) -> Self {
        let ty = if is_function { Ty::Pointer(PRIVATE) } else { builder.get_pointer_type(GLOBAL) };
        Self { address: Value::new(ty, builder.create_symbol("symbol")), is_function }
    }

    fn pick(builder: &mut Builder) -> Self {
        let is_function = builder.sampler.is_chosen_one_in(2);
        Self::new(builder, is_function)
    }

    /// Defines the symbol in the current module, with `value` as its initializer or result.
    fn add_definition(&self, builder: &mut Builder, linkage: &str, value: usize, comdat: Option<&Symbol>) {
        let (name, space) = (&self.address.name, builder.map_address_space(GLOBAL));
        let comdat = comdat.map(|key| format!("comdat(${})", &key.address.name[1..]));
        if self.is_function {
            let header = format!("{linkage} spir_func i32 {name}() noinline {}", comdat.unwrap_or_default());
            builder.define_function(&header, |builder| {
                // Volatile accesses keep `opt` from removing calls, and with them the reason to link this definition.
                let slot = builder.emit_alloca(&I32, 4);
                builder.emit_line(format_args!("store volatile i32 {value}, {slot}, align 4"));
                let result = builder.emit(&I32, format_args!("load volatile i32, {slot}, align 4"));
                builder.emit_line(format_args!("ret {result}"));
            });
        } else {
            let comdat = comdat.map(|comdat| format!(", {comdat}")).unwrap_or_default();
            builder.add_definition(format_args!(
                "{name} = {linkage} addrspace({space}) global i32 {value}{comdat}, align 4"
            ));
        }
    }

    fn add_alias(&self, builder: &mut Builder, linkage: &str, aliasee: &Symbol) {
        let value_type = if self.is_function { "i32 ()" } else { "i32" };
        builder
            .add_definition(format_args!("{} = {linkage} alias {value_type}, {}", self.address.name, aliasee.address));
    }

    fn add_declaration(&self, builder: &mut Builder, linkage: &str) {
        let (name, space) = (&self.address.name, builder.map_address_space(GLOBAL));
        builder.add_declaration(if self.is_function {
            format!("declare {linkage} spir_func i32 {name}()")
        } else {
            format!("{name} = {linkage} addrspace({space}) global i32, align 4")
        });
    }

    /// Calls the function, or loads and increments the variable, which shows whether modules share it.
    fn emit_use(&self, builder: &mut Builder) -> Value {
        if self.is_function {
            return builder.emit(&I32, format_args!("call spir_func i32 {}()", self.address.name));
        }
        let old = builder.emit_load(&I32, &self.address, 4);
        let new = builder.emit(&I32, format_args!("add {old}, 100"));
        builder.emit_store(&new, &self.address, 4);
        old
    }

    /// Records a use of the symbol by a function in `module`.
    fn record_use(&self, builder: &mut Builder, module: usize, description: &str) {
        let value =
            emit_call(builder, CalleeOptions::in_module(module), &I32, [], |builder, []| self.emit_use(builder));
        builder.record_exact(value, &format!("{} in module {module}: {description}", self.address.name));
    }
}

/// Calls `generate` in a function of an input, which unlike a library may reference every module.
pub(super) fn generate_in_input(builder: &mut Builder, generate: impl FnOnce(&mut Builder)) {
    if builder.module < INPUT_COUNT {
        return generate(builder);
    }
    let options = CalleeOptions::in_module(builder.sampler.sample_below(INPUT_COUNT));
    emit_void_call(builder, options, [], |builder, []| generate(builder));
}

/// Picks at least one module, and returns the indices in link order.
fn pick_modules(builder: &mut Builder) -> Vec<usize> {
    let mask = builder.sampler.sample_between(1, (1 << MODULE_COUNT) - 1);
    (0..MODULE_COUNT).filter(|module| mask >> module & 1 == 1).collect()
}

/// Defines one symbol in several modules with different linkages. Every module that defines it also uses it, because
/// `llvm-link` and `opt` discard an unused `linkonce` definition.
pub(super) fn generate_symbol_resolution(builder: &mut Builder) {
    generate_in_input(builder, |builder| {
        let (symbol, modules) = (Symbol::pick(builder), pick_modules(builder));
        let is_odr = builder.sampler.is_chosen_one_in(4);
        let mut linkages = Vec::new();
        for &module in &modules {
            // `opt` treats a library's external definition as final, so no earlier definition may override it.
            let may_be_external = linkages.is_empty() || module < INPUT_COUNT && !linkages.contains(&"");
            let linkage = match builder.sampler.sample_below(5) {
                0 if may_be_external => "",
                choice if is_odr => ["weak_odr", "linkonce_odr"][choice % 2],
                1 if !symbol.is_function => "common",
                choice => ["weak", "linkonce"][choice % 2],
            };
            let value = if is_odr {
                7
            } else if linkage == "common" {
                0
            } else {
                module + 1
            };
            builder.with_module(module, |builder| {
                if !is_odr && linkage != "common" && builder.sampler.is_chosen_one_in(4) {
                    let aliasee = Symbol::new(builder, symbol.is_function);
                    aliasee.add_definition(builder, "internal", value, None);
                    symbol.add_alias(builder, linkage, &aliasee);
                } else {
                    symbol.add_definition(builder, linkage, value, None);
                }
            });
            linkages.push(linkage);
        }
        for &module in &modules {
            symbol.record_use(builder, module, &format!("linkages {linkages:?} in modules {modules:?}"));
        }
    });
}

/// Defines a comdat of a variable, a function and a constructor in several modules. All members come from the first
/// module, whatever their linkages.
pub(super) fn generate_comdat(builder: &mut Builder) {
    generate_in_input(builder, |builder| {
        let (key, function, modules) = (Symbol::new(builder, false), Symbol::new(builder, true), pick_modules(builder));
        let has_constructor = builder.sampler.is_chosen_one_in(2);
        for &module in &modules {
            builder.with_module(module, |builder| {
                builder.add_definition(format_args!("${} = comdat any", &key.address.name[1..]));
                for member in [&key, &function] {
                    let linkage = builder.sampler.pick(&["linkonce", "weak"]);
                    member.add_definition(builder, linkage, module + 1, Some(&key));
                }
                if has_constructor {
                    define_constructor(builder, 65535, &key.address, module + 1, true);
                }
            });
        }
        for (&module, member) in modules.iter().flat_map(|module| [(module, &key), (module, &function)]) {
            member.record_use(builder, module, &format!("a comdat in modules {modules:?}"));
        }
    });
}

/// Uses an `extern_weak` symbol if its address is not null. The other input may define it.
pub(super) fn generate_extern_weak(builder: &mut Builder) {
    generate_in_input(builder, |builder| {
        let symbol = Symbol::pick(builder);
        symbol.add_declaration(builder, "extern_weak");
        if builder.sampler.is_chosen_one_in(2) {
            let other_input = (builder.module + 1) % INPUT_COUNT;
            builder.with_module(other_input, |builder| symbol.add_definition(builder, "", 5, None));
        }
        let is_defined = builder.emit(&I1, format_args!("icmp ne {}, null", symbol.address));
        let output = builder.allocate_output(4, &format!("the extern_weak {}", symbol.address.name));
        builder.emit_if_else(&is_defined, |builder, is_true| {
            let value = if is_true { symbol.emit_use(builder) } else { Value::new(I32, -1) };
            builder.emit_store(&value, &output, 4);
        });
    });
}

/// Defines an alias of a weak symbol that an earlier module overrides. The alias keeps the weak definition.
pub(super) fn generate_weak_aliasee(builder: &mut Builder) {
    generate_in_input(builder, |builder| {
        let aliasee = Symbol::pick(builder);
        let alias = Symbol::new(builder, aliasee.is_function);
        let module = builder.sampler.sample_between(1, MODULE_COUNT - 1);
        builder.with_module(0, |builder| {
            aliasee.add_definition(builder, "", 1, None);
            alias.add_declaration(builder, "external");
        });
        builder.with_module(module, |builder| {
            aliasee.add_definition(builder, "weak", 2, None);
            alias.add_alias(builder, "", &aliasee);
        });
        for symbol in [&alias, &aliasee] {
            symbol.record_use(builder, 0, &format!("an alias of an overridden weak definition in module {module}"));
        }
    });
}
