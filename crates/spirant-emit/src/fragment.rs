//! A batch of output that one thread writes independently of the rest of the module.
//!
//! The instructions of all sections are stored in one stream, in write order, which determines the final ids.

use spirv::{Capability, Decoration, Op};

use crate::declarations::{Declaration, DeclarationRequirement, Declarations, SharedEntity};
use crate::id::get_fresh_index;
use crate::id_map::IdMap;
use crate::infer::{self, Inference};
use crate::reader::iterate_instructions;
use crate::requirements::Requirements;
use crate::runs::{Destination, Runs};
use crate::sections::CHUNK_WORD_COUNT;
use crate::spill::ExtentWriter;
use crate::value_types::ValueTypes;
use crate::{
    Allowed, Extension, Fault, Feature, Id, Mark, Moment, Opcode, Operands, Section, Version, Word, get_capacity_bytes,
    grammar, limits,
};

/// The sections of a fragment that [`Fragment::write_output`] has yet to write.
pub(crate) struct PendingOutput {
    pub(crate) writer: ExtentWriter,
    /// Parallel to [`Section::INDEPENDENT`].
    pub(crate) is_pending: [bool; Section::INDEPENDENT.len()],
}

/// Sets `output` to the mapped `words` in little-endian order. The loop is unrolled, because its body is so short.
#[inline(always)]
fn encode_words(words: &[u32], output: &mut [[u8; 4]], map_word: impl Fn(u32) -> u32) {
    const UNROLL_FACTOR: usize = 4;
    let encode_word = |word| map_word(word).to_le_bytes();
    let ((chunks, remainder), (output_chunks, output_remainder)) =
        (words.as_chunks::<UNROLL_FACTOR>(), output.as_chunks_mut());
    output_chunks.iter_mut().zip(chunks).for_each(|(output, chunk)| *output = chunk.map(encode_word));
    output_remainder.iter_mut().zip(remainder).for_each(|(output, &word)| *output = encode_word(word));
}

/// A self-contained batch of instructions, with its own ids and its own interned declarations.
///
/// Writing never returns an error. The first fault is retained for [`take_fault`](Self::take_fault), and the
/// instruction that caused it is omitted. A reused fragment allocates only when a buffer grows.
pub struct Fragment {
    allowed: Allowed,
    pub(crate) stream: Operands,
    pub(crate) runs: Runs,
    next_fresh_id: Id,
    pub(crate) declarations: Declarations,
    /// Whether any declaration is [`DeclarationRequirement::Disallowed`], so that all operands must be checked.
    has_disallowed_declaration: bool,
    /// Using this type, other than as a pointee, requires `Float16`.
    half_type: Option<Id>,
    local_variable_count: usize,
    value_types: ValueTypes,
    pub(crate) requirements: Requirements,
    fault: Option<Box<Fault>>,
    pub(crate) id_map: IdMap,
    /// The result of [`words`](Self::words) at the first [`prepare_commit`](Self::prepare_commit).
    prepared_word_count: Option<usize>,
    pub(crate) pending_output: Option<PendingOutput>,
    output_buffer: Vec<[u8; 4]>,
}

impl Fragment {
    /// Creates an empty fragment.
    pub fn new(allowed: Allowed) -> Self {
        Self {
            allowed,
            stream: Operands::default(),
            runs: Runs::default(),
            next_fresh_id: Id::FIRST_FRESH,
            declarations: Declarations::default(),
            has_disallowed_declaration: false,
            half_type: None,
            local_variable_count: 0,
            value_types: ValueTypes::default(),
            requirements: Requirements::default(),
            fault: None,
            id_map: IdMap::default(),
            prepared_word_count: None,
            pending_output: None,
            output_buffer: Vec::new(),
        }
    }

