//! A partial Itanium demangler: the unqualified name and the parameter types of a function.
//!
//! Parsing allocates nothing and takes linear time. It stops at the first unknown construct, so each reported
//! parameter is correct, and the later ones are missing.

use spirant_ir::Ty;

/// Limits that no builtin's name exceeds.
const MAX_SUBSTITUTIONS: usize = 24;
const MAX_TEMPLATE_ARGUMENTS: usize = 6;
const MAX_DEPTH: u32 = 10;

/// A parameter's type without its pointers and qualifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum BaseType<'n> {
    /// A scalar or a vector, with its in-memory type.
    Number { ty: Ty, unsigned: bool },
    /// A class or an enumeration outside any namespace, as OpenCL's own types are.
    Named(&'n [u8]),
    /// `void`, or the `...` of a variadic function.
    Void,
    /// Anything else.
    #[default]
    Other,
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Param<'n> {
    pub base: BaseType<'n>,
    /// The number of pointers and references around the base.
    pub pointer_depth: u8,
}

impl Param<'_> {
    /// The scalar or vector that the parameter is, or points to.
    pub fn numeric_type(self) -> Option<Ty> {
        if let BaseType::Number { ty, .. } = self.base { Some(ty) } else { None }
    }

    pub fn pointee(self) -> Option<Ty> {
        self.numeric_type().filter(|_| self.pointer_depth == 1)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self.base, BaseType::Number { unsigned: true, .. })
    }

    /// Returns the alternative for a signed integer, an unsigned integer or a float.
    pub fn select_by_type<T>(self, [signed, unsigned, float]: [T; 3]) -> T {
        match self.numeric_type() {
            Some(ty) if ty.is_float() => float,
            _ if self.is_unsigned() => unsigned,
            _ => signed,
        }
    }
}

/// Returns the unqualified part of a mangled name at global scope, and any other name unchanged.
pub(super) fn get_base_name(name: &[u8]) -> &[u8] {
    split_name(name).map_or(name, |parts| parts.0)
}

/// Splits a mangled name at global scope into the unqualified name and the rest.
fn split_name(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let name = name.strip_prefix(b"_Z")?;
    parse_source_name(name.strip_prefix(b"L").unwrap_or(name))
}

fn parse_number(text: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take(6).take_while(|byte| byte.is_ascii_digit()).count());
    (!digits.is_empty()).then(|| (digits.iter().fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0')), rest))
}

fn parse_source_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (len, rest) = parse_number(text)?;
    rest.split_at_checked(len)
}

/// A table of fixed capacity. Entries beyond it are dropped, so a reference to one fails.
struct SubstitutionTable<'n, const N: usize> {
    types: [Param<'n>; N],
    len: usize,
}

impl<'n, const N: usize> SubstitutionTable<'n, N> {
    fn new() -> Self {
        Self { types: [Param::default(); N], len: 0 }
    }

    fn push(&mut self, param: Param<'n>) -> Param<'n> {
        if let Some(slot) = self.types.get_mut(self.len) {
            *slot = param;
            self.len += 1;
        }
        param
    }

    fn get(&self, index: usize) -> Option<Param<'n>> {
        self.types[..self.len].get(index).copied()
    }
}

/// An iterator over the parameter types of a function. An empty list yields one `void`.
pub(super) struct Params<'n> {
    rest: &'n [u8],
    substitutions: SubstitutionTable<'n, MAX_SUBSTITUTIONS>,
    template_arguments: SubstitutionTable<'n, MAX_TEMPLATE_ARGUMENTS>,
    /// The result type, which only a template's mangling has.
    pub result: Option<Param<'n>>,
}

impl<'n> Params<'n> {
    pub fn parse(name: &'n [u8]) -> Self {
        let rest = split_name(name).map_or(&[][..], |parts| parts.1);
        let mut params = Self {
            rest,
            substitutions: SubstitutionTable::new(),
            template_arguments: SubstitutionTable::new(),
            result: None,
        };
        if params.consume_prefix(b"I") {
            params.result = params.parse_template_prefix();
            if params.result.is_none() {
                params.rest = &[];
            }
        }
        params
    }

