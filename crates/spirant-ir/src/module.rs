//! The module: everything outside function bodies. It is built once, then shared read-only by every thread.

use crate::{Align, Attachment, Attributes, FunctionFlags, MdId, ParamAttributes, ParamFlags};
use crate::{Intrinsic, Pool, Result, Ty, Value, constant_address, limits};
use std::borrow::Cow;
use std::num::NonZeroU32;

/// A function, variable or alias of one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalId(NonZeroU32);

impl GlobalId {
    /// The global with this index in [`Module::globals`].
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// The index, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A range of [`Module::strings`]. LLVM's names are bytes, and need not be UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Str {
    pub start: u32,
    pub len: u32,
}

/// A byte range of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

keywords! {
    /// How a global is linked.
    pub enum Linkage {
        External = "external", AvailableExternally = "available_externally", LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr", Weak = "weak", WeakOdr = "weak_odr", Common = "common", Appending = "appending",
        ExternWeak = "extern_weak", Internal = "internal", Private = "private",
    }
}

impl Linkage {
    /// Whether the symbol is invisible outside its module.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

keywords! {
    /// How the linker chooses among comdats with the same name, in the order of the bitcode's numbers from 1.
    pub enum ComdatSelection {
        Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

/// A group of globals that the linker keeps or discards together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Comdat {
    pub name: Str,
    pub selection: ComdatSelection,
}

/// The class of a calling convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallingConv {
    /// `spir_kernel`, or another target's convention for kernels.
    Kernel,
    /// Any other.
    Function,
}

/// The fields of a function.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Whether it is a kernel.
    pub conv: CallingConv,
    /// The intrinsic that it declares.
    pub intrinsic: Option<Intrinsic>,
    /// The byte range of the body in the input. Its length is 0 for a declaration, and also estimates the work.
    pub body: Span,
}

/// The fields of a variable.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Variable {
    /// `None` for a declaration.
    pub initializer: Option<Value>,
    pub align: Option<Align>,
    pub constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
}

/// The kind of a global, with the fields of that kind.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum GlobalKind {
    Function(Function),
    Variable(Variable),
    /// Another name for this constant address.
    Alias(Value),
}

/// A function, variable or alias.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// Its name, which is empty if it is only numbered.
    pub name: Str,
    /// The type of the function, or of the variable's value.
    pub value_type: Ty,
    /// The type of its address.
    pub address_type: Ty,
    /// How it is linked.
    pub linkage: Linkage,
    /// One more than an index into [`Module::attributes`], or 0 for none.
    pub attributes: u32,
    /// The kind, with its fields.
    pub kind: GlobalKind,
}

impl Global {
    /// The fields of a function.
    #[inline]
    pub fn as_function(&self) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    /// Whether the module defines it, and does not just declare it.
    #[inline]
    pub fn is_definition(&self) -> bool {
        match self.kind {
            GlobalKind::Function(function) => function.body.len != 0,
            GlobalKind::Variable(variable) => variable.initializer.is_some(),
            GlobalKind::Alias(_) => true,
        }
    }

    /// Whether it is a kernel.
    #[inline]
    pub fn is_kernel(&self) -> bool {
        self.as_function().is_some_and(|function| function.conv == CallingConv::Kernel)
    }
}

/// The index of one input.
#[derive(Debug, Default)]
pub struct Module {
    /// The types and constants outside bodies, and the data layout.
    pub pool: Pool<'static>,
    /// The producer of the bitcode, such as `LLVM19.1.7`; empty for text.
    pub producer: String,
    /// `target triple`, or empty.
    pub triple: String,
    /// Whether the input has a `target datalayout`.
    pub has_layout: bool,
    /// Whether the input has `module asm`.
    pub has_assembly: bool,
    /// Whether the input has typed pointers, so that its images, samplers and events were read as target types.
    pub typed_pointers: bool,
    /// The globals. Those of one kind are in the order of the input; how the kinds interleave differs between readers.
    pub globals: Vec<Global>,
    /// The comdats. Their order differs between readers, and text may have unused ones.
    pub comdats: Vec<Comdat>,
    /// For each global, one more than an index into `comdats`, or 0. It ends after the last global that has a comdat.
    pub global_comdats: Vec<u32>,
    /// The bytes of every [`Str`].
    pub strings: Vec<u8>,
    /// The attribute lists of globals.
    pub attributes: Vec<Attributes>,
    /// The attachments of variables and of function declarations, sorted by global. A definition's are in its body.
    pub attachments: Vec<(GlobalId, Attachment)>,
    /// The named metadata, each with its operands.
    pub named_metadata: Vec<(Str, Vec<MdId>)>,
}

