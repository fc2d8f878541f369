//! Types other than records, and template parameters. Where the validator allows no instruction for a type, the
//! closest type with the same layout is emitted.

#![allow(non_upper_case_globals, reason = "gimli spells the constants as DWARF does")]

use super::entities::{Key, Operand, Placeholder};
use super::graph::{Entity, EntityKind, Job, Role, Writer};
use crate::debug::dwarf::{self, flag, get_tag};
use Operand::{Constant, Number, Reference};
use gimli::constants::*;
use spirant_emit::spirv::{OpenclDebuginfo100Op as Debug, StorageClass};
use spirant_ir::{ArenaVec, Field, Md, MdId, Node, NodeKind, Result};

/// The maximum component count of a `DebugTypeVector`.
const MAX_VECTOR_LENGTH: u64 = 4;

/// The validator reads only the low word of a size or a count, which must be nonzero.
fn is_positive(number: u64) -> bool {
    number as u32 != 0 && number as i64 > 0
}

impl<'w> Writer<'w> {
    /// `role` is [`Role::Type`], [`Role::MemberType`] or [`Role::Pointee`].
    pub fn emit_type(&mut self, id: MdId, node: &Node<'w>, role: Role) -> Result<Option<Entity>> {
        Ok(match (node.kind, get_tag(node)) {
            (NodeKind::BasicType | NodeKind::StringType, _) => {
                let encoding = dwarf::convert_encoding(node.number(Field::Encoding));
                let key = self.emit_basic_type(
                    Operand::from_string_field(node, Field::Name),
                    node.number(Field::Size),
                    encoding,
                );
                Some(Entity { key, kind: EntityKind::BasicType(key) })
            }
            (NodeKind::DerivedType, _) => self.emit_derived_type(node, role),
            (NodeKind::SubroutineType, _) => Some(self.emit_function_type(node, role)?),
            (NodeKind::CompositeType, DW_TAG_array_type) => Some(self.emit_array_type(node, role)?),
            (NodeKind::CompositeType, DW_TAG_enumeration_type) => Some(self.emit_enumeration_type(node, role)?),
            (NodeKind::CompositeType, _) => self.emit_record(id, node, role)?,
            _ => None,
        })
    }

    fn emit_derived_type(&mut self, node: &Node<'w>, role: Role) -> Option<Entity> {
        let tag = get_tag(node);
        let is_pointer = matches!(
            tag,
            DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type | DW_TAG_ptr_to_member_type
        );
        let role = if is_pointer && role == Role::MemberType { Role::Pointee } else { role };
        let base = self.require_entity(node.get(Field::BaseType), role);
        let base_type = Operand::from_entity(base, Placeholder::Type);
        Some(match (tag, base.map(|base| base.kind)) {
            (DW_TAG_ptr_to_member_type, _) => {
                let class =
                    Operand::from_entity(self.require_entity(node.get(Field::ExtraData), role), Placeholder::Type);
                self.emit_entity(Debug::DebugTypePtrToMember, &[base_type, class], EntityKind::Other)
            }
            _ if is_pointer => self.emit_pointer_type(node, base_type),
            // The validator lets a typedef refer only to a basic type.
            (DW_TAG_typedef | DW_TAG_template_alias, Some(kind @ EntityKind::BasicType(basic))) => {
                let ([source, line, column], parent) = (self.require_position(node), self.require_parent(node));
                self.emit_entity(
                    Debug::DebugTypedef,
                    &[Operand::from_string_field(node, Field::Name), Reference(basic), source, line, column, parent],
                    kind,
                )
            }
            _ => match dwarf::convert_qualifier(tag) {
                Some(qualifier) => {
                    self.emit_entity(Debug::DebugTypeQualifier, &[base_type, Number(qualifier)], EntityKind::Other)
                }
                None => base?,
            },
        })
    }

    fn emit_pointer_type(&mut self, node: &Node, pointee: Operand) -> Entity {
        let default_class = if self.has_generic_pointers { StorageClass::Generic } else { StorageClass::Function };
        let class = dwarf::convert_address_space(node.number(Field::DwarfAddressSpace)).unwrap_or(default_class);
        let reference = match get_tag(node) {
            DW_TAG_reference_type => flag::LVALUE_REFERENCE,
            DW_TAG_rvalue_reference_type => flag::RVALUE_REFERENCE,
            _ => 0,
        };
        let operands = [pointee, Number(class as u32), Number(dwarf::convert_flags(node) | reference)];
        self.emit_entity(Debug::DebugTypePointer, &operands, EntityKind::Other)
    }

    fn emit_function_type(&mut self, node: &Node, role: Role) -> Result<Entity> {
        let types = self.read_list(node.get(Field::Types))?;
        let (&result, parameters) = types.split_first().unwrap_or((&Md::Null, &[]));
        let result = self.require_entity(result, role).map_or(Operand::Void, |result| Reference(result.key));
        let mut operands = ArenaVec::from_iter_in([Number(dwarf::convert_flags(node)), result], self.arena);
        // A trailing null parameter denotes `...`, which SPIR-V cannot represent.
        for &parameter in parameters.strip_suffix(&[Md::Null]).unwrap_or(parameters) {
            operands.push(Operand::from_entity(self.require_entity(parameter, role), Placeholder::Type));
        }
        Ok(self.emit_entity(Debug::DebugTypeFunction, &operands, EntityKind::FunctionType))
    }

