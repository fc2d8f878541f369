//! Reads a callee, runs the earlier passes on it, and imports it into the caller's pool.

use super::metadata::MetadataBuilder;
use crate::{Environment, PassContext};
use bumpalo::Bump;
use hashbrown::HashMap;
use spirant_ir::{ArenaVec, AttachmentKind, Body, BodyMetadata, Cfg, Constant, Flags, GlobalId, Inst, Md, Op, Pool};
use spirant_ir::{
    ErrorKind, ReadOptions, Reader, Result, SymbolIndex, Tables, Ty, Value, ValueKind, arena_bytes, bail, verify,
};
use spirant_link::Symbol;

/// Runs the passes that precede inlining on a callee.
pub(crate) type PrepareCallee =
    for<'a> fn((Body<'a>, Cfg<'a>), &mut Pool, &'a Bump, &PassContext) -> Result<(Body<'a>, Cfg<'a>)>;

/// A body whose types, constants and metadata operands are valid in the caller.
#[derive(Clone, Copy)]
pub(super) struct Template<'a> {
    pub body: Body<'a>,
    pub cfg: Cfg<'a>,
    /// The instructions of `body` from this index are in no block. They compute the constants that refer to another
    /// unit, and precede the entry block.
    pub prologue_start: usize,
    /// By instruction: the function that it calls directly.
    pub callees: &'a [Option<Symbol>],
    pub unit_index: u32,
    /// By origin: the index that the instruction has if the body is read without debug records.
    code_indices: &'a [u32],
}

impl<'a> Template<'a> {
    /// The template of the function whose passes are running.
    pub fn from_caller(body: &Body<'a>, cfg: &Cfg<'a>, pool: &Pool, arena: &'a Bump, context: &PassContext) -> Self {
        let (callees, unit_index) = (collect_callees(body, pool, arena, context), context.unit_index as u32);
        Self { body: *body, cfg: *cfg, prologue_start: body.insts.len(), callees, unit_index, code_indices: &[] }
    }

    /// Returns what a callee's `origin` becomes in the copy whose origins start at `first_origin`.
    pub fn map_origin(&self, first_origin: u32, origin: u32) -> u32 {
        first_origin + self.code_indices[origin as usize]
    }
}

fn collect_callees<'a>(body: &Body, pool: &Pool, arena: &'a Bump, context: &PassContext) -> &'a [Option<Symbol>] {
    arena.alloc_slice_fill_iter(body.insts.iter().map(|inst| context.get_direct_callee(body, pool, inst)))
}

