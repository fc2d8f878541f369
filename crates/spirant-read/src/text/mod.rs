//! The reader of textual IR, for LLVM 13 to 23 and for hand-written IR.
//!
//! It applies the defaults of `llvm-as` 22, so that text and its bitcode read alike. Indexing streams through the
//! input once to find each entity, then parses those that are neither bodies nor metadata nodes. An error in a body
//! or node is found when that is read.

mod attributes;
mod body;
mod calls;
mod constants;
mod dwarf;
mod excerpt;
mod globals;
mod index;
mod instructions;
mod interner;
mod large_globals;
mod lexer;
mod literals;
mod memory;
mod metadata;
mod split;
mod symbols;
mod types;

use crate::Source;
use attributes::Groups;
use body::BodyBuffers;
use bumpalo::Bump;
use excerpt::Excerpts;
use interner::ConstantInterner;
use lexer::Lexer;
use spirant_ir::{
    Body, Global, GlobalId, Input, MdId, Module, Node, Pool, ReadOptions, Reader, Result, SourceLine, Tables, Ty, bail,
};
use symbols::Symbols;

/// Indexes a text.
pub(crate) fn read<'s>(source: Source<'s>, pointer_bits: Option<u32>) -> Result<Box<dyn Input + Send + 's>> {
    let (module, scope) = index::build_index(&source, pointer_bits)?;
    Ok(Box::new(Text { source, module, scope }))
}

/// The module-level symbol tables.
#[derive(Default)]
struct Scope {
    globals: Symbols<GlobalId>,
    groups: Groups,
    /// Indices into [`Module::comdats`].
    comdats: Symbols<u32>,
    /// Indices into `named_types`.
    type_names: Symbols<u32>,
    /// `None` until the type is resolved.
    named_types: Vec<Option<Ty>>,
    /// The offset of the definition of each numbered node.
    nodes: Symbols<u32>,
}

impl Scope {
    fn heap_bytes(&self) -> usize {
        let Self { globals, groups, comdats, type_names, named_types, nodes } = self;
        groups.heap_bytes
            + globals.heap_bytes()
            + comdats.heap_bytes()
            + type_names.heap_bytes()
            + nodes.heap_bytes()
            + named_types.capacity() * size_of::<Ty>()
    }
}

/// The grammar that module-level entities and bodies have in common.
struct Parser<'l, 't, 'a> {
    lex: &'l mut Lexer<'t>,
    scope: &'l Scope,
    /// The globals that have been parsed.
    globals: &'l [Global],
    arena: &'a Bump,
    /// `None` where constants are not kept.
    interner: Option<&'l mut ConstantInterner>,
    /// While named types are being resolved: those that this text needs and that are not resolved yet.
    unresolved: Option<Vec<u32>>,
    in_body: bool,
    saw_typed_pointer: bool,
    type_depth: u64,
    constant_depth: u64,
}

impl<'l, 't, 'a> Parser<'l, 't, 'a> {
    fn new(lex: &'l mut Lexer<'t>, scope: &'l Scope, globals: &'l [Global], arena: &'a Bump) -> Self {
        Self {
            lex,
            scope,
            globals,
            arena,
            interner: None,
            unresolved: None,
            in_body: false,
            saw_typed_pointer: false,
            type_depth: 0,
            constant_depth: 0,
        }
    }
}

struct Text<'s> {
    source: Source<'s>,
    module: Module,
    scope: Scope,
}

impl Input for Text<'_> {
    fn module(&self) -> &Module {
        &self.module
    }

    fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    fn create_reader(&self) -> Box<dyn Reader + '_> {
        let nodes = NodeReader { text: self, excerpts: Excerpts::new(&self.source), spare_tables: Tables::default() };
        Box::new(TextReader {
            bodies: Excerpts::new(&self.source),
            nodes,
            buffers: BodyBuffers::default(),
            interner: ConstantInterner::default(),
        })
    }

    fn source_line(&self, offset: u64) -> Option<SourceLine> {
        excerpt::read_source_line(&self.source, offset).ok()
    }

    fn heap_bytes(&self) -> usize {
        self.source.heap_bytes() + self.module.heap_bytes() + self.scope.heap_bytes()
    }
}

/// Reads nodes through a separate window, because they are far from the bodies that refer to them.
struct NodeReader<'s> {
    text: &'s Text<'s>,
    excerpts: Excerpts<'s>,
    /// For the constants inside a node, which do not outlive it.
    spare_tables: Tables,
}

impl NodeReader<'_> {
    fn read_node<'a>(&mut self, id: MdId, arena: &'a Bump) -> Result<Node<'a>> {
        let Text { module, scope, .. } = self.text;
        let mut pool = module.pool.overlay(std::mem::take(&mut self.spare_tables));
        let parse = |lex: &mut Lexer| Parser::new(lex, scope, &module.globals, arena).parse_node(&mut pool);
        let node = self.excerpts.parse_from(metadata::to_offset(id), parse);
        self.spare_tables = pool.into_tables();
        node
    }
}

struct TextReader<'s> {
    bodies: Excerpts<'s>,
    nodes: NodeReader<'s>,
    buffers: BodyBuffers,
    interner: ConstantInterner,
}

impl Reader for TextReader<'_> {
    fn read_body<'a>(
        &mut self,
        function: GlobalId,
        options: ReadOptions,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Body<'a>> {
        let Text { module, scope, .. } = self.nodes.text;
        let Some(span) = module.global(function).as_function().map(|it| it.body).filter(|span| span.len != 0) else {
            bail!(Invalid, "@{} has no body", module.display_name(function));
        };
        // The names of the locals take less than their text, which a file's window holds too.
        self.bodies.window.budget = pool.budget;
        pool.budget = pool.budget.reserve(|| 2 * span.len as usize)?;
        self.interner.clear();
        let body = self.bodies.parse_span(span, |lex| {
            let parser =
                Parser { interner: Some(&mut self.interner), ..Parser::new(lex, scope, &module.globals, arena) };
            body::parse_body(parser, &mut self.nodes, &mut self.buffers, function, options, pool)
        });
        self.bodies.window.shrink_buffer();
        body
    }

    fn read_node<'a>(&mut self, id: MdId, arena: &'a Bump) -> Result<Node<'a>> {
        self.nodes.read_node(id, arena)
    }
}
