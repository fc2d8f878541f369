//! Classes, structs and unions, through which every cycle among types passes.
//!
//! `OpenCL.DebugInfo.100` lets a record refer forward to its members, so they are emitted later. The non-semantic set
//! allows no forward reference: members come first, and a named record that a member points to is only declared there,
//! and defined later under the same name.

#![allow(non_upper_case_globals, reason = "gimli spells the constants as DWARF does")]

use super::entities::{Key, Operand, Placeholder};
use super::graph::{Entity, EntityKind, Job, Role, Writer};
use crate::debug::dwarf::{self, flag, get_tag};
use Operand::{Constant, Number, Reference};
use gimli::constants::*;
use spirant_emit::spirv::OpenclDebuginfo100Op as Debug;
use spirant_ir::{ArenaVec, Field, Md, MdId, Node, NodeKind, Result};

/// The number of `baseType` links of each member that distinguish otherwise equal records.
const MEMBER_HASH_DEPTH: usize = 4;

/// Whether a `DICompositeType` is emitted as a `DebugTypeComposite`.
pub fn is_record(node: &Node) -> bool {
    !matches!(get_tag(node), DW_TAG_array_type | DW_TAG_enumeration_type)
}

/// Whether a record lists the element `node`. A method instead refers to its record as its parent.
fn is_member(node: &Node) -> bool {
    matches!(
        (node.kind, get_tag(node)),
        (NodeKind::DerivedType, DW_TAG_member | DW_TAG_variable | DW_TAG_inheritance)
            | (NodeKind::CompositeType, DW_TAG_variant_part)
    )
}

/// The variants of a Rust enum are an unnamed member whose type is their union.
fn get_member_type(id: MdId, node: &Node) -> Md<'static> {
    let ty = if node.kind == NodeKind::CompositeType { Some(id) } else { node.get(Field::BaseType).as_node() };
    ty.map_or(Md::Null, Md::Node)
}

impl<'w> Writer<'w> {
    pub fn emit_record(&mut self, id: MdId, node: &Node<'w>, role: Role) -> Result<Option<Entity>> {
        let is_named = [Field::Name, Field::Identifier].iter().any(|&field| node.get(field).as_string().is_some());
        let is_declaration = role == Role::Pointee && is_named;
        if role != Role::Type && !is_declaration {
            return Ok(self.require_entity(Md::Node(id), Role::Type));
        }
        let (composite_kind, kind) = match get_tag(node) {
            DW_TAG_class_type => (0, EntityKind::Class),
            DW_TAG_union_type | DW_TAG_variant_part => (2, EntityKind::Other),
            _ => (1, EntityKind::Class),
        };
        let ([source, line, column], parent) = (self.require_position(node), self.require_parent(node));
        if self.is_blocked {
            return Ok(None); // Avoids decoding the members twice.
        }
        let (name, identifier) =
            (Operand::from_string_field(node, Field::Name), Operand::from_string_field(node, Field::Identifier));
        let flags = Number(dwarf::convert_flags(node) | if is_declaration { flag::FORWARD_DECLARATION } else { 0 });
        let fixed_operands = [
            name,
            Number(composite_kind),
            source,
            line,
            column,
            parent,
            identifier,
            Constant(node.number(Field::Size)),
            flags,
        ];
        let mut operands = ArenaVec::from_iter_in(fixed_operands, self.arena);
        let members = if is_declaration { &[] } else { self.read_members(node)? };
        if self.encoder.is_non_semantic {
            self.emit_members_eagerly(members, &mut operands);
        } else {
            // By the one-definition rule, an identifier determines the members.
            let has_identifier = node.get(Field::Identifier).as_string().is_some();
            let salt = if has_identifier { 0 } else { self.hash_members(members)? };
            operands.extend([Operand::Salt(salt), Operand::ReservedMembers(members.len() as u32)]);
        }

        let (key, is_new) = self.intern_instruction(Debug::DebugTypeComposite, &operands);
        let record = Entity { key, kind };
        if is_new && is_declaration {
            self.graph.jobs.push_back(Job::Entity(id, Role::Type));
        } else if is_new {
            let reserved_members = members.iter().zip(1..).filter(|_| !self.encoder.is_non_semantic);
            self.graph.jobs.extend(reserved_members.map(|(&(id, _), key_offset)| Job::Member {
                id,
                key: Key(key.0 + key_offset),
                record,
            }));
            self.queue_template(node, key);
        }
        Ok(Some(record))
    }

