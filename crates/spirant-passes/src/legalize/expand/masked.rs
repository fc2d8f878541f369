//! Masked operations. A disabled lane accesses no memory and cannot divide by zero.

use super::{Call, Expander};
use spirant_ir::{Align, BinOp, Flags, Intrinsic, Result, Ty, Value};

/// How the addresses of the lanes are computed.
#[derive(Clone, Copy)]
enum LaneAddressing {
    /// Consecutive lanes from a base address.
    Contiguous(Value),
    /// A vector of addresses.
    Scattered(Value),
    /// A base address and a stride in bytes.
    Strided(Value, Value),
    /// The enabled lanes, consecutive from a base address.
    Packed(Value),
}

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_masked_value(&mut self, call: &Call, base: &str) -> Result<Value> {
        match BinOp::from_name(base) {
            Some(op) => Ok(self.divide_masked(op, call.args[0], call.args[1], call.args[2])),
            None => self.expand_masked_load(call, call.ty, call.args[1], call.args[2]),
        }
    }

    pub(super) fn divide_masked(&mut self, op: BinOp, dividend: Value, divisor: Value, mask: Value) -> Value {
        let one = self.b.int(self.b.type_of(divisor), 1);
        let divisor = self.select(mask, divisor, one);
        self.binary(op, dividend, divisor)
    }

    /// Decodes the addressing of a vector of type `ty` from `args`, which start at the pointer.
    fn get_lane_addressing(&self, call: &Call, ty: Ty, args: &[Value]) -> Result<LaneAddressing> {
        use Intrinsic::*;
        Ok(match call.id {
            MaskedGather | MaskedScatter | VpGather | VpScatter => LaneAddressing::Scattered(args[0]),
            VpStridedLoad | VpStridedStore => LaneAddressing::Strided(args[0], args[1]),
            MaskedExpandLoad | MaskedCompressStore => LaneAddressing::Packed(args[0]),
            _ if self.pool.layout().bits(ty.scalar()).is_multiple_of(8) => LaneAddressing::Contiguous(args[0]),
            _ => return call.reject(&format!("for {}, whose lanes are not whole bytes", self.format_type(ty))),
        })
    }

    /// Computes the address and alignment of `lane`. Must be called for each lane in order.
    fn compute_lane_address(
        &mut self,
        call: &Call,
        lanes: &mut LaneAddressing,
        ty: Ty,
        lane: u32,
        is_enabled: Value,
    ) -> (Value, Align) {
        let align = call.aligns[0];
        match *lanes {
            LaneAddressing::Contiguous(base) => {
                let offset = self.pool.member_offset(ty, lane.into());
                (self.offset(base, offset), align.at_offset(offset))
            }
            LaneAddressing::Scattered(pointers) => (self.extract(pointers, lane), align),
            LaneAddressing::Strided(next, stride) => {
                *lanes = LaneAddressing::Strided(self.gep(Ty::I8, next, stride), stride);
                (next, self.pool.as_bits(stride).map_or(Align::ONE, |stride| align.at_offset(stride)))
            }
            LaneAddressing::Packed(next) => {
                let step = self.resize_folding(is_enabled, self.b.address_type());
                *lanes = LaneAddressing::Packed(self.gep(ty.scalar(), next, step));
                (next, align.at_offset(self.pool.alloc_size(ty.scalar())))
            }
        }
    }

    /// Loads the enabled lanes, and takes the others from `fallback`.
    pub(super) fn expand_masked_load(&mut self, call: &Call, ty: Ty, mask: Value, fallback: Value) -> Result<Value> {
        let mut lanes = self.get_lane_addressing(call, ty, call.args)?;
        let mut members = self.new_value_list();
        for lane in 0..ty.lanes() {
            let (is_enabled, otherwise) = (self.extract(mask, lane), self.extract(fallback, lane));
            let (address, align) = self.compute_lane_address(call, &mut lanes, ty, lane, is_enabled);
            let load = |x: &mut Self| Ok(Some(x.load(ty.scalar(), address, align, Flags::empty())));
            members.extend(self.build_if(is_enabled, Some(otherwise), load)?);
        }
        Ok(self.compose(ty, &members))
    }

    pub(super) fn expand_masked_store(&mut self, call: &Call, mask: Value) -> Result<()> {
        let (vector, ty) = (call.args[0], self.type_of(call.args[0]));
        let mut lanes = self.get_lane_addressing(call, ty, &call.args[1..])?;
        for lane in 0..ty.lanes() {
            let is_enabled = self.extract(mask, lane);
            let (address, align) = self.compute_lane_address(call, &mut lanes, ty, lane, is_enabled);
            self.build_if(is_enabled, None, |x| {
                let value = x.extract(vector, lane);
                x.store(value, address, align, Flags::empty());
                Ok(None)
            })?;
        }
        Ok(())
    }

    /// Updates the buckets sequentially, because two lanes may have the same address.
    pub(super) fn expand_histogram(&mut self, call: &Call) -> Result<()> {
        let (pointers, update, mask) = (call.args[0], call.args[1], call.args[2]);
        self.check_types(call, self.type_of(pointers).is_ptr(), "a vector of pointers")?;
        let ty = self.type_of(update);
        let (align, name) =
            (self.pool.abi_align(ty), call.id.name().trim_start_matches("experimental.vector.histogram."));
        for lane in 0..self.type_of(pointers).lanes() {
            let is_enabled = self.extract(mask, lane);
            self.build_if(is_enabled, None, |x| {
                let bucket = x.extract(pointers, lane);
                let old = x.load(ty, bucket, align, Flags::empty());
                let new = x.build_named_operation(&Call { ty, ..*call }, name, &[old, update])?;
                x.store(new, bucket, align, Flags::empty());
                Ok(None)
            })?;
        }
        Ok(())
    }
}
