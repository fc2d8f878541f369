//! Adds instructions to an existing binary.

use hashbrown::HashMap;
use spirv::Op;

use crate::operands::{encode_first_word, encode_string_words, validate_string};
use crate::reader::{Binary, HEADER_WORD_COUNT, Header};
use crate::{Fault, Opcode, limits};

/// The sections that a [`BinaryEditor`] can extend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditedSection {
    /// `OpEntryPoint`. New entry points precede the existing ones.
    EntryPoints,
    /// Types, constants and global variables. New ones follow the existing ones.
    Globals,
    /// Function definitions. New ones follow the existing ones.
    Code,
}

/// Adds entry points, types, constants and functions to a [`Binary`], whose ids stay unchanged.
///
/// The version, capabilities and extensions of the binary must cover the new instructions.
pub struct BinaryEditor<'a> {
    binary: &'a Binary,
    id_bound: u32,
    /// The id of each type, by its opcode and the operands after its result id.
    type_ids: HashMap<(Op, Vec<u32>), u32>,
    sections: [Vec<u32>; 3],
}

impl<'a> BinaryEditor<'a> {
    /// Creates an editor with no additions.
    pub fn new(binary: &'a Binary) -> Self {
        let types = binary.instructions().filter_map(|instruction| {
            let op = instruction.opcode().op().filter(|&op| op.is_type() && op != Op::TypeForwardPointer)?;
            let (&id, operands) = instruction.operands().split_first()?;
            Some(((op, operands.to_vec()), id))
        });
        Self { binary, id_bound: binary.header().id_bound, type_ids: types.collect(), sections: Default::default() }
    }

    /// Allocates an unused id.
    ///
    /// # Errors
    ///
    /// The id bound would exceed [`limits::ID_BOUND`].
    pub fn allocate_id(&mut self) -> Result<u32, Fault> {
        if self.id_bound >= limits::ID_BOUND {
            return Err(Fault::IdBound);
        }
        self.id_bound += 1;
        Ok(self.id_bound - 1)
    }

    /// Returns the id of the type whose `operands` follow its result id, and declares the type if it is missing.
    ///
    /// # Errors
    ///
    /// As for [`allocate_id`](Self::allocate_id) and [`append_instruction`](Self::append_instruction).
    pub fn intern_type(&mut self, op: Op, operands: &[u32]) -> Result<u32, Fault> {
        let key = (op, operands.to_vec());
        if let Some(&id) = self.type_ids.get(&key) {
            return Ok(id);
        }
        let id = self.allocate_id()?;
        self.append_instruction(EditedSection::Globals, op, &[&[id], operands].concat())?;
        self.type_ids.insert(key, id);
        Ok(id)
    }

    /// Appends an instruction to `section`. `operands` include its result type and result id.
    ///
    /// # Errors
    ///
    /// The instruction exceeds [`limits::INSTRUCTION_WORDS`].
    pub fn append_instruction(&mut self, section: EditedSection, op: Op, operands: &[u32]) -> Result<(), Fault> {
        if operands.len() >= limits::INSTRUCTION_WORDS {
            return Err(Fault::TooLong(op.into()));
        }
        let words = &mut self.sections[section as usize];
        words.push(encode_first_word(op, operands.len()));
        words.extend(operands);
        Ok(())
    }

    /// Adds a kernel entry point. From SPIR-V 1.4, `interface` lists the global variables that `function` uses.
    ///
    /// # Errors
    ///
    /// `name` contains a NUL, or the instruction exceeds [`limits::INSTRUCTION_WORDS`].
    pub fn add_entry_point(&mut self, function: u32, name: &str, interface: &[u32]) -> Result<(), Fault> {
        validate_string(name)?;
        let mut operands = vec![spirv::ExecutionModel::Kernel as u32, function];
        operands.extend(encode_string_words(name).chain(interface.iter().copied()));
        self.append_instruction(EditedSection::EntryPoints, Op::EntryPoint, &operands)
    }

    /// Returns the words of the extended module, in the host's byte order.
    pub fn into_words(self) -> Vec<u32> {
        let words = self.binary.words();
        let find_first = |op: Op| self.binary.instructions().find(|found| found.opcode() == Opcode::from(op));
        let entry_points_start =
            find_first(Op::MemoryModel).map_or(words.len(), |found| found.word_offset() + found.words().len());
        let functions_start =
            find_first(Op::Function).map_or(words.len(), |found| found.word_offset()).max(entry_points_start);
        let [entry_points, globals, code] = &self.sections;
        [
            &Header { id_bound: self.id_bound, ..self.binary.header() }.to_words(),
            &words[HEADER_WORD_COUNT..entry_points_start],
            entry_points,
            &words[entry_points_start..functions_start],
            globals,
            &words[functions_start..],
            code,
        ]
        .concat()
    }
}
