//! The values that the host provides besides the arguments: work-item builtins and the address of the data buffer.

use super::access::{AccessBuilder, Location, Region, Variable};
use crate::PassContext;
use crate::vulkan::groups::build_subgroup_variable;
use crate::vulkan::interface::{DATA_ADDRESS_OFFSET, GLOBAL_OFFSET_OFFSET, MODULE_CONSTANT_BYTES};
use crate::vulkan::{Array, SpecConstant, VulkanSymbol};
use spirant_grammar::spirv::BuiltIn;
use spirant_ir::{Align, Builder, Flags, Op, Result, SymbolIndex, Ty, Value, bail};

/// Builds reads of those values in one function.
#[derive(Clone, Copy)]
pub(super) struct LaunchValues<'c>(pub &'c PassContext<'c>);

impl LaunchValues<'_> {
    fn make_access(self, b: &mut Builder, array: Array) -> AccessBuilder {
        let symbol = self.0.intern_vulkan_symbol(VulkanSymbol::Array { array, element: Ty::I32 });
        let region = Region::from_words(Variable::Symbol(symbol), Ty::I32, false);
        AccessBuilder::new(Location::Array { region, offset: b.zero(Ty::I32) }, Align::natural(4), Flags::empty())
    }

    /// Each kernel has its own block of push constants, which a function that several kernels call cannot use.
    fn load_module_constant(self, b: &mut Builder, ty: Ty, offset: u32) -> Value {
        let abi = self.0.get_abi(self.0.symbol);
        let array = if abi.is_entry_point { Array::PushConstants(abi.prototype) } else { Array::ModuleConstants };
        self.make_access(b, array).build_load(b, ty, offset.into())
    }

    /// In an entry point, copies the push constants that its callees may read.
    pub fn copy_module_constants(self, b: &mut Builder) {
        for offset in (0..MODULE_CONSTANT_BYTES).step_by(4) {
            let word = self.load_module_constant(b, Ty::I32, offset);
            self.make_access(b, Array::ModuleConstants).build_store(b, word, offset.into());
        }
    }

    pub fn load_data_address(self, b: &mut Builder) -> Value {
        self.load_module_constant(b, Ty::I64, DATA_ADDRESS_OFFSET)
    }

    fn build_spec_constant(self, b: &mut Builder, constant: SpecConstant) -> Value {
        b.inst(
            Op::SymbolValue(SymbolIndex(self.0.intern_vulkan_symbol(VulkanSymbol::SpecConstant(constant)).0)),
            Ty::I32,
            &[],
        )
    }

    /// Builds the lane `dimension` of a builtin variable of OpenCL as an integer of type `ty`.
    pub fn build_builtin_lane(self, b: &mut Builder, variable: BuiltIn, dimension: u32, ty: Ty) -> Result<Value> {
        use BuiltIn::*;
        let load_lane = |b: &mut Builder, variable: BuiltIn, dimension| {
            let vector = b.inst(Op::LoadBuiltin(variable as u16), Ty::I32.with_lanes(3), &[]);
            b.extract(vector, dimension)
        };
        let build_group_size =
            |b: &mut Builder, dimension| self.build_spec_constant(b, SpecConstant::WorkgroupSize(dimension));
        let value = match variable {
            _ if let Some(value) = build_subgroup_variable(b, variable, dimension, build_group_size) => value,
            _ if dimension >= 3 => b.zero(ty),
            LocalInvocationId | WorkgroupId | NumWorkgroups => load_lane(b, variable, dimension),
            LocalInvocationIndex => b.inst(Op::LoadBuiltin(variable as u16), Ty::I32, &[]),
            GlobalOffset => self.load_module_constant(b, Ty::I32, GLOBAL_OFFSET_OFFSET + 4 * dimension),
            GlobalInvocationId => {
                let (id, offset) =
                    (load_lane(b, variable, dimension), self.build_builtin_lane(b, GlobalOffset, dimension, Ty::I32)?);
                b.add(id, offset)
            }
            WorkgroupSize | EnqueuedWorkgroupSize => build_group_size(b, dimension as u8),
            WorkDim => self.build_spec_constant(b, SpecConstant::WorkDim),
            GlobalSize => {
                let count = self.build_builtin_lane(b, NumWorkgroups, dimension, Ty::I64)?;
                let size = self.build_builtin_lane(b, WorkgroupSize, dimension, Ty::I64)?;
                b.mul(count, size)
            }
            GlobalLinearId => {
                let mut linear_id = b.zero(Ty::I64);
                for dimension in (0..3).rev() {
                    let (size, id) = (
                        self.build_builtin_lane(b, GlobalSize, dimension, Ty::I64)?,
                        load_lane(b, GlobalInvocationId, dimension),
                    );
                    let (scaled, id) = (b.mul(linear_id, size), b.resize(id, Ty::I64, false));
                    linear_id = b.add(scaled, id);
                }
                linear_id
            }
            _ => bail!(Unsupported, "builtin variable {variable:?} is unsupported on Vulkan"),
        };
        Ok(b.resize(value, ty, false))
    }

    /// Builds the value of a builtin variable of OpenCL, which has the type `ty`.
    pub fn build_builtin(self, b: &mut Builder, variable: BuiltIn, ty: Ty) -> Result<Value> {
        let lanes =
            (0..ty.lanes().max(1)).map(|dimension| self.build_builtin_lane(b, variable, dimension, ty.scalar()));
        let lanes = lanes.collect::<Result<Vec<_>>>()?;
        Ok(if ty.is_vector() { b.compose(ty, &lanes) } else { lanes[0] })
    }
}
