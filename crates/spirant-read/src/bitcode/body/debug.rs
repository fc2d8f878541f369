//! Debug locations, debug records, and metadata operands.

use super::Decoder;
use crate::bitcode::metadata::MetadataEntry;
use spirant_ir::{ArenaVec, DebugLoc, DebugRecord, Md, Result, Ty, Value, bail};

pub(super) const SAME_LOCATION: u64 = 33;
pub(super) const LOCATION: u64 = 35;
pub(super) const VALUE: u64 = 61;
const DECLARE: u64 = 62;
/// A value record whose location operand is a value instead of metadata.
const SIMPLE_VALUE: u64 = 64;
pub(super) const LABEL: u64 = 65;
pub(super) const DECLARE_VALUE: u64 = 66;

impl Decoder<'_, '_, '_, '_> {
    /// Sets the location of the most recent instruction from the operands of a DEBUG_LOC record.
    #[inline(never)]
    pub(super) fn decode_location(&mut self, [line, column, scope, inlined_at]: [u64; 4]) -> Result<()> {
        let numbering = self.metadata.numbering(Some(self.function));
        let to_id = |reference: u64| reference.checked_sub(1).map(|number| numbering.to_id(number)).transpose();
        let (line, column, inlined_at) = (line as u32, column as u32, to_id(inlined_at)?);
        self.location = to_id(scope)?.map(|scope| DebugLoc { line, column, scope, inlined_at });
        self.repeat_location();
        Ok(())
    }

    /// Gives the most recent instruction the most recent location.
    #[inline(never)]
    pub(super) fn repeat_location(&mut self) {
        if let Some(location) = self.location {
            self.assembler.set_location(location);
        }
    }

    /// Inserts a debug record before the most recent instruction.
    #[inline(never)]
    pub(super) fn decode_debug_record(&mut self, code: u64, operands: [u64; 4]) -> Result<()> {
        let [location, variable, expression, values] = operands;
        // The record precedes the call of an `invoke`.
        let invoke_destination = self.assembler.pop_invoke_branch();
        let location = self.metadata.read_location(self.function, location, self.arena)?;
        let simple_value;
        let values = if code == SIMPLE_VALUE {
            let id = self.values.to_absolute(values);
            let Some(entry) = self.values.get(id) else { bail!(Malformed, "value {id} is not defined") };
            simple_value = [self.get_wrapped_value(id, entry.ty)?];
            &simple_value
        } else {
            self.decode_metadata_operand(values).map(|operand| self.assembler.unwrap_values(operand))?
        };
        let numbering = self.metadata.numbering(Some(self.function));
        let mut add_node = |number| self.assembler.add_metadata(Md::Node(numbering.to_id(number)?));
        let nodes = [add_node(variable)?, add_node(expression)?];
        let record = if code == DECLARE { DebugRecord::Declare } else { DebugRecord::Value };

        let moved_origin = self.assembler.last_origin();
        self.assembler.insert_debug_record(record, nodes, values, location)?;
        if let Some(destination) = invoke_destination {
            self.assembler.append_invoke_branch(destination)?;
        }
        self.buffers.origins.add_inserted_record(self.assembler.inst_count());
        if let (Some(origin), Some(result)) = (moved_origin, self.values.inner.last_mut())
            && result.value == Value::inst(origin as usize)
        {
            result.value = Value::inst(origin as usize + 1);
        }
        Ok(())
    }

    /// Returns the operand for the metadata with this `number`.
    pub(super) fn decode_metadata_operand(&mut self, number: u64) -> Result<Value> {
        let numbers = match self.metadata.read_entry(Some(self.function), number, self.arena)? {
            MetadataEntry::Operand(metadata) => return self.assembler.add_metadata(metadata),
            MetadataEntry::Value { ty, id } => {
                let value = self.get_wrapped_value(id, self.index.types.get(ty)?)?;
                return self.assembler.wrap_values(&[value]);
            }
            MetadataEntry::ArgList(numbers) => numbers,
        };
        let mut values = ArenaVec::with_capacity_in(numbers.len(), self.arena);
        for &number in numbers {
            let MetadataEntry::Value { ty, id } = self.metadata.read_entry(Some(self.function), number, self.arena)?
            else {
                bail!(Invalid, "operand {} of DIArgList: expected a value, found other metadata", values.len() + 1);
            };
            values.push(self.get_wrapped_value(id, self.index.types.get(ty)?)?);
        }
        self.assembler.wrap_values(&values)
    }

    /// A value inside metadata. Each debug record moves the most recent instruction, so that becomes a forward
    /// reference.
    #[inline]
    fn get_wrapped_value(&mut self, id: u64, ty: Ty) -> Result<Value> {
        let value = self.get_value(id, ty)?;
        let may_move = self.assembler.last_origin().is_some_and(|origin| value == Value::inst(origin as usize));
        if may_move { self.assembler.add_forward_reference(id as u32, ty) } else { Ok(value) }
    }
}
