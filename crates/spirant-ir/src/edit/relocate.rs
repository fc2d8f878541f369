//! Copies a body to another arena, so that the arena that it was built in can be freed.

use crate::{Body, BodyMetadata, Inst, Md};
use bumpalo::Bump;

impl Body<'_> {
    /// The bytes of the instructions and their operands.
    pub fn code_bytes(&self) -> usize {
        self.insts.iter().map(|inst| size_of::<Inst>() + size_of_val(inst.args)).sum()
    }

    /// Returns a copy that refers only to `arena`.
    pub fn copy_to<'b>(&self, arena: &'b Bump) -> Body<'b> {
        let Self { function, insts, params, blocks, metadata } = *self;
        let copy_inst = |&Inst { op, ty, flags, origin, args }: &Inst| Inst {
            op,
            ty,
            flags,
            origin,
            // For so few operands, a copy of fixed length is faster than `memcpy`.
            args: match *args {
                [first] => arena.alloc([first]),
                [first, second] => arena.alloc([first, second]),
                _ => arena.alloc_slice_copy(args),
            },
        };
        let insts = arena.alloc_slice_fill_iter(insts.iter().map(copy_inst));
        let metadata = arena.alloc(copy_metadata(metadata, arena));
        Body { function, insts, params, blocks: arena.alloc_slice_copy(blocks), metadata }
    }
}

fn copy_metadata<'b>(metadata: &BodyMetadata, arena: &'b Bump) -> BodyMetadata<'b> {
    BodyMetadata {
        function: arena.alloc_slice_copy(metadata.function),
        attachments: arena.alloc_slice_copy(metadata.attachments),
        locations: arena.alloc_slice_copy(metadata.locations),
        inlined_locations: arena.alloc_slice_copy(metadata.inlined_locations),
        operands: arena.alloc_slice_fill_iter(metadata.operands.iter().map(|&operand| copy_operand(operand, arena))),
        call_attributes: arena.alloc_slice_copy(metadata.call_attributes),
        max_errors: arena.alloc_slice_copy(metadata.max_errors),
        names: copy_names(metadata.names, arena),
        block_names: copy_names(metadata.block_names, arena),
        offsets: arena.alloc_slice_copy(metadata.offsets),
    }
}

fn copy_names<'b, K: Copy>(names: &[(K, &[u8])], arena: &'b Bump) -> &'b [(K, &'b [u8])] {
    arena.alloc_slice_fill_iter(names.iter().map(|&(key, name)| (key, &*arena.alloc_slice_copy(name))))
}

fn copy_operand<'b>(operand: Md, arena: &'b Bump) -> Md<'b> {
    match operand {
        Md::String(bytes) => Md::String(arena.alloc_slice_copy(bytes)),
        Md::Null => Md::Null,
        Md::Node(id) => Md::Node(id),
        Md::Bits(ty, bits) => Md::Bits(ty, bits),
        Md::Global(id) => Md::Global(id),
        Md::Other(ty) => Md::Other(ty),
    }
}
