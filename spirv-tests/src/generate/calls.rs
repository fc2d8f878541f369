//! Calls that pass and return values of any type, directly, `byval`, `sret` and through aliases, within a module and across modules.

use super::builder::{Builder, Value};
use super::operands::Nondeterminism;
use super::types::{PRIVATE, Ty, join_with_commas};

/// An argument, and how the callee receives it.
struct Parameter {
    /// The type and attributes, which the call repeats.
    declaration: String,
    argument: Value,
    received: Value,
}

impl Parameter {
    fn new(builder: &mut Builder, argument: Value, attributes: &str) -> Self {
        let received = builder.create_local(argument.ty.clone());
        Self { declaration: format!("{} {attributes}", argument.ty), argument, received }
    }

    fn new_direct(builder: &mut Builder) -> Self {
        let ty = pick_parameter_type(builder);
        let attribute =
            if matches!(ty, Ty::Int(..32)) { builder.sampler.pick(&["", "zeroext ", "signext "]) } else { "" };
        let argument = builder.generate_value(&ty);
        Self::new(builder, argument, attribute)
    }

    /// A variable of type `ty` that is passed with `attribute`.
    fn new_indirect(builder: &mut Builder, attribute: &str, ty: &Ty) -> Self {
        let variable = builder.emit_alloca(ty, ty.align());
        Self::new(builder, variable, &format!("{attribute}({ty}) align {} ", ty.align()))
    }
}

/// Picks a type that the host passes correctly in memory.
fn pick_parameter_type(builder: &mut Builder) -> Ty {
    let ty = builder.pick_value_type();
    if ty.collect_leaves().iter().all(|leaf| leaf.ty.is_host_layout_correct()) { ty } else { builder.pick_int_type() }
}

/// Where and how a callee is defined.
#[derive(Clone, Copy)]
pub(super) struct CalleeOptions {
    pub module: usize,
    pub is_kernel: bool,
    pub is_noinline: bool,
}

impl CalleeOptions {
    /// A `spir_func` in `module`, with a random inlining attribute.
    pub fn in_module(module: usize) -> Self {
        Self { module, is_kernel: false, is_noinline: false }
    }

    /// A `spir_func` that is usually in the current module.
    pub fn pick(builder: &mut Builder) -> Self {
        Self::in_module(if builder.sampler.is_chosen_one_in(4) { builder.pick_module() } else { builder.module })
    }
}

/// Defines a function with `parameters`, `%out`, `%in` and `%stack`, and returns the instruction that calls it. A kernel
/// cannot take a private pointer, so it allocates its own `%stack`.
fn define_callee(
    builder: &mut Builder,
    options: CalleeOptions,
    result: &str,
    parameters: &[Parameter],
    generate_body: impl FnOnce(&mut Builder),
) -> String {
    let mut common = vec![builder.get_buffer("%out"), builder.get_buffer("%in")];
    common.extend((!options.is_kernel).then(|| Value::new(Ty::Pointer(PRIVATE), "%stack")));
    let format_parameters = |name: fn(&Parameter) -> &Value| {
        let specific = parameters.iter().map(|parameter| format!("{}{}", parameter.declaration, name(parameter).name));
        join_with_commas(specific.chain(common.iter().map(Value::to_string)))
    };
    let received = format_parameters(|parameter| &parameter.received);
    let is_imported = options.module != builder.module;
    let convention = if options.is_kernel { "spir_kernel" } else { "spir_func" };
    let linkage =
        if is_imported || options.is_kernel { "" } else { builder.sampler.pick(&["internal ", "", "private "]) };
    let inlining = if options.is_noinline {
        "noinline"
    } else {
        builder.sampler.pick(&["noinline", "noinline", "", "alwaysinline"])
    };
    let mut name = builder.create_symbol("function");
    builder.with_module(options.module, |builder| {
        builder.define_function(&format!("{linkage}{convention} {result} {name}({received}) {inlining}"), |builder| {
            if options.is_kernel {
                builder.emit_stack_buffer();
            }
            generate_body(builder);
        });
        if !options.is_kernel && builder.sampler.is_chosen_one_in(6) {
            let arguments = parameters.iter().map(|parameter| &parameter.argument).chain(&common);
            let (alias, types) = (builder.create_symbol("alias"), join_with_commas(arguments.map(|value| &value.ty)));
            let linkage = if is_imported { "" } else { "internal " };
            builder.add_definition(format_args!("{alias} = {linkage}alias {result} ({types}), ptr {name}"));
            name = alias;
        }
    });
    if is_imported {
        builder.add_declaration(format_args!("declare {convention} {result} {name}({received})"));
    }
    format!("call {convention} {result} {name}({})", format_parameters(|parameter| &parameter.argument))
}