    /// Clears the fragment, retaining its capacity.
    pub fn reset(&mut self, new_allowed: Allowed) {
        let Self {
            allowed,
            stream,
            runs,
            next_fresh_id,
            declarations,
            has_disallowed_declaration,
            half_type,
            local_variable_count,
            value_types,
            requirements,
            fault,
            id_map,
            prepared_word_count,
            pending_output,
            output_buffer: _,
        } = self;
        stream.clear();
        runs.clear();
        declarations.clear();
        value_types.clear();
        id_map.clear();
        (*allowed, *next_fresh_id) = (new_allowed, Id::FIRST_FRESH);
        (*has_disallowed_declaration, *half_type, *local_variable_count) = Default::default();
        *requirements = Requirements::new(requirements.environment);
        (*fault, *prepared_word_count, *pending_output) = Default::default();
    }

    /// The versions and extensions that the fragment may use.
    #[inline]
    pub fn allowed(&self) -> &Allowed {
        &self.allowed
    }

    /// Sets the environment of an empty fragment, which [`reset`](Self::reset) keeps. The default is OpenCL.
    pub fn set_environment(&mut self, environment: crate::Environment) {
        self.requirements.environment = environment;
    }

    /// The number of words written so far, including declarations.
    #[inline]
    pub fn words(&self) -> usize {
        self.stream.words.len() + self.declarations.encoded.words.len()
    }

    /// The heap memory that the fragment holds.
    pub fn heap_bytes(&self) -> usize {
        let write_bytes = self.stream.heap_bytes() + self.runs.heap_bytes() + self.declarations.heap_bytes();
        write_bytes + self.value_types.heap_bytes() + self.id_map.heap_bytes() + get_capacity_bytes(&self.output_buffer)
    }

    /// Returns a fresh id. An unused id does not affect the module.
    #[inline]
    pub fn id(&mut self) -> Id {
        let id = self.next_fresh_id;
        self.next_fresh_id = id.to_successor();
        id
    }

    /// Returns the id that `key` has in every fragment of the module. Keys index a table, so they should be dense.
    pub fn symbol(&mut self, key: u32) -> Id {
        self.declarations.intern_symbol(key)
    }

    /// Like [`symbol`](Self::symbol), with a separate key space and no table in the fragment: each call returns a
    /// different `Id` for the same final id.
    #[inline]
    pub fn debug_symbol(&mut self, key: u32) -> Id {
        self.declarations.add_entity(SharedEntity::DebugSymbol { key })
    }

    /// Creates a [`debug_symbol`](Self::debug_symbol) whose key is not known yet. At its first use,
    /// [`ModuleBuilder::assign_ids`](crate::ModuleBuilder::assign_ids) returns `token`.
    #[inline]
    pub fn create_deferred_symbol(&mut self, token: u32) -> Id {
        self.declarations.add_entity(SharedEntity::DeferredSymbol { token })
    }

    /// Sets the key of the deferred symbol whose token [`assign_ids`](crate::ModuleBuilder::assign_ids) just returned.
    pub fn resolve_deferred_symbol(&mut self, key: u32) {
        let entity = self.declarations.entities.get_mut(crate::id::get_shared_index(self.id_map.next_id));
        if let Some(entity @ SharedEntity::DeferredSymbol { .. }) = entity {
            *entity = SharedEntity::DebugSymbol { key };
        }
    }

    /// Counts as a use of `id` without emitting an instruction, so that its declaration is emitted.
    pub fn mark_used(&mut self, id: Id) {
        self.runs.begin_run(Destination::Discard, self.stream.words.len());
        self.stream.append_short_instruction(Op::Nop.into(), [id], []);
    }

    /// Returns the current position in the write order, for [`resume_at`](Self::resume_at).
    pub fn moment(&mut self) -> Moment {
        self.runs.split_run()
    }

    /// Orders subsequent instructions as if they were written at `moment`, so that late additions keep the output
    /// independent of the fragment boundaries. All moments must be taken before the first call, and passed in
    /// ascending order. Afterwards, code can only be [inserted](Self::insert_at).
    pub fn resume_at(&mut self, moment: Moment) {
        self.runs.resume_at(moment);
    }

    /// Appends an instruction to `section`. `operands` also writes its result type and result id.
    #[inline]
    pub fn inst(&mut self, section: Section, op: impl Into<Opcode>, operands: impl FnOnce(&mut Operands)) {
        self.runs.select_section(section, self.stream.words.len());
        self.write_instruction(op.into(), operands);
    }

