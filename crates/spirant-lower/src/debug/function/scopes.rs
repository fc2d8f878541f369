//! Functions, lexical blocks and local variables.
//!
//! As in DWARF, a function that is both emitted and inlined has two descriptions: a concrete one that refers to its
//! code, and an abstract one for the inlined calls. No description depends on whether a function will be emitted.

use super::FunctionTrace;
use super::emitter::{File, FunctionEmitter, Instance, Scope, VariableContextKey};
use crate::debug::dwarf;
use crate::debug::encoder::Word;
use crate::debug::requests::Request;
use bumpalo::Bump;
use spirant_emit::Id;
use spirant_emit::spirv::{NonsemanticShaderDebuginfo100Op, OpenclDebuginfo100Op as Debug};
use spirant_ir::{Field, Md, MdId, Node, NodeKind, Result};

/// The fields of a `DILocalVariable`, the most frequent node, extracted in one pass.
#[derive(Default)]
struct VariableFields<'a> {
    name: &'a [u8],
    scope: Md<'a>,
    file: Md<'a>,
    ty: Md<'a>,
    line: u32,
    flags: u32,
    argument_number: u32,
}

impl<'a> VariableFields<'a> {
    fn from_node(node: &Node<'a>) -> Self {
        let mut fields = Self::default();
        for &(field, value) in node.fields {
            match (field, value) {
                (Field::Name, Md::String(name)) => fields.name = name,
                (Field::Scope, _) => fields.scope = value,
                (Field::File, _) => fields.file = value,
                (Field::Type, _) => fields.ty = value,
                (Field::Line, Md::Bits(_, bits)) => fields.line = bits as u32,
                (Field::Flags, Md::Bits(_, bits)) => fields.flags = dwarf::convert_flag_bits(bits),
                (Field::Arg, Md::Bits(_, bits)) => fields.argument_number = bits as u32,
                _ => {}
            }
        }
        fields
    }
}

impl FunctionEmitter<'_, '_> {
    pub fn emit_concrete_function(&mut self, function: &FunctionTrace, arena: &mut Bump) -> Result<()> {
        let Some(subprogram) = function.subprogram else { return Ok(()) };
        arena.reset();
        let node = self.read_new_node(subprogram, arena)?;
        if node.kind != NodeKind::Subprogram {
            return Ok(());
        }
        let fields = self.requests.store_fields(&node);
        let request = Request::ConcreteFunction { subprogram, symbol: function.symbol, fields };
        let scope = self.request_function(request, &node, Instance::Concrete, arena)?;
        // The function must be resolved before the types that are declared in it.
        self.out.mark_used(scope.id);
        self.concrete_function = Some(scope);
        self.tables.scopes.insert((subprogram, Instance::Concrete), Some(scope));
        if self.encoder.is_non_semantic {
            let number = NonsemanticShaderDebuginfo100Op::DebugFunctionDefinition as u32;
            let operands = [scope.id, self.out.symbol(function.symbol.0)];
            self.insert_instruction(function.variables_end, number, operands);
        }
        Ok(())
    }

    fn request_function(&mut self, request: Request, node: &Node, instance: Instance, arena: &Bump) -> Result<Scope> {
        self.tables.retained_lists.extend(node.get(Field::RetainedNodes).as_node().map(|list| (list, instance)));
        Ok(Scope { id: self.add_request(request), file: self.request_file(node.get(Field::File), arena)? })
    }

    /// Emits the variables that subprograms list in `retainedNodes`, which the code may no longer refer to.
    pub fn emit_retained_variables(&mut self, arena: &mut Bump) -> Result<()> {
        while let Some((list, instance)) = self.tables.retained_lists.pop() {
            arena.reset();
            let entries = self.read_new_node(list, arena)?.operands.iter();
            let ids: Vec<MdId> = entries.filter_map(|entry| entry.as_node()).collect();
            for id in ids {
                if !self.tables.variables.contains_key(&(id, instance))
                    && let Some(variable) = self.emit_variable(id, instance, arena)?
                    && instance == Instance::Abstract
                {
                    self.out.mark_used(variable);
                }
            }
        }
        Ok(())
    }

    /// Returns the function or the lexical block `id`, and emits it and its parents if they are new.
    #[inline]
    pub fn emit_scope(&mut self, id: Option<MdId>, instance: Instance, arena: &Bump) -> Result<Option<Scope>> {
        let Some(id) = id else { return Ok(None) };
        self.tables.scopes.get(&(id, instance)).copied().map_or_else(|| self.emit_new_scope(id, instance, arena), Ok)
    }

