//! Calls, their metadata operands, and debug records.

use super::attributes::{has_arguments, is_function_attribute, parse_function_attribute, parse_group_number};
use super::body::BodyParser;
use super::instructions::Opcode;
use super::lexer::Name;
use crate::assemble::{Assembler, Call, MAX_ERROR_KEY, TypedValue, check_bundle};
use crate::upgrade;
use spirant_ir::{ArenaVec, Compound, Constant, DebugRecord, Flags, Module, Result, Str, Ty, Value, error};

/// The callee of a call.
enum Callee<'t> {
    Value(Value),
    /// An intrinsic needs no declaration.
    Undeclared(Name<'t>),
}

/// The string attributes of a call's attribute group, and the value of a [`MAX_ERROR_KEY`] outside that group.
type CallSiteStrings<'l> = (&'l [(Str, Str)], Option<Vec<u8>>);

/// The function type of a call whose text gives only the result type.
fn infer_signature(assembler: &mut Assembler, module: &Module, call: &Call) -> Result<Ty> {
    let arg_types = || call.operands[1..].iter().map(|&arg| assembler.type_of(arg));
    // Comparing with the callee's own type is faster than interning.
    if let Some(ty) = assembler.pool.as_global(call.operands[0]).map(|id| module.global(id).value_type)
        && let Some((result, params, false)) = module.pool.signature(ty)
        && result == call.result_type
        && arg_types().eq(params.iter().copied())
    {
        return Ok(ty);
    }
    let params: Vec<_> = arg_types().collect();
    assembler.pool.intern(Compound::Function { result: call.result_type, params: &params, variadic: false })
}

impl<'l, 't> BodyParser<'_, '_, 'l, 't, '_, '_> {
    /// Parses a call, from its calling convention. `start` is the position of its opcode.
    pub fn parse_call(&mut self, start: usize, flags: Flags) -> Result<TypedValue> {
        let pool = &mut *self.assembler.pool;
        let result_attributes = &self.parser.parse_result_prefix(pool)?.attributes;
        let space = self.parser.parse_address_space(pool)?.unwrap_or(pool.layout().program_space.into());
        // The type is either the signature or only the result.
        let ty = self.parser.parse_type(pool)?;
        let explicit_signature = pool.signature(ty).map(|(result, params, _)| (result, params.len()));
        let callee = self.parse_callee(Ty::checked_ptr(space)?)?;
        self.args.push(if let Callee::Value(value) = callee { value } else { Value::literal(0) });
        self.parse_arguments()?;
        let (string_attributes, inline_max_error) = self.parse_call_attributes()?;
        if self.parser.lex.eat(b'[') {
            self.parse_bundles(&callee)?;
        }
        let (result_type, fixed_arg_count) = explicit_signature.unwrap_or((ty, self.args.len() - 1));
        let call = Call {
            result_type,
            flags,
            operands: self.parser.arena.alloc_slice_copy(self.args),
            arg_attributes: self.arg_attributes,
            result_attributes,
            string_attributes,
            inline_max_error: inline_max_error.as_deref(),
            fixed_arg_count,
        };
        let result = match callee {
            Callee::Value(_) => {
                let signature = if explicit_signature.is_some() {
                    ty
                } else {
                    infer_signature(&mut self.assembler, self.module, &call)?
                };
                self.assembler.append_call(signature, &call)
            }
            Callee::Undeclared(name) => {
                let result =
                    self.assembler.append_llvm_call(name.bytes(), upgrade::find_intrinsic(name.bytes()), &call);
                result.and_then(|it| {
                    it.ok_or_else(|| error!(Unsupported, "@{name} is neither declared nor a known intrinsic"))
                })
            }
        };
        result.map_err(|error| self.parser.lex.error_at(start, error))
    }

