//! The common part of the type legalization passes: constants, aggregates, parameters, calls and returns.
//!
//! Inside a body, a scalar or vector of an illegal type is split into *parts*. Where it must be one value, the parts
//! are packed into its *ABI type*. An aggregate is always one value, whose members have their ABI types.

use crate::rewrite::{Operand, Parts, Rewriter, alloc_part};
use hashbrown::HashMap;
use spirant_ir::{Body, Builder, Compound, Constant, Inst, Op, Pool, Result, Ty, TypeFlags, Value, bail};

/// How one pass represents the scalars or vectors that it legalizes.
pub(super) trait Representation: Copy {
    /// Whether a type with these `flags` may be, or contain, an illegal type.
    fn may_be_illegal(self, flags: TypeFlags) -> bool;

    /// Whether a scalar or vector type is illegal.
    fn is_illegal(self, ty: Ty) -> bool;

    /// Whether an instruction must be rewritten even if all its types are legal.
    fn requires_rewrite(self, _inst: &Inst, _body: &Body, _pool: &Pool) -> bool {
        false
    }

    fn get_part_types(self, ty: Ty) -> Vec<Ty>;

    fn get_packed_type(self, pool: &mut Pool, ty: Ty) -> Result<Ty>;

    /// Splits a scalar or vector constant into parts.
    fn split_constant(self, b: &mut Builder, constant: Value) -> Vec<Value>;

    /// Packs the parts of `value` into `abi_type`. Constant parts give a constant.
    fn pack_parts(self, b: &mut Builder, value: Operand, abi_type: Ty) -> Value;

    fn unpack_parts(self, b: &mut Builder, packed: Value, ty: Ty) -> Vec<Value>;

    /// Rewrites an arithmetic, branch or memory instruction, and returns the parts of its result.
    fn legalize_operation(self, b: &mut Builder, inst: &Inst, operands: &[Operand]) -> Result<Vec<Value>>;
}

/// The pass that converts every value to the representation `R`.
pub(super) struct Splitter<'a, R> {
    representation: R,
    /// A cache of the ABI types of aggregates.
    abi_types: HashMap<Ty, Ty>,
    /// A cache of the parts of constants.
    constants: HashMap<Value, Parts<'a>>,
}

/// Builds an array, struct or vector from `members`. Literal members give a constant.
pub(super) fn build_composite(b: &mut Builder, ty: Ty, members: &[Value]) -> Value {
    if members.iter().all(|&member| is_literal_constant(b.pool, member)) {
        b.pool.add(ty, Constant::Aggregate(members))
    } else {
        b.compose(ty, members)
    }
}

/// Whether `value` is a constant other than an address, and so may be a member of a constant operand.
pub(super) fn is_literal_constant(pool: &Pool, value: Value) -> bool {
    value.is_constant() && pool.as_global(value).is_none()
}

impl<'a, R: Representation> Splitter<'a, R> {
    pub fn new(representation: R) -> Self {
        Self { representation, abi_types: HashMap::new(), constants: HashMap::new() }
    }

    /// Returns the ABI type of `ty`, which is `ty` itself if that is legal.
    pub fn get_abi_type(&mut self, pool: &mut Pool, ty: Ty) -> Result<Ty> {
        if !ty.is_compound() {
            return if self.representation.is_illegal(ty) {
                self.representation.get_packed_type(pool, ty)
            } else {
                Ok(ty)
            };
        }
        if !self.representation.may_be_illegal(pool.type_flags(ty)) {
            return Ok(ty);
        }
        if let Some(&known) = self.abi_types.get(&ty) {
            return Ok(known);
        }
        let abi_type = match pool.compound(ty) {
            Some(Compound::Array { element, len }) => {
                let element = self.get_abi_type(pool, element)?;
                pool.array(element, len)?
            }
            Some(Compound::Struct { members, packed, .. }) => {
                let old = members.to_vec();
                let new = old.iter().map(|&member| self.get_abi_type(pool, member)).collect::<Result<Vec<_>>>()?;
                if new == old { ty } else { pool.intern(Compound::Struct { name: b"", members: &new, packed })? }
            }
            _ => ty,
        };
        self.abi_types.insert(ty, abi_type);
        Ok(abi_type)
    }

    fn is_split(&self, ty: Ty) -> bool {
        !ty.is_compound() && self.representation.is_illegal(ty)
    }

    fn is_illegal(&mut self, pool: &mut Pool, ty: Ty) -> Result<bool> {
        Ok(if ty.is_compound() { self.get_abi_type(pool, ty)? != ty } else { self.representation.is_illegal(ty) })
    }