    fn parse_template_prefix(&mut self) -> Option<Param<'n>> {
        self.substitutions.push(Param::default());
        while !self.consume_prefix(b"E") {
            let argument = self.parse_type(0)?;
            self.template_arguments.push(argument);
        }
        self.parse_type(0)
    }

    fn consume_prefix(&mut self, prefix: &[u8]) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn parse_with<T>(&mut self, read: impl FnOnce(&'n [u8]) -> Option<(T, &'n [u8])>) -> Option<T> {
        let (taken, rest) = read(self.rest)?;
        self.rest = rest;
        Some(taken)
    }

    fn read_byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// Parses the index in `S_`, `S0_`, `T_` and so on, after the letter.
    fn parse_reference(&mut self) -> Option<usize> {
        match self.read_byte()? {
            b'_' => Some(0),
            digit @ (b'0'..=b'9' | b'A'..=b'Z') if self.consume_prefix(b"_") => {
                Some(char::from(digit).to_digit(36)? as usize + 1)
            }
            _ => None,
        }
    }

    fn parse_type(&mut self, depth: u32) -> Option<Param<'n>> {
        let depth = Some(depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        if let Some(base) = self.parse_builtin_type() {
            return Some(Param { base, pointer_depth: 0 });
        }
        let param = if self.consume_prefix(b"P") || self.consume_prefix(b"R") || self.consume_prefix(b"O") {
            let pointee = self.parse_type(depth)?;
            Param { pointer_depth: pointee.pointer_depth.saturating_add(1), ..pointee }
        } else if self.consume_prefix(b"U7_Atomic") || self.skip_qualifiers() {
            self.parse_type(depth)?
        } else if self.consume_prefix(b"Dv") {
            self.parse_vector(depth)?
        } else if self.consume_prefix(b"S") {
            let index = self.parse_reference()?;
            let known = self.substitutions.get(index)?;
            if !self.consume_prefix(b"I") {
                return Some(known);
            }
            self.skip_list(depth)?
        } else if self.consume_prefix(b"T") {
            let index = self.parse_reference()?;
            self.template_arguments.get(index)?
        } else if self.consume_prefix(b"F") {
            self.skip_list(depth)?
        } else if self.consume_prefix(b"L") {
            self.parse_type(depth)?;
            self.rest = &self.rest[self.rest.iter().position(|&byte| byte == b'E')? + 1..];
            return Some(Param::default());
        } else if self.consume_prefix(b"N") {
            return self.parse_nested_name(depth);
        } else {
            let named = Param { base: BaseType::Named(self.parse_with(parse_source_name)?), pointer_depth: 0 };
            if self.consume_prefix(b"I") {
                self.substitutions.push(Param::default());
                self.skip_list(depth)?
            } else {
                named
            }
        };
        Some(self.substitutions.push(param))
    }

    fn parse_builtin_type(&mut self) -> Option<BaseType<'n>> {
        let (len, ty, unsigned) = match self.rest {
            [b'v' | b'z', rest @ ..] => {
                self.rest = rest;
                return Some(BaseType::Void);
            }
            [b'c' | b'a', ..] => (1, Ty::I8, false),
            [b'h' | b'b', ..] => (1, Ty::I8, true),
            [b's', ..] => (1, Ty::I16, false),
            [b't', ..] => (1, Ty::I16, true),
            [b'i', ..] => (1, Ty::I32, false),
            [b'j', ..] => (1, Ty::I32, true),
            [b'l' | b'x', ..] => (1, Ty::I64, false),
            [b'm' | b'y', ..] => (1, Ty::I64, true),
            [b'f', ..] => (1, Ty::FLOAT, false),
            [b'd', ..] => (1, Ty::DOUBLE, false),
            [b'D', b'h', ..] => (2, Ty::HALF, false),
            [b'D', b'F', b'1', b'6', b'_', ..] => (5, Ty::HALF, false),
            [b'D', b'F', b'1', b'6', b'b', ..] => (5, Ty::BFLOAT, false),
            _ => return None,
        };
        self.rest = &self.rest[len..];
        Some(BaseType::Number { ty, unsigned })
    }

    /// Skips address spaces, `const` and the like, which form one substitution. Returns whether there were any.
    fn skip_qualifiers(&mut self) -> bool {
        let before = self.rest.len();
        while !self.rest.starts_with(b"U7_Atomic")
            && (self.consume_prefix(b"r")
                || self.consume_prefix(b"V")
                || self.consume_prefix(b"K")
                || self.consume_prefix(b"U") && self.parse_with(parse_source_name).is_some())
        {}
        self.rest.len() < before
    }

    fn parse_vector(&mut self, depth: u32) -> Option<Param<'n>> {
        let lanes = self.parse_with(parse_number).filter(|_| self.consume_prefix(b"_"))?;
        let base = match self.parse_type(depth)? {
            Param { base: BaseType::Number { ty, unsigned }, pointer_depth: 0 }
                if matches!(lanes, 2 | 3 | 4 | 8 | 16) =>
            {
                BaseType::Number { ty: ty.with_lanes(lanes as u32), unsigned }
            }
            _ => BaseType::Other,
        };
        Some(Param { base, pointer_depth: 0 })
    }

    /// Skips the types of a function type or the arguments of a template.
    fn skip_list(&mut self, depth: u32) -> Option<Param<'n>> {
        while !self.consume_prefix(b"E") {
            self.parse_type(depth)?;
        }
        Some(Param::default())
    }

    fn parse_nested_name(&mut self, depth: u32) -> Option<Param<'n>> {
        if self.consume_prefix(b"S") && !self.consume_prefix(b"t") {
            self.parse_reference()?;
        }
        while !self.consume_prefix(b"E") {
            if self.consume_prefix(b"I") {
                self.skip_list(depth)?;
            } else {
                self.parse_with(parse_source_name)?;
            }
            self.substitutions.push(Param::default());
        }
        Some(Param::default())
    }

    fn is_at_end(&self) -> bool {
        matches!(self.rest, [] | [b'.', ..])
    }
}

