//! Joins fragments into a module, and writes it with the header that its contents require.

use std::io::Write;

use spirv::{AddressingModel, Capability, MemoryModel, Op};

use crate::fragment::PendingOutput;
use crate::numbering::{Numbering, Output};
use crate::operands::{encode_first_word, encode_string_words};
use crate::reader::Header;
use crate::requirements::Requirements;
use crate::runs::Destination;
use crate::sections::{Part, Sections};
use crate::{
    Allowed, Capabilities, Environment, Extension, Extensions, Fault, Feature, Fragment, IoPlace, Opcode, Section,
    Version, get_capacity_bytes, limits,
};

/// A section of a fragment with fewer words is cheaper to buffer than to read back as a separate file extent.
const MIN_EXTENT_WORD_COUNT: usize = 512;

/// What a finished module declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// The lowest version that supports all its instructions.
    pub version: Version,
    /// Its capabilities.
    pub capabilities: Capabilities,
    /// Its extensions.
    pub extensions: Extensions,
    /// The exclusive upper bound of its ids.
    pub id_bound: u32,
    /// Its size in bytes.
    pub bytes: u64,
}

/// Builds a SPIR-V module.
///
/// It holds its distinct declarations, a word for each symbol, and section bytes up to the spill threshold in memory.
pub struct ModuleBuilder {
    allowed: Allowed,
    addressing: AddressingModel,
    numbering: Numbering,
    sections: Sections,
    requirements: Requirements,
    global_variable_count: usize,
    is_closed: bool,
    allows_read_ahead: bool,
    header: Vec<u32>,
}

impl ModuleBuilder {
    /// Creates an empty module. Section bytes beyond `spill_threshold_bytes` go to files in the temporary directory.
    pub fn new(allowed: Allowed, addressing: AddressingModel, spill_threshold_bytes: usize) -> Self {
        let mut sections = Sections::default();
        sections.reset(spill_threshold_bytes);
        Self {
            allowed,
            addressing,
            numbering: Numbering::default(),
            sections,
            requirements: Requirements::default(),
            global_variable_count: 0,
            is_closed: false,
            allows_read_ahead: false,
            header: Vec::new(),
        }
    }

    /// Starts another module, retaining the allocated capacity.
    pub fn reset(&mut self, new_allowed: Allowed, new_addressing: AddressingModel, spill_threshold_bytes: usize) {
        let Self {
            allowed,
            addressing,
            numbering,
            sections,
            requirements,
            global_variable_count,
            is_closed,
            allows_read_ahead,
            header,
        } = self;
        numbering.clear();
        sections.reset(spill_threshold_bytes);
        header.clear();
        *allows_read_ahead = false;
        (*allowed, *addressing) = (new_allowed, new_addressing);
        (*requirements, *global_variable_count, *is_closed) = (Requirements::default(), 0, false);
    }

    /// The heap memory that the builder holds.
    pub fn heap_bytes(&self) -> usize {
        self.numbering.heap_bytes() + self.sections.heap_bytes() + get_capacity_bytes(&self.header)
    }

    /// The heap memory of the distinct declarations.
    pub fn table_bytes(&self) -> usize {
        self.numbering.table_bytes()
    }

    /// The total number of words in the committed declarations that an earlier fragment had already declared. Larger
    /// fragments reduce this redundant work.
    pub fn duplicate_declaration_words(&self) -> u64 {
        self.numbering.duplicate_word_count
    }

    /// Lets [`finish`](Self::finish) read large temporary files on a second thread while it writes, until the next
    /// [`reset`](Self::reset). That takes about 1 MiB of buffers.
    pub fn allow_read_ahead(&mut self) {
        self.allows_read_ahead = true;
    }

    /// Raises the module's version. [`finish`](Self::finish) fails if it is not allowed.
    pub fn require_version(&mut self, version: Version) {
        self.requirements.version = self.requirements.version.max(version);
    }

    /// The lowest version that supports the committed instructions.
    pub fn version(&self) -> Version {
        self.requirements.version
    }

