//! The expressions of debug records whose memory a pass has split or moved.
//!
//! Passes can neither read nor create metadata nodes. So an edited expression is a run of metadata operands: the fields
//! of an [`ExpressionEdit`], followed by the original `DIExpression`. The record refers to the first of them.

use bumpalo::Bump;
use spirant_ir::{Body, BodyMetadata, Md, MdId, Ty, Value};

/// How a record differs from the `#dbg_declare` that it derives from. If it is a `#dbg_value`, its value is the
/// contents of the declared memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExpressionEdit {
    /// The offset and the size in bytes of the part that the record describes; `None` for all of the declared memory.
    pub fragment: Option<(u64, u64)>,
    /// The bytes from the record's pointer to that part.
    pub displacement: u64,
}

/// Returns the `DIExpression` of a record's expression operand, and its edit.
#[inline]
pub fn decode_expression(operands: &[Md], operand: Value) -> Option<(MdId, Option<ExpressionEdit>)> {
    match *operands.get(operand.index()..)? {
        [Md::Node(node), ..] => Some((node, None)),
        [Md::Bits(_, displacement), Md::Bits(_, offset), Md::Bits(_, size), Md::Node(node), ..] => {
            Some((node, Some(ExpressionEdit { fragment: (size != 0).then_some((offset, size)), displacement })))
        }
        _ => None,
    }
}

/// Appends edited expressions to the metadata operands of a body.
pub(crate) struct ExpressionEditor<'a> {
    metadata: &'a BodyMetadata<'a>,
    appended: Vec<Md<'a>>,
}

impl<'a> ExpressionEditor<'a> {
    pub fn new(body: &Body<'a>) -> Self {
        Self { metadata: body.metadata, appended: Vec::new() }
    }

    /// Returns the operand for the old expression `operand` after `update`. An invalid expression is unchanged.
    pub fn edit_expression(&mut self, operand: Value, update: impl FnOnce(&mut ExpressionEdit)) -> Value {
        let Some((node, edit)) = decode_expression(self.metadata.operands, operand) else { return operand };
        let (mut edit, index) = (edit.unwrap_or_default(), self.metadata.operands.len() + self.appended.len());
        update(&mut edit);
        let (offset, size) = edit.fragment.unwrap_or_default();
        self.appended.extend([edit.displacement, offset, size].map(|number| Md::Bits(Ty::I64, number)));
        self.appended.push(Md::Node(node));
        Value::metadata(index)
    }

    /// Adds the new operands to the rewritten `body`.
    pub fn finish(self, body: Body<'a>, arena: &'a Bump) -> Body<'a> {
        if self.appended.is_empty() {
            return body;
        }
        let operands = arena.alloc_slice_copy(&[self.metadata.operands, &self.appended].concat());
        Body { metadata: arena.alloc(BodyMetadata { operands, ..*self.metadata }), ..body }
    }
}