    fn pack_value(&mut self, b: &mut Builder, value: Operand) -> Result<Value> {
        if !self.is_split(value.ty) {
            return Ok(value.value());
        }
        let abi_type = self.representation.get_packed_type(b.pool, value.ty)?;
        Ok(self.representation.pack_parts(b, value, abi_type))
    }

    fn convert_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value, ty: Ty) -> Result<Vec<Value>> {
        let placeholder = match b.pool.constant(constant) {
            Some(Constant::Zero) => Constant::Zero,
            Some(Constant::Undef) => Constant::Undef,
            Some(Constant::Poison) => Constant::Poison,
            Some(Constant::Unsupported(what)) => bail!(Unsupported, "{what} is unsupported in device code"),
            _ if self.is_split(ty) => return Ok(self.representation.split_constant(b, constant)),
            _ => return Ok(vec![self.convert_members(b, constant, ty)?]),
        };
        let types = self.get_part_types(b.pool, ty)?;
        Ok(types.into_iter().map(|part| b.pool.add(part, placeholder)).collect())
    }

    fn convert_members(&mut self, b: &mut Builder<'a, '_, '_>, aggregate: Value, ty: Ty) -> Result<Value> {
        let mut members = Vec::new();
        for index in 0..b.pool.member_count(ty) {
            let member = b.extract(aggregate, index as u32);
            members.push(match self.rewrite_constant(b, member)? {
                Some(parts) => self.pack_value(b, Operand { ty: b.type_of(member), parts })?,
                None => member,
            });
        }
        let abi_type = self.get_abi_type(b.pool, ty)?;
        Ok(b.pool.add(abi_type, Constant::Aggregate(&members)))
    }
}

impl<'a, R: Representation> Rewriter<'a> for Splitter<'a, R> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        for &arg in inst.args {
            if self.is_illegal(pool, body.type_of(pool, arg))? {
                return Ok(true);
            }
        }
        Ok(self.is_illegal(pool, inst.ty)? || self.representation.requires_rewrite(inst, body, pool))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let is_data_movement = match inst.op {
            Op::Call { .. } | Op::Ret | Op::ExtractValue | Op::InsertValue => true,
            Op::Copy | Op::Load { .. } => inst.ty.is_compound(),
            Op::Store { .. } => operands[0].ty.is_compound(),
            _ => false,
        };
        if !is_data_movement {
            let parts = self.representation.legalize_operation(b, inst, operands)?;
            return Ok(b.arena.alloc_slice_copy(&parts));
        }
        let args = operands.iter().map(|&operand| self.pack_value(b, operand)).collect::<Result<Vec<_>>>()?;
        let abi_type = self.get_abi_type(b.pool, inst.ty)?;
        let result = b.inst_with_flags(inst.op, abi_type, inst.flags, &args);
        self.unpack_value(b, result, inst.ty)
    }

    fn rewrite_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value) -> Result<Option<Parts<'a>>> {
        let ty = b.type_of(constant);
        if !self.is_illegal(b.pool, ty)? {
            return Ok(None);
        }
        if let Some(&known) = self.constants.get(&constant) {
            return Ok(Some(known));
        }
        let parts = &*b.arena.alloc_slice_copy(&self.convert_constant(b, constant, ty)?);
        self.constants.insert(constant, parts);
        Ok(Some(parts))
    }

    fn get_phi_types(&mut self, pool: &mut Pool, _: usize, ty: Ty) -> Result<Option<Vec<Ty>>> {
        self.get_part_types(pool, ty).map(Some)
    }

    fn get_parameter_type(&mut self, pool: &mut Pool, _: usize, ty: Ty) -> Result<Ty> {
        self.get_abi_type(pool, ty)
    }

    fn unpack_parameter(&mut self, b: &mut Builder<'a, '_, '_>, index: usize, ty: Ty) -> Result<Parts<'a>> {
        self.unpack_value(b, Value::inst(index), ty)
    }
}

impl<'a, R: Representation> Splitter<'a, R> {
    fn get_part_types(&mut self, pool: &mut Pool, ty: Ty) -> Result<Vec<Ty>> {
        Ok(if self.is_split(ty) { self.representation.get_part_types(ty) } else { vec![self.get_abi_type(pool, ty)?] })
    }

    fn unpack_value(&mut self, b: &mut Builder<'a, '_, '_>, packed: Value, ty: Ty) -> Result<Parts<'a>> {
        if !self.is_split(ty) {
            return Ok(alloc_part(b, packed));
        }
        Ok(b.arena.alloc_slice_copy(&self.representation.unpack_parts(b, packed, ty)))
    }
}
