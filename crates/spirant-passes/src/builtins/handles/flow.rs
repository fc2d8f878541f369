//! Finds the pointers of one body that must have the same type if one of them is a handle.

use bumpalo::Bump;
use spirant_ir::{ArenaVec, Body, CastOp, GlobalId, Inst, Module, Op, Pool, Ty, Value};
use spirant_link::{Symbol, Unit};

/// Disjoint sets of indices.
pub(super) struct UnionFind<'a>(&'a mut [usize]);

impl<'a> UnionFind<'a> {
    pub fn new(parents: &'a mut [usize]) -> Self {
        parents.iter_mut().enumerate().for_each(|(index, parent)| *parent = index);
        Self(parents)
    }

    pub fn find_root(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    pub fn merge_sets(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find_root(first), self.find_root(second));
        self.0[first.max(second)] = first.min(second);
    }
}

/// The data flow between nodes. The nodes are the instructions, followed by the contents of each if it is an alloca.
pub(super) struct DataFlow<'a> {
    pub sets: UnionFind<'a>,
    /// Each node that is a parameter, an argument or a result, with its slot.
    pub slots: ArenaVec<'a, (usize, usize)>,
}

/// Returns the result type and then the parameter types of a function; nothing for any other global.
pub(super) fn list_slot_types(module: &Module, function: GlobalId) -> impl Iterator<Item = Ty> {
    let global = module.global(function);
    let signature = global.as_function().and_then(|_| module.pool.signature(global.value_type));
    signature.into_iter().flat_map(|(result, params, _)| std::iter::once(result).chain(params.iter().copied()))
}

pub(super) fn is_scalar_pointer(ty: Ty) -> bool {
    ty.is_ptr() && !ty.is_vector()
}

/// Whether a parameter or an argument of this type can be a handle. SPIR 1.2 passes a sampler as an `i32`.
pub(super) fn can_be_handle(ty: Ty) -> bool {
    is_scalar_pointer(ty) || ty == Ty::I32
}

/// Returns the function that `inst` calls directly and with its declared signature.
pub(super) fn get_callee(inst: &Inst, pool: &Pool, module: &Module) -> Option<GlobalId> {
    let Op::Call { signature } = inst.op else { return None };
    pool.as_global(inst.args[0])
        .filter(|&id| module.global(id).as_function().is_some() && module.global(id).value_type == signature)
}

/// Whether the result of `op` is one of its operands.
pub(super) fn forwards_operand(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Select | Op::Freeze | Op::Copy | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast))
}

/// Returns the node for the contents of `address`, if that is an alloca of one pointer or a cast of such an alloca.
pub(super) fn get_contents_node(body: &Body, address: Value) -> Option<usize> {
    let cast = body.definition(address).filter(|inst| matches!(inst.op, Op::Cast(_)));
    let index = cast.map_or(address, |cast| cast.args[0]).as_inst()?;
    matches!(body.insts[index].op, Op::Alloca { allocated, .. } if is_scalar_pointer(allocated))
        .then_some(body.insts.len() + index)
}

impl<'a> DataFlow<'a> {
    pub fn new(
        body: &Body,
        pool: &Pool,
        unit: &Unit,
        get_first_slot: impl Fn(Symbol) -> usize,
        arena: &'a Bump,
    ) -> Self {
        let mut sets = UnionFind::new(arena.alloc_slice_fill_copy(2 * body.insts.len(), 0));
        let mut slots = ArenaVec::new_in(arena);
        let get_node = |value: Value| value.as_inst().filter(|&index| is_scalar_pointer(body.insts[index].ty));
        let mut merge_nodes = |first: Option<usize>, second: Option<usize>| {
            first.zip(second).inspect(|&(first, second)| sets.merge_sets(first, second));
        };
        // The body is verified, so a value has the type of its slot.
        let mut bind_slot = |value: Value, function: GlobalId, slot: usize| {
            let node = value.as_inst().filter(|&index| can_be_handle(body.insts[index].ty));
            slots.extend(node.map(|node| (node, get_first_slot(unit.symbol(function)) + slot)));
        };
        for (index, inst) in body.insts.iter().enumerate() {
            let result = Value::inst(index);
            match (inst.op, inst.args) {
                (Op::Param, _) => bind_slot(result, body.function, index + 1),
                (Op::Ret, &[value]) => bind_slot(value, body.function, 0),
                (Op::Load { .. }, &[address]) => merge_nodes(get_node(result), get_contents_node(body, address)),
                (Op::Store { .. }, &[value, address]) => merge_nodes(get_node(value), get_contents_node(body, address)),
                (op, args) if forwards_operand(op) => {
                    args.iter().for_each(|&arg| merge_nodes(get_node(result), get_node(arg)))
                }
                _ => {
                    let Some(callee) = get_callee(inst, pool, unit.module) else { continue };
                    // Variadic arguments have no slots.
                    let values =
                        std::iter::once(&result).chain(&inst.args[1..]).zip(list_slot_types(unit.module, callee));
                    values.enumerate().for_each(|(slot, (&value, _))| bind_slot(value, callee, slot));
                }
            }
        }
        Self { sets, slots }
    }

    pub fn node_count(&self) -> usize {
        self.sets.0.len()
    }
}
