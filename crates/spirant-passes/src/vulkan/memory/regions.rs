//! Chooses the array that stores each class of pointers, its element type, and the offset of each object.

use super::access::{Region, Variable, decode_access, get_byte_count, get_words_type};
use super::decompose_gep;
use crate::PassContext;
use crate::vulkan::address_spaces::{LOCAL_TAG, Node, PRIVATE_TAG, PointerAnalysis, Spaces};
use crate::vulkan::objects::{Object, ObjectKind, allocate_bytes};
use crate::vulkan::{Array, LocalSize, VulkanSymbol};
use foldhash::fast::FixedState;
use hashbrown::HashMap;
use indexmap::IndexMap;
use spirant_ir::{Align, BinOp, Body, Builder, Cfg, Op, Pool, ProgramFeatures, Result, SymbolIndex, Ty, Value, bail};
use spirant_link::Symbol;

/// The memory that a pointer addresses.
#[derive(Clone, Copy)]
pub(super) enum PointerTarget {
    /// The array of its class.
    Region(Region),
    /// Any of these spaces. Its offset is the low word of its address.
    Spaces(Spaces),
}

/// What the accesses and offsets of one class have in common.
#[derive(Clone, Copy)]
struct Usage {
    /// Divides every offset.
    unit: Align,
    /// The type of the first access, and whether any other differs.
    accessed: Option<Ty>,
    is_mixed: bool,
    has_mixed_sizes: bool,
    min_align: Align,
    /// The widths of the narrowest and the widest lane, and of the widest atomic.
    min_bits: u32,
    max_bits: u32,
    atomic_bits: u32,
    is_written: bool,
}

impl Usage {
    fn new() -> Self {
        let unit = Align::natural(LocalSize::SLOT_ALIGNMENT.into());
        let (min_bits, max_bits, atomic_bits) = (u32::MAX, 8, 0);
        Self {
            unit,
            accessed: None,
            is_mixed: false,
            has_mixed_sizes: false,
            min_align: unit,
            min_bits,
            max_bits,
            atomic_bits,
            is_written: false,
        }
    }

    fn add_access(&mut self, ty: Ty, align: Align) {
        let ty = if ty.is_ptr() { Ty::I64 } else { ty };
        let first = *self.accessed.get_or_insert(ty);
        self.is_mixed |= first != ty;
        self.has_mixed_sizes |= get_byte_count(first) != get_byte_count(ty);
        self.min_align = self.min_align.min(align);
        (self.min_bits, self.max_bits) = (self.min_bits.min(ty.bits()), self.max_bits.max(ty.bits()));
    }

    /// Chooses a type that makes each access one element, or else an integer of at most 32 bits if possible.
    fn choose_element(&self, pool: &Pool, space: Spaces) -> Ty {
        let align = self.min_align.max(self.unit).bytes();
        let size = self.accessed.map(get_byte_count).filter(|&size| !self.has_mixed_sizes && size <= align);
        match self.accessed {
            // Drivers access a vector of narrow lanes one lane at a time.
            _ if let Some(size @ (4 | 8 | 16)) = size
                && (self.is_mixed || self.min_bits < 32)
                && self.atomic_bits == 0 =>
            {
                get_words_type(size)
            }
            Some(ty) if !self.is_mixed && pool.alloc_size(ty) <= align => ty,
            _ if space == Spaces::LOCAL && self.atomic_bits != 0 => Ty::int(self.atomic_bits.max(32)),
            _ if self.min_bits == 64 && align >= 8 => Ty::I64,
            _ => Ty::int(self.max_bits.min(32)),
        }
    }
}

/// The objects of one class.
struct Class {
    objects: Vec<(Node, Object)>,
    usage: Usage,
}

/// The arrays of one function, and the pointer to each of its objects.
pub(super) struct Regions<'c> {
    context: &'c PassContext<'c>,
    /// Whether the function is an entry point that calls nothing, so that no other function shares its memory.
    is_leaf_entry_point: bool,
    by_class: HashMap<Node, Region>,
    /// The arrays of escaped private and local memory; `None` if no pointer can address that memory.
    pub stack: Option<Region>,
    pub shared_local: Option<Region>,
    /// The tag and the offset in its region of each object. The tag of a variable in the data buffer is unused.
    pub addresses: HashMap<Node, ObjectAddress>,
    local_array_count: u32,
}

