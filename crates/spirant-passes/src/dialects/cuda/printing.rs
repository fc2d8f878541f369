//! `vprintf` and `__assertfail`. Each call gets the arguments of `printf`, as which the `builtins` pass expands it.

use super::emitter::Emitter;
use super::stored_values::StoredValues;
use crate::builtins::{CONVERSION_SPECIFIERS, get_string_literal, parse_conversions};
use crate::dialects::globals::{add_string_literal, find_last_global};
use spirant_grammar::spirv::BuiltIn;
use spirant_ir::{
    Align, CastOp, Compound, Constant, Flags, GlobalId, Inst, IntPredicate, Module, Op, Result, Ty, Value, bail,
};

const POINTER: Ty = Ty::ptr(0);
/// The name and contents of the variables that an assertion prints: its format, and the text for an unknown string.
const ASSERTION_STRINGS: [(&[u8], &[u8]); 2] = [
    (b"spirant.assertion.format", b"%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n\0"),
    (b"spirant.assertion.unknown", b"?\0"),
];

/// Adds [`ASSERTION_STRINGS`] to a module that declares `__assertfail`, and the OpenCL form of each possible format to
/// one that declares `vprintf`.
pub(super) fn add_strings(module: &mut Module) -> Result<()> {
    if find_last_global(module, b"vprintf").is_some() {
        for id in (0..module.globals.len()).map(GlobalId::new) {
            if let Some(format) = get_string_literal(module, id).and_then(convert_length_modifiers) {
                add_string_literal(module, get_converted_format_name(id).as_bytes(), &format)?;
            }
        }
    }
    if find_last_global(module, b"__assertfail").is_some() {
        ASSERTION_STRINGS.iter().try_for_each(|(name, text)| add_string_literal(module, name, text))?;
    }
    Ok(())
}

fn get_converted_format_name(original: GlobalId) -> String {
    format!("spirant.format.{}", original.index())
}

/// Returns `format` with OpenCL's length modifiers, if those differ: `l` for any 64-bit integer, and none for a float.
fn convert_length_modifiers(format: &[u8]) -> Option<Vec<u8>> {
    let (mut converted, mut is_in_specification, mut is_long) = (Vec::new(), false, false);
    for &byte in format {
        match byte {
            b'%' => (is_in_specification, is_long) = (!is_in_specification, false),
            b'l' | b'z' | b'j' | b't' if is_in_specification => {
                is_long = true;
                continue;
            }
            _ if is_in_specification && CONVERSION_SPECIFIERS.contains(&byte) => {
                converted.extend((is_long && b"diouxX".contains(&byte)).then_some(b'l'));
                is_in_specification = false;
            }
            _ => {}
        }
        converted.push(byte);
    }
    (converted != format).then_some(converted)
}

/// Returns the type of each argument that `format` consumes, and whether it is a string.
fn parse_format(format: &[u8]) -> Vec<(Ty, bool)> {
    let conversions = parse_conversions(format.split(|&byte| byte == 0).next().unwrap_or_default());
    let get_type = |specifier: u8, is_long| match specifier.to_ascii_lowercase() {
        b'a' | b'e' | b'f' | b'g' => Ty::DOUBLE,
        b's' | b'p' => POINTER,
        _ if is_long => Ty::I64,
        _ => Ty::I32,
    };
    conversions.iter().map(|it| (get_type(it.specifier, it.is_long), it.specifier == b's')).collect()
}

