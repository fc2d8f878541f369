//! Compilation units, namespaces and functions.

use super::entities::{Operand, Placeholder};
use super::graph::{Entity, EntityKind, Role, Writer};
use super::records::is_record;
use crate::Symbol;
use crate::debug::dwarf::{self, flag};
use Operand::{Number, Reference, Salt};
use spirant_emit::spirv::OpenclDebuginfo100Op as Debug;
use spirant_ir::{ArenaVec, Field, Md, MdId, Node, NodeKind};

/// Version 1.0 of the debug info format, encoded like a module's version.
const FORMAT_VERSION: u32 = 0x1_0000;

impl<'w> Writer<'w> {
    /// Returns the source, line and column operands of `node`.
    pub fn require_position(&mut self, node: &Node) -> [Operand<'w>; 3] {
        let source =
            Operand::from_entity(self.require_entity(node.get(Field::File), Role::Source), Placeholder::Source);
        [source, Operand::from_number_field(node, Field::Line), Operand::from_number_field(node, Field::Column)]
    }

    /// Returns the scope of a type, a function or a global variable. The default is its compilation unit.
    pub fn require_parent(&mut self, node: &Node) -> Operand<'w> {
        let compile_unit = node.get(Field::Unit).as_node().unwrap_or(self.unit.first_compile_unit);
        let scope = self.require_entity(node.get(Field::Scope), Role::Parent);
        let compile_unit = self.require_entity(Md::Node(compile_unit), Role::CompileUnit);
        Operand::from_entity(scope.or(compile_unit), Placeholder::None)
    }

    /// Accepts a `node` of any kind, so that every entity has a parent.
    pub fn emit_compile_unit(&mut self, node: &Node) -> Entity {
        let [source, ..] = self.require_position(node);
        let language = Number(dwarf::convert_language(node.number(Field::Language)) as u32);
        let operands = [Number(FORMAT_VERSION), Number(self.unit.dwarf_version), source, language];
        self.emit_entity(Debug::DebugCompilationUnit, &operands, EntityKind::Other)
    }

    /// A subprogram is a parent only after its concrete function is emitted, because requiring it here could form a
    /// cycle through its signature.
    pub fn emit_parent_scope(&mut self, id: MdId, node: &Node<'w>) -> Option<Entity> {
        match node.kind {
            NodeKind::CompileUnit => self.require_entity(Md::Node(id), Role::CompileUnit),
            NodeKind::CompositeType if is_record(node) => {
                self.require_entity(Md::Node(id), if self.encoder.is_non_semantic { Role::Pointee } else { Role::Type })
            }
            NodeKind::Namespace | NodeKind::Module => {
                let ([source, line, column], parent) = (self.require_position(node), self.require_parent(node));
                let operands = [source, line, column, parent, Operand::from_string_field(node, Field::Name)];
                Some(self.emit_entity(Debug::DebugLexicalBlock, &operands, EntityKind::Other))
            }
            NodeKind::Subprogram => None,
            _ => self.require_entity(node.get(Field::Scope), Role::Parent),
        }
    }

    /// Returns the operands that function declarations and definitions share.
    fn require_function_operands(&mut self, node: &Node<'w>, flags: u32) -> [Operand<'w>; 8] {
        let ty =
            self.require_entity(node.get(Field::Type), Role::Type).filter(|ty| ty.kind == EntityKind::FunctionType);
        let ([source, line, column], parent) = (self.require_position(node), self.require_parent(node));
        let [name, linkage_name] =
            [Field::Name, Field::LinkageName].map(|field| Operand::from_string_field(node, field));
        let ty = Operand::from_entity(ty, Placeholder::FunctionType);
        [name, ty, source, line, column, parent, linkage_name, Number(flags)]
    }

    pub fn emit_function_declaration(&mut self, node: &Node<'w>) -> Entity {
        let operands = self.require_function_operands(node, dwarf::convert_subprogram_flags(node) & !flag::DEFINITION);
        self.emit_entity(Debug::DebugFunctionDeclaration, &operands, EntityKind::Other)
    }

    /// Emits the concrete function whose code is `symbol`, or the abstract function if that is `None`.
    pub fn emit_function(&mut self, node: &Node<'w>, symbol: Option<Symbol>) -> Entity {
        let common = self.require_function_operands(node, dwarf::convert_subprogram_flags(node) | flag::DEFINITION);
        let declaration = self.require_entity(node.get(Field::Declaration), Role::FunctionDeclaration);
        let code = match symbol {
            _ if self.encoder.is_non_semantic => Salt(symbol.map_or(u64::MAX, |symbol| symbol.0.into())),
            Some(symbol) => Operand::Function(symbol),
            None => Operand::Placeholder(Placeholder::None),
        };
        let mut operands = ArenaVec::from_iter_in(common, self.arena);
        operands.extend([Operand::from_number_field(node, Field::ScopeLine), code]);
        operands.extend(declaration.map(|declaration| Reference(declaration.key)));
        let (key, is_new) = self.intern_instruction(Debug::DebugFunction, &operands);
        if is_new {
            self.queue_template(node, key);
        }
        Entity { key, kind: EntityKind::Other }
    }
}