    fn parse_callee(&mut self, ty: Ty) -> Result<Callee<'t>> {
        let start = self.parser.lex.position();
        if self.parser.lex.peek() == b'@' {
            let name = self.parser.lex.parse_name()?;
            match self.parser.scope.globals.get(&name) {
                Some(id) if self.module.global(id).address_type == ty => {
                    return Ok(Callee::Value(self.assembler.pool.add(ty, Constant::Global(id))));
                }
                None if name.bytes().starts_with(b"llvm.") => return Ok(Callee::Undeclared(name)),
                _ => self.parser.lex.seek(start),
            }
        }
        self.parse_value(ty).map(Callee::Value)
    }

    /// Appends the arguments to `args`, which holds the callee.
    fn parse_arguments(&mut self) -> Result<()> {
        self.arg_attributes.clear();
        self.parser.lex.expect(b'(')?;
        while self.parser.lex.next_item(self.args.len() == 1, b')')? && !self.parser.eat_ellipsis()? {
            let value = match self.parse_value_type()? {
                Ty::METADATA => self.parse_metadata_operand()?,
                Ty::LABEL => return Err(error!(Unsupported, "call arguments of type label are unsupported")),
                ty => {
                    self.parser.lex.eat_exact(b"noundef ");
                    if matches!(self.parser.lex.peek(), b'a'..=b'z' | b'"') {
                        self.arg_attributes.resize(self.args.len() - 1, Default::default());
                        self.arg_attributes.push(self.parser.parse_param_attributes(self.assembler.pool)?);
                    }
                    self.parse_value(ty)?
                }
            };
            self.args.push(value);
        }
        Ok(())
    }

    /// Parses the function attributes after the arguments.
    fn parse_call_attributes(&mut self) -> Result<CallSiteStrings<'l>> {
        let (lex, mut strings, mut max_error) = (&mut *self.parser.lex, &[][..], None);
        loop {
            let start = lex.position();
            match lex.rest() {
                [b'%' | b',', ..] => break,
                [b'#', b'0'..=b'9', ..] => {
                    let group = self.parser.scope.groups.get(&parse_group_number(lex)?);
                    strings = group.map(|group| &group.strings[..]).filter(|it| !it.is_empty()).unwrap_or(strings);
                }
                [b'"', ..] => {
                    parse_function_attribute(lex, |key, value| {
                        max_error = (key == MAX_ERROR_KEY).then(|| value.to_vec()).or(max_error.take());
                        Ok(())
                    })?;
                    if lex.peek() == b':' {
                        // The string was a label.
                        lex.seek(start);
                        break;
                    }
                }
                _ => match lex.peek_keyword() {
                    word if word.is_empty() || Opcode::from_word(word).is_some() => break,
                    word if has_arguments(lex, word) || is_function_attribute(word) => {
                        parse_function_attribute(lex, |_, _| Ok(()))?;
                    }
                    _ => break,
                },
            }
        }
        Ok((strings, max_error))
    }

    fn parse_bundles(&mut self, callee: &Callee) -> Result<()> {
        let mut is_first = true;
        while self.parser.lex.next_item(std::mem::take(&mut is_first), b']')? {
            let start = self.parser.lex.position();
            let name = match callee {
                Callee::Value(value) => self.assembler.callee_name(*value),
                Callee::Undeclared(name) => name.bytes(),
            };
            check_bundle(&self.parser.lex.parse_string()?, name)
                .map_err(|error| self.parser.lex.error_at(start, error))?;
            self.parser.lex.skip_arguments()?;
        }
        Ok(())
    }

    /// Parses what follows the type `metadata`.
    fn parse_metadata_operand(&mut self) -> Result<Value> {
        const LIST: &[u8] = b"!DIArgList";
        if self.parser.lex.rest().starts_with(LIST) {
            self.parser.lex.advance(LIST.len());
            self.parser.lex.expect(b'(')?;
            let mut values = ArenaVec::new_in(self.parser.arena);
            while self.parser.lex.next_item(values.is_empty(), b')')? {
                values.push(self.parse_typed_value()?.value);
            }
            self.assembler.wrap_values(&values)
        } else if self.parser.lex.peek() == b'!' {
            let metadata = self.parser.parse_metadata(self.assembler.pool)?;
            self.assembler.add_metadata(metadata)
        } else {
            let value = self.parse_typed_value()?.value;
            self.assembler.wrap_values(&[value])
        }
    }

    /// Parses `#dbg_value(...)` or its like.
    pub fn parse_debug_record(&mut self) -> Result<()> {
        let lex = &mut *self.parser.lex;
        lex.advance(1);
        let (record, operands) = match lex.peek_word() {
            b"dbg_declare" => (Some(DebugRecord::Declare), 3),
            b"dbg_value" | b"dbg_declare_value" => (Some(DebugRecord::Value), 3),
            b"dbg_assign" => (Some(DebugRecord::Value), 6),
            word if word.starts_with(b"dbg_") => (None, 0),
            _ => return Err(lex.expected_error("a debug record, such as `dbg_value`")),
        };
        lex.next_word();
        let Some(record) = record.filter(|_| self.options.debug) else { return lex.skip_arguments() };
        lex.expect(b'(')?;
        self.args.clear();
        for _ in 0..operands {
            let operand = self.parse_metadata_operand()?;
            self.args.push(operand);
            self.parser.lex.expect(b',')?;
        }
        let location = self.parser.parse_node_id()?;
        self.assembler.append_debug_record(record, [self.args[0], self.args[1], self.args[2]])?;
        self.parse_location(location)?;
        self.parser.lex.expect(b')')
    }
}
