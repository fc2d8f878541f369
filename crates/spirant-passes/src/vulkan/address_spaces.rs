//! Infers what each pointer of a function can address.
//!
//! Two analyses run over the pointers that derive from each other. A forward data flow gives the *spaces* of each
//! pointer, which decide whether an access needs a branch. A union-find gives *classes* of pointers and objects. A
//! class whose addresses never leave the function's SSA values is free to use an array and an element type of its own.

use super::objects::{Object, ObjectKind};
use crate::PassContext;
use crate::escape::is_lifetime_marker;
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_ir::analysis::Uses;
use spirant_ir::{BinOp, Body, Builder, CastOp, Cfg, Inst, IntPredicate, Op, Pool};
use spirant_ir::{ProgramFeatures, Result, SymbolIndex, Ty, Value, bail};
use spirant_link::Symbol;

/// The high word of the address of private memory. No device address has it, because it is not canonical.
pub(super) const PRIVATE_TAG: u32 = 0x4000_0000;
/// The high word of the address of local memory.
pub(super) const LOCAL_TAG: u32 = PRIVATE_TAG + 1;
/// An `and` with a smaller mask keeps only the alignment of an address.
const MAX_ALIGNMENT_MASK: u64 = 0xfff;

bitflags::bitflags! {
    /// A set of kinds of memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Spaces: u8 {
        const PRIVATE = 1;
        const LOCAL = 1 << 1;
        const GLOBAL = 1 << 2;
    }
}

impl Spaces {
    pub fn from_address_space(address_space: u32) -> Self {
        match address_space {
            0 => Self::PRIVATE,
            3 => Self::LOCAL,
            4 => Self::all(),
            _ => Self::GLOBAL,
        }
    }

    /// The memory that a pointer of type `ty` can address if nothing else is known of it.
    fn from_type(ty: Ty, context: &PassContext) -> Self {
        match Self::from_address_space(ty.address_space()) {
            Self::PRIVATE if context.has_generic_pointers() => Self::all(),
            Self::GLOBAL if context.features.contains(ProgramFeatures::PRIVATE_AS_GLOBAL) => {
                Self::GLOBAL | Self::PRIVATE
            }
            spaces => spaces,
        }
    }
}

/// Builds whether the `i64` `address` is in `space`, which is one kind of memory.
pub(super) fn build_space_test(b: &mut Builder, address: Value, space: Spaces) -> Value {
    let high = b.binary_imm(BinOp::LShr, address, 32);
    let tag = b.cast(CastOp::Trunc, high, Ty::I32);
    match space {
        Spaces::PRIVATE => b.icmp_imm(IntPredicate::Eq, tag, PRIVATE_TAG.into()),
        Spaces::LOCAL => b.icmp_imm(IntPredicate::Eq, tag, LOCAL_TAG.into()),
        _ => {
            let either = b.binary_imm(BinOp::Or, tag, (PRIVATE_TAG ^ LOCAL_TAG).into());
            b.icmp_imm(IntPredicate::Ne, either, LOCAL_TAG.into())
        }
    }
}

/// Whether the result of `inst` is a pointer that derives from its pointer operands.
pub(super) fn is_derived_pointer(inst: &Inst) -> bool {
    use CastOp::{AddrSpaceCast, Bitcast};
    inst.ty.is_ptr()
        && matches!(
            inst.op,
            Op::Gep { .. } | Op::Cast(Bitcast | AddrSpaceCast) | Op::Phi | Op::Select | Op::Copy | Op::Freeze
        )
}

/// Returns the index of the address operand of a load, a store or an atomic operation.
pub(super) fn get_address_operand(op: Op) -> Option<usize> {
    match op {
        Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => Some(0),
        Op::Store { .. } => Some(1),
        _ => None,
    }
}

/// The spaces of one pointer, by whether its object is known. A cast narrows only the second kind, because the type of
/// a variable does not always say where it is stored.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origins {
    known: Spaces,
    unknown: Spaces,
}

/// A node of the union-find: an instruction by its index, the node of all escaped pointers, or a variable.
pub(super) type Node = usize;

/// The result of the analyses for one body.
pub(super) struct PointerAnalysis<'c> {
    context: &'c PassContext<'c>,
    origins: Vec<Origins>,
    parents: Vec<u32>,
    /// The representative of the pointers that other functions or memory may hold.
    pub escaped: Node,
    /// The allocas and variables, in order of first use.
    pub objects: Vec<(Node, Object)>,
    /// `None` for a symbol whose address is only a number.
    symbol_nodes: HashMap<Symbol, Option<Node>>,
    /// Whether the body calls a function that may access memory.
    pub has_calls: bool,
}

