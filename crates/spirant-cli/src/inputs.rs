//! Opens the inputs and libraries that the command line names.

use crate::Failure;
use crate::output::is_standard_stream;
use spirant::{Input, Library, Options};
use std::io;
use std::path::{Path, PathBuf};

/// Opens one of `file_count` files, or standard input for `-`.
pub fn open_input(path: &Path, file_count: usize) -> spirant::Result<Input<'static>> {
    const MAX_OPEN_FILES: usize = 4;
    if is_standard_stream(path) {
        Ok(Input::from_reader(io::stdin().lock())?.named("<stdin>"))
    } else if file_count > MAX_OPEN_FILES {
        Input::open_on_demand(path)
    } else {
        Input::open(path)
    }
}

pub fn open_libraries(paths: &[PathBuf], options: &Options) -> spirant::Result<Vec<Library<'static>>> {
    let inputs = paths.iter().map(|path| open_input(path, paths.len())).collect::<spirant::Result<Vec<_>>>()?;
    Library::index_all(inputs, options)
}

pub fn check_standard_input(paths: &[&Path]) -> Result<(), Failure> {
    match paths.iter().filter(|path| is_standard_stream(path)).count() {
        ..2 => Ok(()),
        count => Err(format!("standard input can be read only once, but `-` is given {count} times").into()),
    }
}