/// The templates of one caller, each of which is loaded once.
pub(super) struct TemplateCache<'a, 'c> {
    context: &'c PassContext<'c>,
    arena: &'a Bump,
    prepare_callee: PrepareCallee,
    /// Each with the number of its copies so far.
    templates: HashMap<Symbol, (Option<Template<'a>>, u32)>,
    /// The last reader, with the index of its unit.
    reader: Option<(usize, Box<dyn Reader + 'c>)>,
}

impl<'a, 'c> TemplateCache<'a, 'c> {
    pub fn new(arena: &'a Bump, context: &'c PassContext<'c>, prepare_callee: PrepareCallee) -> Self {
        Self { prepare_callee, context, arena, templates: HashMap::new(), reader: None }
    }

    /// Returns the template of `callee` and the first origin of its next copy; `None` if it is not inlined.
    ///
    /// A callee that cannot be loaded stays a call, so that it is lowered by itself and reports its own errors.
    pub fn get_template(
        &mut self,
        callee: Symbol,
        pool: &mut Pool,
        metadata: &mut MetadataBuilder<'a>,
    ) -> Result<Option<(Template<'a>, u32)>> {
        let Some(origins) = self.context.inline_plan.get_origins(callee) else { return Ok(None) };
        let (template, copy_index) = match self.templates.get(&callee) {
            Some(&entry) => entry,
            None => match self.load_template(callee, pool, metadata) {
                Err(error) if error.kind() == ErrorKind::Memory || !error.required_features().is_empty() => {
                    return Err(error);
                }
                result => (result.ok(), 0),
            },
        };
        self.templates.insert(callee, (template, copy_index + 1));
        Ok(template.map(|template| (template, origins.get_first_origin(copy_index))))
    }

    fn load_template(
        &mut self,
        callee: Symbol,
        target: &mut Pool,
        metadata: &mut MetadataBuilder<'a>,
    ) -> Result<Template<'a>> {
        let (context, temporary) = (self.context.for_function(callee), Bump::new());
        let (module, is_same_unit) = (context.module(), context.unit_index == self.context.unit_index);
        if module.pool.layout() != target.layout() {
            bail!(Unsupported, "the callee has another data layout");
        }
        let mut pool = module.pool.overlay(Tables::default());
        pool.budget = target.budget.reserve(|| target.heap_bytes() + arena_bytes(self.arena))?;
        self.reader.take_if(|reader| reader.0 != context.unit_index);
        let (_, reader) = self.reader.get_or_insert_with(|| (context.unit_index, context.unit.input.create_reader()));
        let options = ReadOptions { debug: metadata.has_debug_info(), names: false };
        let mut body = reader.read_body(context.locate(callee).1, options, &mut pool, &temporary)?;
        let cfg = verify::body(module, &pool, &body, &temporary)?;
        if context.target.environment == Environment::Vulkan {
            body = crate::vulkan::decode_attachments(body, &mut **reader, &temporary)?;
        }
        let mut code_count = 0;
        let code_indices = self.arena.alloc_slice_fill_iter(body.insts.iter().map(|inst| {
            let next_count = code_count + u32::from(!matches!(inst.op, Op::Debug(_)));
            std::mem::replace(&mut code_count, next_count)
        }));
        let (body, _) = (self.prepare_callee)((body, cfg), &mut pool, &temporary, &context)?;

        let callees = collect_callees(&body, &pool, self.arena, &context);
        let mut importer = Importer {
            context: &context,
            source: &pool,
            target,
            arena: self.arena,
            is_same_unit,
            source_operands: body.metadata.operands,
            metadata,
            prologue_start: body.insts.len(),
            prologue: Vec::new(),
            constants: HashMap::new(),
        };
        let mut insts = ArenaVec::with_capacity_in(body.insts.len(), self.arena);
        for (inst, callee) in body.insts.iter().zip(callees) {
            insts.push(importer.import_instruction(inst, callee.is_some())?);
        }
        insts.extend(importer.prologue);
        let imported = Body {
            function: body.function,
            insts: insts.into_bump_slice(),
            params: body.params,
            blocks: self.arena.alloc_slice_copy(body.blocks),
            metadata: import_metadata(body.metadata, is_same_unit, self.arena)?,
        };
        let (cfg, unit_index) = (Cfg::new(&imported, self.arena), context.unit_index as u32);
        Ok(Template { body: imported, cfg, prologue_start: body.insts.len(), callees, unit_index, code_indices })
    }
}

/// The selector reads attachments from the caller's unit, so the hints of another unit are dropped. So are alias
/// scopes, which hold for one call only.
fn import_metadata<'a>(metadata: &BodyMetadata, is_same_unit: bool, arena: &'a Bump) -> Result<&'a BodyMetadata<'a>> {
    if !is_same_unit && metadata.attachments.iter().any(|entry| entry.1.kind == AttachmentKind::Decorations) {
        bail!(Unsupported, "the callee has decorations of another unit");
    }
    let is_kept = |kind| is_same_unit && !matches!(kind, AttachmentKind::AliasScope | AttachmentKind::NoAlias);
    let attachments = metadata.attachments.iter().copied().filter(|entry| is_kept(entry.1.kind));
    Ok(arena.alloc(BodyMetadata {
        attachments: ArenaVec::from_iter_in(attachments, arena).into_bump_slice(),
        max_errors: arena.alloc_slice_copy(metadata.max_errors),
        locations: arena.alloc_slice_copy(metadata.locations),
        ..BodyMetadata::EMPTY
    }))
}

/// Translates the instructions of a callee to the caller's pool.
struct Importer<'a, 'i, 'm> {
    /// The context of the callee.
    context: &'i PassContext<'i>,
    source: &'i Pool<'i>,
    target: &'i mut Pool<'m>,
    arena: &'a Bump,
    is_same_unit: bool,
    source_operands: &'i [Md<'i>],
    metadata: &'i mut MetadataBuilder<'a>,
    prologue_start: usize,
    prologue: Vec<Inst<'a>>,
    constants: HashMap<Value, Value>,
}

