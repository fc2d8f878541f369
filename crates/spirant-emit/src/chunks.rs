//! Copies the parts of a module to its output in aligned chunks, which a file system caches in large pages.

use std::io::Write;
use std::sync::mpsc;
use std::thread;

use crate::{Fault, IoPlace};

/// The maximum size of one append to a buffer, and of one file access.
pub(crate) const CHUNK_BYTES: usize = 64 << 10;
/// Chunks that pass between threads are larger, because each may need a system call to wake the other thread.
const READ_AHEAD_CHUNK_BYTES: usize = 256 << 10;
const READ_AHEAD_CHUNK_COUNT: usize = 3;

/// Takes a filled chunk, and returns a buffer for the next one.
type ExchangeChunk<'e> = &'e mut dyn FnMut(Vec<u8>) -> Result<Vec<u8>, Fault>;

/// Collects bytes into chunks.
pub(crate) struct ChunkWriter<'e> {
    buffer: Vec<u8>,
    filled_bytes: usize,
    exchange_chunk: ExchangeChunk<'e>,
}

impl ChunkWriter<'_> {
    /// Appends `byte_count` bytes. `read_at` fills a slice with the bytes from an offset onwards.
    pub(crate) fn copy_bytes(
        &mut self,
        byte_count: u64,
        read_at: impl Fn(u64, &mut [u8]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut offset = 0;
        while offset < byte_count {
            if self.filled_bytes == self.buffer.len() {
                self.flush_chunk()?;
            }
            let length = (byte_count - offset).min((self.buffer.len() - self.filled_bytes) as u64) as usize;
            read_at(offset, &mut self.buffer[self.filled_bytes..][..length])?;
            self.filled_bytes += length;
            offset += length as u64;
        }
        Ok(())
    }

    /// Only the last chunk may be incomplete.
    fn flush_chunk(&mut self) -> Result<(), Fault> {
        self.buffer.truncate(std::mem::take(&mut self.filled_bytes));
        self.buffer = (self.exchange_chunk)(std::mem::take(&mut self.buffer))?;
        Ok(())
    }
}

/// Appends the contents of the output to a [`ChunkWriter`].
pub(crate) type ProduceBytes<'p> = &'p (dyn Fn(&mut ChunkWriter) -> Result<(), Fault> + Sync);

fn fill_chunks(chunk_bytes: usize, produce_bytes: ProduceBytes, exchange_chunk: ExchangeChunk) -> Result<(), Fault> {
    let mut writer = ChunkWriter { buffer: vec![0; chunk_bytes], filled_bytes: 0, exchange_chunk };
    produce_bytes(&mut writer)?;
    writer.flush_chunk()
}

fn write_chunk(out: &mut dyn Write, chunk: Vec<u8>) -> Result<Vec<u8>, Fault> {
    out.write_all(&chunk).map(|()| chunk).map_err(IoPlace::Output.into_error_mapper())
}

/// Writes the bytes of `produce_bytes` to `out`.
pub(crate) fn write_chunks(out: &mut dyn Write, produce_bytes: ProduceBytes) -> Result<(), Fault> {
    fill_chunks(CHUNK_BYTES, produce_bytes, &mut |chunk| write_chunk(out, chunk))
}

/// Like [`write_chunks`], with `produce_bytes` on a second thread if one can be started.
pub(crate) fn write_chunks_with_read_ahead(out: &mut dyn Write, produce_bytes: ProduceBytes) -> Result<(), Fault> {
    thread::scope(|scope| {
        let ((filled_sender, filled_receiver), (empty_sender, empty_receiver)) = (mpsc::channel(), mpsc::channel());
        let run_producer = move || {
            // A channel is closed only after a failed write, whose fault takes precedence.
            fill_chunks(READ_AHEAD_CHUNK_BYTES, produce_bytes, &mut |chunk| {
                filled_sender.send(chunk).ok().and_then(|()| empty_receiver.recv().ok()).ok_or(Fault::Closed)
            })
        };
        let Ok(producer) = thread::Builder::new().spawn_scoped(scope, run_producer) else {
            return write_chunks(out, produce_bytes);
        };
        (1..READ_AHEAD_CHUNK_COUNT).for_each(|_| _ = empty_sender.send(vec![0; READ_AHEAD_CHUNK_BYTES]));
        for chunk in filled_receiver {
            _ = empty_sender.send(write_chunk(out, chunk)?);
        }
        producer.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
    })
}
