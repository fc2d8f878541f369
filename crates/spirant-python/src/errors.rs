//! Converts an error of the library to `spirant.Error`.

use pyo3::prelude::*;

pyo3::import_exception!(spirant, Error);

pub(crate) fn convert_error(error: &spirant::Error) -> PyErr {
    let (place, source) = (error.place().clone(), error.place().source.as_ref());
    let (line, column) = source.map(|source| (source.line, source.column)).unzip();
    // Each field of `Options` is the keyword argument of the same name.
    let (message, kind) = (error.to_string().replace("Options::", ""), format!("{:?}", error.kind()));
    Error::new_err((message, kind, place.file, line, column, place.symbol, place.instruction, place.debug_location))
}
