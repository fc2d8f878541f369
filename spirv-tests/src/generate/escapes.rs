//! Addresses that leave their function: those of globals in address space 0, and those of allocas in loops.

use super::builder::{Builder, Value};
use super::calls::{CalleeOptions, emit_call, emit_void_call};
use super::globals::{define_global, emit_random_entry_address, make_constant_cast, make_entry_address};
use super::numbers::Range;
use super::types::{CONSTANT, GLOBAL, I1, I32, PRIVATE, Ty};

const POINTER: Ty = Ty::Pointer(PRIVATE);
const ENTRY_COUNT: usize = 4;
const MAX_ITERATIONS: usize = 40;

/// Emits code that returns its pointer argument by an indirect route.
type Route = fn(&mut Builder, Value) -> Value;

const ROUTES: &[(&str, Route)] = &[
    ("an argument", route_through_argument),
    ("an aggregate", route_through_aggregate),
    ("an alloca", route_through_alloca),
    ("a variable", route_through_variable),
    ("an integer", route_through_integer),
    ("a select", route_through_select),
];

fn route_through_argument(builder: &mut Builder, pointer: Value) -> Value {
    let options = CalleeOptions::pick(builder);
    emit_call(builder, options, &POINTER, [pointer], |_, [received]| received)
}

fn route_through_aggregate(builder: &mut Builder, pointer: Value) -> Value {
    let slice = Ty::Struct { packed: false, fields: vec![POINTER, Ty::Int(64)] };
    let packed = builder.emit(&slice, format_args!("insertvalue {slice} zeroinitializer, {pointer}, 0"));
    let options = CalleeOptions::pick(builder);
    let returned = emit_call(builder, options, &slice, [packed], |_, [received]| received);
    builder.emit(&POINTER, format_args!("extractvalue {returned}, 0"))
}

fn route_through_alloca(builder: &mut Builder, pointer: Value) -> Value {
    let slot = builder.emit_alloca(&POINTER, 8);
    builder.emit_store(&pointer, &slot, 8);
    builder.emit_load(&POINTER, &slot, 8)
}

fn route_through_variable(builder: &mut Builder, pointer: Value) -> Value {
    let space = builder.sampler.pick(&[GLOBAL, PRIVATE]);
    let variable = define_global(builder, space, "global", &Value::new(POINTER, "null"));
    builder.emit_store(&pointer, &variable, 8);
    emit_call(builder, CalleeOptions::in_module(builder.module), &POINTER, [], |builder, []| {
        builder.emit_load(&POINTER, &variable, 8)
    })
}

fn route_through_integer(builder: &mut Builder, pointer: Value) -> Value {
    let (address, options) = (builder.emit_cast("ptrtoint", pointer, &Ty::Int(64)), CalleeOptions::pick(builder));
    let returned = emit_call(builder, options, &Ty::Int(64), [address], |_, [received]| received);
    builder.emit_cast("inttoptr", returned, &POINTER)
}

fn route_through_select(builder: &mut Builder, pointer: Value) -> Value {
    let always_true = builder.generate_input(&I1, Range::Exactly(1));
    builder.emit(&POINTER, format_args!("select {always_true}, {pointer}, ptr %stack"))
}

/// Returns the constant `address` as a run-time value that originates in another function or in an initializer, and a
/// description of that origin.
fn obtain_address(builder: &mut Builder, address: &Value) -> (Value, &'static str) {
    let options = CalleeOptions::in_module(builder.module);
    match builder.sampler.sample_below(5) {
        0 => (emit_call(builder, options, &POINTER, [], |_, []| address.clone()), "returned"),
        choice @ (1 | 2) => {
            let slot = builder.emit_alloca(&POINTER, 8);
            emit_void_call(builder, options, [slot.clone()], |builder, [result]| {
                if choice == 1 {
                    return builder.emit_store(address, &result, 8);
                }
                let temporary = builder.emit_alloca(&POINTER, 8);
                builder.emit_store(address, &temporary, 8);
                builder.emit_memcpy(&result, &temporary, 8);
            });
            (builder.emit_load(&POINTER, &slot, 8), if choice == 1 { "stored" } else { "copied by memcpy" })
        }
        3 => {
            let stored_type = builder.sampler.pick(&[POINTER, POINTER, Ty::Int(64)]);
            let (space, kind) = builder.sampler.pick(&[
                (PRIVATE, "constant"),
                (PRIVATE, "global"),
                (GLOBAL, "global"),
                (CONSTANT, "constant"),
            ]);
            let initializer = make_constant_cast("ptrtoint", address.clone(), stored_type.clone());
            let holder = define_global(builder, space, kind, &initializer);
            let loaded = builder.emit_load(&stored_type, &holder, 8);
            (builder.emit_cast("inttoptr", loaded, &POINTER), "held in an initializer")
        }
        _ => (address.clone(), "used directly"),
    }
}

