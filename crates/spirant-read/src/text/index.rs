//! Builds the module and its scope. Every name is known before anything is parsed, so entities may appear in any order.

use super::excerpt::{BOM, Excerpts, add_source_line};
use super::globals::GlobalParser;
use super::interner::ConstantInterner;
use super::large_globals;
use super::lexer::{Lexer, Name};
use super::split::{self, Entity, EntityKind};
use super::symbols::Symbols;
use super::{Parser, Scope};
use crate::{Source, Window, get_default_layout};
use bumpalo::Bump;
use spirant_ir::{
    Comdat, ComdatSelection, Compound, Constant, DataLayout, Error, Global, GlobalId, Module, Result, Span, bail,
    error, limits, print,
};

/// The size of one named metadata entry in the module and in the table of names.
const NAMED_METADATA_BYTES: usize = 128;

/// The entities that are parsed once all names are known.
#[derive(Default)]
struct Pending {
    types: Vec<Span>,
    globals: Vec<Span>,
    named_metadata: Vec<Span>,
}

struct Indexer<'s> {
    source: &'s Source<'s>,
    excerpts: Excerpts<'s>,
    module: Module,
    scope: Scope,
    pending: Pending,
    arena: Bump,
}

pub(super) fn build_index(source: &Source, pointer_bits: Option<u32>) -> Result<(Module, Scope)> {
    let mut indexer = Indexer {
        source,
        excerpts: Excerpts::new(source),
        module: Module::default(),
        scope: Scope::default(),
        pending: Pending::default(),
        arena: Bump::new(),
    };
    indexer.find_entities()?;
    indexer.sort_numbers()?;
    let module = &mut indexer.module;
    if !module.has_layout {
        module.pool.set_layout(get_default_layout(&module.triple, pointer_bits))?;
    }
    indexer.resolve_types()?;
    indexer.declare_globals()?;
    indexer.parse_named_metadata()?;
    Ok((indexer.module, indexer.scope))
}

fn redefinition_error(sigil: char, name: &Name) -> Error {
    error!(Malformed, "{sigil}{name} is defined twice")
}

fn define_symbol<T: Copy>(symbols: &mut Symbols<T>, lex: &mut Lexer, value: T) -> Result<()> {
    let (start, sigil) = (lex.position(), char::from(lex.peek()));
    let name = lex.parse_name()?;
    if symbols.insert(&name, value) { Ok(()) } else { Err(lex.error_at(start, redefinition_error(sigil, &name))) }
}

