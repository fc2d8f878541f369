//! Temporary files for section contents. They are anonymous, so they disappear however the process exits.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Fault, IoPlace};

/// The operating system serializes writes to one file, so concurrent writers get separate files, up to this many.
const MAX_FILE_COUNT: usize = 8;

/// A byte range of one temporary file.
#[derive(Clone)]
pub(crate) struct Extent {
    pub(crate) file_index: usize,
    pub(crate) range: Range<u64>,
}

struct SpillFile {
    file: File,
    /// The file's cursor, which saves a seek before sequential accesses.
    position: u64,
    written_bytes: u64,
}

impl SpillFile {
    fn seek_to(&mut self, offset: u64, byte_count: usize) -> io::Result<&mut File> {
        if std::mem::replace(&mut self.position, offset + byte_count as u64) != offset {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        Ok(&mut self.file)
    }
}

fn lock_file(file: &Mutex<SpillFile>) -> MutexGuard<'_, SpillFile> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fills a reserved extent sequentially, on any thread.
pub(crate) struct ExtentWriter {
    file: Arc<Mutex<SpillFile>>,
    offset: u64,
}

impl ExtentWriter {
    pub(crate) fn write_bytes(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let mut file = lock_file(&self.file);
        let result = file.seek_to(self.offset, bytes.len()).and_then(|file| file.write_all(bytes));
        result.map_err(IoPlace::Temporary.into_error_mapper())?;
        file.written_bytes += bytes.len() as u64;
        self.offset += bytes.len() as u64;
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct SpillFiles {
    /// Each file, and the number of bytes that are reserved in it.
    files: Vec<(Arc<Mutex<SpillFile>>, u64)>,
}

impl SpillFiles {
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Reserves `byte_count` bytes at the end of a file, preferably one that has no other writer.
    pub(crate) fn reserve_extent(&mut self, byte_count: usize) -> Result<(Extent, ExtentWriter), Fault> {
        let get_writer_count = |index: usize| Arc::strong_count(&self.files[index].0) - 1;
        let file_index = match (0..self.files.len()).min_by_key(|&index| get_writer_count(index)) {
            Some(index) if get_writer_count(index) < 2 || self.files.len() == MAX_FILE_COUNT => index,
            _ => {
                let file = tempfile::tempfile().map_err(IoPlace::Temporary.into_error_mapper())?;
                self.files.push((Arc::new(Mutex::new(SpillFile { file, position: 0, written_bytes: 0 })), 0));
                self.files.len() - 1
            }
        };
        let (file, reserved_bytes) = &mut self.files[file_index];
        let offset = std::mem::replace(reserved_bytes, *reserved_bytes + byte_count as u64);
        Ok((Extent { file_index, range: offset..*reserved_bytes }, ExtentWriter { file: Arc::clone(file), offset }))
    }

    /// Whether every reserved extent has been written.
    pub(crate) fn is_complete(&self) -> bool {
        self.files.iter().all(|(file, reserved_bytes)| lock_file(file).written_bytes == *reserved_bytes)
    }

    pub(crate) fn read_bytes(&self, file_index: usize, offset: u64, bytes: &mut [u8]) -> Result<(), Fault> {
        let mut file = lock_file(&self.files[file_index].0);
        let result = file.seek_to(offset, bytes.len()).and_then(|file| file.read_exact(bytes));
        result.map_err(IoPlace::Temporary.into_error_mapper())
    }
}
