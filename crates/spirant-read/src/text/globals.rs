//! Functions, variables and aliases, without function bodies.

use super::Parser;
use super::attributes::{Groups, ResultPrefix, add_attribute, has_arguments, is_function_attribute, parse_alignment};
use super::index::expect_end;
use super::lexer::{Lexer, Name};
use crate::upgrade;
use hashbrown::HashMap;
use spirant_ir::{
    ArenaVec, Attachment, Attributes, CallingConv, Compound, Constant, Function, Global, GlobalId, GlobalKind, Linkage,
    Module, ParamAttributes, Pool, Result, Span, Str, Ty, Value, Variable, error,
};

/// A parameter as it is declared.
pub(super) struct Param {
    pub ty: Ty,
    pub attributes: ParamAttributes,
    /// The position of its name.
    pub name: Option<usize>,
}

/// The part of a function's header that ends with the parameters.
pub(super) struct Header<'t, 'a> {
    linkage: Linkage,
    prefix: ResultPrefix,
    result: Ty,
    name: Name<'t>,
    pub params: ArenaVec<'a, Param>,
    variadic: bool,
}

/// An element of a function header after the parameters.
pub(super) enum HeaderSuffix {
    /// Already consumed.
    AddressSpace(u64),
    /// Already consumed.
    Attachment(Attachment),
    /// Not consumed yet.
    Group,
    /// Not consumed yet.
    Comdat,
    /// Not consumed yet.
    Attribute,
}

/// Parses the linkage, if there is one, and the words of visibility and storage that follow it.
fn parse_linkage(lex: &mut Lexer) -> Option<Linkage> {
    let linkage = lex.eat_keyword(Linkage::from_name);
    while matches!(
        lex.peek_keyword(),
        b"dso_local" | b"dso_preemptable" | b"default" | b"hidden" | b"protected" | b"dllimport" | b"dllexport"
    ) {
        lex.next_word();
    }
    linkage
}

impl<'t, 'a> Parser<'_, 't, 'a> {
    /// Parses a function's header, from the linkage to the parameters.
    pub(super) fn parse_header(&mut self, pool: &mut Pool) -> Result<Header<'t, 'a>> {
        let linkage = parse_linkage(self.lex).unwrap_or(Linkage::External);
        let prefix = self.parse_result_prefix(pool)?;
        let result = self.parse_type(pool)?;
        if self.lex.peek() != b'@' {
            return Err(self.lex.expected_error("the name of the function"));
        }
        let name = self.lex.parse_name()?;
        self.lex.expect(b'(')?;
        let (mut params, mut variadic) = (ArenaVec::new_in(self.arena), false);
        while !variadic && self.lex.next_item(params.is_empty(), b')')? {
            variadic = self.eat_ellipsis()?;
            if !variadic {
                let ty = self.parse_value_type(pool)?;
                let attributes = self.parse_param_attributes(pool)?;
                let name = (self.lex.peek() == b'%').then_some(self.lex.position());
                name.map(|_| self.lex.parse_name()).transpose()?;
                params.push(Param { ty, attributes, name });
            }
        }
        Ok(Header { linkage, prefix, result, name, params, variadic })
    }

    /// Skips to the next suffix that affects translation; `None` at the end of the header.
    pub(super) fn parse_header_suffix(&mut self, pool: &mut Pool) -> Result<Option<HeaderSuffix>> {
        loop {
            if let Some(space) = self.parse_address_space(pool)? {
                return Ok(Some(HeaderSuffix::AddressSpace(space)));
            }
            match self.lex.peek() {
                b'#' => return Ok(Some(HeaderSuffix::Group)),
                b'"' => return Ok(Some(HeaderSuffix::Attribute)),
                b'!' => match self.parse_attachment()? {
                    Some(attachment) => return Ok(Some(HeaderSuffix::Attachment(attachment))),
                    None => continue,
                },
                _ => {}
            }
            let word = self.lex.peek_keyword();
            match word {
                b"unnamed_addr" | b"local_unnamed_addr" => self.lex.advance(word.len()),
                b"prefix" | b"prologue" | b"personality" => {
                    self.lex.next_word();
                    self.parse_typed_constant(pool)?;
                }
                b"comdat" => return Ok(Some(HeaderSuffix::Comdat)),
                b"section" | b"partition" | b"gc" | b"align" => self.skip_property()?,
                b"" => return Ok(None),
                _ => {
                    return Ok((has_arguments(self.lex, word) || is_function_attribute(word))
                        .then_some(HeaderSuffix::Attribute));
                }
            }
        }
    }

    /// Parses `comdat($name)`, or `comdat` for the one named `global_name`, and returns its index.
    fn parse_comdat(&mut self, global_name: &[u8]) -> Result<usize> {
        let start = self.lex.position();
        self.lex.next_word();
        let mut name = Name::Text(global_name.into());
        if self.lex.eat(b'(') {
            name = self.lex.parse_name()?;
            self.lex.expect(b')')?;
        }
        let index = self.scope.comdats.get(&name).map(|index| index as usize);
        index.ok_or_else(|| self.lex.error_at(start, error!(Malformed, "comdat ${name} is not defined")))
    }

    /// Skips a keyword and its string, number or parenthesized arguments.
    pub(super) fn skip_property(&mut self) -> Result<()> {
        if self.lex.next_word().is_empty() {
            return Err(self.lex.expected_error("a property, such as `align 4`"));
        }
        if matches!(self.lex.peek(), b'"' | b'(' | b'0'..=b'9') { self.lex.skip_token() } else { Ok(()) }
    }
}

