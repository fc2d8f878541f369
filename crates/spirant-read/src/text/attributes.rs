//! Attributes and attribute groups. Those that do not affect translation are skipped, with their arguments.
//!
//! In a group or on a parameter an unknown keyword is skipped, so that newer versions can be read. Elsewhere a word
//! that has no arguments must be known: there it could be a misspelt linkage, calling convention or instruction.

use super::Parser;
use super::constants::is_constant_word;
use super::index::expect_end;
use super::lexer::{Lexer, Name};
use super::symbols::Symbols;
use super::types::is_type_word;
use spirant_ir::{Align, Attributes, FunctionFlags, Module, ParamAttributes, ParamFlags, Pool, Result, Str, limits};

/// Whether a word is an attribute that a function may have outside a group, and that has no arguments.
pub(super) fn is_function_attribute(word: &[u8]) -> bool {
    const WORDS: &str = "nounwind convergent readnone readonly writeonly alwaysinline noinline optnone willreturn \
        norecurse nosync nofree noreturn nocallback mustprogress speculatable noduplicate nomerge builtin nobuiltin \
        cold hot inlinehint minsize optsize optdebug optforfuzzing argmemonly inaccessiblememonly \
        inaccessiblemem_or_argmemonly strictfp uwtable naked jumptable returns_twice nonlazybind noimplicitfloat \
        noredzone nocf_check noprofile skipprofile null_pointer_is_valid nodivergencesource nocreateundeforpoison \
        nooutline noipa flatten safestack shadowcallstack ssp sspreq sspstrong speculative_load_hardening \
        disable_sanitizer_instrumentation fn_ret_thunk_extern hybrid_patchable presplitcoroutine";
    [&b"sanitize_"[..], b"nosanitize_", b"coro_"].iter().any(|start| word.starts_with(start))
        || WORDS.split(' ').any(|known| known.as_bytes() == word)
}

/// Whether a word is followed by arguments.
pub(super) fn has_arguments(lex: &Lexer, word: &[u8]) -> bool {
    !word.is_empty() && lex.rest().get(word.len()) == Some(&b'(')
}

/// Parses the `N` or `(N)` after `align`.
#[inline(always)]
pub(super) fn parse_alignment(lex: &mut Lexer) -> Result<Align> {
    let start = lex.position();
    let bytes = if lex.peek() == b'(' { lex.parse_parenthesized_u64() } else { lex.parse_u64() }?;
    Align::from_bytes(bytes).map_err(|error| lex.error_at(start, error))
}

/// Parses one attribute of a function, and returns the flags that it sets. A string attribute goes to `visit_string`.
pub(super) fn parse_function_attribute(
    lex: &mut Lexer,
    visit_string: impl FnOnce(&[u8], &[u8]) -> Result<()>,
) -> Result<FunctionFlags> {
    if lex.peek() == b'"' {
        let key = lex.parse_string()?;
        let value = if lex.eat(b'=') { lex.parse_string()? } else { Default::default() };
        return visit_string(&key, &value).map(|()| FunctionFlags::empty());
    }
    let flags = match lex.next_word() {
        b"" => return Err(lex.expected_error("an attribute")),
        b"memory" => return parse_memory_effects(lex),
        b"alwaysinline" => FunctionFlags::ALWAYS_INLINE,
        b"noinline" => FunctionFlags::NO_INLINE,
        b"convergent" => FunctionFlags::CONVERGENT,
        b"noreturn" => FunctionFlags::NO_RETURN,
        b"optnone" => FunctionFlags::OPT_NONE,
        b"readnone" => FunctionFlags::READ_NONE,
        b"readonly" => FunctionFlags::READ_ONLY,
        _ => FunctionFlags::empty(),
    };
    if lex.eat(b'=') { lex.skip_token() } else { lex.skip_arguments() }.map(|()| flags)
}