/// Where an object starts.
#[derive(Clone, Copy)]
pub(super) struct ObjectAddress {
    /// The high word of the address.
    pub tag: u32,
    /// The `i32` offset in bytes.
    pub offset: Value,
}

impl<'c> Regions<'c> {
    /// Appends the variables and the offsets to the entry block.
    pub fn build(
        b: &mut Builder,
        body: &Body,
        cfg: &Cfg,
        analysis: &PointerAnalysis,
        context: &'c PassContext<'c>,
    ) -> Result<Self> {
        let is_entry_point = context.get_abi(context.symbol).is_entry_point;
        let mut regions = Self {
            context,
            is_leaf_entry_point: is_entry_point && !analysis.has_calls,
            by_class: HashMap::new(),
            stack: None,
            shared_local: None,
            addresses: HashMap::new(),
            local_array_count: 0,
        };
        let mut classes = IndexMap::<Node, Class, FixedState>::default();
        for &(node, object) in &analysis.objects {
            let class = classes.entry(analysis.get_class(node));
            class.or_insert_with(|| Class { objects: Vec::new(), usage: Usage::new() }).objects.push((node, object));
        }
        let wide_atomics = collect_usage(&mut classes, body, cfg, b.pool, analysis)?;
        let mut escaped = Vec::new();
        for (index, (&class, Class { objects, usage })) in classes.iter().enumerate() {
            match class != analysis.escaped && regions.can_have_own_array(objects, usage, is_entry_point) {
                true => {
                    _ = regions
                        .build_own_region(b, objects, usage, LOCAL_TAG + 1 + index as u32)
                        .map(|region| regions.by_class.insert(class, region))?
                }
                false => escaped.extend_from_slice(objects),
            }
        }
        if !is_entry_point && escaped.iter().any(|(_, object)| matches!(object.kind, ObjectKind::Builtin { .. })) {
            bail!(Unsupported, "the address of a builtin variable escapes from a function that is not a kernel");
        }
        debug_assert!(
            !escaped.iter().any(|(_, object)| matches!(object.kind, ObjectKind::Arguments(_))),
            "arguments are only loaded and copied"
        );
        let filter_space =
            |space| escaped.iter().copied().filter(|(_, object)| object.space() == space).collect::<Vec<_>>();
        regions.build_stack(b, &filter_space(Spaces::PRIVATE))?;
        let has_wide_atomics = wide_atomics.iter().any(|&node| {
            !regions.by_class.contains_key(&analysis.get_class(node))
                && analysis.get_spaces(node).contains(Spaces::LOCAL)
        });
        regions.build_shared_local(b, &filter_space(Spaces::LOCAL), has_wide_atomics)?;
        Ok(regions)
    }

    /// Returns the array of the class of `node`, if it has its own.
    pub fn get_region(&self, analysis: &PointerAnalysis, node: Node) -> Option<Region> {
        self.by_class.get(&analysis.get_class(node)).copied()
    }

    /// Returns the memory that a pointer with this `node` addresses.
    pub fn get_pointer_target(&self, analysis: &PointerAnalysis, node: Option<Node>) -> PointerTarget {
        if let Some(region) = node.and_then(|node| self.get_region(analysis, node)) {
            return PointerTarget::Region(region);
        }
        let mut spaces = node.map_or(Spaces::empty(), |node| analysis.get_spaces(node));
        spaces.set(Spaces::PRIVATE, spaces.contains(Spaces::PRIVATE) && self.stack.is_some());
        spaces.set(Spaces::LOCAL, spaces.contains(Spaces::LOCAL) && self.shared_local.is_some());
        // An access through any other pointer is undefined.
        PointerTarget::Spaces(if spaces.is_empty() { Spaces::GLOBAL } else { spaces })
    }

    /// Whether `objects`, whose addresses do not escape, can be in an array that nothing else accesses.
    fn can_have_own_array(&self, objects: &[(Node, Object)], usage: &Usage, is_entry_point: bool) -> bool {
        objects.iter().all(|(_, object)| {
            object.space() == objects[0].1.space()
                && match object.kind {
                    ObjectKind::Alloca | ObjectKind::Builtin { .. } => true,
                    ObjectKind::Local { symbol, .. } => {
                        self.is_leaf_entry_point
                            || is_entry_point
                                && self.context.local_variable_users.is_sole_user(symbol, self.context.symbol)
                    }
                    ObjectKind::Data { is_table, .. } => {
                        is_table && objects.len() == 1 && !usage.is_written && usage.atomic_bits == 0
                    }
                    ObjectKind::Arguments(_) => true,
                }
        })
    }