/// A variable without its initializer and properties, or an alias without its properties.
pub(super) struct VariableHead {
    pub global: Global,
    pub has_initializer: bool,
}

/// Adds globals to a module, in order.
pub(super) struct GlobalParser<'d> {
    pub module: &'d mut Module,
    groups: &'d Groups,
    /// The attributes of the current global.
    attributes: Attributes,
    known_attributes: HashMap<Attributes, u32>,
}

impl<'d> GlobalParser<'d> {
    pub fn new(module: &'d mut Module, groups: &'d Groups) -> Self {
        Self { module, groups, attributes: Attributes::default(), known_attributes: HashMap::new() }
    }

    /// Parses the entity at `span`, except for its body.
    pub fn parse_global(&mut self, mut parser: Parser, span: Span) -> Result<Global> {
        if parser.lex.peek() == b'@' {
            let VariableHead { global, has_initializer } = self.parse_variable_head(&mut parser)?;
            let initializer =
                has_initializer.then(|| parser.parse_constant(&mut self.module.pool, global.value_type)).transpose()?;
            return self.finish_variable(&mut parser, global, initializer);
        }
        let global = self.parse_function(&mut parser, span)?;
        self.finish_global(&parser, global)
    }

    /// Interns the attributes of `global`, and clears them for the next.
    fn finish_global(&mut self, parser: &Parser, global: Global) -> Result<Global> {
        self.module.typed_pointers |= parser.saw_typed_pointer;
        let (previous_count, attributes) = (self.module.attributes.len(), self.intern_attributes());
        let new_bytes = (self.module.attributes.len() - previous_count) * 2 * self.attributes.heap_bytes();
        self.module.pool.budget = self.module.pool.budget.reserve(|| global.name.len as usize + new_bytes)?;
        self.module.pool.check_budget(parser.arena)?;
        let Attributes { flags, strings, result, params } = &mut self.attributes;
        (*flags, *result) = Default::default();
        strings.clear();
        params.clear();
        Ok(Global { attributes, ..global })
    }

    fn intern_attributes(&mut self) -> u32 {
        let params = &mut self.attributes.params;
        params
            .truncate(params.iter().rposition(|param| *param != ParamAttributes::default()).map_or(0, |last| last + 1));
        if self.attributes == Attributes::default() {
            return 0;
        }
        if let Some(&known) = self.known_attributes.get(&self.attributes) {
            return known;
        }
        self.module.attributes.push(self.attributes.clone());
        let number = self.module.attributes.len() as u32;
        self.known_attributes.insert(self.attributes.clone(), number);
        number
    }

    fn parse_function(&mut self, parser: &mut Parser, span: Span) -> Result<Global> {
        let (module, id) = (&mut *self.module, GlobalId::new(parser.globals.len()));
        let is_definition = parser.lex.next_word() == b"define";
        while !is_definition && parser.lex.peek() == b'!' {
            module.attachments.extend(parser.parse_attachment()?.map(|attachment| (id, attachment)));
        }
        let Header { linkage, prefix, result, name, params, variadic } = parser.parse_header(&mut module.pool)?;
        let mut space = module.pool.layout().program_space.into();
        while let Some(suffix) = parser.parse_header_suffix(&mut module.pool)? {
            match suffix {
                HeaderSuffix::AddressSpace(given) => space = given,
                HeaderSuffix::Attachment(_) if is_definition => {}
                HeaderSuffix::Attachment(attachment) => module.attachments.push((id, attachment)),
                HeaderSuffix::Comdat => module.set_comdat(id, parser.parse_comdat(name.bytes())?),
                HeaderSuffix::Group => self.groups.merge_into(parser.lex, module, &mut self.attributes)?,
                HeaderSuffix::Attribute => add_attribute(parser.lex, module, &mut self.attributes)?,
            }
        }
        if is_definition { parser.lex.expect(b'{') } else { expect_end(parser.lex) }?;
        self.attributes.result = prefix.attributes;
        self.attributes.params.extend(params.iter().map(|param| param.attributes));
        let params = parser.arena.alloc_slice_fill_iter(params.iter().map(|param| param.ty));
        Ok(Global {
            name: module.add_string(name.bytes())?,
            value_type: module.pool.intern(Compound::Function { result, params, variadic })?,
            address_type: Ty::checked_ptr(space)?,
            linkage,
            attributes: 0,
            kind: GlobalKind::Function(Function {
                conv: if prefix.is_kernel { CallingConv::Kernel } else { CallingConv::Function },
                intrinsic: upgrade::find_intrinsic(name.bytes()),
                body: if is_definition { span } else { Span::default() },
            }),
        })
    }

