//! Random access to the bytes of an input, from any thread.
//!
//! A large input stays on disk and is read through a [`Window`]. It is never mapped: mapped pages count as resident
//! memory, and truncating a mapped file kills the process.

use spirant_ir::{Error, MemoryBudget, Result, bail, error, limits};
use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

/// A regular file up to this size is read into memory.
const MAX_BUFFERED_FILE_BYTES: u64 = 256 << 10;
/// A stream up to this size stays in memory.
const MAX_BUFFERED_STREAM_BYTES: u64 = 1 << 20;
/// A window reads the minimum after a seek, and doubles the size with each sequential read up to the maximum.
const MIN_READ_BYTES: usize = 4 << 10;
const MAX_READ_BYTES: usize = 64 << 10;

/// An input that can be read at any offset.
#[derive(Debug)]
pub struct Source<'s> {
    storage: Storage<'s>,
    size: u64,
    /// The budget for indexing.
    pub budget: MemoryBudget,
}

#[derive(Debug)]
enum Storage<'s> {
    Bytes(Cow<'s, [u8]>),
    File(Arc<File>),
    /// A file that is open only while a [`Window`] holds it.
    Path {
        path: PathBuf,
        modified: Option<SystemTime>,
        open_file: Mutex<Weak<File>>,
    },
}

impl<'s> Source<'s> {
    /// Bytes in memory, borrowed or owned. They are not copied.
    pub fn from_bytes(bytes: impl Into<Cow<'s, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self::new(bytes.len() as u64, Storage::Bytes(bytes))
    }

    fn new(size: u64, storage: Storage<'s>) -> Self {
        Self { storage, size, budget: MemoryBudget::default() }
    }

    /// Opens the file at `path`, which may also be a named pipe or a device.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        open_file(path.as_ref()).and_then(Self::from_file)
    }

    /// Like [`open`](Self::open), but a regular file takes neither memory nor a descriptor except while it is being
    /// read. It must stay unchanged at `path` for the lifetime of the source.
    pub fn open_on_demand(path: impl AsRef<Path>) -> Result<Self> {
        let (file, metadata) = open_file(path.as_ref())?;
        // A file in /proc has contents although its size is 0.
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::from_file((file, metadata));
        }
        let (path, modified) = (std::path::absolute(path).map_err(read_error)?, metadata.modified().ok());
        Ok(Self::new(metadata.len(), Storage::Path { path, modified, open_file: Mutex::default() }))
    }

    fn from_file((file, metadata): (File, Metadata)) -> Result<Self> {
        match metadata.len() {
            size if metadata.is_file() && size > MAX_BUFFERED_FILE_BYTES => {
                Ok(Self::new(size, Storage::File(file.into())))
            }
            size => Self::read_stream(file, size.min(MAX_BUFFERED_FILE_BYTES) as usize),
        }
    }

    /// Reads `reader` to its end. A long stream is spooled to an unnamed temporary file.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Self::read_stream(reader, 0)
    }

    fn read_stream(mut reader: impl Read, expected_size: usize) -> Result<Self> {
        let mut chunk = Vec::with_capacity(expected_size);
        let mut read_chunk = |chunk: &mut Vec<u8>| {
            chunk.clear();
            reader.by_ref().take(MAX_BUFFERED_STREAM_BYTES).read_to_end(chunk).map_err(read_error)
        };
        if (read_chunk(&mut chunk)? as u64) < MAX_BUFFERED_STREAM_BYTES {
            return Ok(Self::from_bytes(chunk));
        }
        let spool_error =
            |error| error!(Io, "cannot write a temporary file in {} (TMPDIR): {error}", std::env::temp_dir().display());
        let mut file = tempfile::tempfile().map_err(spool_error)?;
        let mut size = 0;
        while !chunk.is_empty() {
            size += chunk.len() as u64;
            limits::INPUT_BYTES.check(size)?;
            file.write_all(&chunk).map_err(spool_error)?;
            read_chunk(&mut chunk)?;
        }
        Ok(Self::new(size, Storage::File(file.into())))
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The memory that the source owns.
    pub fn heap_bytes(&self) -> usize {
        match &self.storage {
            Storage::Bytes(Cow::Owned(bytes)) => bytes.capacity(),
            _ => 0,
        }
    }

    /// Returns the open file; `None` for bytes in memory.
    fn acquire_file(&self) -> Result<Option<Arc<File>>> {
        let (path, modified, cached) = match &self.storage {
            Storage::Bytes(_) => return Ok(None),
            Storage::File(file) => return Ok(Some(Arc::clone(file))),
            Storage::Path { path, modified, open_file } => (path, *modified, open_file),
        };
        let mut cached = cached.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = cached.upgrade() {
            return Ok(Some(file));
        }
        let (file, metadata) = open_file(path)?;
        if (metadata.len(), metadata.modified().ok()) != (self.size, modified) {
            bail!(Io, "the input was modified while it was being read");
        }
        let file = Arc::new(file);
        *cached = Arc::downgrade(&file);
        Ok(Some(file))
    }

    /// Returns a copy of the `len` bytes at `start`.
    pub(crate) fn read_to_vec(&self, start: u64, len: usize) -> Result<Vec<u8>> {
        self.check_range(start, len)?;
        self.budget.check(|| len)?;
        let Some(file) = self.acquire_file()? else { return Window::new(self).read_exact(start, len).map(Vec::from) };
        let mut bytes = vec![0; len];
        read_exact_at(&file, &mut bytes, start).map(|()| bytes).map_err(read_error)
    }

    #[inline]
    fn check_range(&self, start: u64, len: usize) -> Result<()> {
        if start.saturating_add(len as u64) > self.size {
            bail!(Malformed, "truncated input: expected {len} bytes at offset {start}, but the size is {}", self.size);
        }
        Ok(())
    }
}