    /// Appends to [`Section::Code`] an instruction whose operands are all ids, and returns its fresh result id.
    #[inline]
    pub fn value(&mut self, op: impl Into<Opcode>, result_type: Id, operands: &[Id]) -> Id {
        self.value_with(op, result_type, operands, &[])
    }

    /// Like [`value`](Self::value), with `literals` after the ids.
    #[inline]
    pub fn value_with(&mut self, op: impl Into<Opcode>, result_type: Id, operands: &[Id], literals: &[u32]) -> Id {
        self.append_value(op.into(), result_type, operands, literals)
    }

    fn append_value(&mut self, op: Opcode, result_type: Id, operands: &[Id], literals: &[u32]) -> Id {
        let result = self.id();
        match (operands, literals) {
            (&[], &[]) => self.code(op, [result_type, result], []),
            (&[first], &[]) => self.code(op, [result_type, result, first], []),
            (&[first, second], &[]) => self.code(op, [result_type, result, first, second], []),
            (&[first, second, third], &[]) => self.code(op, [result_type, result, first, second, third], []),
            _ => self.inst(Section::Code, op, |out| _ = out.ids(&[result_type, result]).ids(operands).words(literals)),
        }
        result
    }

    /// Appends to [`Section::Code`] an instruction of up to seven operands: `ids`, then `literals`. It is several times
    /// faster than [`inst`](Self::inst).
    #[inline(always)]
    pub fn code<const N: usize, const L: usize>(&mut self, op: impl Into<Opcode>, ids: [Id; N], literals: [u32; L]) {
        let op = op.into();
        self.runs.select_section(Section::Code, self.stream.words.len());
        let words = self.stream.append_short_instruction(op, ids, literals);
        self.end_short_instruction(op, &words[..1 + N + L]);
    }

    /// Like [`code`](Self::code), for ids and literals in any order.
    #[inline(always)]
    pub fn append_short<const N: usize>(&mut self, op: impl Into<Opcode>, operands: [Word; N]) {
        self.runs.select_section(Section::Code, self.stream.words.len());
        self.write_short_instruction(op.into(), operands);
    }

    /// Like [`insert_at`](Self::insert_at), and faster, for an instruction of up to seven operands.
    #[inline(always)]
    pub fn insert_short<const N: usize>(&mut self, mark: Mark, op: impl Into<Opcode>, operands: [Word; N]) {
        self.runs.select_mark(mark, self.stream.words.len());
        self.write_short_instruction(op.into(), operands);
    }

    #[inline(always)]
    fn write_short_instruction<const N: usize>(&mut self, op: Opcode, operands: [Word; N]) {
        let words = self.stream.append_mixed_instruction(op, operands);
        self.end_short_instruction(op, &words[..1 + N]);
    }

    /// `words` is the last instruction of the stream.
    #[inline(always)]
    fn end_short_instruction(&mut self, op: Opcode, words: &[u32]) {
        if !infer::has_no_requirements(op, words, self.requirements.environment) || self.has_disallowed_declaration {
            self.check_requirements(op, self.stream.words.len() - words.len());
        }
    }

