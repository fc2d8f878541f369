//! Emits the module-level debug entities, each once: types, subprograms, global variables and compilation units.

mod entities;
mod globals;
mod graph;
mod records;
mod scopes;
mod types;

use super::encoder::Encoder;
use super::metadata::UnitInfo;
use super::requests::{Request, Requests};
use crate::readers::Readers;
use crate::{Batch, DebugInfo, Session, Symbol, convert_fault};
use bumpalo::Bump;
use entities::{Key, Placeholder};
use graph::{EntityKind, Graph, Role, UnitEmitter};
use spirant_emit::{Fragment, ModuleBuilder};
use spirant_ir::{AttachmentKind, Field, Md, MdId, MemoryBudget, Result, limits};
use spirant_passes::builtins::resolve_variable;

/// The fragment size at which pending instructions are committed.
const FLUSH_WORD_COUNT: usize = 1 << 14;

/// Emits the module-level debug info of one program. It allocates nothing unless there is debug info.
pub struct DebugInfoEmitter<'m> {
    session: &'m Session<'m>,
    state: Option<Box<State<'m>>>,
    /// The sum of [`Requests::excess_bytes`] over the committed batches.
    excess_bytes: u64,
    /// The memory that the emitter may use.
    pub budget: MemoryBudget,
}

struct State<'m> {
    readers: Readers<'m>,
    graph: Graph,
    arena: Bump,
    node_arena: Bump,
    /// Empty between calls.
    fragment: Fragment,
}

impl<'m> DebugInfoEmitter<'m> {
    /// Creates an emitter with no memory limit.
    pub fn new(session: &'m Session<'m>) -> Self {
        Self { session, state: None, excess_bytes: 0, budget: MemoryBudget::default() }
    }

    /// The memory that persists between batches.
    pub fn table_bytes(&self) -> usize {
        let Some(State { graph, arena, node_arena, fragment, .. }) = self.state.as_deref() else { return 0 };
        graph.heap_bytes() + arena.allocated_bytes() + node_arena.allocated_bytes() + fragment.heap_bytes()
    }

    /// Assigns the final ids of `batch`, and emits each module-level entity where the batch first refers to it.
    pub fn assign_batch_ids(&mut self, batch: &mut Batch, builder: &mut ModuleBuilder) -> Result<()> {
        let requests = &batch.debug_info.requests;
        self.excess_bytes += requests.excess_bytes;
        limits::DEBUG_INFO_DECODED.check(self.excess_bytes)?;
        while let Some(token) = builder.assign_ids(&mut batch.fragment).map_err(convert_fault)? {
            let (unit, request) = requests.get_request(token);
            let mut emitter = self.create_unit_emitter(unit, builder);
            let Key(key) = emitter.resolve_request(request, requests)?;
            emitter.run_jobs(builder)?;
            emitter.commit_fragment(builder)?;
            batch.fragment.resolve_deferred_symbol(key);
        }
        Ok(())
    }

    /// Emits the debug info of `variables`, and then every entity that a compilation unit lists.
    pub fn finish(&mut self, variables: &[Symbol], builder: &mut ModuleBuilder) -> Result<()> {
        let session = self.session;
        let get_compile_units = |index: usize| session.units()[index].module.get_named_metadata("llvm.dbg.cu");
        let mut units = Vec::with_capacity(session.units().len());
        for index in 0..session.units().len() {
            units.push(get_compile_units(index).map(|_| self.read_unit_info(index)).transpose()?.flatten());
        }
        for &symbol in variables.iter().filter(|&&symbol| session.global(symbol).is_some()) {
            let (unit_index, global) = session.locate(symbol);
            let Some(unit) = units[unit_index] else { continue };
            let attachments = session.units()[unit_index].module.attachments_of(global);
            for attachment in attachments.filter(|attachment| attachment.kind == AttachmentKind::Dbg) {
                // The `OpVariable` of a builtin variable has another symbol.
                let storage = resolve_variable(session.name(symbol)).is_none().then_some(symbol);
                let mut emitter = self.create_unit_emitter(unit, builder);
                emitter.resolve_dependencies(|writer| {
                    let variable_expression = writer.read_node(Md::Node(attachment.node))?;
                    writer.emit_global_variable(&variable_expression, storage)
                })?;
                emitter.run_jobs(builder)?;
                emitter.commit_fragment(builder)?;
            }
        }
        for (index, unit) in units.into_iter().enumerate().filter(|&(index, _)| !session.units()[index].is_library) {
            let Some(unit) = unit else { continue };
            let mut emitter = self.create_unit_emitter(unit, builder);
            for &id in get_compile_units(index).unwrap_or_default() {
                emitter.queue_compile_unit(id)?;
                emitter.run_jobs(builder)?;
            }
            emitter.commit_fragment(builder)?;
        }
        Ok(())
    }

