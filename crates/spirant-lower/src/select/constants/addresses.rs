//! The addresses of variables and functions.

use crate::select::constants::ConstantLowering;
use crate::select::constants::initializers::get_chunked_type;
use crate::select::constants::pointers::{Evaluation, Pointer};
use spirant_emit::Id;
use spirant_emit::spirv::{BuiltIn, Op, StorageClass};
use spirant_ir::{Align, Compound, GlobalId, GlobalKind, ProgramFeatures, Result, Ty, bail, print};
use spirant_link::Symbol;
use spirant_passes::{FunctionAddress, SyntheticSymbol, builtins};

/// The address of a global, with links and aliases resolved.
#[derive(Clone, Copy)]
pub struct Address {
    pub symbol: Symbol,
    pub offset: u64,
    pub class: StorageClass,
    pub pointee: Ty,
    pub align: Align,
    pub is_function: bool,
    /// Whether `pointee` is a struct of the variable's type and padding.
    pub is_padded: bool,
}

impl<'s, 'm> ConstantLowering<'s, 'm> {
    /// Returns `address` as a pointer. An address that is a number gets the storage class `declared_class`.
    pub fn get_address_pointer(
        &mut self,
        evaluation: Evaluation,
        address: Address,
        declared_class: StorageClass,
    ) -> Result<Pointer> {
        let base = match self.get_integer_address(address, declared_class)? {
            Some(pointer) => pointer,
            None => self.get_base_pointer(evaluation, address)?,
        };
        self.add_byte_offset(evaluation, base, address.offset)
    }

    pub fn resolve_global(&mut self, global: GlobalId) -> Result<Address> {
        if let Some(&address) = self.constant_cache.addresses.get(&global) {
            return Ok(address);
        }
        let (symbol, offset) = self.session.resolve_address(self.session.units()[self.unit].symbol(global))?;
        let address = Address { offset, ..self.resolve_symbol(symbol)? };
        self.constant_cache.addresses.insert(global, address);
        Ok(address)
    }

    pub fn resolve_symbol(&mut self, symbol: Symbol) -> Result<Address> {
        let (unit, id) = self.session.locate(symbol);
        let module = self.session.units()[unit].module;
        let global = module.global(id);
        let (pointee, class) =
            (self.import_type(unit, global.value_type)?, self.get_storage_class(global.address_type)?);
        let mut address =
            Address { symbol, offset: 0, class, pointee, align: Align::ONE, is_function: false, is_padded: false };
        let GlobalKind::Variable(variable) = global.kind else { return Ok(Address { is_function: true, ..address }) };
        if let Some(builtin) = builtins::resolve_variable(module.name(id)).transpose()? {
            let pointee = match self.pool.compound(pointee) {
                Some(Compound::Array { element, len: len @ 2..=4 }) if element.is_int() => {
                    element.with_lanes(len as u32)
                }
                _ => pointee,
            };
            let symbol = self.intern_builtin_variable(builtin, pointee)?;
            return Ok(Address { symbol, class: StorageClass::Input, pointee, ..address });
        }
        address.class = match class {
            StorageClass::Function
                if variable.constant && !self.session.features.contains(ProgramFeatures::GLOBAL_CONSTANTS) =>
            {
                StorageClass::UniformConstant
            }
            StorageClass::Function | StorageClass::Generic => StorageClass::CrossWorkgroup,
            StorageClass::Input | StorageClass::CodeSectionINTEL => {
                bail!(
                    Unsupported,
                    "@{}: expected a builtin variable in address space {}",
                    module.display_name(id),
                    global.address_type.address_space()
                )
            }
            class => class,
        };
        if let Some(memory) = self.session.dynamic_local_memory.filter(|memory| memory.symbol == symbol) {
            return Ok(Address { pointee: Ty::I8, align: memory.align, ..address });
        }
        address.align = variable.align.unwrap_or_else(|| self.pool.preferred_align(pointee));
        if let Some(table) = self.session.get_table(symbol) {
            address.align = address.align.max(self.pool.abi_align(table.element));
            address.pointee = get_chunked_type(self.pool, table.element, table.length)?;
        } else if variable
            .initializer
            .is_some_and(|initializer| self.pool.alloc_size(pointee) >> 15 != 0 && !module.pool.is_zero(initializer))
        {
            address.pointee = self.split_large_arrays(pointee)?;
        }
        let (pointee, align) =
            spirant_passes::pad_variable(self.session, self.pool, symbol, address.pointee, address.align)?;
        Ok(Address { pointee, align, is_padded: pointee != address.pointee, ..address })
    }