    /// Returns the current end of [`Section::Code`].
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.stream.words.len() as u32)
    }

    /// Returns the opcode of the instruction that defines `value`, if it was written after `since`.
    pub fn definition(&self, value: Id, since: Mark) -> Option<Opcode> {
        let instructions = iterate_instructions(self.stream.words.get(since.0 as usize..)?, 0);
        let candidates = instructions.filter(|instruction| instruction.operands().get(1) == Some(&value.to_word()));
        let mut opcodes = candidates.map(|instruction| instruction.opcode());
        opcodes.find(|&op| grammar::instruction(op).is_some_and(grammar::Instruction::has_result_type))
    }

    /// Inserts an instruction into the code at `mark`, after those already inserted there.
    #[inline]
    pub fn insert_at(&mut self, mark: Mark, op: impl Into<Opcode>, operands: impl FnOnce(&mut Operands)) {
        self.runs.select_mark(mark, self.stream.words.len());
        self.write_instruction(op.into(), operands);
    }

    /// Returns the id of a type, a constant, an `OpUndef`, an `OpString`, an `OpExtInstImport` or a global `OpExtInst`.
    ///
    /// `operands` writes what follows the result id. It may use symbols that [`Section::Globals`] has already defined.
    /// Equal declarations get one id in the module. A declaration takes effect at its first use by an instruction: an
    /// unused one is not emitted, has no requirements and causes no fault.
    #[inline]
    pub fn declare(
        &mut self,
        op: impl Into<Opcode>,
        result_type: Option<Id>,
        operands: impl FnOnce(&mut Operands),
    ) -> Id {
        let start = self.begin_declaration(op.into(), result_type, 0);
        operands(&mut self.declarations.encoded);
        self.end_declaration(start, result_type.is_some())
    }

    /// Like [`declare`](Self::declare), with a `decoration` that has no operands and is part of the identity.
    pub fn declare_decorated(
        &mut self,
        op: impl Into<Opcode>,
        result_type: Option<Id>,
        decoration: Decoration,
        operands: impl FnOnce(&mut Operands),
    ) -> Id {
        let start = self.begin_declaration(op.into(), result_type, decoration as u32 + 1);
        operands(&mut self.declarations.encoded);
        self.end_declaration(start, result_type.is_some())
    }

    /// Reserves capacity for `count` more declarations, which avoids repeated rehashing.
    pub fn reserve_declarations(&mut self, count: usize) {
        self.declarations.table.reserve(&self.declarations.encoded.words, count);
    }

    /// Requires a capability that cannot be inferred from the instructions.
    pub fn require(&mut self, capability: Capability) {
        let result = self.requirements.add_capability(&self.allowed, capability);
        self.record_result(result);
    }

    /// Requires an extension that cannot be inferred from the instructions, or else the version that incorporates it.
    pub fn require_extension(&mut self, extension: Extension) {
        let result = self.requirements.add_extension(&self.allowed, extension, Feature::Other("this code"));
        self.record_result(result);
    }

    /// Requires a minimum version that cannot be inferred from the instructions.
    pub fn require_version(&mut self, version: Version) {
        let result = self.requirements.add_version(&self.allowed, version, Feature::Other("this code"));
        self.record_result(result);
    }

    /// Returns the first fault since the last call.
    #[inline]
    pub fn take_fault(&mut self) -> Option<Fault> {
        self.fault.as_ref()?; // Avoids a store in the common case.
        self.fault.take().map(|fault| *fault)
    }

    /// Does the part of a commit that is independent of the module, so that it can run on the writing thread. Calling
    /// it is optional. Writing to the fragment afterwards makes the commit fail with [`Fault::Closed`].
    pub fn prepare_commit(&mut self) {
        let word_count = self.words();
        let result = match self.prepared_word_count.replace(word_count) {
            Some(prepared) if prepared == word_count => Ok(()),
            Some(_) => Err(Fault::Closed),
            None => {
                self.runs.close(self.stream.words.len());
                let fresh_id_count = self.fresh_id_count();
                let Self { id_map, stream, declarations, runs, .. } = self;
                let result = id_map.link_first_uses(stream, declarations, runs, fresh_id_count);
                if self.half_type.is_some_and(|half| self.stream.words.contains(&half.to_word())) {
                    self.requirements.capabilities.insert(Capability::Float16);
                }
                result
            }
        };
        self.record_result(result);
    }

    /// Whether [`write_output`](Self::write_output) has words to write.
    pub fn has_pending_output(&self) -> bool {
        self.pending_output.is_some()
    }

    /// Completes a commit after [`assign_ids`](crate::ModuleBuilder::assign_ids), and clears the fragment. Fragments
    /// can do this in any order and on any thread, but must do it before the module is finished.
    ///
    /// # Errors
    ///
    /// Writing to a temporary file failed.
    pub fn write_output(&mut self) -> Result<(), Fault> {
        let result = self.pending_output.take().map_or(Ok(()), |output| self.write_sections(output));
        self.reset(self.allowed);
        result
    }

    fn write_sections(&mut self, PendingOutput { mut writer, is_pending }: PendingOutput) -> Result<(), Fault> {
        let (buffer, map_word) = (&mut self.output_buffer, self.id_map.as_word_mapper());
        if buffer.is_empty() {
            *buffer = vec![[0; 4]; CHUNK_WORD_COUNT];
        }
        let (buffer, mut filled_count) = (&mut buffer[..CHUNK_WORD_COUNT], 0);
        for (section, _) in Section::INDEPENDENT.into_iter().zip(is_pending).filter(|&(_, is_pending)| is_pending) {
            self.runs.visit_ranges(
                section,
                #[inline(always)]
                |range| {
                    let mut words = &self.stream.words[range];
                    loop {
                        let (head, tail) = words.split_at(words.len().min(CHUNK_WORD_COUNT - filled_count));
                        encode_words(head, &mut buffer[filled_count..][..head.len()], map_word);
                        filled_count += head.len();
                        if tail.is_empty() {
                            return Ok(());
                        }
                        writer.write_bytes(buffer.as_flattened())?;
                        filled_count = 0;
                        words = tail;
                    }
                },
            )?;
        }
        writer.write_bytes(buffer[..filled_count].as_flattened())
    }

    fn fresh_id_count(&self) -> usize {
        get_fresh_index(self.next_fresh_id.to_word())
    }

    fn record_result(&mut self, result: Result<(), Fault>) {
        if let Err(fault) = result {
            self.record_fault(Box::new(fault));
        }
    }

    #[cold]
    fn record_fault(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault);
    }

    #[inline(always)]
    fn write_instruction(&mut self, op: Opcode, operands: impl FnOnce(&mut Operands)) {
        let start = self.stream.begin_instruction(op);
        operands(&mut self.stream);
        self.end_instruction(op, start);
    }

    #[inline]
    fn end_instruction(&mut self, op: Opcode, start: usize) {
        match self.stream.end_instruction(start) {
            Ok(())
                if !self.has_disallowed_declaration
                    && infer::has_no_requirements(op, &self.stream.words[start..], self.requirements.environment) => {}
            Ok(()) => self.check_requirements(op, start),
            Err(fault) => self.record_fault(fault),
        }
    }

    /// The slow path for the last instruction of the stream, at `start`. Removes the instruction if it causes a fault.
    #[inline(never)]
    fn check_requirements(&mut self, op: Opcode, start: usize) {
        let is_global =
            || self.runs.list.last().is_some_and(|run| run.destination == Destination::Append(Section::Globals));
        if op == Op::Function.into() {
            self.local_variable_count = 0;
        } else if op == Op::Variable.into() && !is_global() {
            self.local_variable_count += 1;
        }
        let words = &self.stream.words[start..];
        let is_trivial =
            infer::is_trivial_definition(op, words) || infer::is_trivial_decoration(op, words, &self.requirements);
        if (!is_trivial || self.has_disallowed_declaration || self.local_variable_count > limits::LOCAL_VARIABLES)
            && let Err(fault) = self.add_instruction_requirements(op, start)
        {
            self.stream.truncate(start);
            self.record_fault(Box::new(fault));
        }
    }

    #[inline(never)]
    fn add_instruction_requirements(&mut self, op: Opcode, start: usize) -> Result<(), Fault> {
        limits::check_count(self.local_variable_count, limits::LOCAL_VARIABLES, "variables in a function")
            .inspect_err(|_| self.local_variable_count -= 1)?;
        if let Some(cause) = self.find_disallowed_operand(&self.stream, start)
            && let Some(words) = self.declarations.get_words(cause.to_word())
        {
            self.add_declaration_requirements(words, &mut Requirements::new(self.requirements.environment))?;
        }
        let (earlier_words, words) = self.stream.words.split_at(start);
        if infer::has_no_requirements(op, words, self.requirements.environment) {
            return Ok(());
        }
        if infer::reads_value_types(op) {
            let (fresh_id_count, shared_id_count) = (self.fresh_id_count(), self.declarations.entities.len());
            self.value_types.scan_new_instructions(earlier_words, fresh_id_count, shared_id_count);
        }
        let Self { allowed, declarations, value_types, requirements, .. } = self;
        Inference { allowed, declarations, value_types, requirements }.add_instruction(words)
    }

    /// Returns the declaration that makes an operand of the last instruction of `operands`, at `start`, a fault.
    #[inline]
    fn find_disallowed_operand(&self, operands: &Operands, start: usize) -> Option<Id> {
        if !self.has_disallowed_declaration {
            return None;
        }
        operands.iterate_ids(start).find_map(|id| self.declarations.find_disallowed_cause(id))
    }

    #[inline]
    fn begin_declaration(&mut self, op: Opcode, result_type: Option<Id>, decoration_tag: u32) -> usize {
        let (words, op) = (&mut self.declarations.encoded.words, op.0.into());
        let start = words.len();
        match result_type {
            Some(result_type) => words.extend([op, result_type.to_word(), decoration_tag]),
            None => words.extend([op, decoration_tag]),
        }
        start
    }

    fn end_declaration(&mut self, start: usize, has_result_type: bool) -> Id {
        let Declarations { encoded, table, .. } = &mut self.declarations;
        if let Err(fault) = encoded.end_instruction(start) {
            self.record_fault(fault);
            return self.id();
        }
        let words = &encoded.words[start..];
        let hash = table.hash_instruction(words);
        if let Some(id) = table.find_id(&encoded.words, hash, words) {
            encoded.truncate(start);
            return id;
        }
        let word_count = words.len() as u16;
        let is_trivial = infer::is_trivial_declaration(words, has_result_type)
            && !self.has_disallowed_declaration
            && self.half_type.is_none_or(|half| !words.contains(&half.to_word()));
        let requirement = if is_trivial { DeclarationRequirement::None } else { self.classify_declaration(start) };
        let declaration = Declaration { start: start as u32, word_count, has_result_type, requirement };
        let id = self.declarations.add_entity(SharedEntity::Declaration(declaration));
        self.declarations.table.insert_id(&self.declarations.encoded.words, hash, start, id);
        id
    }

    /// Determines the requirement of the new declaration at `start`, which gets the next shared id.
    #[inline(never)]
    fn classify_declaration(&mut self, start: usize) -> DeclarationRequirement {
        let (encoded, id) = (&self.declarations.encoded, self.declarations.peek_next_id());
        let words = &encoded.words[start..];
        let op = Opcode::from_first_word(words[0]);
        let mut requirements = Requirements::new(self.requirements.environment);
        let is_allowed = self.add_declaration_requirements(words, &mut requirements).is_ok();
        if op != Op::TypePointer.into()
            && self.half_type.is_some_and(|half| encoded.iterate_ids(start).any(|id| id == half.to_word()))
        {
            requirements.capabilities.insert(Capability::Float16);
        }
        if op == Op::TypeFloat.into() && words[2..] == [16] {
            self.half_type = Some(id);
        }
        let cause = self.find_disallowed_operand(encoded, start).or((!is_allowed).then_some(id));
        self.has_disallowed_declaration |= !is_allowed;
        match cause {
            Some(cause) => DeclarationRequirement::Disallowed(cause),
            None if requirements == Requirements::new(requirements.environment) => DeclarationRequirement::None,
            None => {
                self.declarations.requirements.push(requirements);
                DeclarationRequirement::Listed(self.declarations.requirements.len() as u32 - 1)
            }
        }
    }

    /// Adds the requirements of the declaration `words` and of its decoration to `requirements`.
    fn add_declaration_requirements(&self, words: &[u32], requirements: &mut Requirements) -> Result<(), Fault> {
        let op = Opcode::from_first_word(words[0]);
        let Self { allowed, declarations, value_types, .. } = self;
        let mut inference = Inference { allowed, declarations, value_types, requirements };
        if !infer::has_no_requirements(op, words, inference.requirements.environment) {
            inference.add_instruction(words)?;
        }
        let result_index = grammar::instruction(op).map(|instruction| 1 + usize::from(instruction.has_result_type()));
        match result_index.and_then(|index| words.get(index)) {
            None => Err(Fault::Malformed(op)),
            Some(0) => Ok(()),
            Some(decoration_tag) => inference.add_instruction(&[Op::Decorate as u32, 0, decoration_tag - 1]),
        }
    }
}