    fn get_or_create_state(&mut self) -> &mut State<'m> {
        self.state.get_or_insert_with(|| {
            let (readers, fragment) = (Readers::new(self.session), Fragment::new(self.session.settings.allowed));
            Box::new(State { readers, graph: Graph::default(), arena: Bump::new(), node_arena: Bump::new(), fragment })
        })
    }

    fn read_unit_info(&mut self, unit_index: usize) -> Result<Option<UnitInfo>> {
        let session = self.session;
        let State { readers, arena, .. } = self.get_or_create_state();
        UnitInfo::read(session, unit_index, readers.get_reader(unit_index), arena)
    }

    fn create_unit_emitter(&mut self, unit: UnitInfo, builder: &ModuleBuilder) -> UnitEmitter<'_> {
        let (settings, budget) = (self.session.settings, self.budget.named("the debug info"));
        let has_generic_pointers = self.session.has_generic_pointers();
        let State { readers, graph, arena, node_arena, fragment } = self.get_or_create_state();
        fragment.set_environment(builder.get_environment());
        UnitEmitter {
            graph,
            unit,
            has_generic_pointers,
            reader: readers.get_reader(unit.unit_index as usize),
            out: fragment,
            encoder: Encoder::new(settings.debug_info == DebugInfo::NonSemantic100),
            arena,
            node_arena,
            budget,
        }
    }
}

impl UnitEmitter<'_> {
    fn resolve_request(&mut self, request: Request, requests: &Requests) -> Result<Key> {
        let (id, role, placeholder) = match request {
            Request::Type(id) => (id, Role::Type, Placeholder::Type),
            Request::Source(id) => (id, Role::Source, Placeholder::Source),
            Request::SourcePath(id) => (Some(id), Role::Source, Placeholder::SourcePath),
            Request::AbstractFunction(id) => (Some(id), Role::AbstractFunction, Placeholder::None),
            Request::ConcreteFunction { subprogram, symbol, fields } => {
                let function = self.resolve_dependencies(|writer| {
                    Ok(writer.emit_function(&requests.load_subprogram(&fields, writer.arena), Some(symbol)))
                })?;
                self.graph.cache_entity(self.unit.unit_index, subprogram, Role::Parent, Some(function));
                return Ok(function.key);
            }
        };
        Ok(match (id.map(|id| self.resolve_entity(id, role)).transpose()?.flatten(), placeholder) {
            (Some(graph::Entity { kind: EntityKind::Source { path }, .. }), Placeholder::SourcePath) => path,
            (Some(entity), _) => entity.key,
            (None, _) => self.create_writer().emit_placeholder(placeholder),
        })
    }

    /// Emits a compilation unit, and queues the types and variables that it lists, which no code has to refer to.
    fn queue_compile_unit(&mut self, id: MdId) -> Result<()> {
        self.resolve_entity(id, Role::CompileUnit)?;
        [(Field::Enums, Role::Type), (Field::RetainedTypes, Role::Type), (Field::Globals, Role::GlobalVariable)]
            .into_iter()
            .try_for_each(|(field, role)| self.queue_list_entries(id, field, role))
    }

    /// Runs jobs until none is left, and commits whenever the fragment is large.
    fn run_jobs(&mut self, builder: &mut ModuleBuilder) -> Result<()> {
        while let Some(job) = self.graph.jobs.pop_front() {
            if self.out.words() >= FLUSH_WORD_COUNT {
                self.commit_fragment(builder)?;
            }
            self.run_job(job)?;
        }
        Ok(())
    }

    fn commit_fragment(&mut self, builder: &mut ModuleBuilder) -> Result<()> {
        if self.out.words() == 0 {
            return Ok(());
        }
        self.encoder = Encoder::new(self.encoder.is_non_semantic);
        builder.commit(self.out).map_err(convert_fault)
    }
}