static NO_ATTRIBUTES: Attributes = Attributes {
    flags: FunctionFlags::empty(),
    strings: Vec::new(),
    result: ParamAttributes { flags: ParamFlags::empty(), align: None, pointee: None, dereferenceable: 0 },
    params: Vec::new(),
};

impl Module {
    /// The global with this handle.
    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()]
    }

    /// Every global with its handle.
    pub fn all_globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals.iter().enumerate().map(|(index, global)| (GlobalId::new(index), global))
    }

    /// The bytes of a string.
    #[inline]
    pub fn bytes(&self, string: Str) -> &[u8] {
        &self.strings[string.start as usize..][..string.len as usize]
    }

    /// Adds a string.
    pub fn add_string(&mut self, bytes: &[u8]) -> Result<Str> {
        let start = self.strings.len();
        limits::INPUT_BYTES.check((start + bytes.len()) as u64)?;
        self.strings.extend_from_slice(bytes);
        Ok(Str { start: start as u32, len: bytes.len() as u32 })
    }

    /// The name of a global.
    #[inline]
    pub fn name(&self, id: GlobalId) -> &[u8] {
        self.bytes(self.global(id).name)
    }

    /// The name of a global for a message: LLVM's number for it if it has none.
    pub fn display_name(&self, id: GlobalId) -> Cow<'_, str> {
        if !self.name(id).is_empty() {
            return String::from_utf8_lossy(self.name(id));
        }
        let rank = |(id, global): (GlobalId, &Global)| match global.kind {
            GlobalKind::Variable(_) => (0, id),
            GlobalKind::Alias(_) => (1, id),
            GlobalKind::Function(_) => (2, id),
        };
        let own = rank((id, self.global(id)));
        self.all_globals().filter(|&other| other.1.name.len == 0 && rank(other) < own).count().to_string().into()
    }

    /// The attributes of a global.
    #[inline]
    pub fn attributes_of(&self, id: GlobalId) -> &Attributes {
        self.attribute_list(self.global(id).attributes.into()).unwrap_or(&NO_ATTRIBUTES)
    }

    /// The attribute list at index `number - 1`, or an empty list for 0.
    #[inline]
    pub fn attribute_list(&self, number: u64) -> Option<&Attributes> {
        number.checked_sub(1).map_or(Some(&NO_ATTRIBUTES), |index| self.attributes.get(usize::try_from(index).ok()?))
    }

    /// The index in [`comdats`](Self::comdats) of a global's comdat. An alias of a verified module has its aliasee's.
    pub fn comdat_of(&self, mut id: GlobalId) -> Option<usize> {
        if self.global_comdats.is_empty() {
            return None;
        }
        while let GlobalKind::Alias(aliasee) = self.global(id).kind {
            id = constant_address(&self.pool, aliasee)?.0;
        }
        (*self.global_comdats.get(id.index())? as usize).checked_sub(1)
    }

    /// Makes the function or variable `id` a member of the comdat at `index` in [`comdats`](Self::comdats).
    pub fn set_comdat(&mut self, id: GlobalId, index: usize) {
        self.global_comdats.resize(self.global_comdats.len().max(id.index() + 1), 0);
        self.global_comdats[id.index()] = index as u32 + 1;
    }

    /// The value of a `"key"="value"` attribute of a global.
    pub fn string_attribute(&self, id: GlobalId, key: &str) -> Option<&[u8]> {
        let found = self.attributes_of(id).strings.iter().find(|pair| self.bytes(pair.0) == key.as_bytes());
        found.map(|pair| self.bytes(pair.1))
    }

    /// The attachments of a variable or a function declaration.
    pub fn attachments_of(&self, id: GlobalId) -> impl Iterator<Item = Attachment> {
        let first = self.attachments.partition_point(|entry| entry.0 < id);
        self.attachments[first..].iter().take_while(move |entry| entry.0 == id).map(|entry| entry.1)
    }

    /// The operands of named metadata; `None` if the module does not have it.
    pub fn get_named_metadata(&self, name: &str) -> Option<&[MdId]> {
        self.named_metadata.iter().find(|entry| self.bytes(entry.0) == name.as_bytes()).map(|entry| &entry.1[..])
    }

    /// The memory that the index holds.
    pub fn heap_bytes(&self) -> usize {
        self.pool.heap_bytes()
            + self.globals.capacity() * size_of::<Global>()
            + self.strings.capacity()
            + self.comdats.capacity() * size_of::<Comdat>()
            + self.global_comdats.capacity() * size_of::<u32>()
            + self.attributes.iter().map(Attributes::heap_bytes).sum::<usize>()
            + self.attachments.capacity() * size_of::<(GlobalId, Attachment)>()
    }
}
