//! Opens and indexes inputs and libraries.

use crate::Options;
use crate::triple::Triple;
use spirant_ir::{Error, MemoryBudget, Result, verify};
use spirant_read::Source;
use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

/// One module of LLVM IR, as bitcode or text. The format is detected from the content.
pub struct Input<'a> {
    name: Option<String>,
    source: Source<'a>,
}

impl<'a> Input<'a> {
    /// IR in memory, borrowed or owned.
    pub fn from_bytes(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name: None, source: Source::from_bytes(bytes) }
    }

    /// IR in a file. A large file is never held in memory as a whole, so it must not change until the translation ends.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_opened(path.as_ref(), Source::open(&path))
    }

    /// Like [`open`](Self::open), for a link of many files: a regular file takes neither a buffer nor a file descriptor
    /// except while it is being read. It must stay unchanged at `path` until the translation ends.
    pub fn open_on_demand(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_opened(path.as_ref(), Source::open_on_demand(&path))
    }

    fn from_opened(path: &Path, source: Result<Source<'a>>) -> Result<Self> {
        let name = Some(path.display().to_string());
        Ok(Self { source: source.map_err(|error| add_file_name(error, name.as_deref()))?, name })
    }

    /// IR from a stream, which is read to its end now. A long one goes to a temporary file.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Ok(Self { name: None, source: Source::from_reader(reader)? })
    }

    /// Sets the name of the input in error messages.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// `pointer_bits` overrides the triple of a module that has no data layout.
    pub(crate) fn index(self, pointer_bits: Option<u32>, budget: MemoryBudget) -> Result<Indexed<'a>> {
        let Self { name, mut source } = self;
        source.budget = budget;
        let read = spirant_read::read(source, pointer_bits).and_then(|mut ir| {
            spirant_passes::dialects::upgrade_module(&mut *ir)?;
            verify::module(ir.module()).map(|()| ir)
        });
        Ok(Indexed { ir: read.map_err(|error| add_file_name(error, name.as_deref()))?, name })
    }
}

pub(crate) fn add_file_name(error: Error, name: Option<&str>) -> Error {
    error.located(|location| location.file = name.map(String::from))
}

/// An input whose module is read and verified.
pub(crate) struct Indexed<'a> {
    pub name: Option<String>,
    pub ir: Box<dyn spirant_ir::Input + Send + 'a>,
}

/// A module that defines the undefined symbols of a link, builtins included. It is indexed once, and can
/// then serve any number of translations on any number of threads. Only reachable functions are decoded.
pub struct Library<'a>(pub(crate) Indexed<'a>);

impl<'a> Library<'a> {
    /// Indexes an input.
    pub fn new(input: Input<'a>) -> Result<Self> {
        Self::with_options(input, &Options::default())
    }

    /// Indexes an input within the options' [`memory_limit`](Options::memory_limit). Their [`triple`](Options::triple)
    /// gives the width of pointers if the input has no data layout.
    pub fn with_options(input: Input<'a>, options: &Options) -> Result<Self> {
        Self::index_within_budget(input, options, MemoryBudget::new(options.memory_limit, options.memory_scope))
    }

    /// Like [`with_options`](Self::with_options) for each of `inputs`, with one memory limit for all of them together.
    pub fn index_all(inputs: impl IntoIterator<Item = Input<'a>>, options: &Options) -> Result<Vec<Self>> {
        let mut budget = MemoryBudget::new(options.memory_limit, options.memory_scope);
        let index_library = |input| {
            let library = Self::index_within_budget(input, options, budget)?;
            let Indexed { name, ir } = &library.0;
            budget = budget.reserve(|| ir.heap_bytes()).map_err(|error| add_file_name(error, name.as_deref()))?;
            Ok(library)
        };
        inputs.into_iter().map(index_library).collect()
    }

    fn index_within_budget(input: Input<'a>, options: &Options, budget: MemoryBudget) -> Result<Self> {
        let target = options.triple.as_deref().map(Triple::parse).transpose()?;
        input.index(target.map(|target| target.pointer_bits), budget).map(Self)
    }

    /// Indexes a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Input::open(path)?)
    }
}
