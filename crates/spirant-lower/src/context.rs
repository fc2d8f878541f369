//! The state that every layer of lowering shares while it emits one symbol: the output, the unit, and the references.

use crate::batch::Reference;
use crate::fault::convert_fault;
use crate::names::sanitize_name;
use crate::readers::Readers;
use crate::session::Session;
use bumpalo::Bump;
use hashbrown::{HashMap, HashSet};
use spirant_emit::spirv::{Decoration, LinkageType, Op};
use spirant_emit::{Allowed, Extension, Fragment, Id, Section};
use spirant_ir::{
    Align, Attachment, AttachmentKind, GlobalId, Linkage, MdId, Module, Node, Pool, Result, Ty, arena_bytes, bail,
};
use spirant_link::Symbol;
use spirant_passes::{Environment, FunctionAbi};

/// The ids that stay valid for one fragment and one unit.
#[derive(Default)]
pub struct ContextCache {
    /// For each symbol, the last symbol that was recorded as its user.
    last_users: HashMap<Symbol, Symbol>,
    opencl_set: Option<Id>,
}

impl ContextCache {
    pub fn clear(&mut self) {
        let Self { last_users, opencl_set } = self;
        last_users.clear();
        *opencl_set = None;
    }
}

/// The decorations that may be applied to an id more than once, with different first operands.
const REPEATABLE: [Decoration; 4] = [
    Decoration::FuncParamAttr,
    Decoration::UserSemantic,
    Decoration::CacheControlLoadINTEL,
    Decoration::CacheControlStoreINTEL,
];

/// The destination and the source of the symbol that is being emitted.
pub struct EmitContext<'s, 'm> {
    pub out: &'s mut Fragment,
    pub pool: &'s mut Pool<'m>,
    pub module: &'m Module,
    pub session: &'m Session<'m>,
    pub arena: &'s Bump,
    pub readers: &'s mut Readers<'m>,
    pub symbol: Symbol,
    pub abi: FunctionAbi,
    /// The global of `abi.prototype`.
    pub global: GlobalId,
    /// The index of the unit that `module` and `pool` belong to.
    pub unit: usize,
    /// A copy of the session's, which nearly every instruction tests.
    environment: Environment,
    references: &'s mut Vec<Reference>,
    cache: &'s mut ContextCache,
    /// The decorations so far, if metadata could repeat one.
    decorated: Option<HashSet<(Id, u32, Option<u32>)>>,
}

/// Encodes an alignment as a 32-bit literal. Clamping is safe, because it only weakens the guarantee.
pub fn encode_alignment(align: Align) -> u32 {
    align.bytes().min(1 << 31) as u32
}

impl<'s, 'm> EmitContext<'s, 'm> {
    /// `pool` and `cache` must be those of the symbol's unit.
    pub fn new(
        session: &'m Session<'m>,
        symbol: Symbol,
        readers: &'s mut Readers<'m>,
        (pool, arena): (&'s mut Pool<'m>, &'s Bump),
        cache: &'s mut ContextCache,
        (out, references): (&'s mut Fragment, &'s mut Vec<Reference>),
    ) -> Self {
        let abi = session.get_abi(symbol);
        let (unit, global) = session.locate(abi.prototype);
        let module = session.units()[unit].module;
        Self {
            out,
            pool,
            module,
            session,
            arena,
            readers,
            symbol,
            abi,
            global,
            unit,
            environment: session.target.environment,
            references,
            cache,
            decorated: None,
        }
    }

    /// Whether the target is Vulkan.
    #[inline(always)]
    pub fn is_vulkan(&self) -> bool {
        self.environment == Environment::Vulkan
    }

    /// Whether `ty` is a pointer that has a pointee and a storage class. On Vulkan, every pointer is an integer.
    #[inline(always)]
    pub fn is_typed_pointer(&self, ty: Ty) -> bool {
        ty.is_ptr() && !self.is_vulkan()
    }

    /// Returns the id of the current symbol.
    pub fn get_own_id(&mut self) -> Id {
        self.out.symbol(self.symbol.0)
    }

    /// Whether metadata decorates anything of the symbol.
    pub fn has_metadata_decorations(&self) -> bool {
        self.decorated.is_some()
    }

    /// Records a decoration. Returns false for a duplicate, which only metadata can cause.
    pub fn record_decoration(&mut self, target: Id, number: u32, first_literal: Option<u32>) -> bool {
        let is_repeatable = REPEATABLE.iter().any(|&decoration| decoration as u32 == number);
        let key = (target, number, first_literal.filter(|_| is_repeatable));
        self.decorated.as_mut().is_none_or(|decorated| decorated.insert(key))
    }

    pub fn allowed(&self) -> &'m Allowed {
        &self.session.settings.allowed
    }

