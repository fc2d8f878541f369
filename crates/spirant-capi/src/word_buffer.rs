//! Collects the output as aligned words, so that it need not be copied for C.

use std::io::{self, Write};

#[derive(Default)]
pub(crate) struct WordBuffer {
    words: Vec<u32>,
    bytes: usize,
}

impl WordBuffer {
    /// The words, in the host's byte order.
    pub fn into_words(mut self) -> Vec<u32> {
        self.words.iter_mut().for_each(|word| *word = u32::from_le(*word));
        self.words
    }
}

impl Write for WordBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.bytes + bytes.len();
        // A failed allocation must not abort the host.
        self.words.try_reserve(end.div_ceil(4) - self.words.len())?;
        self.words.resize(end.div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut self.words)[self.bytes..end].copy_from_slice(bytes);
        self.bytes = end;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
