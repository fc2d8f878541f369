//! The row types of the generated tables, and their constructors, which those files import under one-letter names.
//!
//! No row contains a pointer, so the tables require no relocation when a process starts.

use super::generated::names::{BY_NAME, NAMES};
use super::generated::requirements::{CAPABILITY_LISTS, EXTENSION_LISTS, REQUIREMENTS};
use super::{Category, Enumerant, Instruction, Kind, Operand, Quantifier};
use crate::{Environment, Extension, Version};

/// A range of a pool, encoded as `start << 10 | length`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span(pub(crate) u32);

impl Span {
    const fn start(self) -> usize {
        (self.0 >> 10) as usize
    }

    const fn len(self) -> usize {
        (self.0 & 0x3ff) as usize
    }

    pub(crate) const fn slice_pool<T>(self, pool: &'static [T]) -> &'static [T] {
        pool.split_at(self.start()).1.split_at(self.len()).0
    }

    pub(crate) fn slice_name(self) -> &'static str {
        &NAMES[self.start()..][..self.len()]
    }
}

/// A name or an alias, and the index of its row.
pub(crate) struct NameEntry {
    name: Span,
    index: u16,
}

/// Rows in order of their numbers, with an index in order of their names.
#[derive(Clone, Copy)]
pub(crate) struct Table {
    pub(crate) rows: Span,
    by_name: Span,
}

impl Table {
    pub(crate) fn find_by_name<T>(self, pool: &'static [T], name: &str) -> Option<&'static T> {
        let entries = self.by_name.slice_pool(&BY_NAME);
        let found = entries.binary_search_by(|entry| entry.name.slice_name().cmp(name)).ok()?;
        Some(&self.rows.slice_pool(pool)[usize::from(entries[found].index)])
    }
}

pub(crate) struct KindRow {
    pub(crate) category: Category,
    pub(crate) name: Span,
    pub(crate) enumerants: Table,
}

/// What a module must declare in order to use an instruction or an enumerant.
pub struct Requirement {
    /// The first core version that supports it.
    pub version: Option<Version>,
    /// The last core version that supports it, if it was removed.
    pub last_version: Option<Version>,
    capabilities: Span,
    extensions: Span,
    /// Whether `capabilities` has `Kernel` or `Addresses`.
    accepts_kernel: bool,
}

impl Requirement {
    /// The alternative capabilities that enable it, or for a capability those that it implies. Empty if every module of
    /// `environment` declares one of them.
    pub fn capabilities(&self, environment: Environment) -> &'static [u32] {
        match environment {
            Environment::OpenCl if self.accepts_kernel => &[],
            _ => self.capabilities.slice_pool(&CAPABILITY_LISTS),
        }
    }

    /// The alternative extensions that enable it, in order of preference.
    pub fn extensions(&self) -> &'static [Extension] {
        self.extensions.slice_pool(&EXTENSION_LISTS)
    }
}

/// A row of the table of requirements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RequirementId(u16);

impl RequirementId {
    /// Set if the capabilities of every OpenCL module satisfy the requirement.
    const KERNEL_ONLY_FLAG: u16 = 1 << 15;

    /// Whether every module of `environment` satisfies the requirement.
    #[inline]
    pub const fn is_always_met(self, environment: Environment) -> bool {
        self.0 == 0 || self.0 & Self::KERNEL_ONLY_FLAG != 0 && matches!(environment, Environment::OpenCl)
    }

    /// Returns the row.
    pub fn get(self) -> &'static Requirement {
        &REQUIREMENTS[usize::from(self.0 & !Self::KERNEL_ONLY_FLAG)]
    }
}

pub(crate) const fn create_instruction(number: u16, name: u32, operands: u32, requirement: u16) -> Instruction {
    Instruction { number, name: Span(name), operands: Span(operands), requirement: RequirementId(requirement) }
}

pub(crate) const fn create_enumerant(value: u32, name: u32, parameters: u32, requirement: u16) -> Enumerant {
    Enumerant { value, name: Span(name), parameters: Span(parameters), requirement: RequirementId(requirement) }
}

pub(crate) const fn create_operand(kind: Kind, quantifier: Quantifier) -> Operand {
    Operand { kind, quantifier }
}

pub(crate) const fn create_name_entry(name: u32, index: u16) -> NameEntry {
    NameEntry { name: Span(name), index }
}

pub(crate) const fn create_table(rows: u32, by_name: u32) -> Table {
    Table { rows: Span(rows), by_name: Span(by_name) }
}

pub(crate) const fn create_kind_row(category: Category, name: u32, enumerants: Table) -> KindRow {
    KindRow { category, name: Span(name), enumerants }
}

pub(crate) const fn create_requirement(
    version: u8,
    last_version: u8,
    capabilities: u32,
    extensions: u32,
    accepts_kernel: u8,
) -> Requirement {
    const fn decode_version(digits: u8) -> Option<Version> {
        if digits == 0 { None } else { Some(Version { major: digits / 10, minor: digits % 10 }) }
    }
    Requirement {
        version: decode_version(version),
        last_version: decode_version(last_version),
        capabilities: Span(capabilities),
        extensions: Span(extensions),
        accepts_kernel: accepts_kernel != 0,
    }
}
