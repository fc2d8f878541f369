//! Metadata operands and debug info. Without [`ReadOptions::debug`](spirant_ir::ReadOptions), debug info is dropped.

use super::Assembler;
use spirant_ir::{DebugLoc, DebugRecord, Flags, Md, Op, Result, Ty, Value, ValueKind, bail, limits};

impl<'a> Assembler<'a, '_, '_> {
    /// Returns an operand for `metadata`.
    #[inline]
    pub fn add_metadata(&mut self, metadata: Md<'a>) -> Result<Value> {
        limits::TABLE_ENTRIES.check(self.metadata.len() as u64)?;
        self.metadata.push(metadata);
        Ok(Value::metadata(self.metadata.len() - 1))
    }

    /// Returns a metadata operand that wraps `values`: `metadata i32 %x`, or a `DIArgList`.
    pub fn wrap_values(&mut self, values: &[Value]) -> Result<Value> {
        self.wrapped_values.push((self.metadata.len(), self.arena.alloc_slice_copy(values)));
        self.add_metadata(Md::Null)
    }

    /// Returns the values of a metadata `operand`. It has none unless it comes from [`wrap_values`](Self::wrap_values).
    pub fn unwrap_values(&self, operand: Value) -> &'a [Value] {
        let wrapped = &self.wrapped_values;
        // The values are nearly always the last entry.
        let last = wrapped.last().filter(|entry| entry.0 == operand.index());
        let search = || wrapped.binary_search_by_key(&operand.index(), |entry| entry.0).ok();
        last.or_else(|| search().map(|index| &wrapped[index])).map_or(&[], |entry| entry.1)
    }

    /// Sets the `!dbg` of the instruction at [`last_origin`](Self::last_origin).
    #[inline]
    pub fn set_location(&mut self, location: DebugLoc) {
        if let Some(origin) = self.last_origin().filter(|_| self.options.debug) {
            if self.len_at_invoke == self.insts.len() {
                return self.set_invoke_location(location);
            }
            if self.locations.capacity() == 0 {
                self.locations.reserve_exact(self.insts.capacity());
            }
            if self.locations.len() != origin as usize {
                self.locations.resize(origin as usize, None);
            }
            self.locations.push(Some(location));
        }
    }

    /// Appends a debug record. Its `operands` are the values, the variable and the expression. Unless the first comes
    /// from [`wrap_values`](Self::wrap_values), the variable's location is unknown.
    pub fn append_debug_record(&mut self, record: DebugRecord, operands: [Value; 3]) -> Result<()> {
        self.drop_instruction();
        if let Some(index) = operands.iter().position(|operand| !matches!(operand.kind(), ValueKind::Metadata(_))) {
            bail!(Invalid, "operand {} of a debug record: expected metadata, found a value", index + 1);
        }
        if self.options.debug {
            let [values, nodes @ ..] = operands;
            self.push_debug_record(record, nodes, self.unwrap_values(values))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn push_debug_record(&mut self, record: DebugRecord, nodes: [Value; 2], values: &[Value]) -> Result<()> {
        let args = match *values {
            [value] => self.arena.alloc_slice_copy(&[nodes[0], nodes[1], value]),
            _ => self.arena.alloc_slice_copy(&[&nodes, values].concat()),
        };
        self.append_allocated(Op::Debug(record), Ty::VOID, Flags::empty(), args).map(drop)
    }

    /// Inserts a debug record before the instruction at [`last_origin`](Self::last_origin), whose value and origin
    /// increase by one. Bitcode stores a debug record after the instruction that it precedes. `nodes` are the variable
    /// and the expression. Requires [`ReadOptions::debug`](spirant_ir::ReadOptions).
    #[inline]
    pub fn insert_debug_record(
        &mut self,
        record: DebugRecord,
        nodes: [Value; 2],
        values: &[Value],
        location: DebugLoc,
    ) -> Result<()> {
        let moved_origin = self.last_origin();
        self.push_debug_record(record, nodes, values)?;
        self.set_location(location);
        let Some(origin) = moved_origin else {
            self.drop_instruction();
            return Ok(());
        };
        let index = origin as usize;
        self.locations.swap(index, index + 1);
        self.insts.swap(index, index + 1);
        (self.insts[index].origin, self.insts[index + 1].origin) = (origin, origin + 1);
        if let Some((_, end)) = self.blocks.last_mut().filter(|block| block.1 == origin + 1) {
            *end += 1;
            self.block_start += 1;
        }
        let call_site = self.call_attributes.iter_mut().rev().take_while(|entry| entry.origin == origin);
        call_site.for_each(|entry| entry.origin += 1);
        if let Some(entry) = self.max_errors.last_mut().filter(|entry| entry.0 == origin) {
            entry.0 += 1;
        }
        Ok(())
    }

    /// Appends the debug record for a call of `llvm.dbg.{suffix}`.
    pub(super) fn append_debug_intrinsic(&mut self, suffix: &[u8], args: &[Value]) -> Result<()> {
        match (suffix, args) {
            (b"declare", &[values, variable, expression]) => {
                self.append_debug_record(DebugRecord::Declare, [values, variable, expression])
            }
            (b"value", &[values, variable, expression] | &[values, _, variable, expression])
            | (b"assign", &[values, variable, expression, ..]) => {
                self.append_debug_record(DebugRecord::Value, [values, variable, expression])
            }
            // Labels, and `llvm.dbg.addr`, which no front end emitted.
            _ => {
                self.drop_instruction();
                Ok(())
            }
        }
    }
}