    fn emit_new_scope(&mut self, innermost: MdId, instance: Instance, arena: &Bump) -> Result<Option<Scope>> {
        let (mut blocks, mut next_id) = (Vec::new(), Some(innermost));
        let mut scope = loop {
            let Some(id) = next_id else { break None };
            if let Some(&scope) = self.tables.scopes.get(&(id, instance)) {
                break scope;
            }
            // A cycle finds this entry, and is invalid.
            self.tables.scopes.insert((id, instance), None);
            let node = self.read_new_node(id, arena)?;
            let function = match (node.kind, instance) {
                (NodeKind::LexicalBlock | NodeKind::LexicalBlockFile, _) => {
                    next_id = node.get(Field::Scope).as_node();
                    blocks.push((id, node));
                    continue;
                }
                (NodeKind::Subprogram, Instance::Abstract) => {
                    Some(self.request_function(Request::AbstractFunction(id), &node, instance, arena)?)
                }
                (NodeKind::Subprogram, Instance::Concrete) if self.concrete_function.is_none() => {
                    self.emit_scope(Some(id), Instance::Abstract, arena)?
                }
                (NodeKind::Subprogram, Instance::Concrete) => self.concrete_function,
                _ => None,
            };
            self.tables.scopes.insert((id, instance), function);
            break function;
        };
        for (id, node) in blocks.into_iter().rev() {
            scope = scope.map(|parent| self.emit_lexical_block(&node, parent, instance, arena)).transpose()?;
            self.tables.scopes.insert((id, instance), scope);
        }
        Ok(scope)
    }

    fn emit_lexical_block(&mut self, node: &Node, parent: Scope, instance: Instance, arena: &Bump) -> Result<Scope> {
        let file = self.request_file(node.get(Field::File), arena)?;
        // `DebugLexicalBlockDiscriminator` is not a valid scope, so only a change of file is represented.
        if node.kind == NodeKind::LexicalBlockFile && file == parent.file {
            return Ok(parent);
        }
        // Drivers reject a block that has a column and no line.
        let (line, column) = ((node.number(Field::Line) as u32).max(1), node.number(Field::Column) as u32);
        let identity = (Debug::DebugLexicalBlock, instance, file.map(|file| file.source), line, column, parent.id);
        let id = self.intern_local_entity(identity, |emitter| {
            let source = Word::Id(emitter.request_source(file));
            let operands = [source, emitter.encode_number(line), emitter.encode_number(column), Word::Id(parent.id)];
            emitter.emit_entity(instance, Debug::DebugLexicalBlock, &operands)
        });
        Ok(Scope { id, file })
    }

    /// Returns the `DebugLocalVariable` of the node `id`, and emits it if it is new.
    pub fn emit_variable(&mut self, id: MdId, instance: Instance, arena: &mut Bump) -> Result<Option<Id>> {
        if let Some(&variable) = self.tables.variables.get(&(id, instance)) {
            return Ok(variable);
        }
        arena.reset();
        let node = self.read_new_node(id, arena)?;
        let fields = VariableFields::from_node(&node);
        let scope_id = fields.scope.as_node().filter(|_| node.kind == NodeKind::LocalVariable);
        let key = (scope_id, fields.file.as_node(), instance);
        let context = match self.tables.last_variable_context {
            Some((last_key, scope, file)) if last_key == key => Some((scope, file)),
            _ => self.resolve_variable_context(key, arena)?,
        };
        let variable = context.map(|(scope, file)| self.emit_variable_in_scope(&fields, scope, file, instance));
        self.tables.variables.insert((id, instance), variable);
        Ok(variable)
    }

    fn resolve_variable_context(
        &mut self,
        key: VariableContextKey,
        arena: &Bump,
    ) -> Result<Option<(Scope, Option<File>)>> {
        let (scope_id, file_id, instance) = key;
        let Some(scope) = self.emit_scope(scope_id, instance, arena)? else { return Ok(None) };
        let file = self.request_file(file_id.map_or(Md::Null, Md::Node), arena)?;
        self.tables.last_variable_context = Some((key, scope, file));
        Ok(Some((scope, file)))
    }

    fn emit_variable_in_scope(
        &mut self,
        fields: &VariableFields,
        scope: Scope,
        file: Option<File>,
        instance: Instance,
    ) -> Id {
        let ty = self.request_type(fields.ty.as_node());
        let &VariableFields { name, line, flags, argument_number, .. } = fields;
        let ids = (ty, scope.id, file.map_or(ty, |file| file.source));
        let identity = (name, ids, line, flags, argument_number, instance as u32);
        self.intern_local_entity(identity, |emitter| {
            let operands = [
                Word::Id(emitter.emit_string(instance, name)),
                Word::Id(ty),
                Word::Id(emitter.request_source(file)),
                emitter.encode_number(line),
                emitter.encode_number(0), // LLVM records no column.
                Word::Id(scope.id),
                emitter.encode_number(flags),
                emitter.encode_number(argument_number),
            ];
            emitter.emit_entity(instance, Debug::DebugLocalVariable, &operands[..7 + usize::from(argument_number != 0)])
        })
    }
}
