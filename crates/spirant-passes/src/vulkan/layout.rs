//! Lays out the arrays that functions share, once every function is lowered.

use super::objects::{Object, ObjectKind, allocate_bytes};
use super::{LocalSize, VulkanSymbol};
use crate::ProgramContext;
use hashbrown::HashMap;
use spirant_ir::{Align, Result};
use spirant_link::Symbol;

/// The frames in [`Array::Stack`](super::Array::Stack).
#[derive(Default)]
pub struct StackLayout {
    /// The offset of each [`VulkanSymbol::Frame`].
    pub offsets: HashMap<Symbol, u32>,
    /// The bytes that the deepest chain of calls needs.
    pub size: u32,
}

impl StackLayout {
    /// Puts each frame among `symbols` after the frames of its callers. `references` are `(user, used)` pairs
    /// without a cycle.
    pub fn compute(
        context: &ProgramContext,
        symbols: &[Symbol],
        references: impl Iterator<Item = (Symbol, Symbol)>,
    ) -> Result<Self> {
        let mut frames = HashMap::new();
        for &symbol in symbols {
            if let Some(VulkanSymbol::Frame { function, size, align }) = context.get_vulkan_symbol(symbol) {
                frames.insert(function, (symbol, size, align));
            }
        }
        let mut layout = Self::default();
        if frames.is_empty() {
            return Ok(layout);
        }
        let mut edges: Vec<_> = references.collect();
        edges.sort_unstable();
        // For each symbol, the number of its users that are not laid out yet, and the end of their frames.
        let mut states = HashMap::<Symbol, (usize, u32)>::new();
        for &(user, used) in &edges {
            states.entry(user).or_default();
            states.entry(used).or_default().0 += 1;
        }
        let mut ready: Vec<_> = states.iter().filter(|(_, state)| state.0 == 0).map(|(&symbol, _)| symbol).collect();
        while let Some(user) = ready.pop() {
            let mut end = states[&user].1;
            if let Some(&(frame, size, align)) = frames.get(&user) {
                layout.offsets.insert(frame, allocate_bytes(&mut end, size.into(), align)?);
                layout.size = layout.size.max(end);
            }
            for &(_, used) in
                edges[edges.partition_point(|edge| edge.0 < user)..].iter().take_while(|edge| edge.0 == user)
            {
                let state = states.entry(used).or_default();
                *state = (state.0 - 1, state.1.max(end));
                ready.extend((state.0 == 0).then_some(used));
            }
        }
        Ok(layout)
    }
}

/// The variables in [`Array::SharedLocal`](super::Array::SharedLocal).
#[derive(Default)]
pub struct LocalLayout {
    /// The memory that precedes each variable. Dynamic memory starts at the next slot boundary.
    pub offsets: HashMap<Symbol, LocalSize>,
    /// The size for the kernel that needs the most.
    pub size: LocalSize,
    /// Whether a variable has a zero initializer.
    pub is_zeroed: bool,
}

impl LocalLayout {
    /// Returns those of `symbols` that are in local memory.
    pub fn filter_variables(context: &ProgramContext, symbols: &[Symbol]) -> Result<Vec<Symbol>> {
        let mut variables = Vec::new();
        for &symbol in symbols {
            if let Some(Object { kind: ObjectKind::Local { .. }, .. }) = Object::from_symbol(context, symbol)? {
                variables.push(symbol);
            }
        }
        Ok(variables)
    }

    /// Lays out `variables` so that two overlap only if no kernel reaches both. `reached` lists those of each kernel.
    pub fn compute(context: &ProgramContext, variables: &[Symbol], reached: &[Vec<Symbol>]) -> Result<Self> {
        let mut kernels = HashMap::<Symbol, Vec<usize>>::new();
        for (kernel, variables) in reached.iter().enumerate() {
            variables.iter().for_each(|&variable| kernels.entry(variable).or_default().push(kernel));
        }
        let get_kernels = |variable: &Symbol| kernels.get(variable).map_or(&[][..], Vec::as_slice);
        let mut variables = variables.to_vec();
        // The variables that many kernels share come first, which leaves the fewest gaps.
        variables.sort_by_key(|variable| std::cmp::Reverse(get_kernels(variable).len()));
        let (mut layout, mut ends, mut dynamic) = (Self::default(), vec![0; reached.len()], Vec::new());
        for variable in variables {
            let Some(object) = Object::from_symbol(context, variable)? else { continue };
            if let Some(slot) = object.slot() {
                dynamic.push((slot, variable, object.align));
                continue;
            }
            let mut end = get_kernels(&variable).iter().map(|&kernel| ends[kernel]).max().unwrap_or(0);
            // An 8-byte alignment serves both element types.
            let static_bytes = allocate_bytes(&mut end, object.size, object.align.max(Align::natural(8)))?;
            get_kernels(&variable).iter().for_each(|&kernel| ends[kernel] = end);
            layout.offsets.insert(variable, LocalSize { static_bytes, slots: 0 });
            if !get_kernels(&variable).is_empty() {
                layout.size.static_bytes = layout.size.static_bytes.max(end);
                layout.is_zeroed |= object.is_zeroed();
            }
        }
        dynamic.sort_unstable();
        for (slot, variable, align) in dynamic {
            if layout.size.slots == 0 {
                allocate_bytes(&mut layout.size.static_bytes, 0, align)?;
            }
            layout.offsets.insert(variable, layout.size);
            layout.size.slots |= 1 << slot;
        }
        Ok(layout)
    }
}
