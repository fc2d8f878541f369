//! Traverses the metadata in dependency order, without recursion and in time linear in the number of nodes.
//!
//! A step first [requests](Writer::require_entity) its dependencies, then emits. If a dependency is missing, the step
//! emits nothing and is retried after it. A node that is required while it is pending is in a cycle, and is treated as
//! absent.

use super::entities::{Interner, Key};
use crate::debug::encoder::Encoder;
use crate::debug::metadata::{DecodeQuota, UnitInfo, get_file_path};
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_emit::Fragment;
use spirant_ir::{ArenaVec, Field, Md, MdId, MemoryBudget, Node, NodeKind, Reader, Result};
use std::collections::VecDeque;

/// Longer lists are truncated, so that two words for each entry fit in one instruction.
pub const MAX_LIST_LENGTH: usize = 32_000;

/// The context in which a node is used. A node of another kind gives no entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Source,
    CompileUnit,
    /// The scope of a type, a function or a global variable.
    Parent,
    FunctionDeclaration,
    AbstractFunction,
    GlobalVariable,
    Type,
    /// The type of a member where forward references are invalid. Its pointees have the role [`Role::Pointee`].
    MemberType,
    /// A type in which records are only declared, because they may be incomplete.
    Pointee,
    TemplateParameter,
}

/// The properties of an entity that its users depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntityKind {
    Other,
    /// The given basic type, or a typedef of it.
    BasicType(Key),
    FunctionType,
    /// A class or a struct.
    Class,
    Source {
        path: Key,
    },
}

/// An emitted instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entity {
    pub key: Key,
    pub kind: EntityKind,
}

/// Deferred work that no step depends on.
#[derive(Clone, Copy)]
pub enum Job {
    Entity(MdId, Role),
    /// Emits the member that `record` refers forward to as `key`.
    Member {
        id: MdId,
        key: Key,
        record: Entity,
    },
    /// Emits the template parameters of a record or a function.
    Template {
        parameters: MdId,
        target: Key,
    },
}

struct PendingNode {
    id: MdId,
    role: Role,
    is_retry: bool,
}

/// The entities that have been emitted.
#[derive(Default)]
pub struct Graph {
    pub interner: Interner,
    pub jobs: VecDeque<Job>,
    /// By input index, node and role. A pending or invalid node has `None`.
    entities: HashMap<(u32, MdId, Role), Option<Entity>>,
    stack: Vec<PendingNode>,
    quota: DecodeQuota,
}

impl Graph {
    pub fn heap_bytes(&self) -> usize {
        let table_bytes = self.interner.heap_bytes() + self.entities.allocation_size();
        table_bytes + self.jobs.capacity() * size_of::<Job>() + size_of_val(&*self.stack)
    }

    pub fn cache_entity(&mut self, unit_index: u32, id: MdId, role: Role, entity: Option<Entity>) {
        self.entities.insert((unit_index, id, role), entity);
    }

    #[inline]
    fn find_cached_entity(&self, unit_index: u32, id: MdId, role: Role) -> Option<Option<Entity>> {
        self.entities.get(&(unit_index, id, role)).copied()
    }
}

/// Emits the nodes of one input.
pub struct UnitEmitter<'e> {
    pub graph: &'e mut Graph,
    pub unit: UnitInfo,
    pub has_generic_pointers: bool,
    pub reader: &'e mut dyn Reader,
    pub out: &'e mut Fragment,
    pub encoder: Encoder,
    /// Reset for each step.
    pub arena: &'e mut Bump,
    /// The pending nodes, which a retry does not decode again.
    pub node_arena: &'e mut Bump,
    /// The memory for `graph` and `out`.
    pub budget: MemoryBudget,
}

/// One step of a [`UnitEmitter`], which owns the nodes that it decodes.
pub struct Writer<'w> {
    pub graph: &'w mut Graph,
    pub unit: UnitInfo,
    pub has_generic_pointers: bool,
    pub out: &'w mut Fragment,
    pub encoder: &'w mut Encoder,
    pub arena: &'w Bump,
    reader: &'w mut dyn Reader,
    budget: &'w MemoryBudget,
    /// Whether a dependency is missing, in which case nothing is emitted.
    pub is_blocked: bool,
}

fn count_bytes(graph: &Graph, out: &Fragment, arena: &Bump) -> usize {
    // A word is typically a debug symbol, which also has an entry in the fragment's tables.
    const BYTES_PER_WORD: usize = 24;
    graph.heap_bytes() + arena.allocated_bytes() + out.words() * BYTES_PER_WORD
}

