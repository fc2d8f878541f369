//! The target, variables, aliases, and the headers of functions.

use super::instructions::BodyPrinter;
use super::types::{display_address_space, get_ellipsis};
use super::{Printer, display_name, display_quoted, text_if, write_list};
use crate::{Body, FunctionFlags, Global, GlobalId, GlobalKind, Linkage, ParamAttributes, ParamFlags, Ty, Variable};
use std::fmt::{self, Display, Formatter};

const FUNCTION_FLAGS: [(FunctionFlags, &str); 4] = [
    (FunctionFlags::NO_RETURN, " noreturn"),
    (FunctionFlags::ALWAYS_INLINE, " alwaysinline"),
    (FunctionFlags::NO_INLINE, " noinline"),
    (FunctionFlags::OPT_NONE, " optnone"),
];

const PARAM_FLAGS: [(ParamFlags, &str); 6] = [
    (ParamFlags::ZERO_EXT, " zeroext"),
    (ParamFlags::SIGN_EXT, " signext"),
    (ParamFlags::NO_ALIAS, " noalias"),
    (ParamFlags::NO_CAPTURE, " captures(none)"),
    (ParamFlags::READ_ONLY, " readonly"),
    (ParamFlags::READ_NONE, " readnone"),
];

const POINTEE_FLAGS: [(ParamFlags, &str); 3] =
    [(ParamFlags::BY_VAL, "byval"), (ParamFlags::SRET, "sret"), (ParamFlags::BY_REF, "byref")];

