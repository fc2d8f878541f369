//! A function body: its blocks, and the names and numbers of its values.

use super::attributes::{parse_function_attribute, parse_group_number};
use super::globals::HeaderSuffix;
use super::lexer::{Name, scan_u32};
use super::memory::DefaultAligns;
use super::symbols::Symbols;
use super::types::scan_common_type;
use super::{NodeReader, Parser};
use crate::assemble::{Assembler, MAX_ESTIMATED_INSTRUCTIONS, TypedValue};
use spirant_ir::{
    AttachmentKind, BlockId, Body, DebugLoc, GlobalId, MdId, Module, ParamAttributes, Pool, ReadOptions, Result, Ty,
    Value, error,
};

/// The state of a reader whose memory is reused from body to body.
#[derive(Default)]
pub(super) struct BodyBuffers {
    locals: Symbols<TypedValue>,
    args: Vec<Value>,
    arg_attributes: Vec<ParamAttributes>,
    default_aligns: DefaultAligns,
}

/// Parses one body into an assembler.
pub(super) struct BodyParser<'b, 's, 'l, 't, 'a, 'm> {
    pub parser: Parser<'l, 't, 'a>,
    pub assembler: Assembler<'a, 'b, 'm>,
    pub module: &'s Module,
    pub options: ReadOptions,
    /// The operands of the current instruction.
    pub args: &'b mut Vec<Value>,
    /// The attributes of the arguments of the current call. The list may be shorter than the arguments.
    pub arg_attributes: &'b mut Vec<ParamAttributes>,
    pub default_aligns: &'b mut DefaultAligns,
    /// The constant `i32 1`, once an `alloca` has needed it.
    pub default_alloca_count: Option<Value>,
    pub is_block_terminated: bool,
    nodes: &'b mut NodeReader<'s>,
    locals: &'b mut Symbols<TypedValue>,
}

/// Parses a definition, from `define` to the closing brace.
pub(super) fn parse_body<'a>(
    parser: Parser<'_, '_, 'a>,
    nodes: &mut NodeReader,
    buffers: &mut BodyBuffers,
    function: GlobalId,
    options: ReadOptions,
    pool: &mut Pool,
) -> Result<Body<'a>> {
    const MIN_BYTES_PER_INSTRUCTION: usize = 24;
    let (module, arena, text) = (&nodes.text.module, parser.arena, parser.lex.rest());
    let BodyBuffers { locals, args, arg_attributes, default_aligns } = buffers;
    locals.clear();
    let mut capacity = text.len() / MIN_BYTES_PER_INSTRUCTION;
    if capacity > MAX_ESTIMATED_INSTRUCTIONS {
        capacity = memchr::memchr_iter(b'\n', text).count().min(2 * capacity);
        // Growing a table of this size would cause a cache miss for each name.
        locals.reserve(capacity);
    }
    let mut body = BodyParser {
        parser: Parser { in_body: true, ..parser },
        assembler: Assembler::new(module, function, options, pool, arena, capacity)?,
        module,
        options,
        args,
        arg_attributes,
        default_aligns,
        default_alloca_count: None,
        is_block_terminated: false,
        nodes,
        locals,
    };
    body.parse_header()?;
    body.parse_block()?;
    while body.parser.lex.peek() != b'}' && !body.skip_use_list_order()? {
        body.parse_block()?;
    }
    while body.skip_use_list_order()? {}
    body.parser.lex.expect(b'}')?;
    let BodyParser { parser, assembler, locals, .. } = &mut body;
    // The key of a forward reference is the position of its name.
    let mut mismatch = None;
    let result = assembler.finish(|start, expected| {
        parser.lex.seek(start as usize);
        let name = parser.lex.parse_name()?;
        let Some(TypedValue { value, ty }) = locals.get(&name) else {
            return Err(parser.lex.error_at(start as usize, error!(Malformed, "%{name} is not defined")));
        };
        mismatch = mismatch.or((ty != expected).then_some((start as usize, ty, expected)));
        Ok(value)
    });
    mismatch.map_or(result, |(start, actual, expected)| {
        Err(parser.type_mismatch_error(assembler.pool, start, actual, expected))
    })
}

