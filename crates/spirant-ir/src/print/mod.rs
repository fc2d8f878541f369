//! The IR as the text of LLVM 22, for messages and for tests that hand it back to LLVM.
//!
//! Everything that the model holds is printed, except metadata: attachments are left out, debug records become
//! comments, and a node that is an operand is a placeholder. Known intrinsics are neither mangled nor declared,
//! which LLVM 22 accepts.

mod constants;
mod globals;
mod instructions;
mod types;

use crate::{Body, Input, Module, Pool, ReadOptions, Result, Tables, Ty};
use bumpalo::Bump;
use instructions::BodyPrinter;
use std::fmt::{self, Display, Formatter, Write};
use types::TypePrinter;

/// Displays `ty`, truncated if it is long.
pub fn ty(pool: &Pool, ty: Ty) -> impl Display {
    fmt::from_fn(move |f| f.write_str(&truncate_display(TypePrinter::new(pool).display_type(ty), 120)))
}

/// Formats the instruction or parameter at `index`, truncated if it is long. The body need not be verified.
pub fn instruction(module: &Module, pool: &Pool, body: &Body, index: usize) -> String {
    let printer = Printer { module, types: TypePrinter::new(pool) };
    truncate_display(BodyPrinter::new(&printer, body).display_instruction(index), 240)
}

/// The definition of one function, from a body that was verified or that a pass made.
pub fn function(module: &Module, pool: &Pool, body: &Body) -> String {
    Printer { module, types: TypePrinter::new(pool) }.display_definition(body).to_string()
}

/// Formats a whole module, with each body replaced by the result of `rewrite`, which must also verify it.
pub(crate) fn format_module(
    input: &dyn Input,
    mut rewrite: impl for<'a> FnMut(Body<'a>, &mut Pool, &'a Bump) -> Result<Body<'a>>,
) -> Result<String> {
    let module = input.module();
    let (mut reader, mut pool, mut arena) =
        (input.create_reader(), module.pool.overlay(Tables::default()), Bump::new());
    let (mut functions, mut named) = (String::new(), types::NamedTypes::default());
    for (id, global) in module.all_globals().filter(|(_, global)| global.as_function().is_some()) {
        pool.clear_constants();
        arena.reset();
        let mut read = || {
            let body = reader.read_body(id, ReadOptions { debug: true, names: true }, &mut pool, &arena)?;
            rewrite(body, &mut pool, &arena)
        };
        let body = global.is_definition().then(&mut read).transpose();
        let body =
            body.map_err(|error| error.located(|location| location.symbol = Some(module.display_name(id).into())))?;
        let printer = Printer { module, types: TypePrinter { pool: &pool, named } };
        functions += &body.map_or_else(
            || printer.display_declaration(id).to_string(),
            |it| printer.display_definition(&it).to_string(),
        );
        named = printer.types.named;
    }
    let printer = Printer { module, types: TypePrinter { pool: &pool, named } };
    let variables = printer.display_variables().to_string();
    Ok(format!("{}{}{variables}{functions}", printer.display_target(), printer.types.display_definitions()))
}

struct Printer<'p> {
    module: &'p Module,
    types: TypePrinter<'p>,
}

/// Writes items with commas between them.
fn write_list(f: &mut Formatter, items: impl IntoIterator<Item: Display>) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", text_if(index > 0, ", ")))
}

fn text_if(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// Formats `text` up to `max_len` bytes. Formatting stops there, so this terminates even for a cyclic constant.
fn truncate_display(text: impl Display, max_len: usize) -> String {
    struct BoundedWriter(String, usize);
    impl Write for BoundedWriter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.extend(text.chars().take(self.1.saturating_sub(self.0.len())));
            if self.0.len() < self.1 { Ok(()) } else { Err(fmt::Error) }
        }
    }
    let mut writer = BoundedWriter(String::new(), max_len);
    if write!(writer, "{text}").is_err() { writer.0 + "..." } else { writer.0 }
}

fn display_quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        bytes.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_char('"')
    })
}

/// A name without its sigil, in quotes if it needs them.
fn display_name(bytes: &[u8]) -> impl Display {
    let is_identifier_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    fmt::from_fn(move |f| match bytes.first() {
        Some(first) if !first.is_ascii_digit() && bytes.iter().all(is_identifier_byte) => bytes.escape_ascii().fmt(f),
        _ => display_quoted(bytes).fmt(f),
    })
}
