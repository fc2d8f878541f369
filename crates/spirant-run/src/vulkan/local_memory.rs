//! Computes the local memory that a pipeline needs. Vulkan leaves that check to the host, and a driver may accept a
//! pipeline that exceeds its limit.

use std::collections::HashMap;

use spirant_emit::reader::{Binary, decode_string};
use spirant_emit::spirv::{Decoration, Op, StorageClass};

const WORKGROUP: u32 = StorageClass::Workgroup as u32;

/// The instructions that determine the sizes of a module's workgroup variables.
#[derive(Debug, Default)]
pub(super) struct LocalMemory {
    /// In the module's order, so each follows those that it refers to.
    definitions: Vec<(Op, Vec<u32>)>,
    /// By result id.
    spec_ids: HashMap<u32, u32>,
    /// The variables of each entry point, by name.
    interfaces: HashMap<String, Vec<u32>>,
}

impl LocalMemory {
    pub fn from_binary(binary: &Binary) -> Self {
        const SPEC_ID: u32 = Decoration::SpecId as u32;
        let mut memory = Self::default();
        for instruction in binary.instructions() {
            match (instruction.opcode().op(), instruction.operands()) {
                (Some(Op::Function), _) => break,
                (Some(Op::Decorate), &[id, SPEC_ID, spec_id]) => _ = memory.spec_ids.insert(id, spec_id),
                (Some(Op::EntryPoint), [_, _, rest @ ..]) => {
                    let name = decode_string(rest);
                    let variables = rest.get(name.len() / 4 + 1..).unwrap_or_default();
                    memory.interfaces.insert(name, variables.to_vec());
                }
                (Some(op @ (Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeArray)), operands)
                | (Some(op @ (Op::Constant | Op::SpecConstant | Op::SpecConstantOp)), operands)
                | (Some(op @ Op::TypePointer), operands @ [_, WORKGROUP, _])
                | (Some(op @ Op::Variable), operands @ [_, _, WORKGROUP, ..]) => {
                    memory.definitions.push((op, operands.to_vec()));
                }
                _ => {}
            }
        }
        memory
    }

    /// Returns the bytes of the workgroup variables of `kernel`, with `constants` as pairs of a `SpecId` and a value.
    /// A variable of a type that spirant does not emit counts as 0.
    pub fn compute_size(&self, kernel: &str, constants: &[[u32; 2]]) -> u64 {
        // The value of each constant, and the size of each type and variable.
        let mut numbers = HashMap::new();
        for (op, operands) in &self.definitions {
            let evaluated = self.evaluate_definition(*op, operands, &numbers, constants);
            numbers.extend(evaluated);
        }
        let variables = self.interfaces.get(kernel).into_iter().flatten();
        variables.filter_map(|id| numbers.get(id).copied()).fold(0, u64::saturating_add)
    }

    /// Returns the result id of an instruction, and its value or size.
    fn evaluate_definition(
        &self,
        op: Op,
        operands: &[u32],
        numbers: &HashMap<u32, u64>,
        constants: &[[u32; 2]],
    ) -> Option<(u32, u64)> {
        let get_number = |id| numbers.get(&id).copied();
        Some(match (op, operands) {
            (Op::TypeInt | Op::TypeFloat, &[id, bits, ..]) => (id, u64::from(bits / 8)),
            (Op::TypeVector, &[id, lane, count]) => {
                (id, get_number(lane)?.saturating_mul(u64::from(count).next_power_of_two()))
            }
            (Op::TypeArray, &[id, element, length]) => (id, get_number(element)?.saturating_mul(get_number(length)?)),
            (Op::TypePointer, &[id, _, ty]) | (Op::Variable, &[ty, id, ..]) => (id, get_number(ty)?),
            (Op::Constant | Op::SpecConstant, &[_, id, default]) => {
                let given = self.spec_ids.get(&id).and_then(|&spec_id| constants.iter().find(|it| it[0] == spec_id));
                (id, given.map_or(default, |&[_, value]| value).into())
            }
            (Op::SpecConstantOp, &[_, id, opcode, first, second, ref rest @ ..]) => {
                let (first, second) = (get_number(first)?, get_number(second)?);
                let value = match Op::from_u32(opcode)? {
                    Op::IAdd => first.saturating_add(second),
                    Op::IMul => first.saturating_mul(second),
                    Op::UDiv => first.checked_div(second)?,
                    Op::IEqual => (first == second).into(),
                    Op::Select if first != 0 => second,
                    Op::Select => get_number(*rest.first()?)?,
                    _ => return None,
                };
                (id, value)
            }
            _ => return None,
        })
    }
}
