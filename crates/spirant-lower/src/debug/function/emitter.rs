//! The state for one function's debug info, and the instruction writers.

use crate::Session;
use crate::debug::digest::{Digest, Digester};
use crate::debug::encoder::{Encoder, Word, write_operands};
use crate::debug::metadata::{DecodeQuota, UnitInfo, get_file_path};
use crate::debug::requests::{Request, Requests};
use crate::names::sanitize_name;
use crate::readers::Readers;
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_emit::spirv::{Op, OpenclDebuginfo100Op as Debug};
use spirant_emit::{Fragment, Id, Mark, Section};
use spirant_ir::{Md, MdId, MemoryBudget, Node, NodeKind, Result};
use spirant_passes::debug_expressions::ExpressionEdit;
use std::collections::BTreeMap;
use std::hash::Hash;

/// Which description of a function a scope or a variable belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Instance {
    /// The function that is being emitted. Its entities are local to it.
    Concrete,
    /// The description that all inlined calls share. Its entities are interned in the module.
    Abstract,
}

impl Instance {
    /// Returns the instance of a scope whose `DebugInlinedAt` is `call_site`.
    pub fn from_call_site(call_site: Option<Id>) -> Self {
        if call_site.is_some() { Self::Abstract } else { Self::Concrete }
    }
}

/// A `DebugSource` and the `OpString` of its path.
#[derive(Clone, Copy, PartialEq)]
pub struct File {
    pub source: Id,
    pub path: Id,
}

/// A `DebugFunction` or a `DebugLexicalBlock`.
#[derive(Clone, Copy, PartialEq)]
pub struct Scope {
    pub id: Id,
    pub file: Option<File>,
}

/// A `DebugExpression`.
#[derive(Clone, Copy)]
pub struct Expression {
    pub id: Id,
    /// False if it retains only the fragment operation, because SPIR-V cannot represent the others.
    pub is_exact: bool,
}

pub type VariableContextKey = (Option<MdId>, Option<MdId>, Instance);

/// The entities of the current function, by node of one input. `None` stands for an invalid node.
#[derive(Default)]
pub struct Tables {
    pub scopes: HashMap<(MdId, Instance), Option<Scope>>,
    pub variables: HashMap<(MdId, Instance), Option<Id>>,
    /// The id is the `DebugInlinedAt` of the call that spirant inlined the node's function at.
    pub call_sites: HashMap<(MdId, Option<Id>), Option<Id>>,
    /// The flag is whether a `Deref` is appended.
    pub expressions: HashMap<(MdId, bool), Option<Expression>>,
    pub edited_expressions: HashMap<(MdId, ExpressionEdit, bool), Option<Expression>>,
    types: HashMap<Option<MdId>, Id>,
    files: HashMap<MdId, Option<File>>,
    files_by_path: HashMap<Digest, File>,
    local_entities: HashMap<Digest, Id>,
    digester: Digester,
    /// The `scope` and `file` fields of the last variable, with their entities. Most variables repeat them.
    pub last_variable_context: Option<(VariableContextKey, Scope, Option<File>)>,
    /// The `retainedNodes` lists that are not yet emitted.
    pub retained_lists: Vec<(MdId, Instance)>,
}

impl Tables {
    pub fn clear(&mut self) {
        fn clear_table<K: Eq + Hash, V>(table: &mut HashMap<K, V>) {
            // Clearing is linear in the capacity, so one large function must not slow down the following ones.
            const MAX_RETAINED_CAPACITY: usize = 1024;
            table.clear();
            if table.capacity() > MAX_RETAINED_CAPACITY {
                *table = HashMap::new();
            }
        }
        let Self { scopes, variables, call_sites, expressions, types, files, files_by_path, local_entities, .. } = self;
        clear_table(scopes);
        clear_table(variables);
        clear_table(call_sites);
        clear_table(expressions);
        clear_table(&mut self.edited_expressions);
        clear_table(types);
        clear_table(files);
        clear_table(files_by_path);
        clear_table(local_entities);
        self.retained_lists.clear();
        self.last_variable_context = None;
    }