impl<'t, 'a> BodyParser<'_, '_, '_, 't, 'a, '_> {
    fn parse_header(&mut self) -> Result<()> {
        self.assembler.set_source_offset(self.parser.lex.offset());
        self.parser.lex.next_word();
        let header = self.parser.parse_header(self.assembler.pool)?;
        let end = self.parser.lex.position();
        for (index, param) in header.params.iter().enumerate() {
            self.parser.lex.seek(param.name.unwrap_or(end));
            let name = param.name.map(|_| self.parser.lex.parse_name()).transpose()?;
            if let Some(Name::Text(name)) = &name {
                self.assembler.set_param_name(index, name);
            }
            self.define_local(param.name.unwrap_or(end), name, TypedValue { value: Value::inst(index), ty: param.ty })?;
        }
        self.parser.lex.seek(end);
        while let Some(suffix) = self.parser.parse_header_suffix(self.assembler.pool)? {
            match suffix {
                HeaderSuffix::AddressSpace(_) => {}
                HeaderSuffix::Attachment(attachment) => self.assembler.attach_to_function(attachment),
                HeaderSuffix::Comdat => self.parser.skip_property()?,
                HeaderSuffix::Group => _ = parse_group_number(self.parser.lex)?,
                HeaderSuffix::Attribute => _ = parse_function_attribute(self.parser.lex, |_, _| Ok(()))?,
            }
        }
        self.parser.lex.expect(b'{')
    }

    /// Defines `local` under `name`, which is at `start`, or else under the next number.
    #[inline(never)]
    fn define_local(&mut self, start: usize, name: Option<Name>, local: TypedValue) -> Result<()> {
        let next = self.locals.next_number();
        let name = match name {
            Some(Name::Text(text)) if !text.is_empty() => {
                // The result of a dropped instruction aliases a value that has its own name.
                if local.ty == Ty::LABEL || self.assembler.last_origin().is_some() {
                    self.assembler.set_name(local.value, &text);
                }
                Name::Text(text)
            }
            Some(Name::Number(number)) => Name::Number(number),
            _ => Name::Number(next as u32),
        };
        let error = match name {
            Name::Number(number) if u64::from(number) < next => {
                error!(Malformed, "value number out of order: expected %{next} or higher, found %{number}")
            }
            _ if self.locals.insert(&name, local) => return Ok(()),
            _ => error!(Malformed, "%{name} is defined twice"),
        };
        Err(self.parser.lex.error_at(start, error))
    }