    /// Appends `fragment` to the module, and clears it whether or not that succeeds.
    ///
    /// # Errors
    ///
    /// The fragment has a fault that was not taken, which leaves the module unchanged. Or the module exceeds a limit or
    /// a temporary file fails, after which the builder can only be reset.
    pub fn commit(&mut self, fragment: &mut Fragment) -> Result<(), Fault> {
        let result = match self.assign_ids(fragment) {
            Ok(None) => Ok(()),
            Ok(Some(_unresolved_token)) => {
                self.is_closed = true;
                Err(Fault::ForeignId)
            }
            Err(fault) => Err(fault),
        };
        result.and(fragment.write_output().inspect_err(|_| self.is_closed = true))
    }

    /// Does the serial step of a commit: assigns the final ids of `fragment`, and reserves its position in the output.
    /// [`Fragment::prepare_commit`] and [`Fragment::write_output`] do the steps before and after, on any thread.
    ///
    /// Returns `None` when it is done. At the first use of a [deferred symbol](Fragment::create_deferred_symbol) it
    /// returns the token. The caller may then commit other fragments that write only to [`Section::Strings`],
    /// [`Section::Globals`] and [`Section::DebugInfo`], must call [`Fragment::resolve_deferred_symbol`], and calls
    /// this method again.
    ///
    /// # Errors
    ///
    /// As for [`commit`](Self::commit).
    pub fn assign_ids(&mut self, fragment: &mut Fragment) -> Result<Option<u32>, Fault> {
        fragment.prepare_commit();
        match fragment.take_fault() {
            Some(fault) => Err(fault),
            None if self.is_closed => Err(Fault::Closed),
            None => self.append_fragment(fragment).inspect_err(|_| self.is_closed = true),
        }
    }

    /// The environment, which follows from the addressing model: Vulkan for `Logical` and `PhysicalStorageBuffer64`.
    /// A Vulkan module has the Vulkan memory model if it requires that capability, and otherwise `GLSL450`.
    pub fn get_environment(&self) -> Environment {
        match self.addressing {
            AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64 => Environment::Vulkan,
            _ => Environment::OpenCl,
        }
    }

    fn append_fragment(&mut self, fragment: &mut Fragment) -> Result<Option<u32>, Fault> {
        let Fragment { stream, runs, declarations, id_map, .. } = fragment;
        self.numbering.reserve_declarations(declarations.table.len());
        loop {
            let next_run = id_map.interleaved_runs.get(id_map.written_run_count).copied();
            let last_id = next_run.map_or(id_map.last_id, |run| run.last_id);
            let mut output = Output { sections: &mut self.sections, requirements: &mut self.requirements };
            if let Some(token) = self.numbering.assign_ids(id_map, last_id, declarations, &mut output)? {
                return Ok(Some(token));
            }
            let Some(run) = next_run.map(|run| runs.list[run.run_index as usize]) else { break };
            id_map.written_run_count += 1;
            if let Destination::Append(section) = run.destination {
                let words = &stream.words[run.word_range()];
                self.count_global_variable(section, words)?;
                self.sections.append_mapped_words(section.into(), words, id_map.as_word_mapper())?;
            }
        }
        self.requirements.merge_requirements(&fragment.requirements);
        self.append_independent_sections(fragment).map(|()| None)
    }

    fn count_global_variable(&mut self, section: Section, words: &[u32]) -> Result<(), Fault> {
        let op = words.first().map(|&first_word| Opcode::from_first_word(first_word));
        self.global_variable_count += usize::from(section == Section::Globals && op == Some(Op::Variable.into()));
        limits::check_count(self.global_variable_count, limits::GLOBAL_VARIABLES, "global variables")
    }

