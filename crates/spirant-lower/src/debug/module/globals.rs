//! Global variables.

use super::entities::{Operand, Placeholder, Storage};
use super::graph::{Entity, EntityKind, Role, Writer};
use crate::Symbol;
use crate::debug::dwarf::flag;
use crate::debug::dwarf::operation::{CONSTU, STACK_VALUE, SWAP, XDEREF};
use spirant_emit::spirv::OpenclDebuginfo100Op as Debug;
use spirant_ir::{Field, Node, NodeKind, Result};

/// Returns the storage that the `DIExpression` of a global variable describes. `symbol` is the variable, if emitted.
fn evaluate_storage(expression: &Node, symbol: Option<Symbol>) -> Storage {
    let elements = [0, 1, 2, 3].map(|index| expression.operand(index).as_bits().unwrap_or(0));
    match (expression.operands.len(), elements) {
        // Clang encodes the address space in the second form.
        (0, _) | (4, [CONSTU, _, SWAP, XDEREF]) => symbol.map_or(Storage::Unknown, Storage::Variable),
        (3, [CONSTU, bits, STACK_VALUE, _]) => Storage::Constant(bits),
        _ => Storage::Unknown,
    }
}

impl Writer<'_> {
    /// Emits a `DIGlobalVariableExpression`, unless its variable has been emitted.
    pub fn emit_global_variable(
        &mut self,
        variable_expression: &Node,
        symbol: Option<Symbol>,
    ) -> Result<Option<Entity>> {
        let node = &self.read_node(variable_expression.get(Field::Var))?;
        if node.kind != NodeKind::GlobalVariable {
            return Ok(None);
        }
        let storage = evaluate_storage(&self.read_node(variable_expression.get(Field::Expr))?, symbol);
        let ty = Operand::from_entity(self.require_entity(node.get(Field::Type), Role::Type), Placeholder::Type);
        let ([source, line, column], parent) = (self.require_position(node), self.require_parent(node));
        let get_flag = |field, flag| if node.number(field) == 0 { 0 } else { flag };
        let flags = get_flag(Field::IsLocal, flag::LOCAL) | get_flag(Field::IsDefinition, flag::DEFINITION);
        let [name, linkage_name] =
            [Field::Name, Field::LinkageName].map(|field| Operand::from_string_field(node, field));
        let operands =
            [name, ty, source, line, column, parent, linkage_name, Operand::Storage(storage), Operand::Number(flags)];
        Ok(Some(self.emit_entity(Debug::DebugGlobalVariable, &operands, EntityKind::Other)))
    }
}