impl<'a> Importer<'a, '_, '_> {
    /// The callee operand of a direct call becomes a literal, because [`Template::callees`] has its symbol.
    fn import_instruction(&mut self, inst: &Inst, is_direct_call: bool) -> Result<Inst<'a>> {
        // Debug info must not add a reference to a symbol, so a record loses any constant but a number.
        let is_record = matches!(inst.op, Op::Debug(_));
        let is_kept = |&arg: &Value| {
            !arg.is_constant() || matches!(self.source.constant(arg), Some(Constant::Bits(_) | Constant::Zero))
        };
        let count = if is_record && !inst.args.iter().all(is_kept) { 2 } else { inst.args.len() };
        let args = self.arena.alloc_slice_fill_copy(count, Value::literal(0));
        for (new, &old) in args.iter_mut().zip(inst.args).skip(is_direct_call.into()) {
            *new = match old.kind() {
                ValueKind::Metadata(index) => {
                    Value::metadata(self.metadata.add_operand(match self.source_operands[index] {
                        Md::String(bytes) => Md::String(self.arena.alloc_slice_copy(bytes)),
                        Md::Node(node) if is_record => Md::Node(node),
                        // Passes read only the strings, such as rounding modes.
                        _ => Md::Null,
                    }))
                }
                _ if old.is_constant() => self.import_constant(old)?,
                _ => old,
            };
        }
        let (op, ty) = (self.import_op(inst.op)?, self.target.import(self.source, inst.ty)?);
        Ok(Inst { op, ty, flags: inst.flags, origin: inst.origin, args })
    }

    fn import_op(&mut self, mut op: Op) -> Result<Op> {
        if let Op::Alloca { allocated: ty, .. }
        | Op::Gep { source: ty }
        | Op::Call { signature: ty }
        | Op::TypedPointer { pointee: ty, .. } = &mut op
        {
            *ty = self.target.import(self.source, *ty)?;
        }
        Ok(op)
    }

    fn append_to_prologue(&mut self, op: Op, ty: Ty, flags: Flags, args: &[Value]) -> Value {
        self.prologue.push(Inst { op, ty, flags, origin: 0, args: self.arena.alloc_slice_copy(args) });
        Value::inst(self.prologue_start + self.prologue.len() - 1)
    }

    /// Returns a constant, or an instruction of the prologue.
    fn import_constant(&mut self, value: Value) -> Result<Value> {
        if self.is_same_unit && matches!(value.kind(), ValueKind::ModuleConstant(_)) {
            return Ok(value);
        } else if let Some(&imported) = self.constants.get(&value) {
            return Ok(imported);
        }
        let (source, constant) = (self.source, self.source.constant(value).expect("the value is a constant"));
        let ty = self.target.import(source, source.constant_type(value))?;
        let operands = match constant {
            Constant::Aggregate(args) | Constant::Expr { args, .. } => args,
            Constant::Splat(ref lane) => std::slice::from_ref(lane),
            _ => &[],
        };
        let import_operand = |&it: &Value| if it.is_constant() { self.import_constant(it) } else { Ok(it) };
        let args = &operands.iter().map(import_operand).collect::<Result<Vec<_>>>()?;
        let is_constant = args.iter().all(|arg| arg.as_inst().is_none());
        let imported = match constant {
            Constant::Global(global) if !self.is_same_unit => self.import_address(global, ty)?,
            Constant::Expr { op, flags, .. } => match self.import_op(op)? {
                op if is_constant => self.target.add(ty, Constant::Expr { op, flags, args }),
                op => self.append_to_prologue(op, ty, flags, args),
            },
            _ if !is_constant => bail!(Unsupported, "the callee has an aggregate with an address of another unit"),
            Constant::Aggregate(_) => self.target.add(ty, Constant::Aggregate(args)),
            Constant::Splat(_) => self.target.add(ty, Constant::Splat(args[0])),
            _ => self.target.add(ty, constant),
        };
        self.constants.insert(value, imported);
        Ok(imported)
    }

    fn import_address(&mut self, global: GlobalId, ty: Ty) -> Result<Value> {
        let (symbol, offset) = self.context.resolve_address(self.context.unit.symbol(global))?;
        let address = self.append_to_prologue(Op::SymbolAddress(SymbolIndex(symbol.0)), ty, Flags::empty(), &[]);
        if offset == 0 {
            return Ok(address);
        }
        let index = self.target.bits(Ty::int(self.context.pointer_bits), offset);
        Ok(self.append_to_prologue(Op::Gep { source: Ty::I8 }, ty, Flags::empty(), &[address, index]))
    }
}