    pub fn heap_bytes(&self) -> usize {
        let node_bytes = self.scopes.allocation_size()
            + self.variables.allocation_size()
            + self.call_sites.allocation_size()
            + self.expressions.allocation_size()
            + self.edited_expressions.allocation_size()
            + self.types.allocation_size()
            + self.files.allocation_size();
        node_bytes + self.files_by_path.allocation_size() + self.local_entities.allocation_size()
    }
}

pub struct FunctionEmitter<'e, 'm> {
    session: &'m Session<'m>,
    readers: &'e mut Readers<'m>,
    /// The input that node ids and `tables` refer to.
    unit: UnitInfo,
    /// The other inputs that the function has code from, by index. `None` stands for one without debug info.
    other_units: BTreeMap<u32, Option<(UnitInfo, Tables)>>,
    other_table_bytes: usize,
    /// The `DebugInlinedAt` of each call that spirant inlined, by origin.
    pub inlined_calls: HashMap<u32, Option<Id>>,
    pub out: &'e mut Fragment,
    pub requests: &'e mut Requests,
    pub tables: &'e mut Tables,
    pub encoder: &'e mut Encoder,
    pub quota: DecodeQuota,
    budget: MemoryBudget,
    pub concrete_function: Option<Scope>,
}

impl<'e, 'm> FunctionEmitter<'e, 'm> {
    pub fn new(
        unit: UnitInfo,
        encoder: &'e mut Encoder,
        (session, readers): (&'m Session<'m>, &'e mut Readers<'m>),
        out: &'e mut Fragment,
        requests: &'e mut Requests,
        tables: &'e mut Tables,
        budget: MemoryBudget,
    ) -> Self {
        Self {
            session,
            readers,
            unit,
            other_units: BTreeMap::new(),
            other_table_bytes: 0,
            inlined_calls: HashMap::new(),
            out,
            requests,
            tables,
            encoder,
            quota: DecodeQuota::default(),
            budget,
            concrete_function: None,
        }
    }

    pub fn unit_index(&self) -> u32 {
        self.unit.unit_index
    }

    /// Returns the index of each input that was entered.
    pub fn list_units(&self) -> impl Iterator<Item = u32> + use<> {
        std::iter::once(self.unit_index()).chain(Vec::from_iter(self.other_units.keys().copied()))
    }

    /// Makes node ids refer to the input `index`. Returns false, and changes nothing, if that has no debug info.
    #[inline]
    pub fn enter_unit(&mut self, index: u32, arena: &mut Bump) -> Result<bool> {
        if index == self.unit_index() { Ok(true) } else { self.enter_other_unit(index, arena) }
    }

    #[inline(never)]
    fn enter_other_unit(&mut self, index: u32, arena: &mut Bump) -> Result<bool> {
        let entry = match self.other_units.remove(&index) {
            Some(entry) => entry,
            None => UnitInfo::read(self.session, index as usize, self.readers.get_reader(index as usize), arena)?
                .map(|unit| (unit, Tables::default())),
        };
        let Some((unit, tables)) = entry else {
            self.other_units.insert(index, None);
            return Ok(false);
        };
        self.other_table_bytes = self.other_table_bytes + self.tables.heap_bytes() - tables.heap_bytes();
        let previous = (std::mem::replace(&mut self.unit, unit), std::mem::replace(self.tables, tables));
        self.other_units.insert(previous.0.unit_index, Some(previous));
        Ok(true)
    }

    #[inline]
    pub fn check_budget(&self) -> Result<()> {
        self.budget.check(|| {
            let table_bytes = self.tables.heap_bytes() + self.other_table_bytes + self.inlined_calls.allocation_size();
            table_bytes + self.requests.heap_bytes() + self.out.heap_bytes()
        })
    }

