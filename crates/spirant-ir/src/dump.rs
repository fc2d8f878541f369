//! Reads, verifies and prints whole modules.

use crate::{Input, Result, print, verify};

/// Verifies a module and formats it as text.
pub fn format_module(input: &dyn Input) -> Result<String> {
    verify::module(input.module())?;
    print::format_module(input, |body, pool, arena| verify::body(input.module(), pool, &body, arena).map(|_| body))
}