impl Emitter<'_, '_, '_, '_> {
    /// Loads each argument from the buffer, in which it has its natural alignment. Returns the number of arguments.
    pub(super) fn expand_vprintf(
        &mut self,
        module: &Module,
        stored_values: &StoredValues,
        index: usize,
        call: &Inst,
    ) -> Result<Value> {
        let [format, buffer] = self.check_args(&call.args[1..], [POINTER; 2])?;
        let mut args = vec![format];
        if !self.pool.is_zero(buffer) {
            let old_format = stored_values.body.insts[index].args[1];
            let literals = stored_values.find_formats(module, self.pool, old_format).unwrap_or_default();
            let mut type_lists = literals.iter().map(|literal| parse_format(literal.1));
            let Some(types) = type_lists.next().filter(|types| type_lists.all(|other| other == *types)) else {
                bail!(Unsupported, "format: expected a string literal, or one of several with the same conversions");
            };
            args[0] = self.select_format(module, format, &literals);
            let mut offset = 0;
            for (ty, is_string) in types {
                let align = Align::natural(self.pool.alloc_size(ty));
                offset = align.pad(offset);
                let string = is_string.then(|| stored_values.find_stored_string(self, index, buffer, offset));
                args.push(string.flatten().unwrap_or_else(|| {
                    let address = self.offset(buffer, offset);
                    self.load(ty, address, align, Flags::empty())
                }));
                offset += align.bytes();
            }
        }
        self.build_variadic_call(call.args[0], Ty::I32, &args)?;
        Ok(self.int(Ty::I32, args.len() as i64 - 1))
    }

    /// Builds the address of the target's form of whichever of `literals` is equal to `format`.
    fn select_format(&mut self, module: &Module, format: Value, literals: &[(Value, &[u8])]) -> Value {
        let get_converted = |x: &mut Self, (address, text): (Value, &[u8])| {
            let original =
                x.pool.as_global(address).filter(|_| !x.is_vulkan && convert_length_modifiers(text).is_some());
            match original.and_then(|id| find_last_global(module, get_converted_format_name(id).as_bytes())) {
                Some(id) => x.pool.add(POINTER, Constant::Global(id)),
                None => x.cast(CastOp::AddrSpaceCast, address, POINTER),
            }
        };
        let (first, format_type) = (get_converted(self, literals[0]), self.type_of(format));
        literals[1..].iter().fold(first, |others, &literal| {
            let address = self.cast(CastOp::AddrSpaceCast, literal.0, format_type);
            let (is_selected, converted) = (self.icmp(IntPredicate::Eq, format, address), get_converted(self, literal));
            self.select(is_selected, converted, others)
        })
    }

    /// The arguments are the condition's text, the file, the line, the function, and the size of a character.
    pub(super) fn expand_assertion(
        &mut self,
        module: &Module,
        stored_values: &StoredValues,
        index: usize,
        call: &Inst,
    ) -> Result<()> {
        let [_, _, line, ..] = self.check_args(&call.args[1..], [POINTER, POINTER, Ty::I32, POINTER, Ty::I64])?;
        let find_string = |(name, _)| Some(self.pool.add(POINTER, Constant::Global(find_last_global(module, name)?)));
        let [Some(format), Some(unknown)] = ASSERTION_STRINGS.map(find_string) else {
            bail!(Unsupported, "expected a direct call of __assertfail")
        };
        let old_args = stored_values.body.insts[index].args;
        let [condition, file, function] = [1, 2, 4].map(|position| {
            stored_values.find_literal(module, self.pool, old_args[position]).map_or(unknown, |literal| literal.0)
        });
        let mut args = vec![format, file, line, function];
        for variable in [BuiltIn::WorkgroupId, BuiltIn::LocalInvocationId] {
            args.extend([0, 1, 2].map(|lane| self.load_variable(variable, Some(lane))));
        }
        args.push(condition);
        self.build_variadic_call(call.args[0], Ty::VOID, &args)
    }

    fn build_variadic_call(&mut self, callee: Value, result: Ty, args: &[Value]) -> Result<()> {
        let format = self.cast(CastOp::AddrSpaceCast, args[0], POINTER);
        let signature = self.pool.intern(Compound::Function { result, params: &[POINTER], variadic: true })?;
        self.inst(Op::Call { signature }, result, &[&[callee, format], &args[1..]].concat());
        Ok(())
    }
}