    /// Decodes a node that is not in the tables yet.
    #[inline(always)]
    pub fn read_new_node<'a>(&mut self, id: MdId, arena: &'a Bump) -> Result<Node<'a>> {
        self.check_budget()?;
        self.quota.count_new_node();
        self.quota.read_node(self.readers.get_reader(self.unit.unit_index as usize), Md::Node(id), arena)
    }

    pub fn add_request(&mut self, request: Request) -> Id {
        self.requests.add_request(self.out, self.unit, request)
    }

    #[inline]
    pub fn request_type(&mut self, node: Option<MdId>) -> Id {
        let add_request = || self.requests.add_request(self.out, self.unit, Request::Type(node));
        *self.tables.types.entry(node).or_insert_with(add_request)
    }

    /// Returns the file of the `DIFile` `operand`.
    #[inline]
    pub fn request_file(&mut self, operand: Md, arena: &Bump) -> Result<Option<File>> {
        let Some(id) = operand.as_node() else { return Ok(None) };
        self.tables.files.get(&id).copied().map_or_else(|| self.request_new_file(id, arena), Ok)
    }

    fn request_new_file(&mut self, id: MdId, arena: &Bump) -> Result<Option<File>> {
        let node = self.read_new_node(id, arena)?;
        let file = (node.kind == NodeKind::File).then(|| {
            let digest = self.tables.digester.compute_digest(get_file_path(&node));
            let mut add_request = |request| self.requests.add_request(self.out, self.unit, request);
            *self.tables.files_by_path.entry(digest).or_insert_with(|| File {
                source: add_request(Request::Source(Some(id))),
                path: add_request(Request::SourcePath(id)),
            })
        });
        self.tables.files.insert(id, file);
        Ok(file)
    }

    /// Returns the `DebugSource` of `file`, or its placeholder.
    #[inline]
    pub fn request_source(&mut self, file: Option<File>) -> Id {
        file.map_or_else(|| self.add_request(Request::Source(None)), |file| file.source)
    }

    #[inline]
    pub fn encode_number(&mut self, number: u32) -> Word {
        self.encoder.encode_number(self.out, number)
    }

    /// Returns the local entity whose contents are `identity`, and calls `emit` to create it if it is new.
    #[inline]
    pub fn intern_local_entity(&mut self, identity: impl Hash, emit: impl FnOnce(&mut Self) -> Id) -> Id {
        let digest = self.tables.digester.compute_digest(identity);
        if let Some(&id) = self.tables.local_entities.get(&digest) {
            return id;
        }
        let id = emit(self);
        self.tables.local_entities.insert(digest, id);
        id
    }

    #[inline]
    pub fn emit_string(&mut self, instance: Instance, bytes: &[u8]) -> Id {
        let text = sanitize_name(bytes);
        if instance == Instance::Abstract {
            return self.out.declare(Op::String, None, |o| _ = o.string(&text));
        }
        let id = self.out.id();
        self.out.inst(Section::LocalStrings, Op::String, |o| _ = o.id(id).string(&text));
        id
    }

    /// Emits a global debug instruction of `instance`.
    #[inline(always)]
    pub fn emit_entity(&mut self, instance: Instance, op: Debug, operands: &[Word]) -> Id {
        let [void, set] = self.encoder.declare_void_and_set(self.out);
        if instance == Instance::Abstract {
            return self.out.declare(Op::ExtInst, Some(void), |o| write_operands(o, set, op as u32, operands));
        }
        let id = self.out.id();
        self.out.inst(Section::LocalDebugInfo, Op::ExtInst, |o| {
            write_operands(o.ids(&[void, id]), set, op as u32, operands)
        });
        id
    }

    /// Inserts the debug instruction `number` into the code at `mark`.
    #[inline]
    pub fn insert_instruction<const N: usize>(&mut self, mark: Mark, number: u32, operands: [Id; N]) {
        let ([void, set], id) = (self.encoder.declare_void_and_set(self.out), self.out.id());
        let head @ [void, id, set, number] = [Word::Id(void), Word::Id(id), Word::Id(set), Word::Literal(number)];
        match *operands.map(Word::Id).as_slice() {
            [x, y, z] => self.out.insert_short(mark, Op::ExtInst, [void, id, set, number, x, y, z]),
            _ => self.out.insert_at(mark, Op::ExtInst, |o| _ = o.mixed(&head).ids(&operands)),
        }
    }
}