    fn parse_label(&mut self) -> Result<Option<Name<'t>>> {
        let lex = &mut *self.parser.lex;
        if lex.peek() != b'"' && lex.rest().get(lex.peek_word().len()) != Some(&b':') {
            return Ok(None);
        }
        let name = lex.parse_bare_name()?;
        lex.expect(b':').map(|()| Some(name))
    }

    fn parse_block(&mut self) -> Result<()> {
        let (start, label) = (self.parser.lex.position(), self.parse_label()?);
        let value = BlockId::new(self.assembler.block_count()).into();
        self.define_local(start, label, TypedValue { value, ty: Ty::LABEL })?;
        self.is_block_terminated = false;
        while !self.is_block_terminated {
            let start = self.parser.lex.position();
            if self.parser.lex.peek() == b'#' { self.parse_debug_record() } else { self.parse_statement(start) }?;
            if self.options.names {
                self.assembler.set_source_offset(self.parser.lex.to_offset(start));
            }
        }
        Ok(())
    }

    /// Parses the instruction at `start`, with its name and attachments.
    #[inline(always)]
    fn parse_statement(&mut self, start: usize) -> Result<()> {
        let lex = &mut *self.parser.lex;
        let (mut number, mut name) = (None, None);
        if let [b'%', rest @ ..] = lex.rest() {
            match scan_u32(rest).and_then(|(number, after)| Some((number, after.strip_prefix(b" = ")?))) {
                Some((parsed, after)) => {
                    number = Some(parsed);
                    lex.resume_at(after);
                }
                None => {
                    name = Some(lex.parse_name()?);
                    lex.expect(b'=')?;
                }
            }
        }
        let result = self.parse_instruction()?;
        match number {
            None if result.ty == Ty::VOID && name.is_none() => {}
            _ if result.ty == Ty::VOID => {
                return Err(self
                    .parser
                    .lex
                    .error_at(start, error!(Malformed, "an instruction of type void cannot have a name")));
            }
            Some(number) if u64::from(number) >= self.locals.next_number() => self.locals.push_numbered(number, result),
            _ => self.define_local(start, number.map(Name::Number).or(name), result)?,
        }
        if self.parser.lex.peek() == b',' { self.parse_attachments() } else { Ok(()) }
    }

    #[inline(never)]
    fn parse_attachments(&mut self) -> Result<()> {
        while self.parser.lex.eat(b',') {
            match self.parser.parse_attachment()?.zip(self.assembler.last_origin()) {
                Some((attachment, _)) if attachment.kind == AttachmentKind::Dbg => {
                    self.parse_location(attachment.node)?
                }
                Some((attachment, origin)) => self.assembler.attach_to_instruction(origin, attachment),
                None => {}
            }
        }
        Ok(())
    }

    /// Sets the location of the most recent instruction to the `DILocation` node `id`.
    pub fn parse_location(&mut self, id: MdId) -> Result<()> {
        if self.options.debug {
            self.assembler.set_location(DebugLoc::from_node(&self.nodes.read_node(id, self.parser.arena)?)?);
        }
        Ok(())
    }

    fn skip_use_list_order(&mut self) -> Result<bool> {
        if !self.parser.lex.eat_word("uselistorder") {
            return Ok(false);
        }
        self.parse_typed_value()?;
        self.parser.lex.expect(b',')?;
        self.parser.lex.skip_token().map(|()| true)
    }

    /// Parses a type.
    #[inline(always)]
    pub fn parse_value_type(&mut self) -> Result<Ty> {
        self.parser.parse_value_type(self.assembler.pool)
    }

    /// Parses a value of the type `ty`.
    #[inline(never)]
    pub fn parse_value(&mut self, ty: Ty) -> Result<Value> {
        match self.parser.lex.rest().strip_prefix(b"%") {
            Some(digits) if let Some(local) = self.eat_numbered_value(digits, ty) => Ok(local.value),
            Some(_) => self.parse_local(ty),
            None => self.parser.parse_constant(self.assembler.pool, ty),
        }
    }

    /// Consumes the text up to the end of the number that starts `digits`, if that is a defined value of the type `ty`.
    #[inline(always)]
    fn eat_numbered_value(&mut self, digits: &'t [u8], ty: Ty) -> Option<TypedValue> {
        let (number, after) = scan_u32(digits)?;
        self.locals.get_consecutive(number).filter(|local| local.ty == ty).inspect(|_| self.parser.lex.resume_at(after))
    }

    #[inline(never)]
    fn parse_local(&mut self, expected: Ty) -> Result<Value> {
        let start = self.parser.lex.position();
        match self.locals.get(&self.parser.lex.parse_name()?) {
            Some(TypedValue { value, ty }) if ty == expected => Ok(value),
            Some(local) => Err(self.parser.type_mismatch_error(self.assembler.pool, start, local.ty, expected)),
            None => self.assembler.add_forward_reference(start as u32, expected),
        }
    }

    /// Parses a type and a value.
    #[inline(never)]
    pub fn parse_typed_value(&mut self) -> Result<TypedValue> {
        let ty = match scan_common_type(self.parser.lex.rest()) {
            Some((ty, [b' ', b'%', digits @ ..])) if let Some(local) = self.eat_numbered_value(digits, ty) => {
                return Ok(local);
            }
            Some((ty, [b' ', value @ ..])) if matches!(value, [b'%' | b'0'..=b'9' | b'<', ..]) => {
                self.parser.lex.resume_at_token(value);
                ty
            }
            _ => self.parse_operand_type()?,
        };
        self.parse_value(ty).map(|value| TypedValue { value, ty })
    }

    #[inline(never)]
    fn parse_operand_type(&mut self) -> Result<Ty> {
        let start = self.parser.lex.position();
        match self.parse_value_type()? {
            Ty::LABEL => Err(self.parser.lex.error_at(start, error!(Malformed, "expected a value type, found label"))),
            ty => Ok(ty),
        }
    }
}
