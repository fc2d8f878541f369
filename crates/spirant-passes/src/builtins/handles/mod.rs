//! Type inference for handles: images, samplers, events, queues and pipes that LLVM 15 and 16 pass as plain pointers.
//!
//! SPIR-V has no cast between a pointer and a handle, so each such value is given its target extension type. The
//! types come from the builtins that the program declares and from its kernels' metadata, and propagate through phis,
//! selects, casts, local variables, arguments and results.
//!
//! A *slot* is the result or a parameter of a function. [`HandleInference`] visits the reachable bodies and unifies the
//! slots that a value flows between. [`HandleTypes::retype_body`] then applies the result to one body.

mod flow;
mod known_types;
mod retype;

use bumpalo::Bump;
use flow::{DataFlow, UnionFind};
use spirant_ir::{ArenaVec, Body, Compound, Pool, Result, Ty};
use spirant_link::{Program, Symbol, VisitedFunction};

/// Numbers the slots of a program's functions.
struct SlotNumbering<'m> {
    program: &'m Program<'m>,
    /// The slot of each symbol's result. Its parameters follow.
    first_slots: Vec<usize>,
}

impl SlotNumbering<'_> {
    /// Linked symbols have the same signature, and share their slots.
    fn get_first_slot(&self, function: Symbol) -> usize {
        self.first_slots[self.program.resolve(function).index()]
    }
}

/// The handle types among the parameters and results of a program's functions.
pub struct HandleTypes<'m> {
    numbering: SlotNumbering<'m>,
    /// The pool of the types in `slot_types`.
    pool: Pool<'static>,
    slot_types: Vec<Option<Ty>>,
}

/// What one body adds to the inference.
pub struct HandleConstraints {
    /// Pairs of slots that have the same type.
    equal_slots: Vec<(usize, usize)>,
    /// The slots for which the kernel's metadata gives a type, with the name of its opaque struct.
    named_slots: Vec<(usize, String)>,
}

/// The inference before the bodies are visited.
pub struct HandleInference<'m>(HandleTypes<'m>);

impl<'m> HandleInference<'m> {
    /// Returns `None` unless the program declares a function that takes or returns a handle as a pointer.
    pub fn new(program: &'m Program<'m>) -> Result<Option<Self>> {
        let list_globals =
            || program.units().iter().flat_map(|unit| unit.module.all_globals().map(move |global| (unit, global)));
        let (mut pool, mut has_handles) = (Pool::default(), false);
        for (unit, (id, _)) in list_globals().filter(|(_, (_, global))| !global.is_definition()) {
            known_types::visit_declared_types(unit.module, id, &mut pool, |_, _| has_handles = true)?;
        }
        if !has_handles {
            return Ok(None);
        }
        let (mut first_slots, mut slot_count) = (Vec::with_capacity(program.global_count()), 0);
        for (unit, (id, _)) in list_globals() {
            first_slots.push(slot_count);
            slot_count += flow::list_slot_types(unit.module, id).count();
        }
        let (numbering, mut slot_types) = (SlotNumbering { program, first_slots }, vec![None; slot_count]);
        for (unit, (id, _)) in
            list_globals().filter(|(unit, (id, _))| program.resolve(unit.symbol(*id)) == unit.symbol(*id))
        {
            let first_slot = numbering.get_first_slot(unit.symbol(id));
            known_types::visit_declared_types(unit.module, id, &mut pool, |slot, ty| {
                slot_types[first_slot + slot] = Some(ty)
            })?;
        }
        Ok(Some(Self(HandleTypes { numbering, pool, slot_types })))
    }

