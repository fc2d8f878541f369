//! Emits what lies outside function bodies.

pub mod entry_points;
pub mod tables;
pub mod variables;

use crate::select::constants::ConstantLowering;
use spirant_emit::spirv::Op;
use spirant_emit::{Id, Section};
use spirant_ir::Result;

/// Emits one variable, import or entry point.
pub struct GlobalEmitter<'s, 'm> {
    pub constants: ConstantLowering<'s, 'm>,
}

impl<'s, 'm> std::ops::Deref for GlobalEmitter<'s, 'm> {
    type Target = ConstantLowering<'s, 'm>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.constants
    }
}

impl std::ops::DerefMut for GlobalEmitter<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.constants
    }
}

impl<'s, 'm> GlobalEmitter<'s, 'm> {
    /// Declares a function that nothing defines.
    pub fn emit_import(&mut self) -> Result<()> {
        let id = self.get_own_id();
        let attachments: Vec<_> = self.module.attachments_of(self.global).collect();
        self.emit_function_header(Section::Imports, id, &attachments)?;
        self.out.inst(Section::Imports, Op::FunctionEnd, |_| {});
        self.emit_own_name(id);
        let symbol = self.symbol;
        self.emit_linkage(id, symbol)
    }

    pub fn emit_own_name(&mut self, id: Id) {
        let (session, symbol) = (self.session, self.symbol);
        self.emit_name(id, session.output_name(symbol));
    }
}
