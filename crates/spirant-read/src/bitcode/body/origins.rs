//! Maps the index of an instruction record to the index of its instruction. Only the exceptions are stored.

/// Both lists hold record indices in ascending order.
#[derive(Default)]
pub(super) struct OriginMap {
    /// The records that produced no instruction.
    dropped: Vec<u32>,
    /// For each inserted instruction, which is a debug record or the call of an `invoke`: the record that it precedes.
    inserted: Vec<u32>,
}

impl OriginMap {
    pub fn clear(&mut self) {
        self.dropped.clear();
        self.inserted.clear();
    }

    /// The number of instruction records that produced `inst_count` instructions.
    pub fn record_count(&self, inst_count: usize) -> usize {
        inst_count + self.dropped.len() - self.inserted.len()
    }

    /// Records that the current record is dropped, after `inst_count` instructions.
    pub fn add_dropped_record(&mut self, inst_count: usize) {
        self.dropped.push(self.record_count(inst_count) as u32);
    }

    /// Records that an instruction was inserted before the most recent record, giving `inst_count` instructions.
    pub fn add_inserted_record(&mut self, inst_count: usize) {
        self.inserted.push(self.record_count(inst_count - 1).saturating_sub(1) as u32);
    }

    /// The index of the instruction of the record at `index`, not counting parameters; `None` if it was dropped.
    pub fn get_instruction_index(&self, index: usize) -> Option<usize> {
        let dropped_before = self.dropped.binary_search(&(index as u32)).err()?;
        Some(index - dropped_before + self.inserted.partition_point(|&other| other as usize <= index))
    }
}
