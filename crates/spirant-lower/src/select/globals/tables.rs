//! Streams the initializer of a large numeric table, such as the weights of a model.
//!
//! A table is emitted as arrays of 16-bit words, whatever its type. It then needs at most 65,536 scalar constants and
//! one id for each chunk, and its chunks can go to different fragments.

use crate::select::globals::GlobalEmitter;
use crate::tables::CHUNK_LENGTH;
use spirant_emit::spirv::Op;
use spirant_emit::{Id, Section};
use spirant_ir::{Compound, Result, Ty, decode_little_endian};
use spirant_passes::SyntheticSymbol;

/// The chunks of one fragment. More would take memory; fewer would declare the scalar constants more often.
const CHUNKS_PER_FRAGMENT: u64 = 32;

impl GlobalEmitter<'_, '_> {
    /// Emits some chunks of the current variable, from the index `first_chunk`, if it is a table. Returns the index of
    /// the next chunk, or `None` if there are no more.
    pub fn emit_table_chunks(&mut self, first_chunk: u64) -> Result<Option<u64>> {
        let Some(table) = self.session.get_table(self.symbol) else { return Ok(None) };
        let (pool, element_size) = (&self.module.pool, table.element.bits() as usize / 8);
        let end = table.chunk_count().min(first_chunk + CHUNKS_PER_FRAGMENT);
        let constants = self.arena.alloc_slice_fill_copy(1 << table.element.bits(), None);
        let (mut bytes, mut ids) = (Vec::new(), Vec::new());
        for chunk in first_chunk..end {
            let length = CHUNK_LENGTH.min(table.length - chunk * CHUNK_LENGTH);
            bytes.clear();
            bytes.resize(length as usize * element_size, 0);
            pool.copy_constant_bytes(
                table.initializer,
                chunk * CHUNK_LENGTH * element_size as u64,
                &mut bytes,
                &mut |_, _| {},
            );
            ids.clear();
            for element in bytes.chunks_exact(element_size) {
                let number = decode_little_endian(element) as usize;
                ids.push(match constants[number] {
                    Some(id) => id,
                    None => *constants[number].insert(self.declare_number(table.element, number as u64)?),
                });
            }
            let ty = self.pool.array(table.element, length)?;
            let (ty, id) = (self.get_memory_type(ty)?, self.get_chunk_id(chunk));
            self.out.inst(Section::Globals, Op::ConstantComposite, |o| _ = o.ids(&[ty, id]).ids(&ids));
            self.check_fault()?;
        }
        Ok((end < table.chunk_count()).then_some(end))
    }

    /// Joins the chunks of a table to its initializer, which has the type `stored`.
    pub fn declare_table_initializer(&mut self, table: crate::tables::Table, stored: Ty) -> Result<Id> {
        let mut ids: Vec<_> = (0..table.chunk_count()).map(|chunk| self.get_chunk_id(chunk)).collect();
        let Some(Compound::Struct { members: &[full_chunks, ..], .. }) = self.pool.compound(stored) else {
            return Ok(ids[0]);
        };
        let last_chunk = ids.split_off((table.length / CHUNK_LENGTH) as usize);
        let full_chunks = self.get_memory_type(full_chunks).map(|ty| self.declare_composite(ty, &ids))?;
        let ty = self.get_memory_type(stored)?;
        Ok(self.declare_composite(ty, &[&[full_chunks], &last_chunk[..]].concat()))
    }

    fn get_chunk_id(&mut self, chunk: u64) -> Id {
        let symbol = self.session.synthetic_symbols.intern(SyntheticSymbol::TableChunk(self.symbol, chunk as u32));
        self.out.symbol(symbol.0)
    }
}