impl UnitEmitter<'_> {
    pub fn create_writer(&mut self) -> Writer<'_> {
        let &mut Self { unit, has_generic_pointers, .. } = self;
        let Self { graph, reader, out, encoder, arena, budget, .. } = self;
        arena.reset();
        Writer { graph, unit, has_generic_pointers, out, encoder, arena, reader: *reader, budget, is_blocked: false }
    }

    fn check_budget(&self, node_arena: &Bump) -> Result<()> {
        self.budget.check(|| count_bytes(self.graph, self.out, self.arena) + node_arena.allocated_bytes())
    }

    /// Returns the entity of the node `id`, and emits it if it is new.
    pub fn resolve_entity(&mut self, id: MdId, role: Role) -> Result<Option<Entity>> {
        if let Some(entity) = self.graph.find_cached_entity(self.unit.unit_index, id, role) {
            return Ok(entity);
        }
        self.graph.stack.push(PendingNode { id, role, is_retry: false });
        self.drain_stack()
    }

    /// Repeats `step` until none of its dependencies is missing.
    pub fn resolve_dependencies<T>(&mut self, step: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        loop {
            self.check_budget(self.node_arena)?;
            let result = step(&mut self.create_writer())?;
            if self.graph.stack.is_empty() {
                return Ok(result);
            }
            self.drain_stack()?;
        }
    }

    /// Emits the pending nodes, and returns the entity of the last one.
    fn drain_stack(&mut self) -> Result<Option<Entity>> {
        let mut node_arena = std::mem::take(self.node_arena);
        node_arena.reset();
        let result = self.emit_pending_nodes(&node_arena);
        *self.node_arena = node_arena;
        result
    }

    fn emit_pending_nodes(&mut self, node_arena: &Bump) -> Result<Option<Entity>> {
        let (unit_index, mut entity) = (self.unit.unit_index, None);
        // Parallel to the entries of the stack that are retries.
        let mut blocked_nodes = ArenaVec::new_in(node_arena);
        while let Some(PendingNode { id, role, is_retry }) = self.graph.stack.pop() {
            self.check_budget(node_arena)?;
            let node = match is_retry.then(|| blocked_nodes.pop()).flatten() {
                Some(node) => node,
                None if self.graph.entities.try_insert((unit_index, id, role), None).is_err() => continue,
                None => {
                    self.graph.quota.count_new_node();
                    self.graph.quota.read_node(self.reader, Md::Node(id), node_arena)?
                }
            };
            self.graph.stack.push(PendingNode { id, role, is_retry: true });
            let mut writer = self.create_writer();
            entity = writer.emit_node(id, &node, role)?;
            if writer.is_blocked {
                blocked_nodes.push(node);
            } else {
                self.graph.stack.pop();
                self.graph.cache_entity(unit_index, id, role, entity);
            }
        }
        Ok(entity)
    }

    /// Queues the entries of the list in `field` of the node `owner`.
    pub fn queue_list_entries(&mut self, owner: MdId, field: Field, role: Role) -> Result<()> {
        let mut writer = self.create_writer();
        let list = writer.read_node(Md::Node(owner))?.get(field);
        let entries = writer.read_node(list)?.operands.iter().filter_map(|entry| entry.as_node());
        writer.graph.jobs.extend(entries.map(|id| Job::Entity(id, role)));
        Ok(())
    }

    pub fn run_job(&mut self, job: Job) -> Result<()> {
        match job {
            Job::Entity(id, role) => self.resolve_entity(id, role).map(drop),
            Job::Member { id, key, record } => {
                self.resolve_dependencies(|writer| writer.emit_reserved_member(id, key, record))
            }
            Job::Template { parameters, target } => {
                self.resolve_dependencies(|writer| writer.emit_template(parameters, target))
            }
        }
    }
}

impl<'w> Writer<'w> {
    /// Returns the entity of `operand`. If it has not been emitted yet, schedules it and blocks this step.
    pub fn require_entity(&mut self, operand: Md, role: Role) -> Option<Entity> {
        let id = operand.as_node()?;
        self.graph.find_cached_entity(self.unit.unit_index, id, role).unwrap_or_else(|| {
            self.graph.stack.push(PendingNode { id, role, is_retry: false });
            self.is_blocked = true;
            None
        })
    }

    pub fn read_node(&mut self, operand: Md) -> Result<Node<'w>> {
        self.budget.check(|| count_bytes(self.graph, self.out, self.arena))?;
        self.graph.quota.read_node(self.reader, operand, self.arena)
    }

    /// Returns the entries of a tuple, up to [`MAX_LIST_LENGTH`].
    pub fn read_list(&mut self, operand: Md) -> Result<&'w [Md<'w>]> {
        let node = self.read_node(operand)?;
        Ok(if node.kind == NodeKind::Tuple { &node.operands[..node.operands.len().min(MAX_LIST_LENGTH)] } else { &[] })
    }

    fn emit_node(&mut self, id: MdId, node: &Node<'w>, role: Role) -> Result<Option<Entity>> {
        Ok(match (role, node.kind) {
            (Role::GlobalVariable, _) => self.emit_global_variable(node, None)?,
            (Role::Source, NodeKind::File) => Some(self.emit_source(&get_file_path(node))),
            (Role::CompileUnit, _) => Some(self.emit_compile_unit(node)),
            (Role::Parent, _) => self.emit_parent_scope(id, node),
            (Role::FunctionDeclaration, NodeKind::Subprogram) => Some(self.emit_function_declaration(node)),
            (Role::AbstractFunction, _) => Some(self.emit_function(node, None)),
            (Role::Type | Role::MemberType | Role::Pointee, _) => self.emit_type(id, node, role)?,
            (Role::TemplateParameter, _) => self.emit_template_parameter(node),
            _ => None,
        })
    }
}
