//! The attachments of a function and of its instructions.

use super::Decoder;
use crate::bitcode::cursor::Cursor;
use crate::bitcode::metadata::Numbering;
use crate::bitcode::operands::OperandReader;
use crate::bitcode::stream::{Block, RecordVisitor};
use spirant_ir::{Attachment, Result, bail};

const ATTACHMENT: u64 = 11;

struct AttachmentDecoder<'v, 'a, 'd, 'i, 'm> {
    decoder: &'v mut Decoder<'a, 'd, 'i, 'm>,
    numbering: Numbering,
    record_count: u64,
}

impl Decoder<'_, '_, '_, '_> {
    pub(super) fn read_attachments(&mut self, cursor: &mut Cursor, mut block: Block) -> Result<()> {
        let (numbering, record_count) = (self.metadata.numbering(Some(self.function)), self.record_count() as u64);
        let mut visitor = AttachmentDecoder { decoder: self, numbering, record_count };
        while block.visit_records(cursor, &mut visitor)?.is_some() {}
        Ok(())
    }

    /// Attaches to the instruction of the record at `record_index`, or to the function for `None`.
    #[inline(never)]
    fn add_attachment(&mut self, record_index: Option<u64>, attachment: Attachment) -> Result<()> {
        match record_index.map(|index| self.buffers.origins.get_instruction_index(index as usize)) {
            None => self.assembler.attach_to_function(attachment),
            Some(Some(index)) => {
                self.assembler.attach_to_instruction((self.assembler.params().len() + index) as u32, attachment);
            }
            Some(None) => {}
        }
        self.assembler.pool.check_budget(self.arena)
    }
}

impl RecordVisitor for AttachmentDecoder<'_, '_, '_, '_, '_> {
    /// A record consists of pairs of a kind and a node, after the index of an instruction if it has one.
    #[inline(always)]
    fn visit_record(&mut self, code: u64, operands: &mut impl OperandReader) -> Result<()> {
        if code != ATTACHMENT {
            return Ok(());
        }
        let record_index = if operands.remaining_count() % 2 == 1 { Some(operands.read()?) } else { None };
        if let Some(index) = record_index.filter(|&index| index >= self.record_count) {
            bail!(Malformed, "attachment to instruction {index}: expected an index below {}", self.record_count);
        }
        while let Some(kind) = operands.try_read() {
            let kinds = &self.decoder.index.attachment_kinds;
            if let Some(attachment) = kinds.decode_attachment(kind, operands.read()?, self.numbering)? {
                self.decoder.add_attachment(record_index, attachment)?;
            }
        }
        Ok(())
    }
}