    /// The integer type that is as wide as a pointer.
    pub fn size_type(&self) -> Ty {
        Ty::int(self.session.pointer_bits)
    }

    /// Decodes a metadata node of this input.
    pub fn read_node(&mut self, id: MdId) -> Result<Node<'s>> {
        self.readers.get_reader(self.unit).read_node(id, self.arena)
    }

    pub fn declare_u32_type(&mut self) -> Id {
        self.out.declare(Op::TypeInt, None, |o| _ = o.words(&[32, 0]))
    }

    /// A 32-bit integer.
    pub fn declare_u32(&mut self, number: u32) -> Id {
        let ty = self.declare_u32_type();
        self.out.declare(Op::Constant, Some(ty), |o| _ = o.word(number))
    }

    /// The id of the instruction set `OpenCL.std`.
    pub fn import_opencl_set(&mut self) -> Id {
        let import = || self.out.declare(Op::ExtInstImport, None, |o| _ = o.string("OpenCL.std"));
        *self.cache.opencl_set.get_or_insert_with(import)
    }

    /// Gives an id a name.
    pub fn emit_name(&mut self, target: Id, name: &[u8]) {
        self.emit_sanitized_name(target, &sanitize_name(name));
    }

    /// Gives an id a `name` that comes from [`sanitize_name`].
    pub fn emit_sanitized_name(&mut self, target: Id, name: &str) {
        if !name.is_empty() {
            self.out.inst(Section::Names, Op::Name, |o| _ = o.id(target).string(name));
        }
    }

    /// Emits the linkage decoration of `symbol` on `id`, if the symbol is imported or exported.
    pub fn emit_linkage(&mut self, id: Id, symbol: Symbol) -> Result<()> {
        let (unit, global) = self.session.locate(symbol);
        let unit = &self.session.units()[unit];
        let (name, global) = (unit.module.name(global), unit.module.global(global));
        let kind = match global.linkage {
            _ if self.is_vulkan() => return Ok(()),
            _ if !self.session.is_definition(symbol) => LinkageType::Import,
            _ if !self.session.is_exported(symbol) => return Ok(()),
            Linkage::LinkOnceOdr | Linkage::WeakOdr if self.allowed().has(Extension::SPV_KHR_linkonce_odr) => {
                LinkageType::LinkOnceODR
            }
            _ => LinkageType::Export,
        };
        // A leading 1 tells LLVM not to mangle the name.
        let Ok(name) = str::from_utf8(name.strip_prefix(b"\x01").unwrap_or(name)) else {
            bail!(Unsupported, "symbol name {}: expected UTF-8", name.escape_ascii());
        };
        if kind == LinkageType::Import {
            self.session.lock_host_interface().imports.insert(name.to_owned());
        }
        self.out.inst(Section::Decorations, Op::Decorate, |o| {
            o.id(id).word(Decoration::LinkageAttributes as u32).string(name).word(kind as u32);
        });
        Ok(())
    }

    /// Returns the id of the symbol `to`, and records the reference.
    pub fn reference_symbol(&mut self, to: Symbol) -> Id {
        if self.cache.last_users.insert(to, self.symbol) != Some(self.symbol) {
            self.references.push(Reference { from: self.symbol, to });
        }
        self.out.symbol(to.0)
    }

    /// Fails if the emitter has rejected an instruction since the last call, or the memory budget is exceeded.
    #[inline(always)]
    pub fn check_fault(&mut self) -> Result<()> {
        self.pool.budget.check(|| self.pool.heap_bytes() + arena_bytes(self.arena) + self.out.heap_bytes())?;
        self.out.take_fault().map_or(Ok(()), |fault| Err(convert_fault(fault)))
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, literals: &[u32]) {
        self.decorate_by_number(target, decoration as u32, literals);
    }

    /// Emits a decoration, unless `target` already has it.
    pub fn decorate_by_number(&mut self, target: Id, number: u32, literals: &[u32]) {
        if self.record_decoration(target, number, literals.first().copied()) {
            self.out.inst(Section::Decorations, Op::Decorate, |o| _ = o.id(target).word(number).words(literals));
        }
    }

    /// Starts to record decorations if `attachments` can repeat one. Must precede every decoration of their targets.
    pub fn track_decorations(&mut self, mut attachments: impl Iterator<Item = Attachment>) {
        use AttachmentKind::{Decorations, ParameterDecorations};
        if attachments.any(|attachment| matches!(attachment.kind, Decorations | ParameterDecorations)) {
            self.decorated.get_or_insert_default();
        }
    }

    pub fn import_type(&mut self, unit: usize, ty: Ty) -> Result<Ty> {
        if unit == self.unit { Ok(ty) } else { self.pool.import(&self.session.units()[unit].module.pool, ty) }
    }
}
