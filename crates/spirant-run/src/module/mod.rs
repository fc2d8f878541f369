//! A SPIR-V module as the host sees it. Any bytes give a result or [`Error::InvalidModule`]; no device is needed.

pub(crate) mod attributes;
pub(crate) mod declarations;
pub(crate) mod reflection;

use std::collections::HashSet;

use spirant_emit::reader::{Binary, ReadError};
use spirant_emit::spirv::Op;

use crate::error::{Error, Result, ensure};
use crate::{Number, Param, SpecializationConstant};
use declarations::Declarations;

/// A SPIR-V module, with its kernel signatures, specialization constants and imports.
#[derive(Debug, Default)]
pub struct Module {
    /// `None` only in the default value.
    binary: Option<Binary>,
    pub(crate) declarations: Declarations,
}

impl Module {
    /// Whether `bytes` start with SPIR-V's magic number, in either byte order.
    pub fn has_magic(bytes: &[u8]) -> bool {
        Binary::has_magic_number(bytes)
    }

    /// Reads a module. This detects truncation, but does not validate the module.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let binary = Binary::parse(bytes).map_err(|error| {
            Error::InvalidModule(match error {
                ReadError::InvalidMagicNumber { .. } => "the magic number is missing",
                ReadError::ZeroWordCount { .. } => "an instruction has a word count of 0",
                _ => "the module is truncated",
            })
        })?;
        check_truncation(&binary)?;
        Ok(Self { declarations: Declarations::from_binary(&binary)?, binary: Some(binary) })
    }

    pub(crate) fn binary(&self) -> Result<&Binary> {
        self.binary.as_ref().ok_or(Error::InvalidModule("the module is empty"))
    }

    /// The SPIR-V version, as (major, minor).
    pub fn version(&self) -> (u8, u8) {
        let [_, major, minor, _] =
            self.binary.as_ref().map_or(0, |binary| binary.header().version.word()).to_be_bytes();
        (major, minor)
    }

    /// Whether the module was translated for Vulkan rather than OpenCL.
    pub fn is_vulkan(&self) -> bool {
        self.declarations.reflection.is_some()
    }

    /// The name and parameters of each kernel.
    pub fn kernels(&self) -> &[(String, Vec<Param>)] {
        &self.declarations.kernels
    }

    /// The names of the imported functions that the module calls, and of its imported global and constant variables.
    pub fn imports(&self) -> &[String] {
        &self.declarations.imports
    }

    /// Whether the module has a writable program-scope variable, whose value persists from one launch to the next.
    pub fn has_mutable_globals(&self) -> bool {
        self.declarations.has_mutable_globals
    }

    /// The specialization constants, with their current values as defaults. An id may occur more than once.
    pub fn specialization_constants(&self) -> impl Iterator<Item = SpecializationConstant> {
        self.declarations.specialization_constants.iter().map(|&(constant, _)| constant)
    }

    /// Sets the specialization constant whose `SpecId` is `id` to the low `value_type.bits` bits of `bits`.
    ///
    /// This rewrites the constant's default value, so it also works on devices older than OpenCL 2.2.
    pub fn set_specialization_constant(&mut self, id: u32, value_type: Number, bits: u64) -> Result<()> {
        let constants = &self.declarations.specialization_constants;
        if constants.iter().all(|(constant, _)| constant.id != id) {
            let known = constants.iter().map(|(constant, _)| constant.id.to_string()).collect();
            return Err(Error::NotFound { kind: "specialization constant", name: id.to_string(), known });
        }
        let mut words = self.binary()?.words().to_vec();
        for (constant, word_range) in constants.iter().filter(|(constant, _)| constant.id == id) {
            let expected = constant.value_type;
            ensure!(expected == value_type, "specialization constant {id}: expected {expected}, found {value_type}");
            let bits = bits & u64::MAX >> (64 - expected.bits);
            match &mut words[word_range.clone()] {
                [first_word, _, _] => {
                    let op = if bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                    *first_word = *first_word & !0xffff | op as u32;
                }
                words => (0..).zip(&mut words[3..]).for_each(|(index, word)| *word = (bits >> (32 * index)) as u32),
            }
        }
        // Array lengths, and so parameter sizes, may depend on the constant.
        *self = Self::parse(bytemuck::cast_slice(&words))?;
        Ok(())
    }
}

/// Detects a module that ends at an instruction boundary, on which drivers crash: its last function is incomplete, or
/// it has a forward reference to a function or variable that is never defined.
fn check_truncation(binary: &Binary) -> Result<()> {
    let (mut defined_ids, mut referenced_ids, mut is_in_function) = (HashSet::<u32>::new(), Vec::new(), false);
    for instruction in binary.instructions() {
        let operands = instruction.operands();
        match instruction.opcode().op() {
            Some(op @ (Op::Function | Op::FunctionEnd)) => is_in_function = op == Op::Function,
            Some(Op::Name | Op::Decorate) => referenced_ids.extend(operands.first()),
            Some(Op::EntryPoint) => referenced_ids.extend(operands.get(1)),
            Some(Op::FunctionCall | Op::ConstantFunctionPointerINTEL) => referenced_ids.extend(operands.get(2)),
            _ => {}
        }
        match spirant_emit::grammar::instruction(instruction.opcode()) {
            Some(form) if form.has_result() => defined_ids.extend(operands.get(usize::from(form.has_result_type()))),
            Some(_) => {}
            // The result id of an unknown instruction is one of its first two operands.
            None => defined_ids.extend(operands.iter().take(2)),
        }
    }
    if is_in_function {
        return Err(Error::InvalidModule("the module is truncated: its last function has no OpFunctionEnd"));
    }
    if referenced_ids.iter().any(|id: &u32| !defined_ids.contains(id)) {
        return Err(Error::InvalidModule("the module is truncated: a referenced id has no definition"));
    }
    Ok(())
}
