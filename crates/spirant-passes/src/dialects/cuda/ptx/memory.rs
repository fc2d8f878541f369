//! Loads, stores, atomics and fences at generic and global addresses.

use super::{Emitter, Mnemonic, Source};
use spirant_ir::{Align, Atomic, CastOp, Flags, Op, Ordering, Result, RmwOp, SyncScope, Ty, Value, bail};

/// The modifiers that only name the state space of a generic address, or a cache policy without effect on results.
const IGNORED_MODIFIERS: [&str; 9] = ["global", "weak", "nc", "ca", "cs", "lu", "wb", "noftz", "L1::no_allocate"];

impl Mnemonic<'_> {
    /// Removes the modifiers of the memory model. Returns `None` if there is no ordering and no `default` for it.
    fn take_atomic(&mut self, default: Option<Ordering>) -> Option<Atomic> {
        use Ordering::*;
        let ordering = self.take_any(&["relaxed", "acquire", "release", "acq_rel", "sc"]);
        let ordering = ordering.map(|index| [Monotonic, Acquire, Release, AcqRel, SeqCst][index]).or(default)?;
        let scopes = [SyncScope::WorkGroup, SyncScope::Device, SyncScope::Device, SyncScope::System];
        let scope = self.take_any(&["cta", "gl", "gpu", "sys"]).map_or(SyncScope::Device, |index| scopes[index]);
        Some(Atomic { ordering, scope })
    }
}

impl Emitter<'_, '_, '_, '_> {
    /// Builds `membar` or `fence`.
    pub fn build_fence(&mut self, mut mnemonic: Mnemonic) -> Result<()> {
        let default = if mnemonic.name == "membar" { Ordering::SeqCst } else { Ordering::AcqRel };
        let atomic = mnemonic.take_atomic(Some(default)).filter(|atomic| atomic.ordering != Ordering::Monotonic);
        let atomic = atomic.ok_or_else(|| mnemonic.make_unsupported_error())?;
        mnemonic.check_modifiers().map(|()| _ = self.inst(Op::Fence(atomic), Ty::VOID, &[]))
    }

    /// Builds `ld`, `st`, `atom` or `red` at `pointer`. Returns the values of its destinations.
    pub fn build_access(&mut self, mut mnemonic: Mnemonic, pointer: Value, sources: &[Source]) -> Result<Vec<Value>> {
        while mnemonic.take_any(&IGNORED_MODIFIERS).is_some() {}
        let results = match mnemonic.name {
            "ld" | "st" => self.build_load_or_store(&mut mnemonic, pointer, sources)?,
            _ => vec![self.build_atomic_instruction(&mut mnemonic, pointer, sources)?],
        };
        mnemonic.check_modifiers().map(|()| results)
    }

    /// An access that bypasses a cache is volatile.
    fn build_load_or_store(
        &mut self,
        mnemonic: &mut Mnemonic,
        pointer: Value,
        sources: &[Source],
    ) -> Result<Vec<Value>> {
        let is_volatile = mnemonic.take_any(&["volatile", "cg", "cv", "wt"]).is_some();
        let flags = if is_volatile { Flags::VOLATILE } else { Flags::empty() };
        let count = mnemonic.take_any(&["v2", "v4"]).map_or(1, |index| 2 << index);
        let (is_store, ty, atomic) = (mnemonic.name == "st", mnemonic.get_type(0)?.ty, mnemonic.take_atomic(None));
        let allowed = [Ordering::Monotonic, if is_store { Ordering::Release } else { Ordering::Acquire }];
        if ty == Ty::I1 || atomic.is_some_and(|atomic| !allowed.contains(&atomic.ordering) || ty.is_vector()) {
            return Err(mnemonic.make_unsupported_error());
        }
        let expected = if is_store { count } else { 0 };
        if sources.len() != expected {
            bail!(Invalid, "source count: expected {expected}, found {}", sources.len());
        }
        // PTX defines a vector access as one access for each element.
        let (size, mut results) = (self.pool.alloc_size(ty), Vec::new());
        for index in 0..count {
            let offset = index as u64 * size;
            let (address, align) =
                (self.offset(pointer, offset), Align::natural(count as u64 * size).at_offset(offset));
            if let Some(&source) = sources.get(index) {
                let value = self.coerce_wide_source(source, ty)?;
                self.inst_with_flags(Op::Store { align, atomic }, Ty::VOID, flags, &[value, address]);
            } else {
                results.push(self.inst_with_flags(Op::Load { align, atomic }, ty, flags, &[address]));
            }
        }
        Ok(results)
    }

    fn build_atomic_instruction(
        &mut self,
        mnemonic: &mut Mnemonic,
        pointer: Value,
        sources: &[Source],
    ) -> Result<Value> {
        const OPERATIONS: [&str; 10] = ["add", "and", "or", "xor", "min", "max", "exch", "inc", "dec", "cas"];
        let (operands, atomic) = (mnemonic.get_type(0)?, mnemonic.take_atomic(Some(Ordering::Monotonic)));
        let (Some(index), Some(atomic), false) = (mnemonic.take_any(&OPERATIONS), atomic, operands.ty == Ty::I1) else {
            return Err(mnemonic.make_unsupported_error());
        };
        let values = sources.iter().map(|&source| self.coerce_source(source, operands.ty));
        let args = [Ok(pointer)].into_iter().chain(values).collect::<Result<Vec<_>>>()?;
        self.build_atomic(OPERATIONS[index], atomic, operands.ty, operands.is_signed, &args)
    }

    /// Builds the `operation` of `atom`. `args` are the pointer and the values, whose type is `ty`.
    pub fn build_atomic(
        &mut self,
        operation: &str,
        atomic: Atomic,
        ty: Ty,
        is_signed: bool,
        args: &[Value],
    ) -> Result<Value> {
        let align = Align::natural(self.pool.alloc_size(ty));
        let op = match (operation, ty.is_float()) {
            ("cas", false) => {
                let operands = self.check_args(args, [Ty::ptr(0), ty, ty])?;
                let is_acquire = matches!(atomic.ordering, Ordering::Acquire | Ordering::AcqRel);
                let failure = if is_acquire { Ordering::Acquire } else { Ordering::Monotonic };
                let pair = self.pool.literal_struct(&[ty, Ty::I1])?;
                let result = self.inst(Op::CmpXchg { align, atomic, failure }, pair, &operands);
                return Ok(self.extract(result, 0));
            }
            ("add", true) => RmwOp::FAdd,
            ("exch", false) => RmwOp::Xchg,
            ("inc", false) => RmwOp::UIncWrap,
            ("dec", false) => RmwOp::UDecWrap,
            ("min", false) if !is_signed => RmwOp::UMin,
            ("max", false) if !is_signed => RmwOp::UMax,
            ("add" | "and" | "or" | "xor" | "min" | "max", false) if let Some(op) = RmwOp::from_name(operation) => op,
            _ => bail!(Unsupported, "the atomic operation {operation} is unsupported on this type"),
        };
        let operands = self.check_args(args, [Ty::ptr(0), ty])?;
        Ok(self.inst(Op::AtomicRmw { op, align, atomic }, ty, &operands))
    }

    /// Returns the pointer in a register, which may have an integer type.
    pub fn coerce_address(&mut self, source: Source) -> Result<Value> {
        match source {
            Source::Register(value) if self.type_of(value).is_ptr() && !self.type_of(value).is_vector() => Ok(value),
            _ => self.coerce_source(source, Ty::I64).map(|it| self.cast(CastOp::IntToPtr, it, Ty::ptr(0))),
        }
    }
}