impl<'c> PointerAnalysis<'c> {
    pub fn run(body: &Body, cfg: &Cfg, pool: &Pool, arena: &Bump, context: &'c PassContext<'c>) -> Result<Self> {
        let escaped = body.insts.len();
        let mut analysis = Self {
            context,
            origins: vec![Origins::default(); escaped + 1],
            parents: (0..=escaped as u32).collect(),
            escaped,
            objects: Vec::new(),
            symbol_nodes: HashMap::new(),
            has_calls: false,
        };
        let iter_indices = || (0..body.params).chain(cfg.order.iter().flat_map(|&block| body.range(block)));
        let uses = Uses::new(body, cfg, arena);
        let mut escapes = Vec::new();
        for index in iter_indices() {
            let inst = &body.insts[index];
            let is_math_call =
                || context.get_direct_callee(body, pool, inst).is_some_and(|it| context.is_in_math_library(it));
            analysis.has_calls |= matches!(inst.op, Op::Call { .. }) && !is_math_call();
            let result = analysis.add_definition(index, inst, pool);
            result
                .and_then(|()| analysis.add_operands(index, body, pool, &uses, &mut escapes))
                .map_err(|error| error.at(inst.origin))?;
        }
        analysis.propagate_origins(
            iter_indices().filter(|&index| body.insts[index].ty.is_ptr()).collect(),
            body,
            &uses,
        );
        for (node, ty) in escapes {
            analysis.check_escape(node, ty)?;
            analysis.unite_classes(node, escaped);
        }
        for node in 0..analysis.parents.len() {
            analysis.parents[node] = analysis.find_class(node) as u32;
        }
        Ok(analysis)
    }

    /// Returns the symbol and the byte offset that a constant operand is the address of.
    pub fn resolve_constant(&self, pool: &Pool, value: Value) -> Result<Option<(Symbol, u64)>> {
        pool.as_global(value).map(|global| self.context.resolve_address(self.context.unit.symbol(global))).transpose()
    }

    pub fn get_symbol_node(&self, symbol: Symbol) -> Option<Node> {
        *self.symbol_nodes.get(&symbol)?
    }

    /// Returns the node of a pointer operand; `None` for a constant that addresses no object.
    pub fn get_node(&self, pool: &Pool, value: Value) -> Option<Node> {
        value.as_inst().or_else(|| self.get_symbol_node(self.resolve_constant(pool, value).ok()??.0))
    }

    /// Returns the representative of the class of `node`.
    pub fn get_class(&self, node: Node) -> Node {
        self.parents[node] as Node
    }

    /// Returns the spaces that the pointer `node` can address. They are empty if it is null or undefined.
    pub fn get_spaces(&self, node: Node) -> Spaces {
        self.origins[node].known | self.origins[node].unknown
    }

    fn intern_symbol_node(&mut self, symbol: Symbol) -> Result<Option<Node>> {
        if let Some(&node) = self.symbol_nodes.get(&symbol) {
            return Ok(node);
        }
        let node = Object::from_symbol(self.context, symbol)?.map(|object| {
            let node = self.parents.len();
            self.parents.push(node as u32);
            self.origins.push(Origins::default());
            self.add_object(node, object);
            node
        });
        self.symbol_nodes.insert(symbol, node);
        Ok(node)
    }

    fn add_object(&mut self, node: Node, object: Object) {
        self.origins[node].known = object.space();
        self.objects.push((node, object));
    }

    fn add_definition(&mut self, index: usize, inst: &Inst, pool: &Pool) -> Result<()> {
        match inst.op {
            Op::Alloca { allocated, align } => {
                let Some(count) = pool.as_bits(inst.args[0]) else {
                    bail!(Unsupported, "alloca with a non-constant count is unsupported on Vulkan");
                };
                let size = pool.alloc_size(allocated).saturating_mul(count).max(1);
                self.add_object(index, Object { kind: ObjectKind::Alloca, size, align });
            }
            Op::SymbolAddress(SymbolIndex(symbol)) => {
                if let Some(node) = self.intern_symbol_node(Symbol(symbol))? {
                    self.origins[index] = self.origins[node];
                    self.unite_classes(index, node);
                }
            }
            _ if inst.ty.is_ptr() && !is_derived_pointer(inst) => {
                self.origins[index].unknown = Spaces::from_type(inst.ty, self.context);
                self.unite_classes(index, self.escaped);
            }
            _ => {}
        }
        Ok(())
    }