fn parse_memory_effects(lex: &mut Lexer) -> Result<FunctionFlags> {
    lex.expect(b'(')?;
    let (mut is_first, mut reads, mut writes) = (true, false, false);
    while lex.next_item(std::mem::take(&mut is_first), b')')? {
        let mut access = lex.next_word();
        if lex.eat(b':') {
            access = lex.next_word();
        }
        reads |= access == b"read";
        writes |= !matches!(access, b"read" | b"none");
    }
    Ok(match (reads, writes) {
        (_, true) => FunctionFlags::empty(),
        (true, false) => FunctionFlags::READ_ONLY,
        (false, false) => FunctionFlags::READ_NONE,
    })
}

/// Sets a string attribute. They are kept in the order of their keys, as LLVM keeps them.
fn set_string(strings: &mut Vec<(Str, Str)>, module: &Module, pair: (Str, Str)) -> Result<()> {
    match strings.binary_search_by_key(&module.bytes(pair.0), |other| module.bytes(other.0)) {
        Ok(found) => strings[found] = pair,
        Err(position) => strings.insert(position, pair),
    }
    limits::STRING_ATTRIBUTES.check(strings.len() as u64)
}

/// Parses one attribute of a function or variable, and adds it to a list.
pub(super) fn add_attribute(lex: &mut Lexer, module: &mut Module, list: &mut Attributes) -> Result<()> {
    let flags = parse_function_attribute(lex, |key, value| {
        let pair = (module.add_string(key)?, module.add_string(value)?);
        set_string(&mut list.strings, module, pair)
    })?;
    list.flags |= flags;
    Ok(())
}

/// The attribute groups of a module.
#[derive(Default)]
pub(super) struct Groups {
    /// An index into `groups`, and the offset of the definition.
    numbers: Symbols<(usize, u32)>,
    groups: Vec<Attributes>,
    /// The size of the groups in bytes.
    pub heap_bytes: usize,
}

impl Groups {
    /// Parses `#N = { ... }`.
    pub fn parse_definition(&mut self, lex: &mut Lexer, module: &mut Module) -> Result<()> {
        let offset = lex.offset() as u32;
        self.numbers.insert(&parse_group_number(lex)?, (self.groups.len(), offset));
        lex.expect(b'=')?;
        lex.expect(b'{')?;
        let mut group = Attributes::default();
        while !lex.eat(b'}') {
            add_attribute(lex, module, &mut group)?;
        }
        self.heap_bytes += group.heap_bytes();
        self.groups.push(group);
        expect_end(lex)
    }

    /// Sorts the groups. Returns the number and offset of one that is defined twice.
    pub fn sort(&mut self) -> Option<(u32, u32)> {
        self.numbers.sort().map(|(number, (_, offset))| (number, offset))
    }

    #[inline]
    pub fn get(&self, number: &Name) -> Option<&Attributes> {
        self.numbers.get(number).map(|(index, _)| &self.groups[index])
    }

    /// Parses `#N`, and adds that group to a list. One that is not defined is empty, as in LLVM.
    pub fn merge_into(&self, lex: &mut Lexer, module: &Module, list: &mut Attributes) -> Result<()> {
        let Some(group) = self.get(&parse_group_number(lex)?) else { return Ok(()) };
        list.flags |= group.flags;
        if list.strings.is_empty() {
            list.strings.extend_from_slice(&group.strings);
            return Ok(());
        }
        group.strings.iter().try_for_each(|&pair| set_string(&mut list.strings, module, pair))
    }
}

/// Parses `#N`.
pub(super) fn parse_group_number(lex: &mut Lexer) -> Result<Name<'static>> {
    lex.eat_u32(1).map(Name::Number).ok_or_else(|| lex.expected_error("the number of an attribute group"))
}

/// The calling convention and the attributes before a result type.
#[derive(Default)]
pub(super) struct ResultPrefix {
    pub is_kernel: bool,
    pub attributes: ParamAttributes,
}

fn is_calling_convention(word: &[u8]) -> bool {
    const STARTS: [&[u8]; 5] = [b"amdgpu_", b"aarch64_", b"ptx_", b"cc", b"riscv_"];
    word.ends_with(b"cc") || STARTS.iter().any(|start| word.starts_with(start))
}

