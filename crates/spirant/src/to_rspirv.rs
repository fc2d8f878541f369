//! Converts the output to an rspirv module, for callers that inspect or modify it.
//!
//! rspirv's loader rejects valid kernel modules that contain debug info, alias scopes, or an initializer that points
//! into a variable. [`KernelLoader`] handles those instructions and delegates the others.

use crate::{Input, Library, Report, Translator};
use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader, Operand};
use rspirv::spirv::Op;
use spirant_emit::reader::Binary;
use spirant_ir::{Result, error};

const ACCESS_CHAINS: [Op; 4] =
    [Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain];

impl Translator {
    /// As [`link`](Self::link), but the result is a [`Module`]. Needs the `rspirv` feature.
    pub fn link_to_rspirv<'i>(
        &mut self,
        inputs: impl IntoIterator<Item = Input<'i>>,
        libraries: &[&Library],
    ) -> Result<(Module, Report)> {
        let mut bytes = Vec::new();
        let report = self.link(inputs, libraries, &mut bytes)?;
        let binary = Binary::parse(&bytes).map_err(|cause| error!(Unsupported, "cannot read the output: {cause}"))?;
        let words = replace_constant_access_chains(&binary);
        let mut loader = KernelLoader::default();
        parse_words(words, &mut loader)
            .map_err(|cause| error!(Unsupported, "rspirv cannot parse the module: {cause}"))?;
        Ok((loader.into_module(), report))
    }
}

/// Returns the words of `binary` with each `OpSpecConstantOp` access chain encoded as `OpAccessChain`.
///
/// rspirv parses exactly one index in the former and all indices in the latter, which is otherwise invalid outside a
/// function.
fn replace_constant_access_chains(binary: &Binary) -> Vec<u32> {
    let mut words = binary.words().to_vec();
    for instruction in binary.instructions().filter(|instruction| instruction.opcode() == Op::SpecConstantOp.into()) {
        if ACCESS_CHAINS.iter().any(|&op| instruction.operands().get(2) == Some(&(op as u32))) {
            words[instruction.word_offset()] ^= Op::SpecConstantOp as u32 ^ Op::AccessChain as u32;
        }
    }
    words
}

/// Reverses [`replace_constant_access_chains`] for an instruction outside a function.
fn restore_constant_access_chain(mut instruction: Instruction) -> Instruction {
    if let (Op::AccessChain, Some(&Operand::IdRef(inner))) = (instruction.class.opcode, instruction.operands.first())
        && let Some(inner) = Op::from_u32(inner)
    {
        instruction.operands[0] = Operand::LiteralSpecConstantOpInteger(inner);
        return Instruction::new(
            Op::SpecConstantOp,
            instruction.result_type,
            instruction.result_id,
            instruction.operands,
        );
    }
    instruction
}

#[derive(Default)]
struct KernelLoader {
    inner: Loader,
    execution_modes: Vec<Instruction>,
    alias_scopes: Vec<Instruction>,
    /// Everything from the first type to the first function.
    globals: Vec<Instruction>,
    has_seen_function: bool,
}

impl KernelLoader {
    fn into_module(self) -> Module {
        let mut module = self.inner.module();
        module.execution_modes = self.execution_modes;
        module.annotations.extend(self.alias_scopes);
        module.types_global_values.splice(..0, self.globals);
        module
    }
}

impl Consumer for KernelLoader {
    fn initialize(&mut self) -> ParseAction {
        self.inner.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.inner.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.inner.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.has_seen_function |= instruction.class.opcode == Op::Function;
        match instruction.class.opcode {
            op if !self.has_seen_function && (op.is_type() || !self.globals.is_empty()) => {
                self.globals.push(restore_constant_access_chain(instruction))
            }
            Op::ExecutionMode | Op::ExecutionModeId => self.execution_modes.push(instruction),
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                self.alias_scopes.push(instruction)
            }
            _ => return self.inner.consume_instruction(instruction),
        }
        ParseAction::Continue
    }
}