impl Indexer<'_> {
    fn find_entities(&mut self) -> Result<()> {
        let has_bom = Window::new(self.source).read_at_least(0, BOM.len())?.starts_with(BOM);
        let mut next = if has_bom { BOM.len() as u64 } else { 0 };
        while let Some(entity) = split::find_entity(&mut self.excerpts, next)? {
            self.check_budget(0)?;
            self.record_entity(entity)?;
            next = u64::from(entity.span.start + entity.span.len);
        }
        Ok(())
    }

    /// Checks that the tables and `additional_bytes` fit, and sets the budgets of the window and the pool to the remainder.
    fn check_budget(&mut self, additional_bytes: usize) -> Result<()> {
        let Self { source, excerpts, module, scope, pending, .. } = self;
        let Pending { types, globals, named_metadata } = pending;
        let spans = size_of::<Span>() * (types.len() + globals.len()) + NAMED_METADATA_BYTES * named_metadata.len();
        let budget = source.budget.reserve(|| scope.heap_bytes() + module.strings.len() + spans + additional_bytes)?;
        module.pool.budget = budget.reserve(|| excerpts.window.heap_bytes())?;
        excerpts.window.budget = budget.reserve(|| module.pool.heap_bytes())?;
        module.pool.budget.check(|| module.pool.heap_bytes())
    }

    fn record_entity(&mut self, Entity { kind, span, name }: Entity) -> Result<()> {
        let Self { module, scope, pending, .. } = self;
        let from_name = Span { start: name, len: span.start + span.len - name };
        if kind == EntityKind::Global && span.len > large_globals::MIN_STREAMED_BYTES {
            pending.globals.push(span);
            let name = self.excerpts.parse_from(name.into(), |lex| lex.parse_name().map(Name::into_owned))?;
            let is_new = scope.globals.insert(&name, GlobalId::new(pending.globals.len() - 1));
            return if is_new {
                Ok(())
            } else {
                Err(add_source_line(self.source, span.start.into(), redefinition_error('@', &name)))
            };
        }
        self.excerpts.parse_span(from_name, |lex| match kind {
            EntityKind::Ignored => Ok(()),
            EntityKind::Setting => parse_setting(lex, module),
            EntityKind::Attributes => scope.groups.parse_definition(lex, module),
            EntityKind::Comdat => {
                limits::TABLE_ENTRIES.check(module.comdats.len() as u64 + 1)?;
                define_symbol(&mut scope.comdats, lex, module.comdats.len() as u32)?;
                lex.seek(0);
                let name = module.add_string(lex.parse_name()?.bytes())?;
                lex.expect(b'=')?;
                lex.expect_word("comdat")?;
                let selection = lex.eat_keyword(ComdatSelection::from_name);
                let selection =
                    selection.ok_or_else(|| lex.expected_error("a comdat selection kind, such as `any`"))?;
                module.comdats.push(Comdat { name, selection });
                Ok(())
            }
            EntityKind::Node => define_symbol(&mut scope.nodes, lex, span.start),
            EntityKind::NamedMetadata => {
                pending.named_metadata.push(span);
                Ok(())
            }
            EntityKind::Type => {
                limits::TABLE_ENTRIES.check(pending.types.len() as u64 + 1)?;
                let start = lex.position();
                define_symbol(&mut scope.type_names, lex, pending.types.len() as u32)?;
                pending.types.push(span);
                // A pointer to an opaque type may be a handle, so these are known before any other.
                lex.seek(start);
                let name = parse_type_name(lex)?;
                let opaque = lex.eat_word("opaque").then(|| Compound::Opaque { name: name.bytes() });
                scope.named_types.push(opaque.map(|opaque| module.pool.intern(opaque)).transpose()?);
                opaque.map_or(Ok(()), |_| expect_end(lex))
            }
            EntityKind::Global | EntityKind::Declaration | EntityKind::Definition => {
                limits::TABLE_ENTRIES.check(pending.globals.len() as u64 + 1)?;
                pending.globals.push(span);
                define_symbol(&mut scope.globals, lex, GlobalId::new(pending.globals.len() - 1))
            }
        })
    }

    fn sort_numbers(&mut self) -> Result<()> {
        let Self { scope, pending, .. } = self;
        let duplicates = [
            ('@', scope.globals.sort().map(|(number, id)| (number, pending.globals[id.index()].start))),
            ('%', scope.type_names.sort().map(|(number, index)| (number, pending.types[index as usize].start))),
            ('!', scope.nodes.sort()),
            ('#', scope.groups.sort()),
        ];
        match duplicates.into_iter().find_map(|(sigil, found)| Some((sigil, found?))) {
            Some((sigil, (number, at))) => {
                Err(add_source_line(self.source, at.into(), redefinition_error(sigil, &Name::Number(number))))
            }
            None => Ok(()),
        }
    }

    /// Parses each type once to find the types that it contains, resolves those, and parses it again.
    fn resolve_types(&mut self) -> Result<()> {
        let Self { module, scope, arena, .. } = self;
        let spans = &self.pending.types;
        let mut is_in_progress = vec![false; spans.len()];
        let mut stack: Vec<u32> = (0..spans.len() as u32).rev().collect();
        while let Some(index) = stack.pop().map(|index| index as usize) {
            if scope.named_types[index].is_some() {
                continue;
            }
            module.pool.check_budget(arena)?;
            arena.reset();
            scope.named_types[index] = self.excerpts.parse_span(spans[index], |lex| {
                let name = parse_type_name(lex)?;
                let mut parser = Parser { unresolved: Some(Vec::new()), ..Parser::new(lex, scope, &[], arena) };
                let ty = parser.parse_type_definition(&mut module.pool, name.bytes())?;
                module.typed_pointers |= parser.saw_typed_pointer;
                let dependencies = parser.unresolved.unwrap_or_default();
                expect_end(lex)?;
                if !dependencies.is_empty() && std::mem::replace(&mut is_in_progress[index], true) {
                    return Err(lex.error_at(0, error!(Invalid, "type %{name} contains itself")));
                }
                stack.push(index as u32);
                stack.extend(&dependencies);
                Ok(dependencies.is_empty().then_some(ty))
            })?;
        }
        Ok(())
    }

    fn declare_globals(&mut self) -> Result<()> {
        self.check_budget(self.pending.globals.len() * size_of::<Global>())?;
        let Self { module, scope, arena, .. } = self;
        let mut globals = Vec::with_capacity(self.pending.globals.len());
        let mut interner = ConstantInterner::default();
        let mut global_parser = GlobalParser::new(module, &scope.groups);
        for &span in &self.pending.globals {
            arena.reset();
            let excerpts = &mut self.excerpts;
            let is_streamed = span.len > large_globals::MIN_STREAMED_BYTES
                && excerpts.window.read_exact(span.start.into(), 1)? == b"@";
            let global = if is_streamed {
                let (offset, interner) = (span.start.into(), &mut interner);
                large_globals::StreamingParser { excerpts, scope, globals: &globals, arena, interner, offset, span }
                    .parse_global(&mut global_parser)?
            } else {
                excerpts.parse_span(span, |lex| {
                    let parser = Parser { interner: Some(&mut interner), ..Parser::new(lex, scope, &globals, arena) };
                    global_parser.parse_global(parser, span)
                })?
            };
            globals.push(global);
        }
        module.globals = globals;
        check_address_types(module)
    }

    fn parse_named_metadata(&mut self) -> Result<()> {
        let Self { module, scope, arena, .. } = self;
        let mut names = Symbols::default();
        for &span in &self.pending.named_metadata {
            self.excerpts.parse_span(span, |lex| {
                // A name that is defined again has its operands appended.
                let name = Name::Text(lex.parse_metadata_name());
                if names.insert(&name, module.named_metadata.len()) {
                    let name = module.add_string(name.bytes())?;
                    module.named_metadata.push((name, Vec::new()));
                }
                let operands = &mut module.named_metadata[names.get(&name).unwrap_or(0)].1;
                b"=!{".iter().try_for_each(|&byte| lex.expect(byte))?;
                let (mut parser, first) = (Parser::new(lex, scope, &[], arena), operands.len());
                while parser.lex.next_item(operands.len() == first, b'}')? {
                    operands.push(parser.parse_node_id()?);
                }
                expect_end(lex)
            })?;
        }
        Ok(())
    }
}

