//! The definitions and imports of variables.

use crate::context::encode_alignment;
use crate::opencl::decorations::DecorationTarget;
use crate::select::constants::addresses::Address;
use crate::select::globals::GlobalEmitter;
use spirant_emit::signature::SHARED_MEMORY_SPEC_ID;
use spirant_emit::spirv::{Decoration, Op, StorageClass};
use spirant_emit::{Id, Section};
use spirant_ir::{Align, AttachmentKind, GlobalKind, Linkage, Result, Ty, bail};
use spirant_link::Symbol;
use spirant_passes::SyntheticSymbol;
use spirant_passes::builtins::get_string_literal;

/// Half of the local memory that OpenCL guarantees.
pub const DEFAULT_DYNAMIC_LOCAL_BYTES: u32 = 16 << 10;

impl<'s, 'm> GlobalEmitter<'s, 'm> {
    fn define_variable(&mut self, class: StorageClass, pointee: Ty, initializer: Option<Id>) -> Result<Id> {
        let (ty, id) = (self.get_pointer_type(class, pointee)?, self.get_own_id());
        self.out.inst(Section::Globals, Op::Variable, |o| {
            _ = o.ids(&[ty, id]).word(class as u32).ids(initializer.as_slice())
        });
        Ok(id)
    }

    /// Defines the bytes of `extern __shared__` arrays, whose number is a specialization constant.
    fn define_dynamic_local_memory(&mut self, align: Align) -> Result<()> {
        let class = StorageClass::Workgroup as u32;
        let (byte, size_type, size) = (self.get_value_type(Ty::I8)?, self.get_value_type(Ty::I32)?, self.out.id());
        self.out.inst(Section::Globals, Op::SpecConstant, |o| {
            _ = o.ids(&[size_type, size]).word(DEFAULT_DYNAMIC_LOCAL_BYTES)
        });
        self.decorate(size, Decoration::SpecId, &[SHARED_MEMORY_SPEC_ID]);
        let default_bits = DEFAULT_DYNAMIC_LOCAL_BYTES.into();
        self.session.lock_host_interface().add_specialization_constant(SHARED_MEMORY_SPEC_ID, Ty::I32, default_bits);
        let array = self.out.declare(Op::TypeArray, None, |o| _ = o.ids(&[byte, size]));
        let (ty, id) = (self.out.declare(Op::TypePointer, None, |o| _ = o.word(class).id(array)), self.get_own_id());
        self.out.inst(Section::Globals, Op::Variable, |o| _ = o.ids(&[ty, id]).word(class));
        self.emit_own_name(id);
        self.decorate(id, Decoration::Alignment, &[encode_alignment(align)]);
        Ok(())
    }

    /// Defines the copy in constant memory of the string `literal`.
    fn define_constant_string(&mut self, literal: Symbol) -> Result<()> {
        let (module, global) = self.session.locate_module(literal);
        let bytes = get_string_literal(module, global).unwrap_or_default();
        let array = self.pool.array(Ty::I8, bytes.len() as u64)?;
        let members = bytes.iter().map(|&byte| self.get_number(Ty::I8, byte.into())).collect::<Result<Vec<_>>>()?;
        let array_type = self.get_memory_type(array)?;
        let initializer = self.declare_composite(array_type, &members);
        let id = self.define_variable(StorageClass::UniformConstant, array, Some(initializer))?;
        self.decorate(id, Decoration::Constant, &[]);
        Ok(())
    }

    /// Defines or imports the current variable. With `alias`, it is exported under that name.
    pub fn emit_variable(&mut self, alias: Option<Symbol>) -> Result<()> {
        if let Some(SyntheticSymbol::BuiltinVariable(builtin, ty)) = self.session.synthetic_symbols.get(self.symbol) {
            let id = self.define_variable(StorageClass::Input, ty, None)?;
            self.decorate(id, Decoration::BuiltIn, &[builtin]);
            self.decorate(id, Decoration::Constant, &[]);
            return Ok(());
        }
        if let Some(SyntheticSymbol::ConstantString(literal)) = self.session.synthetic_symbols.get(self.symbol) {
            return self.define_constant_string(literal);
        }
        let global = self.module.global(self.global);
        let own_symbol = self.symbol;
        let Address { symbol, class, pointee, align, is_padded, .. } = self.resolve_symbol(own_symbol)?;
        let (GlobalKind::Variable(variable), true) = (global.kind, symbol == own_symbol) else { return Ok(()) };
        if variable.thread_local {
            bail!(Unsupported, "thread_local variables are unsupported in kernels");
        } else if global.linkage == Linkage::Appending {
            bail!(Unsupported, "SPIR-V has no appending linkage");
        }
        if self.is_dynamic_local_memory(symbol) {
            return self.define_dynamic_local_memory(align);
        }
        let initializer = match variable.initializer.filter(|_| self.session.is_definition(symbol)) {
            Some(value) if self.pool.is_undefined(value) && class != StorageClass::UniformConstant => None,
            Some(value) if class == StorageClass::Workgroup && !self.pool.is_zero(value) => {
                bail!(Unsupported, "initializer of a variable in local memory: expected zeroinitializer or undef")
            }
            // The entry points set it to zero.
            Some(_) if class == StorageClass::Workgroup && self.session.has_kernels => None,
            Some(value) if self.pool.is_zero(value) && !self.has_null(pointee) => None,
            Some(_) if let Some(table) = self.session.get_table(symbol) => {
                Some(self.declare_table_initializer(table, pointee)?)
            }
            Some(value) if is_padded => Some(self.lower_padded_initializer(value, pointee)?),
            Some(value) => Some(self.lower_initializer(value, pointee)?),
            None => None,
        };
        let id = self.define_variable(class, pointee, initializer)?;
        self.emit_own_name(id);
        let attachments: Vec<_> = self.module.attachments_of(self.global).collect();
        self.track_decorations(attachments.iter().copied());
        self.decorate(id, Decoration::Alignment, &[encode_alignment(align)]);
        if variable.constant && !variable.externally_initialized {
            self.decorate(id, Decoration::Constant, &[]);
        }
        let decorations = attachments.iter().find(|attachment| attachment.kind == AttachmentKind::Decorations);
        self.apply_decorations(id, DecorationTarget::GlobalVariable, decorations.map(|attachment| attachment.node))?;
        self.emit_linkage(id, alias.unwrap_or(symbol))
    }
}
