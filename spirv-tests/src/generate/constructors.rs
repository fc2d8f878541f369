//! Constructors in inputs and libraries that update one variable, so that its value encodes their order.

use super::MODULE_COUNT;
use super::builder::{Builder, Value};
use super::calls::{CalleeOptions, emit_call};
use super::globals::make_constant_cast;
use super::linking::generate_in_input;
use super::types::{GLOBAL, I32, PRIVATE, Ty};

/// Defines a constructor in the current module that appends the decimal digit `digit` to `variable`. With `is_keyed`, it
/// belongs to the comdat of `variable`.
pub(super) fn define_constructor(
    builder: &mut Builder,
    priority: usize,
    variable: &Value,
    digit: usize,
    is_keyed: bool,
) {
    let name = builder.create_symbol("constructor");
    let comdat = if is_keyed { format!(" comdat(${})", &variable.name[1..]) } else { String::new() };
    builder.define_function(&format!("internal spir_func void {name}(){comdat}"), |builder| {
        // Without `volatile`, `opt` would evaluate the constructor, ignoring those of other modules.
        let old = builder.emit(&I32, format_args!("load volatile i32, {variable}, align 4"));
        let shifted = builder.emit(&I32, format_args!("mul {old}, 10"));
        let new = builder.emit(&I32, format_args!("add {shifted}, {digit}"));
        builder.emit_store(&new, variable, 4);
        builder.emit_line("ret void");
    });
    let key = if is_keyed {
        make_constant_cast("addrspacecast", variable.clone(), Ty::Pointer(PRIVATE)).name
    } else {
        "null".to_owned()
    };
    builder
        .current_module()
        .constructors
        .push(format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr {name}, ptr {key} }}"));
}

pub(super) fn generate_constructors(builder: &mut Builder) {
    generate_in_input(builder, |builder| {
        let space = builder.map_address_space(GLOBAL);
        let variable = Value::new(Ty::Pointer(space), builder.create_symbol("digits"));
        let defining_module = builder.sampler.sample_below(MODULE_COUNT);
        builder.with_module(defining_module, |builder| {
            builder.add_definition(format_args!("{} = addrspace({space}) global i32 9, align 4", variable.name));
        });
        // The order of equal priorities is unspecified.
        let mut priorities = [65535, 0, 101, 200, 1000];
        builder.sampler.shuffle(&mut priorities);
        let count = builder.sampler.sample_between(1, 4);
        let mut modules = vec![defining_module];
        for (digit, &priority) in (1..).zip(&priorities[..count]) {
            let module = builder.sampler.sample_below(MODULE_COUNT);
            builder.with_module(module, |builder| define_constructor(builder, priority, &variable, digit, false));
            modules.push(module);
        }
        // Reading the variable in each module makes every library with a constructor reachable.
        modules.sort_unstable();
        modules.dedup();
        for module in modules {
            let digits = emit_call(builder, CalleeOptions::in_module(module), &I32, [], |builder, []| {
                if module != defining_module {
                    builder.add_declaration(format_args!("{} = external addrspace({space}) global i32", variable.name));
                }
                builder.emit_load(&I32, &variable, 4)
            });
            builder.record_exact(
                digits,
                &format!("{} after constructors of priorities {:?}", variable.name, &priorities[..count]),
            );
        }
    });
}