    /// Records the pointer operands of the instruction `index`, and appends those that escape to `escapes`.
    fn add_operands(
        &mut self,
        index: usize,
        body: &Body,
        pool: &Pool,
        uses: &Uses,
        escapes: &mut Vec<(Node, Ty)>,
    ) -> Result<()> {
        let inst = &body.insts[index];
        if matches!(inst.op, Op::Debug(_)) {
            return Ok(());
        }
        for (position, &operand) in inst.args.iter().enumerate() {
            let ty = body.type_of(pool, operand);
            if !ty.is_ptr() {
                continue;
            }
            let node = match self.resolve_constant(pool, operand)? {
                Some((symbol, _)) => self.intern_symbol_node(symbol)?,
                None => operand.as_inst(),
            };
            let Some(node) = node else { continue };
            match inst.op {
                _ if is_derived_pointer(inst) => {
                    self.unite_classes(index, node);
                    let known = self.origins[node].known;
                    self.origins[index].known |= known;
                }
                op if get_address_operand(op) == Some(position) || is_lifetime_marker(op) => {}
                Op::ICmp(_) => {}
                Op::Cast(CastOp::PtrToInt) if self.add_address_uses(index, node, body, pool, uses) => {}
                _ => escapes.push((node, ty)),
            }
        }
        Ok(())
    }

    /// Returns whether no user of the `ptrtoint` `index` of `node` can make a pointer from it.
    fn add_address_uses(&mut self, index: usize, node: Node, body: &Body, pool: &Pool, uses: &Uses) -> bool {
        uses.get(index).iter().all(|address_use| {
            let user = &body.insts[address_use.user as usize];
            let get_other = || user.args[1 - address_use.operand as usize];
            match user.op {
                Op::ICmp(_) => true,
                Op::Binary(BinOp::And) => pool.as_bits(get_other()).is_some_and(|mask| mask <= MAX_ALIGNMENT_MASK),
                // A difference gives a pointer only together with one of the two addresses.
                Op::Binary(BinOp::Sub) => {
                    let other = body.definition(get_other()).filter(|other| other.op == Op::Cast(CastOp::PtrToInt));
                    other
                        .and_then(|other| self.get_node(pool, other.args[0]))
                        .map(|other| self.unite_classes(node, other))
                        .is_some()
                }
                _ => false,
            }
        })
    }

    fn propagate_origins(&mut self, mut pending: Vec<usize>, body: &Body, uses: &Uses) {
        pending.reverse();
        while let Some(index) = pending.pop() {
            let Origins { known, unknown } = self.origins[index];
            for user in
                uses.get(index).iter().map(|it| it.user as usize).filter(|&it| is_derived_pointer(&body.insts[it]))
            {
                // Address space 0 may turn out to be generic.
                let allowed = match body.insts[user].ty {
                    ty if ty == Ty::ptr(0) => Spaces::all(),
                    ty => Spaces::from_type(ty, self.context),
                };
                let old = self.origins[user];
                self.origins[user] = Origins { known: old.known | known, unknown: old.unknown | unknown & allowed };
                if self.origins[user] != old {
                    pending.push(user);
                }
            }
        }
    }

    /// Restarts the translation if the receiver of the pointer `node` would infer the wrong spaces from its type `ty`.
    fn check_escape(&self, node: Node, ty: Ty) -> Result<()> {
        let spaces = self.get_spaces(node);
        self.context.features.require(match Spaces::from_type(ty, self.context) {
            Spaces::PRIVATE if !Spaces::PRIVATE.contains(spaces) => ProgramFeatures::GENERIC_POINTERS,
            Spaces::GLOBAL if self.origins[node].known.contains(Spaces::PRIVATE) => ProgramFeatures::PRIVATE_AS_GLOBAL,
            _ => ProgramFeatures::empty(),
        })
    }

    fn find_class(&mut self, mut node: Node) -> Node {
        while self.parents[node] as Node != node {
            self.parents[node] = self.parents[self.parents[node] as Node];
            node = self.parents[node] as Node;
        }
        node
    }

    fn unite_classes(&mut self, first: Node, second: Node) {
        let (first, second) = (self.find_class(first), self.find_class(second));
        let (child, parent) = if first == self.escaped { (second, first) } else { (first, second) };
        self.parents[child] = parent as u32;
    }
}