    /// Returns an address that is a number: null, or the handle of a function. It is made in the storage class that
    /// its user needs, because a cast may change the bits of something that is no real address.
    pub fn get_integer_address(&mut self, address: Address, class: StorageClass) -> Result<Option<Pointer>> {
        let number = match address.is_function {
            true => match self.session.get_function_address(address.symbol)? {
                FunctionAddress::Handle(handle) => handle,
                FunctionAddress::Pointer(_) => return Ok(None),
            },
            false if self.session.is_undefined_weak(address.symbol) => 0,
            false => return Ok(None),
        };
        let (ty, size_type) = (self.get_pointer_type(class, Ty::I8)?, self.size_type());
        let id = match number {
            0 => self.declare_null(ty),
            _ => self
                .get_number(size_type, number.into())
                .map(|bits| self.declare_constant_op(Op::ConvertUToPtr, ty, &[bits]))?,
        };
        Ok(Some(Pointer { id, class, pointee: Ty::I8 }))
    }

    pub fn is_dynamic_local_memory(&self, symbol: Symbol) -> bool {
        self.session.dynamic_local_memory.is_some_and(|memory| memory.symbol == symbol)
    }

    /// The id of the variable, or of a pointer to the function, without the offset.
    pub fn get_base_pointer(&mut self, evaluation: Evaluation, address: Address) -> Result<Pointer> {
        let Address { mut symbol, class, pointee, .. } = address;
        if !address.is_function {
            let mut id = self.reference_symbol(symbol);
            if self.is_dynamic_local_memory(symbol) {
                id = self
                    .get_pointer_type(class, pointee)
                    .map(|ty| self.emit_operation(evaluation, Op::Bitcast, ty, &[id]))?;
            }
            return Ok(Pointer { id, class, pointee });
        }
        if let FunctionAddress::Pointer(function) = self.session.get_function_address(symbol)? {
            symbol = function;
        }
        let id = self.reference_symbol(symbol);
        // The constant has the function's own type, which no IR type describes; cast it to one that does.
        let function = self.declare_function_signature(symbol)?.type_id;
        let own_type = self.out.declare(Op::TypePointer, None, |o| _ = o.word(class as u32).id(function));
        let mut id = self.out.declare(Op::ConstantFunctionPointerINTEL, Some(own_type), |o| _ = o.id(id));
        let ty = self.get_pointer_type(class, pointee)?;
        if ty != own_type {
            id = self.declare_constant_op(Op::Bitcast, ty, &[id]);
        }
        Ok(Pointer { id, class, pointee })
    }

    /// The address of a global as an operand.
    pub fn get_global_pointer(&mut self, global: GlobalId) -> Result<Pointer> {
        let (address, ty) = (self.resolve_global(global)?, self.module.global(global).address_type);
        let class = self.get_storage_class(ty)?;
        self.get_address_pointer(Evaluation::Instruction, address, class)
    }

    fn intern_builtin_variable(&mut self, builtin: BuiltIn, ty: Ty) -> Result<Symbol> {
        if !ty.is_int() || !self.has_natural_layout(ty) {
            bail!(
                Invalid,
                "builtin variable {builtin:?}: expected an integer or integer vector, found {}",
                print::ty(self.pool, ty)
            );
        }
        let (session, cached) = (self.session, self.constant_cache.builtin_variables.entry((builtin, ty)));
        Ok(*cached
            .or_insert_with(|| session.synthetic_symbols.intern(SyntheticSymbol::BuiltinVariable(builtin as u32, ty))))
    }

    /// The id of a builtin variable: a pointer to `ty` in the Input storage class.
    pub fn reference_builtin_variable(&mut self, builtin: BuiltIn, ty: Ty) -> Result<Id> {
        self.intern_builtin_variable(builtin, ty).map(|symbol| self.reference_symbol(symbol))
    }
}