impl<'n> Iterator for Params<'n> {
    type Item = Param<'n>;

    fn next(&mut self) -> Option<Param<'n>> {
        if self.is_at_end() {
            return None;
        }
        self.parse_type(0).or_else(|| {
            self.rest = b"?";
            None
        })
    }
}

/// Returns, for each parameter in a mangled name, its pointee if that is a scalar or a vector. The list ends where
/// parsing fails, is empty for a name in a namespace or a class, and has no entry for an `sret`.
pub fn get_parameter_pointees(name: &[u8]) -> impl Iterator<Item = Option<Ty>> {
    Params::parse(name).map(|param| param.pointee().filter(|ty| ty.scalar() != Ty::BFLOAT))
}

/// Parses the OpenCL C name of a scalar or vector type, as `kernel_arg_base_type` spells it.
pub fn parse_type_name(name: &[u8]) -> Option<Ty> {
    let name = str::from_utf8(name).ok()?.trim();
    let (scalar, lanes) = match name.split_once(" __attribute__((ext_vector_type(") {
        Some((scalar, lanes)) => (scalar, lanes.strip_suffix(")))")?),
        None => name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len()),
    };
    Some(parse_scalar_name(scalar)?.with_lanes(parse_lane_count(lanes)?))
}

fn parse_scalar_name(name: &str) -> Option<Ty> {
    Some(match name {
        "char" | "uchar" | "signed char" | "unsigned char" | "bool" => Ty::I8,
        "short" | "ushort" | "unsigned short" => Ty::I16,
        "int" | "uint" | "unsigned int" => Ty::I32,
        "long" | "ulong" | "unsigned long" => Ty::I64,
        "half" => Ty::HALF,
        "float" => Ty::FLOAT,
        "double" => Ty::DOUBLE,
        _ => return None,
    })
}

/// Parses the lane count that ends a name such as `float4` or `vload8`; 0 for a scalar.
pub(super) fn parse_lane_count(digits: &str) -> Option<u32> {
    Some(match digits {
        "" => 0,
        "2" => 2,
        "3" => 3,
        "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collect_pointees(name: &str) -> Vec<Option<Ty>> {
        get_parameter_pointees(name.as_bytes()).collect()
    }

    #[test]
    fn pointees_follow_substitutions() {
        let (float4, int4) = (Some(Ty::FLOAT.with_lanes(4)), Some(Ty::I32.with_lanes(4)));
        assert_eq!(collect_pointees("_Z6remquoDv4_fS_PU3AS1Dv4_i"), [None, None, int4]);
        assert_eq!(collect_pointees("_Z1fPU3AS1KDv4_fS1_PS_PS1_"), [float4, float4, float4, None]);
        assert_eq!(collect_pointees("_Z1fPU3AS4VU7_AtomiciPS_S1_"), [Some(Ty::I32); 3]);
        assert_eq!(collect_pointees("_Z1fU13block_pointerFvPfES_"), [None, Some(Ty::FLOAT)]);
        assert_eq!(collect_pointees("_Z1fIdLi3EEvN1a1bIiEEPT_S4_"), [None, Some(Ty::DOUBLE), Some(Ty::DOUBLE)]);
    }

    #[test]
    fn parsing_stops_at_an_unknown_construct() {
        assert_eq!(collect_pointees("_Z1fPiS9_Pf"), [Some(Ty::I32)]);
        for name in ["f", "_Z", "_Z99f", "_ZN1a1fEPi", "_Z1fDv4", &format!("_Z1f{}i", "P".repeat(100_000))] {
            assert_eq!(collect_pointees(name), []);
        }
    }

    #[test]
    fn type_names_parse_in_both_spellings() {
        assert_eq!(parse_type_name(b"uchar16"), Some(Ty::I8.with_lanes(16)));
        assert_eq!(parse_type_name(b"float __attribute__((ext_vector_type(3)))"), Some(Ty::FLOAT.with_lanes(3)));
        assert_eq!(parse_type_name(b"float5"), None);
    }
}
