//! `spirant._native`, the extension module of the Python package. The package adds the conveniences, in Python.

#![cfg(feature = "python")]

mod errors;
mod options;

use errors::convert_error;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use spirant::Input;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// One module of IR: its bytes, or the path of its file.
#[derive(FromPyObject)]
enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

impl Source {
    fn open_input(&self) -> spirant::Result<Input<'_>> {
        match self {
            Self::Bytes(bytes) => Ok(Input::from_bytes(&**bytes)),
            Self::Path(path) => Input::open_on_demand(path),
        }
    }
}

#[pyclass(frozen, module = "spirant._native")]
struct Library(spirant::Library<'static>);

#[pymethods]
impl Library {
    #[new]
    fn new(py: Python<'_>, source: Source, options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let options = options::parse_options(options)?;
        let index_library = || {
            let input = match &source {
                Source::Bytes(bytes) => Input::from_bytes(bytes.to_vec()),
                Source::Path(path) => Input::open(path)?,
            };
            spirant::Library::with_options(input, &options)
        };
        py.detach(index_library).map(Self).map_err(|error| convert_error(&error))
    }
}

#[pyclass(frozen, module = "spirant._native")]
struct Translator(Mutex<spirant::Translator>);

#[pymethods]
impl Translator {
    #[new]
    fn new(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        Ok(Self(Mutex::new(spirant::Translator::new(options::parse_options(options)?))))
    }

    /// Returns the SPIR-V, and the report as JSON.
    fn link(&self, py: Python<'_>, sources: Vec<Source>, libraries: Vec<Py<Library>>) -> PyResult<(Vec<u8>, String)> {
        // The lock is taken without the GIL, which its holder needs in order to return.
        let link_inputs = || {
            let inputs = sources.iter().map(Source::open_input).collect::<spirant::Result<Vec<_>>>()?;
            let libraries: Vec<_> = libraries.iter().map(|library| &library.get().0).collect();
            let mut spirv = Vec::new();
            let report = self.0.lock().unwrap_or_else(PoisonError::into_inner).link(inputs, &libraries, &mut spirv)?;
            Ok((spirv, report.to_json()))
        };
        py.detach(link_inputs).map_err(|error| convert_error(&error))
    }
}

/// Runs the `spirant` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| spirant_cli::run_command(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Library, Translator, run_command};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
