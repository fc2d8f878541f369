//! Warp instructions and barriers, each as the intrinsic of the same name.

use super::{Emitter, Mnemonic, Source};
use spirant_ir::{Result, Ty, Value};

impl Mnemonic<'_> {
    /// Whether the instruction needs a subgroup of 32.
    pub fn is_warp_operation(&self) -> bool {
        matches!(self.name, "shfl" | "vote" | "match" | "redux" | "activemask") || self.text == "bar.warp.sync"
    }

    /// Whether the instruction is a barrier for threads of a block.
    pub fn is_barrier(&self) -> bool {
        matches!(self.name, "bar" | "barrier") && !self.is_warp_operation()
    }
}

impl Emitter<'_, '_, '_, '_> {
    /// Builds a warp instruction or a barrier. Returns its result, and then its predicate if it has one.
    pub fn build_collective(&mut self, mut mnemonic: Mnemonic, sources: &[Source]) -> Result<Vec<Value>> {
        const MODES: [&str; 14] =
            ["up", "down", "bfly", "idx", "ballot", "all", "any", "uni", "add", "min", "max", "and", "or", "xor"];
        let is_synchronized = mnemonic.take_modifier("sync");
        let mode = mnemonic.take_any(&MODES).map(|index| MODES[index]);
        let (name, args) = match (mnemonic.name, mode) {
            ("activemask", None) => ("activemask".into(), self.coerce_sources(sources, [])?.to_vec()),
            _ if !is_synchronized => return Err(mnemonic.make_unsupported_error()),
            ("bar", None) if mnemonic.take_modifier("warp") => {
                ("bar.warp.sync".into(), self.coerce_sources(sources, [Ty::I32])?.to_vec())
            }
            // A second operand is the number of threads that take part.
            ("bar" | "barrier", None) if sources.len() == 1 => {
                while mnemonic.take_any(&["cta", "aligned"]).is_some() {}
                ("barrier0".into(), Vec::new())
            }
            ("shfl", Some(mode)) => {
                let [value, lane, control, mask] = self.coerce_sources(sources, [Ty::I32; 4])?;
                (format!("shfl.sync.{mode}.i32p"), vec![mask, value, lane, control])
            }
            ("vote", Some(mode)) => {
                let [predicate, mask] = self.coerce_sources(sources, [Ty::I1, Ty::I32])?;
                (format!("vote.{mode}.sync"), vec![mask, predicate])
            }
            ("match", Some(mode)) => {
                let [value, mask] = self.coerce_sources(sources, [mnemonic.get_type(0)?.ty, Ty::I32])?;
                (format!("match.{mode}.sync.i32"), vec![mask, value])
            }
            ("redux", Some(mode))
                if let Ok(operands) = mnemonic.get_type(0)
                    && operands.ty == Ty::I32 =>
            {
                let prefix = if matches!(mode, "min" | "max") && !operands.is_signed { "u" } else { "" };
                (format!("redux.sync.{prefix}{mode}"), self.coerce_sources(sources, [Ty::I32; 2])?.to_vec())
            }
            _ => return Err(mnemonic.make_unsupported_error()),
        };
        mnemonic.check_modifiers()?;
        Ok(match self.expand_intrinsic(&name, Ty::VOID, &args)? {
            Some(pair) if self.type_of(pair).is_compound() => vec![self.extract(pair, 0), self.extract(pair, 1)],
            result => Vec::from_iter(result),
        })
    }
}
