//! HIP managed variables: storage that host and device share, allocated at the first launch and never at load.
//!
//! For `__managed__ T x = v;` clang emits `x.managed`, which holds `v`, and a null pointer `x`, which kernels
//! dereference and the runtime must set. OpenCL has no call that reaches a program's variable, so each one gets a
//! small kernel that copies `v` into an SVM allocation and stores that allocation's address in `x`.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use spirant_emit::spirv::{Op, StorageClass};
use spirant_emit::{BinaryEditor, EditedSection, Fault};

use super::{Arg, Program, Svm};
use crate::error::{Error, Result, ensure};
use crate::memory::read_into_vec;
use crate::module::declarations::Type;
use crate::{Module, Range};

/// The state of one variable of one program.
#[derive(Debug)]
pub(super) struct Variable<'a> {
    pub(super) name: String,
    size: usize,
    storage: Mutex<Storage<'a>>,
}

#[derive(Debug, Default)]
struct Storage<'a> {
    svm: Option<Svm<'a>>,
    /// The value that the host set before the allocation.
    pending: Option<Vec<u8>>,
}

/// The host's view of a managed variable.
#[derive(Clone, Copy, Debug)]
pub struct Managed<'p, 'a> {
    pub(super) program: &'p Program<'a>,
    pub(super) variable: &'p Variable<'a>,
}

impl<'p, 'a> Managed<'p, 'a> {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.variable.size
    }

    /// Whether the storage exists yet.
    pub fn is_allocated(&self) -> bool {
        self.lock_storage().svm.is_some()
    }

    /// Replaces the whole value. Before the first launch, the value is stored on the host.
    pub fn set<T: Pod>(&self, value: &[T]) -> Result<()> {
        let Variable { name, size, .. } = self.variable;
        ensure!(size_of_val(value) == *size, "value of `{name}`: expected {size} bytes, found {}", size_of_val(value));
        let mut storage = self.lock_storage();
        match &storage.svm {
            Some(svm) => svm.write(value)?,
            None => storage.pending = Some(bytemuck::cast_slice(value).to_vec()),
        }
        Ok(())
    }

    /// The value, once the work queued so far is done. The initial value exists only on the device, so
    /// reading it allocates the storage.
    pub fn get<T: Pod>(&self) -> Result<Vec<T>> {
        if let Some(pending) = &self.lock_storage().pending {
            return read_into_vec(pending.len(), |bytes| {
                bytes.copy_from_slice(pending);
                Ok(())
            });
        }
        self.with_allocation(Svm::read)
    }

    /// Calls `action` on the storage, which is allocated and bound on first use.
    pub(super) fn with_allocation<R>(&self, action: impl FnOnce(&Svm<'a>) -> Result<R>) -> Result<R> {
        let mut storage = self.lock_storage();
        if let Some(svm) = &storage.svm {
            return action(svm);
        }
        let context = self.program.context;
        context.check_allocation(self.size())?;
        let svm = context.svm(&read_into_vec::<u8>(self.size(), |_| Ok(()))?)?;
        let binder = format_binder_name(&self.variable.name);
        self.program.enqueue_kernel(&binder, (&Range::new(&[1]), [0; 3]), &[Arg::Svm(&svm)], &[])?.wait()?;
        if let Some(value) = &storage.pending {
            svm.write(value)?;
        }
        storage.pending = None;
        action(storage.svm.insert(svm))
    }

    fn lock_storage(&self) -> MutexGuard<'p, Storage<'a>> {
        self.variable.storage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn format_binder_name(variable_name: &str) -> String {
    format!("__spirant_bind_{variable_name}")
}

/// The operands of one variable's binding kernel.
struct Binding {
    pointer_id: u32,
    pointer_type: u32,
    initial_value_id: u32,
    size: u32,
}

/// Returns the module's words with a binding kernel for each managed variable, and those variables.
pub(super) fn add_binders<'a>(module: &Module) -> Result<(Vec<u32>, Vec<Variable<'a>>)> {
    let globals = &module.declarations.globals;
    let globals_by_name: HashMap<_, _> = globals.iter().map(|global| (global.name.as_str(), global)).collect();
    let (mut editor, mut variables) = (BinaryEditor::new(module.binary()?), Vec::new());
    for initial_value in globals {
        let Some(name) = initial_value.name.strip_suffix(".managed") else { continue };
        let Some(pointer) = globals_by_name.get(name) else { continue };
        let pointer_type = module.declarations.types.get(&pointer.value_type);
        if !matches!(pointer_type, Some(Type::Pointer(Some(StorageClass::CrossWorkgroup), _))) {
            continue;
        }
        let layout = module.declarations.get_layout(initial_value.value_type);
        let size = layout.and_then(|layout| u32::try_from(layout.size).ok());
        let size = size.ok_or(Error::InvalidModule("a managed variable is unsized, or is 4 GiB or larger"))?;
        let binding = Binding {
            pointer_id: pointer.id,
            pointer_type: pointer.value_type,
            initial_value_id: initial_value.id,
            size,
        };
        emit_binder(&mut editor, &format_binder_name(name), binding, module.version() >= (1, 4))
            .or(Err(Error::InvalidModule("a managed variable's binding kernel exceeds the id or word count limit")))?;
        variables.push(Variable { name: name.to_owned(), size: size as usize, storage: Mutex::default() });
    }
    Ok((editor.into_words(), variables))
}

/// Emits `kernel void name(global T *storage) { memcpy(storage, &initial_value, size); pointer = storage; }`.
fn emit_binder(
    editor: &mut BinaryEditor,
    name: &str,
    binding: Binding,
    lists_globals: bool,
) -> std::result::Result<(), Fault> {
    let Binding { pointer_id, pointer_type, initial_value_id, size } = binding;
    let (void, int) = (editor.intern_type(Op::TypeVoid, &[])?, editor.intern_type(Op::TypeInt, &[32, 0])?);
    let function_type = editor.intern_type(Op::TypeFunction, &[void, pointer_type])?;
    let (size_id, function) = (editor.allocate_id()?, editor.allocate_id()?);
    let (storage, label) = (editor.allocate_id()?, editor.allocate_id()?);
    editor.append_instruction(EditedSection::Globals, Op::Constant, &[int, size_id, size])?;
    let interface = [pointer_id, initial_value_id];
    editor.add_entry_point(function, name, if lists_globals { &interface } else { &[] })?;
    let body: [(Op, &[u32]); 7] = [
        (Op::Function, &[void, function, 0, function_type]),
        (Op::FunctionParameter, &[pointer_type, storage]),
        (Op::Label, &[label]),
        (Op::CopyMemorySized, &[storage, initial_value_id, size_id]),
        (Op::Store, &[pointer_id, storage]),
        (Op::Return, &[]),
        (Op::FunctionEnd, &[]),
    ];
    body.into_iter().try_for_each(|(op, operands)| editor.append_instruction(EditedSection::Code, op, operands))
}