    /// Returns the constraints of one body. Any thread may call this.
    pub fn visit_function(&self, function: &mut VisitedFunction) -> HandleConstraints {
        let numbering = &self.0.numbering;
        let (unit, arena) = (&numbering.program.units()[function.unit], function.arena);
        let mut flow =
            DataFlow::new(&function.body, function.pool, unit, |symbol| numbering.get_first_slot(symbol), arena);
        let representatives = arena.alloc_slice_fill_copy(flow.node_count(), None);
        let pairs = flow
            .slots
            .iter()
            .map(|&(node, slot)| (*representatives[flow.sets.find_root(node)].get_or_insert(slot), slot));
        let equal_slots = pairs.filter(|(first, second)| first != second).collect();
        let first_slot = numbering.get_first_slot(function.symbol);
        let names = known_types::read_argument_type_names(&function.body, function.reader, arena);
        HandleConstraints {
            equal_slots,
            named_slots: names.into_iter().map(|(slot, name)| (first_slot + slot, name)).collect(),
        }
    }

    /// Solves the constraints of all reachable bodies.
    pub fn solve_constraints(self, constraints: Vec<HandleConstraints>) -> Result<HandleTypes<'m>> {
        let Self(mut handles) = self;
        let mut parents = vec![0; handles.slot_types.len()];
        let mut sets = UnionFind::new(&mut parents);
        for HandleConstraints { equal_slots, named_slots } in constraints {
            equal_slots.into_iter().for_each(|(first, second)| sets.merge_sets(first, second));
            for (slot, name) in named_slots {
                handles.slot_types[slot] = handles.pool.intern_handle_type(&name)?.or(handles.slot_types[slot]);
            }
        }
        let types = &mut handles.slot_types;
        for slot in 0..types.len() {
            let root = sets.find_root(slot);
            types[root] = types[root].or(types[slot]);
        }
        for slot in 0..types.len() {
            types[slot] = types[sets.find_root(slot)];
        }
        Ok(handles)
    }
}

impl HandleTypes<'_> {
    /// Returns the handle type of the parameter `index` of `function`, with its pool.
    pub fn get_parameter_type(&self, function: Symbol, index: usize) -> Option<(&Pool<'_>, Ty)> {
        Some((&self.pool, self.slot_types[self.numbering.get_first_slot(function) + 1 + index]?))
    }

    /// Returns `declared`, the type of `function` in `pool`, with the function's handle types.
    pub fn retype_signature(&self, function: Symbol, declared: Ty, pool: &mut Pool, arena: &Bump) -> Result<Ty> {
        let Some((result, params, variadic)) = pool.signature(declared) else { return Ok(declared) };
        let mut types = ArenaVec::from_iter_in(std::iter::once(result).chain(params.iter().copied()), arena);
        for (ty, handle) in types.iter_mut().zip(&self.slot_types[self.numbering.get_first_slot(function)..]) {
            if let Some(handle) = handle.filter(|_| flow::can_be_handle(*ty)) {
                *ty = pool.import(&self.pool, handle)?;
            }
        }
        pool.intern(Compound::Function { result: types[0], params: &types[1..], variadic })
    }

    /// Returns a verified body of the function `symbol` with its handles typed.
    pub fn retype_body<'a>(
        &self,
        symbol: Symbol,
        body: &Body<'a>,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Body<'a>> {
        let program = self.numbering.program;
        let unit = &program.units()[program.locate(symbol).0];
        let mut flow = DataFlow::new(body, pool, unit, |symbol| self.numbering.get_first_slot(symbol), arena);
        let node_types = arena.alloc_slice_fill_copy(flow.node_count(), None);
        for &(node, slot) in &flow.slots {
            if let Some(handle) = self.slot_types[slot] {
                node_types[flow.sets.find_root(node)] = Some(pool.import(&self.pool, handle)?);
            }
        }
        for node in 0..node_types.len() {
            node_types[node] = node_types[flow.sets.find_root(node)];
        }
        let retype_signature =
            |function, declared, pool: &mut Pool| self.retype_signature(unit.symbol(function), declared, pool, arena);
        retype::retype_instructions(body, unit.module, node_types, &retype_signature, pool, arena)
    }
}
