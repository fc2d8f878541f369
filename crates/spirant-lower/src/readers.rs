//! One thread's readers, for the inputs that it used most recently.

use crate::session::KernelHeader;
use crate::{Session, Symbol};
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_ir::{Body, GlobalId, Md, MdId, MemoryBudget, ReadOptions, Reader, Result, Tables};
use std::sync::Arc;

/// A reader holds buffers and may hold a file descriptor, so their number must not grow with the number of inputs.
const MAX_READERS: usize = 2;

pub(crate) struct Readers<'m> {
    session: &'m Session<'m>,
    /// Each reader with the index of its input, most recently used first.
    readers: Vec<(usize, Box<dyn Reader + 'm>)>,
    /// The nodes of `!spirv.ExecutionMode` of each unit that was queried, by function.
    modes: HashMap<usize, HashMap<GlobalId, Vec<MdId>>>,
}

impl<'m> Readers<'m> {
    pub fn new(session: &'m Session<'m>) -> Self {
        Self { session, readers: Vec::new(), modes: HashMap::new() }
    }

    pub fn get_reader(&mut self, unit: usize) -> &mut dyn Reader {
        match self.readers.iter().position(|entry| entry.0 == unit) {
            Some(0) => {}
            Some(index) => self.readers[..=index].rotate_right(1),
            None => {
                self.readers.truncate(MAX_READERS - 1);
                self.readers.insert(0, (unit, self.session.units()[unit].input.create_reader()));
            }
        }
        &mut *self.readers[0].1
    }

    /// The nodes of `!spirv.ExecutionMode` whose first operand is the function.
    pub fn collect_listed_modes(&mut self, unit: usize, function: GlobalId) -> Result<Vec<MdId>> {
        let Some(listed) = self.session.units()[unit].module.get_named_metadata("spirv.ExecutionMode") else {
            return Ok(Vec::new());
        };
        if !self.modes.contains_key(&unit) {
            let (mut by_function, mut arena) = (HashMap::<_, Vec<_>>::new(), Bump::new());
            for &node in listed {
                if let Md::Global(function) = self.get_reader(unit).read_node(node, &arena)?.operand(0) {
                    by_function.entry(function).or_default().push(node);
                }
                arena.reset();
            }
            self.modes.insert(unit, by_function);
        }
        Ok(self.modes[&unit].get(&function).cloned().unwrap_or_default())
    }

    /// The header of a kernel that has a body. Only a kernel that is called before it is lowered is read twice.
    pub fn get_kernel_header(&mut self, symbol: Symbol, budget: MemoryBudget) -> Result<Arc<KernelHeader>> {
        if let Some(header) = self.session.get_kernel_header(symbol) {
            return Ok(header);
        }
        let (unit, global) = self.session.locate(symbol);
        let mut pool = self.session.units()[unit].module.pool.overlay(Tables::default());
        pool.budget = budget;
        let arena = Bump::new();
        let body = self.get_reader(unit).read_body(global, ReadOptions::default(), &mut pool, &arena)?;
        Ok(self.cache_kernel_header(symbol, &body))
    }

    pub fn cache_kernel_header(&self, symbol: Symbol, body: &Body) -> Arc<KernelHeader> {
        let get_name = |param| String::from_utf8_lossy(body.metadata.name(param).unwrap_or_default()).into_owned();
        let param_names = (0..body.params as u32).map(get_name).collect();
        self.session
            .cache_kernel_header(symbol, KernelHeader { attachments: body.metadata.function.to_vec(), param_names })
    }
}