    fn build_own_region(
        &mut self,
        b: &mut Builder,
        objects: &[(Node, Object)],
        usage: &Usage,
        tag: u32,
    ) -> Result<Region> {
        let (node, object) = objects[0];
        let mut element = usage.choose_element(b.pool, object.space());
        let variable = match object.kind {
            ObjectKind::Alloca | ObjectKind::Builtin { .. } => self.build_private_array(b, objects, element, tag)?,
            ObjectKind::Local { .. } => self.build_local_array(b, objects, element, tag)?,
            ObjectKind::Data { symbol, .. } => self.intern_array(Array::Table(symbol), element),
            ObjectKind::Arguments(symbol) => {
                element = Ty::I32;
                Variable::Symbol(symbol)
            }
        };
        if object.space() == Spaces::GLOBAL {
            self.addresses.insert(node, ObjectAddress { tag, offset: b.zero(Ty::I32) });
        }
        let size = Align::natural(b.pool.alloc_size(element));
        Ok(Region { variable, element, unit: usage.unit.min(size), is_local: object.space() == Spaces::LOCAL })
    }

    fn intern_array(&self, array: Array, element: Ty) -> Variable {
        Variable::Symbol(self.context.intern_vulkan_symbol(VulkanSymbol::Array { array, element }))
    }

    fn build_symbol_value(&self, b: &mut Builder, symbol: VulkanSymbol) -> Value {
        b.inst(Op::SymbolValue(SymbolIndex(self.context.intern_vulkan_symbol(symbol).0)), Ty::I32, &[])
    }

    /// Lays out those of `objects` that have a fixed size from `base`, each at a whole `element`. Returns their size.
    fn allocate_objects(&mut self, b: &mut Builder, objects: &[(Node, Object)], element: Ty, tag: u32) -> Result<u32> {
        let (mut end, element_align) = (0, Align::natural(b.pool.alloc_size(element)));
        for &(node, object) in objects.iter().filter(|(_, object)| object.slot().is_none()) {
            let offset = allocate_bytes(&mut end, object.size, object.align.max(element_align))?;
            self.addresses.insert(node, ObjectAddress { tag, offset: b.int(Ty::I32, offset.into()) });
        }
        allocate_bytes(&mut end, 0, element_align)
    }

    fn build_private_array(
        &mut self,
        b: &mut Builder,
        objects: &[(Node, Object)],
        element: Ty,
        tag: u32,
    ) -> Result<Variable> {
        let size = self.allocate_objects(b, objects, element, tag)?;
        let array = b.pool.array(element, u64::from(size) / b.pool.alloc_size(element))?;
        Ok(Variable::Alloca(b.alloca(array).0))
    }

    fn build_local_array(
        &mut self,
        b: &mut Builder,
        objects: &[(Node, Object)],
        element: Ty,
        tag: u32,
    ) -> Result<Variable> {
        let mut size = LocalSize { static_bytes: self.allocate_objects(b, objects, element, tag)?, slots: 0 };
        let mut dynamic: Vec<_> =
            objects.iter().filter_map(|(node, object)| Some((object.slot()?, *node, object.align))).collect();
        dynamic.sort_unstable();
        for (slot, node, align) in dynamic {
            let offset = match size.slots {
                0 => allocate_bytes(&mut size.static_bytes, 0, align).map(|offset| b.int(Ty::I32, offset.into()))?,
                _ => self.build_symbol_value(b, VulkanSymbol::DynamicOffset(size)),
            };
            self.addresses.insert(node, ObjectAddress { tag, offset });
            size.slots |= 1 << slot;
        }
        let is_zeroed = objects.iter().any(|(_, object)| object.is_zeroed());
        self.local_array_count += 1;
        Ok(self.intern_array(
            Array::Local { function: self.context.symbol, index: self.local_array_count, size, is_zeroed },
            element,
        ))
    }