    /// Buffers the fragment's small sections, and reserves file extents for the others once the module spills.
    fn append_independent_sections(&mut self, fragment: &mut Fragment) -> Result<(), Fault> {
        let Fragment { stream, runs, id_map, pending_output, .. } = fragment;
        let word_counts = Section::INDEPENDENT.map(|section| runs.word_count(section));
        let is_spilling = self.sections.exceeds_threshold(word_counts.iter().sum());
        let is_pending = word_counts.map(|word_count| is_spilling && word_count >= MIN_EXTENT_WORD_COUNT);
        let sections = Section::INDEPENDENT.into_iter().zip(word_counts).zip(is_pending);
        for ((section, word_count), is_pending) in sections.clone() {
            if !is_pending && word_count > 0 {
                runs.visit_ranges(section, |range| {
                    self.sections.append_mapped_words(section.into(), &stream.words[range], id_map.as_word_mapper())
                })?;
            }
        }
        if is_pending.contains(&true) {
            let pending = sections.filter(|&(_, is_pending)| is_pending);
            let writer = self.sections.reserve_extents(pending.map(|((section, count), _)| (section.into(), count)))?;
            *pending_output = Some(PendingOutput { writer, is_pending });
        }
        Ok(())
    }

    /// Writes the module to `out` in little-endian order and flushes it. Afterwards the builder can only be reset.
    ///
    /// # Errors
    ///
    /// No allowed version supports all instructions, in which case nothing is written. Or `out` or the temporary
    /// file failed.
    pub fn finish(&mut self, out: &mut dyn Write) -> Result<Report, Fault> {
        if std::mem::replace(&mut self.is_closed, true) {
            return Err(Fault::Closed);
        }
        let Requirements { version, capabilities, extensions, .. } = self.compute_final_requirements()?;
        let model = match self.get_environment() {
            Environment::OpenCl => MemoryModel::OpenCL,
            Environment::Vulkan if capabilities.contains(Capability::VulkanMemoryModel) => MemoryModel::Vulkan,
            Environment::Vulkan => MemoryModel::GLSL450,
        };
        let memory_model = [encode_first_word(Op::MemoryModel, 2), self.addressing as u32, model as u32];
        self.sections.append_words(Part::MemoryModel, &memory_model)?;

        const UNREGISTERED_GENERATOR: u32 = 0;
        let id_bound = self.numbering.id_bound();
        self.header.extend(Header { version, generator: UNREGISTERED_GENERATOR, id_bound, schema: 0 }.to_words());
        self.header.extend(
            capabilities.iter().flat_map(|capability| [encode_first_word(Op::Capability, 1), capability.value()]),
        );
        for extension in extensions.iter() {
            self.header.push(encode_first_word(Op::Extension, encode_string_words(extension.name()).count()));
            self.header.extend(encode_string_words(extension.name()));
        }
        self.sections.append_words(Part::Header, &self.header)?;
        self.sections.write_parts(out, self.allows_read_ahead)?;
        out.flush().map_err(IoPlace::Output.into_error_mapper())?;
        Ok(Report { version, capabilities, extensions, id_bound, bytes: self.sections.byte_count() })
    }

    /// Adds the capabilities of every kernel module, and removes redundant capabilities and extensions.
    fn compute_final_requirements(&self) -> Result<Requirements, Fault> {
        let mut requirements = Requirements { environment: self.get_environment(), ..self.requirements };
        let base_capabilities: &[_] = match self.addressing {
            AddressingModel::Logical => &[Capability::Shader],
            AddressingModel::PhysicalStorageBuffer64 => &[Capability::PhysicalStorageBufferAddresses],
            _ if self.sections.is_empty(Part::EntryPoints) => {
                &[Capability::Addresses, Capability::Kernel, Capability::Linkage]
            }
            _ => &[Capability::Addresses, Capability::Kernel],
        };
        base_capabilities.iter().try_for_each(|&capability| requirements.add_capability(&self.allowed, capability))?;
        let version = requirements.version;
        requirements.add_version(&self.allowed, version, Feature::Other("the module"))?;
        if let Some((last_version, op)) = requirements.removed.filter(|&(last_version, _)| last_version < version) {
            return Err(Fault::Removed { op: Opcode(op), last_version, version });
        }
        if requirements.capabilities.contains(Capability::Float16) {
            requirements.capabilities.remove(Capability::Float16Buffer);
        }
        let is_core = |extension: Extension| extension.core_version().is_some_and(|core| core <= version);
        requirements.extensions = requirements.extensions.iter().filter(|&extension| !is_core(extension)).collect();
        Ok(requirements)
    }
}