fn open_file(path: &Path) -> Result<(File, Metadata)> {
    File::open(path).and_then(|file| file.metadata().map(|metadata| (file, metadata))).map_err(read_error)
}

/// One thread's buffered view of a source. It reads ahead, so sequential access takes few system calls.
pub(crate) struct Window<'s> {
    source: &'s Source<'s>,
    /// The bytes at `start`. For a source in memory, all of it.
    bytes: Cow<'s, [u8]>,
    start: u64,
    /// Acquired at the first read.
    file: Option<Arc<File>>,
    /// The budget for the buffer and for what is decoded from it.
    pub budget: MemoryBudget,
}

impl<'s> Window<'s> {
    /// Creates a window without allocating.
    pub fn new(source: &'s Source<'s>) -> Self {
        let bytes = if let Storage::Bytes(bytes) = &source.storage { &**bytes } else { &[] };
        Self { source, bytes: Cow::Borrowed(bytes), start: 0, file: None, budget: source.budget }
    }

    pub fn heap_bytes(&self) -> usize {
        if let Cow::Owned(buffer) = &self.bytes { buffer.capacity() } else { 0 }
    }

    /// Frees a buffer that one large read has grown.
    pub fn shrink_buffer(&mut self) {
        if self.heap_bytes() > 16 * MAX_READ_BYTES {
            self.bytes = Cow::Borrowed(&[]);
        }
    }

    /// Returns the `len` bytes at `start`, or an error if the input ends before them.
    #[inline]
    pub fn read_exact(&mut self, start: u64, len: usize) -> Result<&[u8]> {
        self.source.check_range(start, len)?;
        Ok(&self.read_at_least(start, len)?[..len])
    }

    /// Whether the byte at `offset` is buffered.
    #[inline(always)]
    pub fn contains(&self, offset: u64) -> bool {
        offset.wrapping_sub(self.start) < self.bytes.len() as u64
    }

    /// The eight bytes at `start` as a little-endian integer, if they are buffered.
    #[inline(always)]
    pub fn get_buffered_word(&self, start: u64) -> Option<u64> {
        let offset = usize::try_from(start.wrapping_sub(self.start)).ok()?;
        self.bytes.get(offset..)?.first_chunk().copied().map(u64::from_le_bytes)
    }

