//! Inline PTX that has no labels: its statements, their predicates and their operands.

use super::emitter::Emitter;
use super::ptx::{Mnemonic, Registers, Source};
use crate::asm_constraints::{build_result, check_operands, parse_constraints};
use spirant_ir::{Body, Constant, Inst, Intrinsic, Op, Pool, Result, Ty, Value, bail, error};

/// Whether `inst` is an `asm` that only ends the thread.
fn is_trap_assembly(inst: &Inst, pool: &Pool) -> bool {
    matches!(inst.op, Op::Call { .. })
        && matches!(pool.constant(inst.args[0]), Some(Constant::InlineAsm(assembly))
            if matches!(assembly.template().trim_ascii(), b"trap;" | b"exit;"))
}

/// Whether the `nvvm` pass makes a trap of inline PTX in `body`.
pub(crate) fn has_trap_assembly(body: &Body, pool: &Pool) -> bool {
    body.insts.iter().any(|inst| is_trap_assembly(inst, pool))
}

/// `braces @predicate mnemonic operands;`
struct Statement<'t> {
    /// The braces that open or close scopes before it.
    braces: &'t str,
    predicate: Option<&'t str>,
    mnemonic: &'t str,
    operands: &'t str,
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn split_statements(template: &str) -> impl Iterator<Item = Statement<'_>> {
    template.split(';').map(|text| {
        let statement = text.trim_start_matches(|it: char| it.is_whitespace() || it == '{' || it == '}');
        let (predicate, rest) = statement.strip_prefix('@').map(split_word).unzip();
        let (mnemonic, operands) = split_word(rest.unwrap_or(statement).trim_end());
        Statement { braces: &text[..text.len() - statement.len()], predicate, mnemonic, operands }
    })
}

/// Returns whether the inline PTX in `body` has a warp operation, and whether it has a barrier.
pub(crate) fn find_collective_assembly(body: &Body, pool: &Pool) -> [bool; 2] {
    let mut found = [false; 2];
    for call in body.insts.iter().filter(|inst| matches!(inst.op, Op::Call { .. })) {
        let Some(Constant::InlineAsm(assembly)) = pool.constant(call.args[0]) else { continue };
        for statement in split_statements(&String::from_utf8_lossy(assembly.template())) {
            let mnemonic = Mnemonic::parse(statement.mnemonic);
            found = [found[0] || mnemonic.is_warp_operation(), found[1] || mnemonic.is_barrier()];
        }
    }
    found
}

/// Splits at the commas that are outside braces.
fn split_operands(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|operand| !operand.is_empty()).collect()
}

/// Returns the elements of `{a, b}`.
fn parse_vector(operand: &str) -> Option<Vec<&str>> {
    Some(operand.strip_prefix('{')?.strip_suffix('}')?.split(',').map(str::trim).collect())
}

fn parse_integer(text: &str) -> Option<i64> {
    let digits = text.strip_prefix('-').unwrap_or(text).trim_end_matches('U');
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', _, ..] => (digits, 8),
        _ => (digits, 10),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok()?.cast_signed();
    Some(if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude })
}

impl Emitter<'_, '_, '_, '_> {
    pub(super) fn expand_assembly(&mut self, call: &Inst) -> Result<Option<Value>> {
        if is_trap_assembly(call, self.pool) {
            self.intrinsic(Intrinsic::Trap, Ty::VOID, &[]);
            return Ok(None);
        }
        let Some(Constant::InlineAsm(assembly)) = self.pool.constant(call.args[0]) else {
            unreachable!("the callee is inline assembly")
        };
        let constraints = parse_constraints(assembly.constraints());
        let template = String::from_utf8_lossy(assembly.template()).into_owned();
        let output_types = check_operands(self.pool, &constraints, call.ty, call.args.len() - 1)?;
        let mut registers = Registers::new(&constraints, &output_types, &call.args[1..])?;
        for Statement { braces, predicate, mnemonic, operands } in split_statements(&template) {
            registers.update_scopes(braces);
            match (predicate, mnemonic.strip_prefix(".reg")) {
                (_, Some(suffix)) => {
                    let (suffix, names) = if suffix.is_empty() { split_word(operands) } else { (suffix, operands) };
                    registers.declare_names(suffix.trim_start_matches('.'), &split_operands(names));
                }
                (Some(predicate), _) => self.expand_predicated(predicate, mnemonic, operands, &mut registers)?,
                (None, _) => {
                    for (name, value) in self.expand_statement(mnemonic, operands, &mut registers)? {
                        registers.get_register(name)?.value = Some(value);
                    }
                }
            }
            self.check_budget()?;
        }
        let outputs = registers.operands.iter().zip(output_types).map(|(register, ty)| match register.value {
            Some(value) => self.coerce_output(value, ty),
            None => Ok(self.zero(ty)),
        });
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        Ok(build_result(self, &constraints, call.ty, &outputs))
    }