    fn read_members(&mut self, record: &Node) -> Result<&'w [(MdId, Node<'w>)]> {
        let mut members = ArenaVec::new_in(self.arena);
        for id in self.read_list(record.get(Field::Elements))?.iter().filter_map(|element| element.as_node()) {
            members.extend(Some((id, self.read_node(Md::Node(id))?)).filter(|member| is_member(&member.1)));
        }
        Ok(members.into_bump_slice())
    }

    /// Hashes `members`, which are not emitted yet and therefore have no keys.
    fn hash_members(&mut self, members: &[(MdId, Node<'w>)]) -> Result<u64> {
        let mut salt = 0;
        for &(_, mut node) in members {
            for _ in 0..MEMBER_HASH_DEPTH {
                let numbers = [Field::Tag, Field::Offset, Field::Size, Field::Line].map(|field| node.number(field));
                salt = self.graph.interner.digester.compute_hash((salt, numbers, node.get(Field::Name).as_string()));
                node = self.read_node(node.get(Field::BaseType))?;
            }
        }
        Ok(salt)
    }

    /// Emits `members` before their record, for the non-semantic set.
    ///
    /// A base class is an unnamed member, because the validator expects the operands of the OpenCL set in
    /// `DebugTypeInheritance`.
    fn emit_members_eagerly(&mut self, members: &[(MdId, Node<'w>)], operands: &mut ArenaVec<'w, Operand<'w>>) {
        let arena = self.arena;
        let member_operands = arena.alloc_slice_fill_iter(members.iter().map(|(id, node)| {
            let is_static = dwarf::convert_flags(node) & flag::STATIC_MEMBER != 0;
            let ty = self
                .require_entity(get_member_type(*id, node), if is_static { Role::Pointee } else { Role::MemberType });
            self.build_member_operands(node, ty, None)
        }));
        operands.extend(
            member_operands.iter().map(|member| Reference(self.intern_instruction(Debug::DebugTypeMember, member).0)),
        );
    }

    pub fn emit_reserved_member(&mut self, id: MdId, key: Key, record: Entity) -> Result<()> {
        let node = &self.read_node(Md::Node(id))?;
        let ty = self.require_entity(get_member_type(id, node), Role::Type);
        match ty.filter(|base| base.kind == EntityKind::Class && record.kind == EntityKind::Class) {
            Some(base) if get_tag(node) == DW_TAG_inheritance => {
                let [offset, size, flags] = get_member_layout(node);
                self.write_instruction(
                    key,
                    Debug::DebugTypeInheritance,
                    &[Reference(record.key), Reference(base.key), offset, size, flags],
                );
            }
            _ => {
                let operands = self.build_member_operands(node, ty, Some(record.key));
                self.write_instruction(key, Debug::DebugTypeMember, operands);
            }
        }
        Ok(())
    }

    /// Builds the operands of a `DebugTypeMember`.
    fn build_member_operands(&mut self, node: &Node<'w>, ty: Option<Entity>, record: Option<Key>) -> &'w [Operand<'w>] {
        let mut operands = ArenaVec::from_iter_in(
            [Operand::from_string_field(node, Field::Name), Operand::from_entity(ty, Placeholder::Type)],
            self.arena,
        );
        operands.extend(
            self.require_position(node).into_iter().chain(record.map(Reference)).chain(get_member_layout(node)),
        );
        if dwarf::convert_flags(node) & flag::STATIC_MEMBER != 0 {
            operands.extend(node.get(Field::ExtraData).as_bits().map(Constant));
        }
        operands.into_bump_slice()
    }
}

/// Returns the offset, size and flags operands of a member.
fn get_member_layout<'a>(node: &Node) -> [Operand<'a>; 3] {
    [Constant(node.number(Field::Offset)), Constant(node.number(Field::Size)), Number(dwarf::convert_flags(node))]
}