impl Parser<'_, '_, '_> {
    /// Parses a calling convention and the attributes of a result.
    pub(super) fn parse_result_prefix(&mut self, pool: &mut Pool) -> Result<ResultPrefix> {
        let mut prefix = ResultPrefix::default();
        self.lex.eat_exact(b"spir_func ");
        loop {
            if matches!(self.lex.rest(), [b'<', ..] | [b'i', b'0'..=b'9', ..]) {
                return Ok(prefix);
            }
            let word = self.lex.peek_keyword();
            match word {
                b"spir_func" | b"noundef" | b"nonnull" | b"inreg" | b"noext" => {}
                b"spir_kernel" | b"ptx_kernel" | b"amdgpu_kernel" => prefix.is_kernel = true,
                [b'c', b'c'] | [b'c', b'c', b'0'..=b'9', ..] => {
                    self.lex.advance(2);
                    prefix.is_kernel = crate::KERNEL_CONVENTIONS.contains(&self.lex.parse_u64()?);
                    continue;
                }
                _ if is_type_word(word) || word == b"addrspace" => return Ok(prefix),
                _ if matches!(word, b"zeroext" | b"signext" | b"noalias" | b"align")
                    || self.lex.peek() == b'"'
                    || has_arguments(self.lex, word) =>
                {
                    self.parse_param_attribute(pool, &mut prefix.attributes)?;
                    continue;
                }
                _ if is_calling_convention(word) => {}
                _ => return Ok(prefix),
            }
            self.lex.advance(word.len());
        }
    }

    /// Parses the attributes between the type and the value or name of a parameter.
    #[inline]
    pub(super) fn parse_param_attributes(&mut self, pool: &mut Pool) -> Result<ParamAttributes> {
        let mut attributes = ParamAttributes::default();
        while matches!(self.lex.peek(), b'a'..=b'z' | b'"') {
            let word = self.lex.peek_word();
            if word == b"noundef" {
                self.lex.advance(word.len());
            } else if is_constant_word(word) || is_type_word(word) {
                break;
            } else {
                self.parse_param_attribute(pool, &mut attributes)?;
            }
        }
        Ok(attributes)
    }

    fn parse_param_attribute(&mut self, pool: &mut Pool, attributes: &mut ParamAttributes) -> Result<()> {
        if self.lex.peek() == b'"' {
            return parse_function_attribute(self.lex, |_, _| Ok(())).map(drop);
        }
        let flag = match self.lex.next_word() {
            b"align" => return parse_alignment(self.lex).map(|align| attributes.align = Some(align)),
            b"dereferenceable" => return self.lex.parse_parenthesized_u64().map(|it| attributes.dereferenceable = it),
            b"zeroext" => ParamFlags::ZERO_EXT,
            b"signext" => ParamFlags::SIGN_EXT,
            b"byval" => ParamFlags::BY_VAL,
            b"sret" => ParamFlags::SRET,
            b"byref" => ParamFlags::BY_REF,
            b"noalias" => ParamFlags::NO_ALIAS,
            b"readonly" => ParamFlags::READ_ONLY,
            b"readnone" => ParamFlags::READ_NONE,
            b"nocapture" => ParamFlags::NO_CAPTURE,
            b"captures" if self.is_captures_none() => ParamFlags::NO_CAPTURE,
            _ => ParamFlags::empty(),
        };
        attributes.flags |= flag;
        if !flag.intersects(ParamFlags::BY_VAL | ParamFlags::SRET | ParamFlags::BY_REF) {
            return self.lex.skip_arguments();
        }
        self.lex.expect(b'(')?;
        attributes.pointee = Some(self.parse_type(pool)?);
        self.lex.expect(b')')
    }

    fn is_captures_none(&mut self) -> bool {
        let start = self.lex.position();
        let is_none = self.lex.eat(b'(') && self.lex.eat_word("none") && self.lex.eat(b')');
        self.lex.seek(start);
        is_none
    }
}
