//! The rules for functions, variables and aliases.

use super::{Checker, ConstantVerifier, Indexed, PartOf};
use crate::{Constant, GlobalId, GlobalKind, Linkage, ParamFlags, Result, Ty, Value, bail, limits};

impl Checker<'_> {
    pub(super) fn check_global(&self, id: GlobalId, constants: &mut ConstantVerifier) -> Result<()> {
        let global = self.module.global(id);
        self.check_pointer("address", global.address_type)?;
        if !global.is_definition() && !matches!(global.linkage, Linkage::External | Linkage::ExternWeak) {
            bail!(
                Invalid,
                "linkage of a declaration: expected `external` or `extern_weak`, found `{}`",
                global.linkage.name()
            );
        }
        match global.kind {
            GlobalKind::Function(_) => self.check_function(id),
            GlobalKind::Variable(variable) => {
                self.check_first_class("variable", global.value_type)?;
                let Some(initializer) = variable.initializer else { return Ok(()) };
                constants.check_initializer(initializer)?;
                self.check_type(
                    "initializer",
                    self.type_of(initializer),
                    self.check_sized("variable", global.value_type)?,
                )
            }
            GlobalKind::Alias(target) => {
                constants.check_constant(target)?;
                self.check_alias(target, global.address_type)
            }
        }
    }

    fn check_alias(&self, target: Value, address_type: Ty) -> Result<()> {
        match self.pool.constant(target) {
            Some(Constant::Global(_) | Constant::Expr { .. } | Constant::Unsupported(_)) => {
                self.check_type("aliasee", self.type_of(target), address_type)
            }
            _ => bail!(Invalid, "aliasee: expected the address of a function or variable"),
        }
    }

    fn check_function(&self, id: GlobalId) -> Result<()> {
        let global = self.module.global(id);
        let (result, params, variadic) = self.check_signature("function", global.value_type)?;
        limits::PARAMETERS.check(params.len() as u64)?;
        let is_intrinsic = self.is_intrinsic(id);
        if is_intrinsic && global.is_definition() {
            bail!(Invalid, "intrinsics (`llvm.*`) cannot be defined");
        }
        if global.is_kernel() {
            self.check_type("kernel result", result, Ty::VOID)?;
            if variadic {
                bail!(Invalid, "a kernel cannot be variadic");
            }
        }
        self.check_result_type(result, is_intrinsic)?;
        let attributes = self.module.attributes_of(id);
        for (index, &ty) in params.iter().enumerate() {
            let (subject, attributes) = (Indexed("parameter", index), attributes.param(index));
            self.check_argument_type(subject, ty, is_intrinsic)?;
            if attributes.flags.intersects(ParamFlags::BY_VAL | ParamFlags::BY_REF) {
                self.check_by_value(subject, ty, attributes.pointee.unwrap_or(Ty::VOID))?;
            } else if let Some(pointee) = attributes.pointee {
                self.check_type_class(
                    subject,
                    ty,
                    self.is_address(ty) && !ty.is_vector(),
                    "a pointer, because it is `sret`",
                )?;
                self.check_first_class(PartOf("pointee type", subject), pointee)?;
            }
        }
        Ok(())
    }
}