/// Checks the uses of globals that came before their definitions.
fn check_address_types(module: &Module) -> Result<()> {
    for value in (0..module.pool.constant_count()).map(|index| module.pool.own_constant(index)) {
        if let Some(Constant::Global(id)) = module.pool.constant(value)
            && module.pool.constant_type(value) != module.global(id).address_type
        {
            bail!(
                Invalid,
                "@{} in an initializer: expected {}, found {}",
                module.display_name(id),
                print::ty(&module.pool, module.global(id).address_type),
                print::ty(&module.pool, module.pool.constant_type(value))
            );
        }
    }
    Ok(())
}

/// Parses `%name = type`.
fn parse_type_name<'t>(lex: &mut Lexer<'t>) -> Result<Name<'t>> {
    let name = lex.parse_name()?;
    lex.expect(b'=')?;
    lex.expect_word("type").map(|()| name)
}

/// Checks that nothing follows an entity.
pub(super) fn expect_end(lex: &Lexer) -> Result<()> {
    if lex.rest().is_empty() { Ok(()) } else { Err(lex.expected_error("the next top-level entity")) }
}

fn parse_setting(lex: &mut Lexer, module: &mut Module) -> Result<()> {
    if lex.next_word() == b"module" {
        lex.expect_word("asm")?;
        while !lex.rest().is_empty() {
            module.has_assembly |= !lex.rest().starts_with(b"\"\"");
            lex.skip_token()?;
        }
        return Ok(());
    }
    let is_triple = lex.eat_word("triple");
    if !is_triple && !lex.eat_word("datalayout") {
        return Err(lex.expected_error("`triple` or `datalayout`"));
    }
    lex.expect(b'=')?;
    let start = lex.position();
    let text = String::from_utf8_lossy(&lex.parse_string()?).into_owned();
    if is_triple {
        module.triple = text;
    } else {
        module.has_layout = crate::is_explicit_layout(&text);
        module.pool.set_layout(DataLayout::parse(&text).map_err(|error| lex.error_at(start, error))?)?;
    }
    expect_end(lex)
}
