//! Global tables in every address space, reached directly, through aliases and through addresses in other globals.

use super::builder::{Builder, Value};
use super::calls;
use super::numbers::Range;
use super::operands::Nondeterminism;
use super::types::{CONSTANT, GENERIC, GLOBAL, PRIVATE, Ty};

const ENTRY_COUNT: usize = 3;

pub(super) fn define_global(builder: &mut Builder, space: u8, kind: &str, initializer: &Value) -> Value {
    let (name, space) = (builder.create_symbol("table"), builder.map_address_space(space));
    let linkage = builder.sampler.pick(&["internal", "private unnamed_addr", "dso_local"]);
    let align = initializer.ty.align();
    builder.add_definition(format_args!("{name} = {linkage} addrspace({space}) {kind} {initializer}, align {align}"));
    let global = Value::new(Ty::Pointer(space), name);
    if builder.sampler.is_chosen_one_in(8) {
        builder
            .current_module()
            .used
            .push(make_constant_cast("addrspacecast", global.clone(), Ty::Pointer(PRIVATE)).to_string());
    }
    global
}

pub(super) fn make_constant_cast(opcode: &str, constant: Value, ty: Ty) -> Value {
    if constant.ty == ty { constant } else { Value::new(ty.clone(), format!("{opcode} ({constant} to {ty})")) }
}

pub(super) fn make_entry_address(table: &Value, ty: &Ty, index: usize) -> Value {
    Value::new(table.ty.clone(), format!("getelementptr inbounds ({ty}, {table}, i64 {index})"))
}

/// The address of an entry, chosen at run time, of a table of `count`.
pub(super) fn emit_random_entry_address(builder: &mut Builder, table: &Value, ty: &Ty, count: usize) -> Value {
    let index = builder.generate_in_range(&Ty::Int(32), Range::Below(count));
    builder.emit(&table.ty, format_args!("getelementptr inbounds {ty}, {table}, {index}"))
}

/// The address of an entry of `table`, read from a second global that lists them as pointers or as integers.
fn load_address_from_table(builder: &mut Builder, table: &Value, ty: &Ty) -> Value {
    let generic = table.ty == Ty::Pointer(GLOBAL) && builder.sampler.is_chosen_one_in(3);
    let pointer = if generic { Ty::Pointer(GENERIC) } else { table.ty.clone() };
    let stored = if builder.sampler.is_chosen_one_in(4) { Ty::Int(64) } else { pointer.clone() };
    let record = Ty::Struct { packed: builder.sampler.is_chosen_one_in(3), fields: vec![Ty::Int(8), stored.clone()] };
    let records = (0..ENTRY_COUNT).rev().map(|index| {
        let address = make_constant_cast("addrspacecast", make_entry_address(table, ty, index), pointer.clone());
        let fields = [Value::new(Ty::Int(8), index), make_constant_cast("ptrtoint", address, stored.clone())];
        Value::new(record.clone(), record.format_members(fields))
    });
    let array = record.clone().array(ENTRY_COUNT);
    let (space, kind) = builder.sampler.pick(&[(GLOBAL, "global"), (GLOBAL, "constant"), (CONSTANT, "constant")]);
    let address_table = define_global(builder, space, kind, &Value::new(array.clone(), array.format_members(records)));
    let entry = emit_random_entry_address(builder, &address_table, &record, ENTRY_COUNT);
    let field = builder.emit(&entry.ty, format_args!("getelementptr inbounds {record}, {entry}, i32 0, i32 1"));
    let address = builder.emit_load(&stored, &field, record.align());
    builder.emit_cast("inttoptr", address, &pointer)
}

pub(super) fn generate_table_access(builder: &mut Builder) {
    let ty = Some(builder.pick_memory_type()).filter(|ty| !ty.contains_pointer()).unwrap_or(Ty::Int(8));
    let (space, kind) = builder.sampler.pick(&[
        (GLOBAL, "global"),
        (GLOBAL, "constant"),
        (CONSTANT, "constant"),
        (PRIVATE, "constant"),
    ]);
    let initializer = builder.generate_constant(&ty.clone().array(ENTRY_COUNT), Range::Any);
    let table = define_global(builder, space, kind, &initializer);
    let operation = format!("an entry of {} in addrspace({space}), of {ty}", table.name);
    let entry = match builder.sampler.sample_below(4) {
        0 => make_entry_address(&table, &ty, builder.sampler.sample_below(ENTRY_COUNT)),
        1 => {
            let alias = Value::new(table.ty.clone(), builder.create_symbol("alias"));
            builder.add_definition(format_args!(
                "{} = internal alias {ty}, {}",
                alias.name,
                make_entry_address(&table, &ty, 1).name
            ));
            emit_random_entry_address(builder, &alias, &ty, ENTRY_COUNT - 1)
        }
        // Only flat programs hold private addresses in initializers here; `escapes.rs` covers the others.
        2 if space != PRIVATE || builder.is_flat() => load_address_from_table(builder, &table, &ty),
        _ => emit_random_entry_address(builder, &table, &ty, ENTRY_COUNT),
    };
    if kind == "global" {
        let other = emit_random_entry_address(builder, &table, &ty, ENTRY_COUNT);
        builder.fill_object(&ty, &other, ty.align());
    }
    if builder.sampler.is_chosen_one_in(3) {
        calls::record_in_callee(builder, &ty, entry, ty.align(), &operation);
    } else {
        builder.record_object(&ty, &entry, ty.align(), &operation);
    }
}

/// Reads a table with more elements than one SPIR-V instruction can list.
pub(super) fn generate_long_table(builder: &mut Builder) {
    let (element, length) = (Ty::Int(16), builder.sampler.sample_between(65_530, 70_000));
    let array = element.clone().array(length);
    let elements = array.format_members((0..length).map(|index| Value::new(element.clone(), index % 251)));
    let space = builder.sampler.pick(&[GLOBAL, CONSTANT]);
    let table = define_global(builder, space, "constant", &Value::new(array, elements));
    for _ in 0..4 {
        let entry = emit_random_entry_address(builder, &table, &element, length);
        let value = builder.emit_load(&element, &entry, 2);
        builder.record_value(value, Nondeterminism::None, &format!("an entry of a table of {length}"));
    }
}