    fn coerce_output(&mut self, value: Value, ty: Ty) -> Result<Value> {
        self.reinterpret(value, ty).ok_or_else(|| {
            let [expected, actual] = [self.type_of(value), ty].map(|ty| spirant_ir::print::ty(self.pool, ty));
            error!(Unsupported, "output operand: expected the size of {expected}, found {actual}")
        })
    }

    /// Expands `@predicate mnemonic operands`. Its destinations keep their values if `predicate` is false.
    fn expand_predicated(
        &mut self,
        predicate: &str,
        mnemonic: &str,
        operands: &str,
        registers: &mut Registers,
    ) -> Result<()> {
        let source = self.read_operand(predicate, registers)?;
        let (condition, carry) = (self.coerce_source(source, Ty::I1)?, self.carry);
        let mut results;
        if Mnemonic::parse(mnemonic).is_arithmetic() {
            results = self.expand_statement(mnemonic, operands, registers)?;
        } else {
            let (header, taken, merge) = (self.current_block(), self.new_block(), self.new_block());
            self.cond_br(condition, taken, merge);
            self.start_block(taken);
            results = self.expand_statement(mnemonic, operands, registers)?;
            let last = self.current_block();
            self.br(merge);
            self.start_block(merge);
            for (_, value) in &mut results {
                let ty = self.type_of(*value);
                let zero = self.zero(ty);
                *value = self.inst(Op::Phi, ty, &[*value, last.into(), zero, header.into()]);
            }
        }
        if self.carry != carry {
            bail!(Unsupported, "the instruction `{mnemonic}` is unsupported with a predicate");
        }
        for (name, mut value) in results {
            let register = registers.get_register(name)?;
            if let Some(old) = register.value {
                let old = self.coerce_source(Source::Register(old), self.type_of(value))?;
                value = self.select(condition, value, old);
            }
            register.value = Some(value);
        }
        Ok(())
    }