    fn build_stack(&mut self, b: &mut Builder, objects: &[(Node, Object)]) -> Result<()> {
        let variable = if !self.is_leaf_entry_point {
            let size = self.allocate_objects(b, objects, Ty::I32, PRIVATE_TAG)?;
            if let Some(align) = objects.iter().map(|(_, object)| object.align.max(Align::natural(4))).max() {
                let frame =
                    self.build_symbol_value(b, VulkanSymbol::Frame { function: self.context.symbol, size, align });
                for (node, _) in objects {
                    self.addresses
                        .entry(*node)
                        .and_modify(|address| address.offset = b.binary(BinOp::Add, frame, address.offset));
                }
            }
            self.intern_array(Array::Stack, Ty::I32)
        } else if objects.is_empty() {
            return Ok(());
        } else {
            self.build_private_array(b, objects, Ty::I32, PRIVATE_TAG)?
        };
        self.stack = Some(Region::from_words(variable, Ty::I32, false));
        Ok(())
    }

    /// A 64-bit atomic needs 64-bit elements, in every function that shares the array.
    fn build_shared_local(
        &mut self,
        b: &mut Builder,
        objects: &[(Node, Object)],
        has_wide_atomics: bool,
    ) -> Result<()> {
        let (context, wide) = (self.context, ProgramFeatures::WIDE_LOCAL_ATOMICS);
        let is_unused =
            objects.is_empty() && (self.is_leaf_entry_point || !context.local_variable_users.has_local_memory());
        if is_unused {
            return Ok(());
        } else if has_wide_atomics && !self.is_leaf_entry_point {
            context.features.require(wide)?;
        }
        let element = if has_wide_atomics || !self.is_leaf_entry_point && context.features.contains(wide) {
            Ty::I64
        } else {
            Ty::I32
        };
        let variable = if self.is_leaf_entry_point {
            self.build_local_array(b, objects, element, LOCAL_TAG)?
        } else {
            for &(node, object) in objects {
                if let ObjectKind::Local { symbol: Symbol(symbol), .. } = object.kind {
                    let offset = b.inst(Op::SymbolValue(SymbolIndex(symbol)), Ty::I32, &[]);
                    self.addresses.insert(node, ObjectAddress { tag: LOCAL_TAG, offset });
                }
            }
            self.intern_array(Array::SharedLocal, element)
        };
        self.shared_local = Some(Region::from_words(variable, element, true));
        Ok(())
    }
}

/// Fills in the usage of each class. Returns the pointers of the 64-bit atomics.
fn collect_usage(
    classes: &mut IndexMap<Node, Class, FixedState>,
    body: &Body,
    cfg: &Cfg,
    pool: &Pool,
    analysis: &PointerAnalysis,
) -> Result<Vec<Node>> {
    for Class { objects, usage } in classes.values_mut() {
        for (_, object) in objects {
            if let ObjectKind::Builtin { lane, .. } = object.kind {
                usage.add_access(lane, pool.abi_align(lane));
            }
        }
    }
    let mut wide_atomics = Vec::new();
    for inst in cfg.order.iter().flat_map(|&block| body.block(block)).filter(|inst| !matches!(inst.op, Op::Debug(_))) {
        let mut update_usage = |pointer, update: &mut dyn FnMut(&mut Usage)| {
            let class = analysis.get_node(pool, pointer).and_then(|node| classes.get_mut(&analysis.get_class(node)));
            if let Some(class) = class {
                update(&mut class.usage);
            }
        };
        for &operand in inst.args {
            if let Some((_, offset @ 1..)) = analysis.resolve_constant(pool, operand)? {
                update_usage(operand, &mut |usage| usage.unit = usage.unit.at_offset(offset));
            }
        }
        if let Op::Gep { source } = inst.op {
            update_usage(inst.args[0], &mut |usage| {
                let offset =
                    decompose_gep(pool, source, &inst.args[1..], |_, stride| usage.unit = usage.unit.at_offset(stride));
                usage.unit = usage.unit.at_offset(offset);
            });
        } else if let Some(access) = decode_access(inst, |value| body.type_of(pool, value))
            && !access.ty.is_compound()
        {
            let is_atomic = access.atomic.is_some();
            update_usage(access.pointer, &mut |usage| {
                usage.add_access(access.ty, access.align);
                usage.is_written |= !matches!(inst.op, Op::Load { .. });
                usage.atomic_bits = usage.atomic_bits.max(if is_atomic { access.ty.bits() } else { 0 });
            });
            wide_atomics
                .extend(analysis.get_node(pool, access.pointer).filter(|_| is_atomic && access.ty.bits() == 64));
        }
    }
    Ok(wide_atomics)
}