impl Printer<'_> {
    pub fn display_target(&self) -> impl Display {
        fmt::from_fn(move |f| {
            writeln!(f, "target datalayout = \"{}\"", self.types.pool.layout())?;
            writeln!(f, "target triple = {}", display_quoted(self.module.triple.as_bytes()))?;
            self.module.comdats.iter().try_for_each(|comdat| {
                writeln!(f, "${} = comdat {}", display_name(self.module.bytes(comdat.name)), comdat.selection.name())
            })
        })
    }

    /// The variables and then the aliases, which is the order that LLVM numbers them in.
    pub fn display_variables(&self) -> impl Display {
        fmt::from_fn(move |f| {
            for (id, global) in self.module.all_globals() {
                if let GlobalKind::Variable(variable) = global.kind {
                    self.write_variable(f, id, variable)?;
                }
            }
            for (id, global) in self.module.all_globals() {
                if let GlobalKind::Alias(target) = global.kind {
                    write!(
                        f,
                        "{} ={} alias {}, ",
                        self.display_global_name(id),
                        display_linkage(global),
                        self.types.display_type(global.value_type)
                    )?;
                    writeln!(f, "{}", self.display_typed_constant(target))?;
                }
            }
            Ok(())
        })
    }

    fn write_variable(&self, f: &mut Formatter, id: GlobalId, variable: Variable) -> fmt::Result {
        let global = self.module.global(id);
        let external = text_if(global.linkage == Linkage::External && !global.is_definition(), " external");
        write!(f, "{} ={}{external}", self.display_global_name(id), display_linkage(global))?;
        write!(
            f,
            "{}{}",
            text_if(variable.thread_local, " thread_local"),
            display_address_space(" ", global.address_type)
        )?;
        f.write_str(text_if(variable.externally_initialized, " externally_initialized"))?;
        write!(
            f,
            " {} {}",
            if variable.constant { "constant" } else { "global" },
            self.types.display_type(global.value_type)
        )?;
        variable.initializer.iter().try_for_each(|&value| write!(f, " {}", self.display_constant(value)))?;
        self.write_comdat(f, ", ", id)?;
        variable.align.iter().try_for_each(|align| write!(f, ", align {}", align.bytes()))?;
        self.write_strings(f, id)?;
        writeln!(f)
    }

    pub fn display_declaration(&self, id: GlobalId) -> impl Display {
        fmt::from_fn(move |f| {
            if self.module.global(id).as_function().is_some_and(|function| function.intrinsic.is_some()) {
                return Ok(());
            }
            f.write_str("\ndeclare")?;
            self.write_header(f, id, None)?;
            writeln!(f)
        })
    }

    pub fn display_definition(&self, body: &Body) -> impl Display {
        fmt::from_fn(move |f| {
            let locals = BodyPrinter::new(self, body);
            f.write_str("\ndefine")?;
            self.write_header(f, body.function, Some((body, &locals)))?;
            write!(f, " {{\n{}}}\n", locals.display_blocks())
        })
    }

    fn write_header(&self, f: &mut Formatter, id: GlobalId, definition: Option<(&Body, &BodyPrinter)>) -> fmt::Result {
        let (global, attributes) = (self.module.global(id), self.module.attributes_of(id));
        let (result, params, variadic) = self.types.pool.signature(global.value_type).unwrap_or((Ty::VOID, &[], false));
        let variadic = variadic && definition.is_none_or(|(body, _)| body.params == params.len());
        // A pass may have changed the parameters and the result of a body.
        let (mut result, mut params, locals) = (result, params.to_vec(), definition.map(|(_, locals)| locals));
        if let Some((body, _)) = definition {
            params = body.insts[..body.params].iter().map(|param| param.ty).collect();
            let returned = body.insts.iter().find(|inst| inst.op == crate::Op::Ret).and_then(|inst| inst.args.first());
            result = returned.map_or(result, |&value| body.type_of(self.types.pool, value));
        }
        let convention = text_if(global.is_kernel(), " spir_kernel");
        write!(f, "{}{convention}{}", display_linkage(global), self.display_param_attributes(attributes.result))?;
        write!(f, " {} {}(", self.types.display_type(result), self.display_global_name(id))?;
        let param = |(index, &ty)| {
            fmt::from_fn(move |f| {
                write!(f, "{}{}", self.types.display_type(ty), self.display_param_attributes(attributes.param(index)))?;
                locals.iter().try_for_each(|locals| write!(f, " {}", locals.display_value(crate::Value::inst(index))))
            })
        };
        write_list(f, params.iter().enumerate().map(param))?;
        write!(f, "{}){}", get_ellipsis(variadic, params.len()), self.display_code_space(global.address_type))?;
        FUNCTION_FLAGS
            .iter()
            .try_for_each(|&(flag, text)| f.write_str(text_if(attributes.flags.contains(flag), text)))?;
        if attributes.flags.intersects(FunctionFlags::READ_NONE | FunctionFlags::READ_ONLY) {
            write!(
                f,
                " memory({})",
                if attributes.flags.contains(FunctionFlags::READ_NONE) { "none" } else { "read" }
            )?;
        }
        self.write_strings(f, id)?;
        self.write_comdat(f, " ", id)
    }

    fn write_comdat(&self, f: &mut Formatter, separator: &str, id: GlobalId) -> fmt::Result {
        let Some(index) = self.module.comdat_of(id) else { return Ok(()) };
        write!(f, "{separator}comdat(${})", display_name(self.module.bytes(self.module.comdats[index].name)))
    }

    /// The address space of a function or a callee, unless it is 0 and so is the default.
    pub fn display_code_space(&self, address: Ty) -> impl Display {
        let explicit_zero = address == Ty::ptr(0) && self.types.pool.layout().program_space != 0;
        fmt::from_fn(move |f| {
            write!(f, "{}{}", display_address_space(" ", address), text_if(explicit_zero, " addrspace(0)"))
        })
    }

    fn write_strings(&self, f: &mut Formatter, id: GlobalId) -> fmt::Result {
        let text = |string| display_quoted(self.module.bytes(string));
        let strings = &self.module.attributes_of(id).strings;
        strings.iter().try_for_each(|&(key, value)| write!(f, " {}={}", text(key), text(value)))
    }

    pub fn display_param_attributes(&self, attributes: ParamAttributes) -> impl Display {
        let ParamAttributes { flags, align, pointee, dereferenceable } = attributes;
        fmt::from_fn(move |f| {
            PARAM_FLAGS.iter().try_for_each(|&(flag, text)| f.write_str(text_if(flags.contains(flag), text)))?;
            for (_, text) in POINTEE_FLAGS.iter().filter(|entry| flags.contains(entry.0)) {
                write!(f, " {text}({})", self.types.display_type(pointee.unwrap_or(Ty::VOID)))?;
            }
            align.iter().try_for_each(|align| write!(f, " align {}", align.bytes()))?;
            if dereferenceable == 0 { Ok(()) } else { write!(f, " dereferenceable({dereferenceable})") }
        })
    }
}

fn display_linkage(global: &Global) -> impl Display {
    fmt::from_fn(
        move |f| if global.linkage == Linkage::External { Ok(()) } else { write!(f, " {}", global.linkage.name()) },
    )
}