    /// Emits one array type for each dimension, because drivers read additional counts as lower bounds.
    fn emit_array_type(&mut self, node: &Node, role: Role) -> Result<Entity> {
        let mut element = self.require_entity(node.get(Field::BaseType), role);
        let ranges = self.read_list(node.get(Field::Elements))?;
        let is_vector = node.number(Field::Flags) & dwarf::VECTOR_FLAG != 0;
        let mut ranges = ranges.iter().rev().copied();
        loop {
            let count = self.read_subrange_count(ranges.next().unwrap_or_default())?;
            let array = match (element.map(|element| element.kind), count) {
                (Some(EntityKind::BasicType(lane)), Some(lanes @ ..=MAX_VECTOR_LENGTH)) if is_vector => self
                    .emit_entity(Debug::DebugTypeVector, &[Reference(lane), Number(lanes as u32)], EntityKind::Other),
                _ => {
                    // Only the non-semantic set allows 0, which denotes a variable length.
                    let count = count.unwrap_or(u64::from(!self.encoder.is_non_semantic));
                    self.emit_entity(
                        Debug::DebugTypeArray,
                        &[Operand::from_entity(element, Placeholder::Type), Constant(count)],
                        EntityKind::Other,
                    )
                }
            };
            if ranges.len() == 0 {
                return Ok(array);
            }
            element = Some(array);
        }
    }

    /// Returns the length of the `DISubrange` `range`, if it is a positive constant.
    fn read_subrange_count(&mut self, range: Md) -> Result<Option<u64>> {
        let range = self.read_node(range)?;
        let from_bounds = || {
            let lower = range.number(Field::LowerBound);
            range.get(Field::UpperBound).as_bits().map(|upper| upper.wrapping_sub(lower).wrapping_add(1))
        };
        Ok(range.get(Field::Count).as_bits().or_else(from_bounds).filter(|&count| is_positive(count)))
    }

    fn emit_enumeration_type(&mut self, node: &Node<'w>, role: Role) -> Result<Entity> {
        const DEFAULT_SIZE_BITS: u64 = 32;
        let base = Operand::from_entity(self.require_entity(node.get(Field::BaseType), role), Placeholder::None);
        let ([source, line, column], parent) = (self.require_position(node), self.require_parent(node));
        let size = Some(node.number(Field::Size)).filter(|&size| is_positive(size)).unwrap_or(DEFAULT_SIZE_BITS);
        let flags = Number(dwarf::convert_flags(node));
        let fixed_operands =
            [Operand::from_string_field(node, Field::Name), base, source, line, column, parent, Constant(size), flags];
        let mut operands = ArenaVec::from_iter_in(fixed_operands, self.arena);
        for &entry in self.read_list(node.get(Field::Elements))? {
            let entry = self.read_node(entry)?;
            if entry.kind == NodeKind::Enumerator {
                let bits = entry.number(Field::Value) & u64::MAX >> 64u64.saturating_sub(size);
                operands.extend([Constant(bits), Operand::from_string_field(&entry, Field::Name)]);
            }
        }
        Ok(self.emit_entity(Debug::DebugTypeEnum, &operands, EntityKind::Other))
    }

    /// Template parameters are emitted after `target`, because they may refer to it.
    pub fn queue_template(&mut self, node: &Node, target: Key) {
        let parameters = node.get(Field::TemplateParams).as_node();
        self.graph.jobs.extend(parameters.map(|parameters| Job::Template { parameters, target }));
    }

    pub fn emit_template(&mut self, parameters: MdId, target: Key) -> Result<()> {
        let mut operands = ArenaVec::from_iter_in([Reference(target)], self.arena);
        for parameter in self.read_list(Md::Node(parameters))? {
            // The validator allows no pack here, so it is expanded.
            let node = self.read_node(*parameter)?;
            let is_pack = get_tag(&node) == DW_TAG_GNU_template_parameter_pack;
            for &entry in
                if is_pack { self.read_list(node.get(Field::Value))? } else { std::slice::from_ref(parameter) }
            {
                operands.extend(self.require_entity(entry, Role::TemplateParameter).map(|entry| Reference(entry.key)));
            }
        }
        operands.truncate(super::graph::MAX_LIST_LENGTH);
        if operands.len() > 1 {
            self.emit_entity(Debug::DebugTypeTemplate, &operands, EntityKind::Other);
        }
        Ok(())
    }

    pub fn emit_template_parameter(&mut self, node: &Node<'w>) -> Option<Entity> {
        if !matches!(node.kind, NodeKind::TemplateTypeParameter | NodeKind::TemplateValueParameter) {
            return None;
        }
        let (name, [source, line, column]) =
            (Operand::from_string_field(node, Field::Name), self.require_position(node));
        // The Khronos reader, on which drivers are built, swaps the numbers of `DebugTypeTemplateTemplateParameter` and
        // `DebugTypeTemplateParameterPack` and crashes on either. The template becomes an unspecified type of its name.
        let ty = if get_tag(node) == DW_TAG_GNU_template_template_param {
            Reference(self.emit_basic_type(Operand::from_string_field(node, Field::Value), 0, 0))
        } else {
            Operand::from_entity(self.require_entity(node.get(Field::Type), Role::Type), Placeholder::Type)
        };
        let value = node.get(Field::Value).as_bits().map_or(Operand::Placeholder(Placeholder::None), Constant);
        Some(self.emit_entity(
            Debug::DebugTypeTemplateParameter,
            &[name, ty, value, source, line, column],
            EntityKind::Other,
        ))
    }
}