/// Calls a new `void` function with `arguments`. `generate_body` receives the parameters.
pub(super) fn emit_void_call<const N: usize>(
    builder: &mut Builder,
    options: CalleeOptions,
    arguments: [Value; N],
    generate_body: impl FnOnce(&mut Builder, [Value; N]),
) {
    let parameters = arguments.map(|argument| Parameter::new(builder, argument, ""));
    let call = define_callee(builder, options, "void", &parameters, |builder| {
        generate_body(builder, parameters.each_ref().map(|parameter| parameter.received.clone()));
        builder.emit_line("ret void");
    });
    builder.emit_line(call);
}

/// Calls a new function with `arguments`. `generate_body` receives the parameters and returns the result, of type `ty`.
pub(super) fn emit_call<const N: usize>(
    builder: &mut Builder,
    options: CalleeOptions,
    ty: &Ty,
    arguments: [Value; N],
    generate_body: impl FnOnce(&mut Builder, [Value; N]) -> Value,
) -> Value {
    let parameters = arguments.map(|argument| Parameter::new(builder, argument, ""));
    let call = define_callee(builder, options, &ty.to_string(), &parameters, |builder| {
        let result = generate_body(builder, parameters.each_ref().map(|parameter| parameter.received.clone()));
        builder.emit_line(format_args!("ret {result}"));
    });
    builder.emit(ty, call)
}

pub(super) fn generate_call_by_value(builder: &mut Builder) {
    let parameters: Vec<_> =
        (0..builder.sampler.sample_between(1, 2)).map(|_| Parameter::new_direct(builder)).collect();
    let ty = if builder.sampler.is_chosen_one_in(2) {
        pick_parameter_type(builder)
    } else {
        parameters[0].argument.ty.clone()
    };
    let options = CalleeOptions::pick(builder);
    let call = define_callee(builder, options, &ty.to_string(), &parameters, |builder| {
        for Parameter { received, .. } in &parameters {
            builder.record_value(received.clone(), Nondeterminism::None, &format!("the parameter {received}"));
        }
        builder.generate_step();
        let result = builder.generate_value(&ty);
        builder.emit_line(format_args!("ret {result}"));
    });
    let result = builder.emit(&ty, &call);
    // The host returns a third float in an x87 register, which quiets a signalling NaN.
    let floats = ty.collect_leaves().iter().filter(|leaf| matches!(leaf.ty.scalar(), Ty::Float(_))).count();
    builder.record_value(result, if floats > 2 { Nondeterminism::Nan } else { Nondeterminism::None }, &call);
}

/// The callee overwrites its `byval` copy, which must not modify the caller's variable.
pub(super) fn generate_call_by_address(builder: &mut Builder) {
    let ty = builder.pick_memory_type();
    let align = ty.align();
    let parameters = ["sret", "byval"].map(|attribute| Parameter::new_indirect(builder, attribute, &ty));
    let [result, copied] = &parameters;
    builder.fill_object(&ty, &copied.argument, align);
    let options = CalleeOptions::pick(builder);
    let call = define_callee(builder, options, "void", &parameters, |builder| {
        builder.emit_memcpy(&result.received, &copied.received, ty.store_size());
        builder.fill_object(&ty, &copied.received, align);
        builder.record_object(&ty, &copied.received, align, &format!("a store to byval({ty})"));
        builder.emit_line("ret void");
    });
    builder.emit_line(&call);
    builder.record_object(&ty, &result.argument, align, &format!("the result of {call}"));
    builder.record_object(&ty, &copied.argument, align, &format!("the byval argument after {call}"));
}

/// Passes the address of `object` to a function that records it.
pub(super) fn record_in_callee(builder: &mut Builder, ty: &Ty, object: Value, align: usize, operation: &str) {
    let parameters = [Parameter::new(builder, object, "captures(none) ")];
    let options = CalleeOptions::pick(builder);
    let call = define_callee(builder, options, "void", &parameters, |builder| {
        builder.record_object(ty, &parameters[0].received, align, operation);
        builder.emit_line("ret void");
    });
    builder.emit_line(call);
}