    /// Returns all buffered bytes from `start`: at least `len`, unless the input ends first.
    #[inline]
    pub fn read_at_least(&mut self, start: u64, len: usize) -> Result<&[u8]> {
        let size = self.source.size;
        let start = start.min(size);
        if start < self.start || start.saturating_add(len as u64).min(size) > self.start + self.bytes.len() as u64 {
            self.fill_buffer(start, len)?;
        }
        Ok(&self.bytes[(start - self.start) as usize..])
    }

    #[cold]
    fn fill_buffer(&mut self, start: u64, min_len: usize) -> Result<()> {
        if self.file.is_none() {
            self.file = self.source.acquire_file()?;
        }
        let file = self.file.as_deref().expect("a source in memory is buffered entirely");
        let (buffer, previous_start) = (self.bytes.to_mut(), std::mem::replace(&mut self.start, start));
        let is_sequential = (previous_start..=previous_start + (buffer.len() + MIN_READ_BYTES) as u64).contains(&start);
        let read_ahead = if is_sequential { buffer.len().saturating_mul(2) } else { 0 };
        let len = min_len.max(read_ahead.clamp(MIN_READ_BYTES, MAX_READ_BYTES));
        let len = (len as u64).min(self.source.size - start) as usize;
        if len > buffer.capacity() {
            *buffer = Vec::new();
            self.budget.check(|| len)?;
            *buffer = vec![0; len];
        }
        buffer.resize(len, 0);
        read_exact_at(file, buffer, start).map_err(read_error).inspect_err(|_| buffer.clear())
    }
}

fn read_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => error!(Io, "the input was truncated while it was being read"),
        _ => error!(Io, "cannot read the input: {error}"),
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    struct PositionedReader<'f>(&'f File, u64);
    impl Read for PositionedReader<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            std::os::windows::fs::FileExt::seek_read(self.0, buffer, self.1).inspect(|&count| self.1 += count as u64)
        }
    }
    PositionedReader(file, offset).read_exact(buffer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use spirant_ir::ErrorKind;

    fn generate_bytes(len: usize) -> Vec<u8> {
        (0..len).map(|at| (at % 251) as u8).collect()
    }

    #[test]
    fn a_long_stream_is_spooled_and_reads_back_in_any_order() {
        let bytes = generate_bytes(3 * MAX_BUFFERED_STREAM_BYTES as usize + 5);
        let source = Source::from_reader(&bytes[..]).unwrap();
        assert_eq!((source.size(), source.heap_bytes()), (bytes.len() as u64, 0));
        let mut window = Window::new(&source);
        for (start, len) in [(0, 10), (4090, 100), (2_000_000, 200_000), (7, 0), (bytes.len() - 3, 3)] {
            assert_eq!(window.read_exact(start as u64, len).unwrap(), &bytes[start..][..len]);
        }
        assert_eq!(window.read_exact(source.size() - 3, 4).unwrap_err().kind(), ErrorKind::Malformed);
        assert_eq!(window.read_at_least(source.size() - 3, 4).unwrap().len(), 3);
    }

    #[test]
    fn an_on_demand_file_is_open_only_during_reads_and_must_not_change() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(b"abcdef").unwrap();
        let source = Source::open_on_demand(file.path()).unwrap();
        let Storage::Path { open_file, .. } = &source.storage else { panic!("{source:?}") };
        let mut window = Window::new(&source);
        assert_eq!(window.read_exact(2, 3).unwrap(), b"cde");
        assert_eq!(open_file.lock().unwrap().strong_count(), 1);
        drop(window);
        assert_eq!(open_file.lock().unwrap().strong_count(), 0);
        file.write_all(b"g").unwrap();
        assert_eq!(source.read_to_vec(0, 1).unwrap_err().message(), "the input was modified while it was being read");
    }

    #[test]
    fn a_truncated_file_is_an_error() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&generate_bytes(2 * MAX_BUFFERED_FILE_BYTES as usize)).unwrap();
        let source = Source::open(file.path()).unwrap();
        file.as_file().set_len(100).unwrap();
        let error = Window::new(&source).read_exact(MAX_BUFFERED_FILE_BYTES, 8).unwrap_err();
        assert_eq!(error.message(), "the input was truncated while it was being read");
    }
}