/// Overwrites the stack below the current frame, which exposes a dangling pointer to a finished callee's frame.
fn clobber_stack(builder: &mut Builder) {
    let options = CalleeOptions { is_noinline: true, ..CalleeOptions::in_module(builder.module) };
    emit_void_call(builder, options, [], |builder, []| {
        let frame = builder.emit_alloca(&Ty::Int(8).array(128), 8);
        builder.emit_line(format_args!("call void @llvm.memset.p0.i64({frame}, i8 -35, i64 128, i1 true)"));
    });
}

/// Moves the address of a global in address space 0 between functions, then compares and dereferences it.
pub(super) fn generate_global_escape(builder: &mut Builder) {
    let ty = Ty::Int(builder.sampler.pick(&[32, 8, 64]));
    let (name, kind) = (builder.create_symbol("escaping"), builder.sampler.pick(&["constant", "constant", "global"]));
    let linkage = builder.sampler.pick(&["internal", "private", "dso_local"]);
    let initializer = builder.generate_constant(&ty.clone().array(ENTRY_COUNT), Range::Any);
    builder.add_definition(format_args!("{name} = {linkage} {kind} {initializer}, align 8"));
    let table = Value::new(POINTER, name);
    let first = builder.sampler.sample_below(2);
    let address = if first == 0 { table.clone() } else { make_entry_address(&table, &ty, first) };

    let (mut pointer, origin) = obtain_address(builder, &address);
    let mut operation = format!("the address of the {kind} {}, {origin}", table.name);
    for _ in 0..builder.sampler.sample_below(3) {
        let (description, route) = builder.sampler.pick(ROUTES);
        pointer = route(builder, pointer);
        operation += &format!(", through {description}");
    }
    clobber_stack(builder);
    if builder.sampler.is_chosen_one_in(2) {
        let options = CalleeOptions::in_module(builder.module);
        let is_equal = emit_call(builder, options, &I1, [pointer.clone()], |builder, [received]| {
            builder.emit(&I1, format_args!("icmp eq {received}, {}", address.name))
        });
        builder.record_exact(is_equal, &format!("a comparison of {operation}"));
    }
    let entry = emit_random_entry_address(builder, &pointer, &ty, ENTRY_COUNT - first);
    builder.record_object(&ty, &entry, ty.align(), &format!("a load from {operation}"));
    if kind == "global" {
        builder.fill_object(&ty, &entry, ty.align());
        builder.record_object(&initializer.ty, &table, 8, &format!("a store to {operation}"));
    }
}

/// Allocates one object in each iteration of a loop, lets a callee capture each address, and reads all objects after
/// the loop.
pub(super) fn generate_loop_alloca(builder: &mut Builder) {
    // In its own frame, an enclosing loop does not multiply the number of live objects.
    let options = CalleeOptions { is_noinline: true, ..CalleeOptions::pick(builder) };
    emit_void_call(builder, options, [], |builder, []| {
        let iteration_count = builder.sampler.sample_between(1, MAX_ITERATIONS);
        let count = builder.generate_in_range(&I32, Range::Exactly(iteration_count));
        let (seed, length) = (builder.generate_input(&I32, Range::Any), builder.sampler.sample_between(1, 3));
        let addresses = builder.emit_alloca(&POINTER.array(MAX_ITERATIONS), 8);
        let last_word_offset = 4 * (length - 1);
        builder.emit_loop(&count, |builder, index| {
            let object = builder.emit(&POINTER, format_args!("alloca {}, align 4", I32.array(length)));
            let word = builder.emit_byte_offset(&object, last_word_offset);
            let value = builder.emit(&I32, format_args!("xor {seed}, {}", index.name));
            builder.emit_store(&value, &word, 4);
            let slot = builder.emit(&POINTER, format_args!("getelementptr inbounds ptr, {addresses}, {index}"));
            let options = CalleeOptions::pick(builder);
            emit_void_call(builder, options, [slot, word], |builder, [slot, word]| builder.emit_store(&word, &slot, 8));
        });
        let output =
            builder.allocate_output(4 * iteration_count, &format!("{iteration_count} captured allocas of a loop"));
        builder.emit_loop(&count, |builder, index| {
            let slot = builder.emit(&POINTER, format_args!("getelementptr inbounds ptr, {addresses}, {index}"));
            let word = builder.emit_load(&POINTER, &slot, 8);
            let value = builder.emit_load(&I32, &word, 4);
            let destination = builder.emit(&output.ty, format_args!("getelementptr inbounds i32, {output}, {index}"));
            builder.emit_store(&value, &destination, 4);
        });
    });
}
