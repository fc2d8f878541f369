//! `DIExpression`. An expression that SPIR-V's ten operations cannot represent is marked as inexact, never simplified.

use super::emitter::{Expression, FunctionEmitter, Instance};
use crate::debug::dwarf::operation::{CONSTU, DEREF, LLVM_ARG, LLVM_FRAGMENT, PLUS_UCONST, SUPPORTED, SWAP, XDEREF};
use crate::debug::encoder::Word;
use bumpalo::Bump;
use spirant_emit::spirv::OpenclDebuginfo100Op as Debug;
use spirant_ir::{ArenaVec, MdId, Node, NodeKind, Result};
use spirant_passes::debug_expressions::ExpressionEdit;

/// LLVM's optimizer discards longer expressions.
const MAX_EXPRESSION_LENGTH: usize = 256;

/// Removes the first operation from `elements` if SPIR-V supports it. Returns its SPIR-V words and their count.
fn take_operation(elements: &mut &[u64]) -> Option<([u32; 3], usize)> {
    let (&code, remaining) = elements.split_first()?;
    let index = SUPPORTED.iter().position(|&(supported_code, _)| supported_code == code)?;
    let (operands, remaining) = remaining.split_at_checked(SUPPORTED[index].1)?;
    let mut words = [index as u32; 3];
    for (word, &operand) in words[1..].iter_mut().zip(operands) {
        *word = operand.try_into().ok()?;
    }
    *elements = remaining;
    Some((words, 1 + operands.len()))
}

fn is_representable(mut elements: &[u64]) -> bool {
    while take_operation(&mut elements).is_some() {}
    elements.is_empty()
}

/// Returns the operations of a `DIExpression`, and its fragment operation, which may be empty.
fn split_expression<'a>(node: &Node, arena: &'a Bump) -> Option<(&'a [u64], &'a [u64])> {
    let elements = &*arena.alloc_slice_fill_iter(node.operands.iter().map(|element| element.as_bits().unwrap_or(0)));
    // A SPIR-V record has one value, which is on the stack initially.
    let elements = elements.strip_prefix(&[LLVM_ARG, 0]).unwrap_or(elements);
    let fragment_length = if matches!(elements, [.., LLVM_FRAGMENT, _, _]) { 3 } else { 0 };
    (node.kind == NodeKind::Expression).then(|| elements.split_at(elements.len() - fragment_length))
}

impl FunctionEmitter<'_, '_> {
    /// Returns the expression `id`, followed by a `Deref` if `is_indirect`.
    pub fn emit_expression(&mut self, id: MdId, is_indirect: bool, arena: &mut Bump) -> Result<Option<Expression>> {
        if let Some(&expression) = self.tables.expressions.get(&(id, is_indirect)) {
            return Ok(expression);
        }
        arena.reset();
        let dereference: &[u64] = if is_indirect { &[DEREF] } else { &[] };
        let expression = split_expression(&self.read_new_node(id, arena)?, arena)
            .map(|(body, fragment)| self.declare_expression(Some([body, dereference]), fragment, arena));
        self.tables.expressions.insert((id, is_indirect), expression);
        Ok(expression)
    }

    /// Returns the expression `id` of a `#dbg_declare` after `edit`. Unless `is_declared`, it applies to the contents of
    /// the memory.
    #[inline(never)]
    pub fn emit_edited_expression(
        &mut self,
        id: MdId,
        edit: ExpressionEdit,
        is_declared: bool,
        arena: &mut Bump,
    ) -> Result<Option<Expression>> {
        if let Some(&expression) = self.tables.edited_expressions.get(&(id, edit, is_declared)) {
            return Ok(expression);
        }
        arena.reset();
        let expression = split_expression(&self.read_new_node(id, arena)?, arena).map(|(body, mut fragment)| {
            // clang gives the address space of the memory, which the edit makes obsolete.
            let body = if matches!(body, [CONSTU, _, SWAP, XDEREF, ..]) { &body[4..] } else { body };
            if let Some((offset, size)) = edit.fragment.filter(|_| body.is_empty()) {
                let first_bit = fragment.get(1).map_or(0, |&bit| bit).saturating_add(offset.saturating_mul(8));
                fragment = arena.alloc([LLVM_FRAGMENT, first_bit, size.saturating_mul(8)]);
            }
            let displacement: &[u64] = if edit.displacement == 0 { &[] } else { &[PLUS_UCONST, edit.displacement] };
            // Any other operation computes with the address of the whole memory.
            let is_exact = body.is_empty() || is_declared && edit.fragment.is_none();
            self.declare_expression(is_exact.then_some([displacement, body]), fragment, arena)
        });
        self.tables.edited_expressions.insert((id, edit, is_declared), expression);
        Ok(expression)
    }

    /// Declares the concatenation of `parts` and `fragment`; only `fragment` if `parts` is missing or unrepresentable.
    fn declare_expression(&mut self, parts: Option<[&[u64]; 2]>, fragment: &[u64], arena: &Bump) -> Expression {
        let is_valid = |part: &[u64]| part.len() <= MAX_EXPRESSION_LENGTH && is_representable(part);
        let parts = parts.filter(|parts| parts.iter().all(|part| is_valid(part)) && is_valid(fragment));
        let (mut operations, is_exact) = (ArenaVec::new_in(arena), parts.is_some());
        for mut part in parts.into_iter().flatten().chain([fragment]) {
            while let Some((words, word_count)) = take_operation(&mut part) {
                let operands = words.map(|word| self.encode_number(word));
                operations.push(Word::Id(self.emit_entity(
                    Instance::Abstract,
                    Debug::DebugOperation,
                    &operands[..word_count],
                )));
            }
        }
        Expression { id: self.emit_entity(Instance::Abstract, Debug::DebugExpression, &operations), is_exact }
    }
}
