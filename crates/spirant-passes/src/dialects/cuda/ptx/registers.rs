//! The registers of one `asm` expression. PTX's registers are untyped, so each holds the value that was last written.

use super::OperandType;
use crate::asm_constraints::Constraint;
use hashbrown::HashMap;
use spirant_ir::{Result, Ty, Value, bail, error};

#[derive(Clone, Copy, Default)]
pub struct Register {
    pub value: Option<Value>,
    /// The declared width; 0 if it is unknown.
    pub bits: u32,
}

#[derive(Default)]
pub struct Registers<'t> {
    /// By operand number: the operand whose register it is, which differs for an input that is tied to an output.
    operand_registers: Vec<usize>,
    /// By operand number. The outputs are first.
    pub operands: Vec<Register>,
    /// For each name that `.reg` declares, its registers from the outermost scope to the innermost.
    named: HashMap<&'t str, Vec<Register>>,
    /// The names that each open `{` has declared.
    scopes: Vec<Vec<&'t str>>,
}

impl<'t> Registers<'t> {
    /// Creates the registers of the operands. `inputs` has one value for each input constraint.
    pub fn new(constraints: &[Constraint], output_types: &[Ty], inputs: &[Value]) -> Result<Self> {
        let (mut registers, mut inputs) = (Self::default(), inputs.iter().copied());
        for (index, constraint) in constraints.iter().enumerate() {
            let (register, value) = match *constraint {
                Constraint::Output if index < output_types.len() => (index, None),
                Constraint::Input(tied) if tied.is_none_or(|tied| tied < index) => {
                    (tied.unwrap_or(index), inputs.next())
                }
                Constraint::MemoryClobber | Constraint::OtherClobber => (index, None),
                _ => bail!(Unsupported, "constraint {index}: expected a register or an immediate"),
            };
            let bits = output_types.get(index).filter(|ty| ty.is_int() && !ty.is_vector()).map_or(0, |ty| ty.bits());
            registers.operand_registers.push(register);
            registers.operands.push(Register { value: None, bits });
            registers.operands[register].value = value;
        }
        Ok(registers)
    }

    /// Opens and closes the scopes of the braces in `text`.
    pub fn update_scopes(&mut self, text: &str) {
        for character in text.chars() {
            if character == '{' {
                self.scopes.push(Vec::new());
            } else if character == '}' {
                for name in self.scopes.pop().unwrap_or_default() {
                    self.named.get_mut(name).and_then(Vec::pop);
                }
            }
        }
    }

    /// Adds `names` to the innermost scope, with a type such as `b32`.
    pub fn declare_names(&mut self, type_suffix: &str, names: &[&'t str]) {
        let bits = OperandType::parse(type_suffix).map_or(0, |it| it.ty.bits() * it.ty.lanes().max(1));
        for name in names {
            self.named.entry(name).or_default().push(Register { value: None, bits });
        }
        if let Some(scope) = self.scopes.last_mut() {
            scope.extend(names);
        }
    }

    /// Returns the operand `$N`, or the innermost register named `name`.
    pub fn get_register(&mut self, name: &str) -> Result<&mut Register> {
        let number = name.strip_prefix('$').and_then(|it| it.trim_matches(['{', '}']).parse::<usize>().ok());
        let register = match number {
            Some(number) => self.operand_registers.get(number).and_then(|&index| self.operands.get_mut(index)),
            None => self.named.get_mut(name).and_then(|registers| registers.last_mut()),
        };
        register.ok_or_else(|| error!(Unsupported, "operand `{name}`: expected a register or a number"))
    }

    pub fn read_register(&mut self, name: &str) -> Result<Value> {
        self.get_register(name)?.value.ok_or_else(|| error!(Invalid, "register `{name}` has no value"))
    }
}