    /// Builds one instruction, and returns each register that it writes with the new value.
    fn expand_statement<'t>(
        &mut self,
        text: &str,
        operands: &'t str,
        registers: &mut Registers,
    ) -> Result<Vec<(&'t str, Value)>> {
        let (mnemonic, operands) = (Mnemonic::parse(text), split_operands(operands));
        let extension = mnemonic.get_destination_extension();
        let (destination, results) = match (mnemonic.name, &operands[..]) {
            ("", []) | ("nanosleep" | "prefetch", _) => return Ok(Vec::new()),
            ("membar" | "fence", []) => return self.build_fence(mnemonic).map(|()| Vec::new()),
            ("ld" | "atom", &[destination, address, ref sources @ ..]) => {
                let (pointer, sources) =
                    (self.read_address(address, registers)?, self.read_operands(sources, registers)?);
                (destination, self.build_access(mnemonic, pointer, &sources)?)
            }
            ("st" | "red", &[address, source]) => {
                let sources = self.read_operands(&parse_vector(source).unwrap_or_else(|| vec![source]), registers)?;
                let pointer = self.read_address(address, registers)?;
                return self.build_access(mnemonic, pointer, &sources).map(|_| Vec::new());
            }
            ("bar" | "barrier", sources) => {
                let sources = self.read_operands(sources, registers)?;
                return self.build_collective(mnemonic, &sources).map(|_| Vec::new());
            }
            (_, &[destination, ref sources @ ..]) if mnemonic.is_warp_operation() => {
                let sources = self.read_operands(sources, registers)?;
                let results = self.build_collective(mnemonic, &sources)?;
                // The predicate of `value|predicate` is optional.
                return Ok(destination.split('|').map(str::trim).zip(results).collect());
            }
            ("mov", &[destination, source]) if let Some(elements) = parse_vector(source) => {
                let (ty, sources) =
                    (mnemonic.get_packed_type(elements.len())?, self.read_operands(&elements, registers)?);
                let lanes = sources.into_iter().map(|source| self.coerce_source(source, ty.scalar()));
                let lanes = lanes.collect::<Result<Vec<_>>>()?;
                (destination, vec![self.compose(ty, &lanes)])
            }
            ("mov", &[destination, source]) if let Some(elements) = parse_vector(destination) => {
                let source = self.read_operand(source, registers)?;
                let vector = self.coerce_source(source, mnemonic.get_packed_type(elements.len())?)?;
                (destination, (0..elements.len() as u32).map(|index| self.extract(vector, index)).collect())
            }
            (_, &[destination, ref sources @ ..]) if mnemonic.is_arithmetic() => {
                let sources = self.read_operands(sources, registers)?;
                (destination, vec![self.build_instruction(text, &sources)?])
            }
            _ => return Err(mnemonic.make_unsupported_error()),
        };
        let names = parse_vector(destination).unwrap_or_else(|| vec![destination]);
        if names.len() != results.len() {
            bail!(Invalid, "destination count: expected {}, found {}", results.len(), names.len());
        }
        let extend_result = |(name, value): (&'t str, Value)| {
            let bits = registers.get_register(name)?.bits;
            let cast = extension.filter(|_| bits > self.type_of(value).bits());
            Ok((name, cast.map_or(value, |cast| self.cast(cast, value, Ty::int(bits)))))
        };
        names.into_iter().zip(results).filter(|&(name, _)| name != "_").map(extend_result).collect()
    }

    fn read_operands(&mut self, operands: &[&str], registers: &mut Registers) -> Result<Vec<Source>> {
        operands.iter().map(|operand| self.read_operand(operand, registers)).collect()
    }

    fn read_operand(&mut self, operand: &str, registers: &mut Registers) -> Result<Source> {
        let parse_float = |prefixes: [&str; 2]| {
            prefixes.iter().find_map(|prefix| u64::from_str_radix(operand.strip_prefix(prefix)?, 16).ok())
        };
        Ok(Source::Register(match operand {
            _ if let Some(name) = operand.strip_prefix('!') => self
                .coerce_source(Source::Register(registers.read_register(name)?), Ty::I1)
                .map(|predicate| self.not(predicate))?,
            "WARP_SZ" => self.read_special_register("warpsize")?,
            _ if let Some(bits) = parse_float(["0f", "0F"]) => self.pool.bits(Ty::FLOAT, bits),
            _ if let Some(bits) = parse_float(["0d", "0D"]) => self.pool.bits(Ty::DOUBLE, bits),
            _ if let Some(number) = parse_integer(operand) => return Ok(Source::Integer(number)),
            _ if let Some(name) = operand.strip_prefix('%').filter(|_| registers.get_register(operand).is_err()) => {
                self.read_special_register(name)?
            }
            _ => registers.read_register(operand)?,
        }))
    }

    /// Reads `[register]` or `[register+offset]`.
    fn read_address(&mut self, operand: &str, registers: &mut Registers) -> Result<Value> {
        let address = operand.trim_matches(['[', ']']);
        let (base, offset) = address.split_once('+').unwrap_or((address, "0"));
        let [base, offset] = [self.read_operand(base.trim(), registers)?, self.read_operand(offset.trim(), registers)?];
        let offset = match offset {
            Source::Integer(offset) => Some(offset),
            Source::Register(offset) => self.pool.as_signed(offset),
        };
        let offset = offset.ok_or_else(|| error!(Invalid, "address `{operand}`: expected a constant offset"))?;
        self.coerce_address(base).map(|pointer| self.offset(pointer, offset.cast_unsigned()))
    }
}