    /// Parses a variable up to its initializer, or an alias up to its properties.
    pub fn parse_variable_head(&mut self, parser: &mut Parser) -> Result<VariableHead> {
        let name = self.module.add_string(parser.lex.parse_name()?.bytes())?;
        let pool = &mut self.module.pool;
        parser.lex.expect(b'=')?;
        let linkage = parse_linkage(parser.lex);
        let thread_local = parser.lex.eat_word("thread_local");
        parser.lex.skip_arguments()?;
        let _ = parser.lex.eat_word("unnamed_addr") || parser.lex.eat_word("local_unnamed_addr");
        let mut address_type = Ty::checked_ptr(parser.parse_address_space(pool)?.unwrap_or(0))?;
        let externally_initialized = parser.lex.eat_word("externally_initialized");
        let word = parser.lex.peek_keyword();
        if !matches!(word, b"global" | b"constant" | b"alias" | b"ifunc") {
            return Err(parser.lex.expected_error("`global`, `constant` or `alias`"));
        }
        parser.lex.next_word();
        let value_type = parser.parse_type(pool)?;
        let kind = if matches!(word, b"alias" | b"ifunc") {
            parser.lex.expect(b',')?;
            let target = parser.parse_aliasee(pool)?;
            address_type = pool.constant_type(target);
            let unsupported = (word == b"ifunc").then(|| pool.add(address_type, Constant::Unsupported("an ifunc")));
            GlobalKind::Alias(unsupported.unwrap_or(target))
        } else {
            let constant = word == b"constant";
            GlobalKind::Variable(Variable {
                initializer: None,
                align: None,
                constant,
                thread_local,
                externally_initialized,
            })
        };
        self.module.typed_pointers |= parser.saw_typed_pointer;
        let has_initializer = matches!(kind, GlobalKind::Variable(_))
            && !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
        let global = Global {
            name,
            value_type,
            address_type,
            linkage: linkage.unwrap_or(Linkage::External),
            attributes: 0,
            kind,
        };
        Ok(VariableHead { global, has_initializer })
    }

    /// Parses the rest of a variable after its `initializer`, or of an alias after its aliasee.
    pub fn finish_variable(
        &mut self,
        parser: &mut Parser,
        mut global: Global,
        initializer: Option<Value>,
    ) -> Result<Global> {
        if let GlobalKind::Variable(variable) = &mut global.kind {
            variable.initializer = initializer;
        }
        self.parse_properties(parser, global.name, &mut global.kind)?;
        self.finish_global(parser, global)
    }

    fn parse_properties(&mut self, parser: &mut Parser, name: Str, kind: &mut GlobalKind) -> Result<()> {
        let id = GlobalId::new(parser.globals.len());
        while parser.lex.eat(b',') {
            if parser.lex.peek() == b'!' {
                self.module.attachments.extend(parser.parse_attachment()?.map(|attachment| (id, attachment)));
            } else if parser.lex.peek_word() == b"comdat" {
                let index = parser.parse_comdat(self.module.bytes(name))?;
                self.module.set_comdat(id, index);
            } else if let GlobalKind::Variable(variable) = kind
                && parser.lex.eat_word("align")
            {
                variable.align = Some(parse_alignment(parser.lex)?);
            } else {
                parser.skip_property()?;
            }
        }
        loop {
            match parser.lex.peek() {
                b'#' => self.groups.merge_into(parser.lex, self.module, &mut self.attributes)?,
                b'"' => add_attribute(parser.lex, self.module, &mut self.attributes)?,
                _ => return expect_end(parser.lex),
            }
        }
    }
}
