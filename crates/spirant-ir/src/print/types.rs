//! Prints types. Named types are recorded as they are printed, so that a module can define those that it uses.

use super::{display_name, display_quoted, text_if, write_list};
use crate::{Compound, Pool, Ty, TyKind};
use hashbrown::HashSet;
use std::cell::RefCell;
use std::fmt::{self, Display, Formatter};

/// The named types so far, as a set and in order.
pub(super) type NamedTypes = RefCell<(HashSet<Ty>, Vec<Ty>)>;

pub(super) struct TypePrinter<'p> {
    pub pool: &'p Pool<'p>,
    pub named: NamedTypes,
}

impl<'p> TypePrinter<'p> {
    pub fn new(pool: &'p Pool<'p>) -> Self {
        Self { pool, named: NamedTypes::default() }
    }

    pub fn display_type(&self, ty: Ty) -> impl Display {
        fmt::from_fn(move |f| self.write_type(f, ty))
    }

    /// The definition of every named type so far, and of those inside them.
    pub fn display_definitions(&self) -> impl Display {
        fmt::from_fn(move |f| {
            for ty in (0..).map_while(|index| self.named.borrow().1.get(index).copied()) {
                write!(f, "{} = type ", self.display_type(ty))?;
                match self.pool.compound(ty) {
                    Some(Compound::Struct { members, packed, .. }) => {
                        write_struct_members(f, packed, self.display_types(members))?
                    }
                    _ => f.write_str("opaque")?,
                }
                writeln!(f)?;
            }
            Ok(())
        })
    }

    fn display_types(&self, types: &[Ty]) -> impl ExactSizeIterator<Item: Display> {
        types.iter().map(|&ty| self.display_type(ty))
    }

    fn write_type(&self, f: &mut Formatter, ty: Ty) -> fmt::Result {
        match self.pool.compound(ty) {
            None if ty.is_vector() => write!(f, "<{} x {}>", ty.lanes(), self.display_type(ty.scalar())),
            None => write_scalar(f, ty),
            Some(Compound::Array { element, len }) => write!(f, "[{len} x {}]", self.display_type(element)),
            Some(Compound::Struct { name: b"", members, packed }) => {
                write_struct_members(f, packed, self.display_types(members))
            }
            Some(Compound::Struct { name: text, .. } | Compound::Opaque { name: text }) => {
                let (seen, order) = &mut *self.named.borrow_mut();
                order.extend(seen.insert(ty).then_some(ty));
                write!(f, "%{}", display_name(text))
            }
            Some(Compound::Function { result, params, variadic }) => {
                write!(f, "{} (", self.display_type(result))?;
                write_list(f, self.display_types(params))?;
                write!(f, "{})", get_ellipsis(variadic, params.len()))
            }
            Some(Compound::Target { name, types, ints }) => {
                write!(f, "target({}", display_quoted(name))?;
                self.display_types(types).try_for_each(|ty| write!(f, ", {ty}"))?;
                ints.iter().try_for_each(|int| write!(f, ", {int}"))?;
                f.write_str(")")
            }
        }
    }
}

fn write_scalar(f: &mut Formatter, ty: Ty) -> fmt::Result {
    f.write_str(match ty.kind() {
        TyKind::Int => return write!(f, "i{}", ty.bits()),
        TyKind::Ptr => return write!(f, "ptr{}", display_address_space(" ", ty)),
        TyKind::Void => "void",
        TyKind::Label => "label",
        TyKind::Metadata => "metadata",
        TyKind::Token => "token",
        TyKind::Half => "half",
        TyKind::BFloat => "bfloat",
        TyKind::Float => "float",
        TyKind::Double => "double",
        TyKind::X86Fp80 => "x86_fp80",
        TyKind::Fp128 => "fp128",
        TyKind::PpcFp128 => "ppc_fp128",
        TyKind::Compound => unreachable!("a compound type has a description"),
    })
}

/// `addrspace(N)` after a separator, for a pointer outside address space 0.
pub(super) fn display_address_space(separator: &str, ty: Ty) -> impl Display {
    let space = if ty.is_ptr() { ty.address_space() } else { 0 };
    fmt::from_fn(move |f| if space == 0 { Ok(()) } else { write!(f, "{separator}addrspace({space})") })
}

/// The end of a list of parameters.
pub(super) fn get_ellipsis(variadic: bool, param_count: usize) -> &'static str {
    text_if(variadic, if param_count == 0 { "..." } else { ", ..." })
}

/// Writes the members of a struct, as a type or as a constant.
pub(super) fn write_struct_members(
    f: &mut Formatter,
    packed: bool,
    members: impl ExactSizeIterator<Item: Display>,
) -> fmt::Result {
    let space = text_if(members.len() > 0, " ");
    write!(f, "{}{{{space}", text_if(packed, "<"))?;
    write_list(f, members)?;
    write!(f, "{space}}}{}", text_if(packed, ">"))
}
