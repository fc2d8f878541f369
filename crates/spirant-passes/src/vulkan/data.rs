//! The bytes of module-scope variables: those of the data buffer, and those of the tables in the module.

use super::objects::{Object, ObjectKind, allocate_bytes};
use crate::{FunctionAddress, ProgramContext};
use hashbrown::HashMap;
use spirant_ir::{Align, BinOp, CastOp, Constant, GlobalKind, Op, Pool, Result, Value, bail, constant_offset, print};
use spirant_link::{Symbol, Unit};

/// The smallest `maxMemoryAllocationSize` of any device.
const MAX_DATA_BYTES: u32 = 1 << 30;

/// A pointer in the data buffer to another byte of that buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// The offset of the 64-bit pointer.
    pub pointer_offset: u32,
    /// The offset of the byte that it points to.
    pub object_offset: u32,
}

/// The buffer that holds a module's variables in global and constant memory.
#[derive(Default)]
pub struct DataLayout {
    /// The initial contents.
    pub bytes: Vec<u8>,
    /// The pointers that the host fills in.
    pub relocations: Vec<Relocation>,
    /// The offset of each variable.
    pub offsets: HashMap<Symbol, u32>,
    /// Whether a kernel or the host may write to it.
    pub is_mutable: bool,
    /// The largest alignment of a variable.
    pub align: Align,
}

impl DataLayout {
    /// Lays out and initializes those of `symbols` that are in global or constant memory.
    pub fn compute(context: &ProgramContext, symbols: &[Symbol]) -> Result<Self> {
        let (mut buffer, mut variables, mut end) = (Self::default(), Vec::new(), 0);
        for &symbol in symbols {
            let Some(Object { kind: ObjectKind::Data { .. }, size, align }) = Object::from_symbol(context, symbol)?
            else {
                continue;
            };
            let offset =
                allocate_bytes(&mut end, size, align).map_err(|error| context.add_symbol_context(error, symbol))?;
            if end > MAX_DATA_BYTES {
                let error = spirant_ir::error!(
                    Limit,
                    "expected at most {MAX_DATA_BYTES} bytes of module-scope variables on Vulkan, found {end}"
                );
                return Err(context.add_symbol_context(error, symbol));
            }
            buffer.is_mutable |= !is_read_only(context, symbol);
            buffer.align = buffer.align.max(align);
            buffer.offsets.insert(symbol, offset);
            variables.push((symbol, offset));
        }
        buffer.bytes = vec![0; end as usize];
        for (symbol, offset) in variables {
            buffer.write_initializer(context, symbol, offset)?;
        }
        Ok(buffer)
    }

    /// Returns the bytes of a variable that holds no address of a variable.
    pub fn serialize_table(context: &ProgramContext, symbol: Symbol) -> Result<Vec<u8>> {
        let (module, global) = context.locate_module(symbol);
        let mut buffer = Self {
            bytes: vec![0; module.pool.alloc_size(module.global(global).value_type) as usize],
            ..Self::default()
        };
        buffer.write_initializer(context, symbol, 0).map(|()| buffer.bytes)
    }

    fn write_initializer(&mut self, context: &ProgramContext, symbol: Symbol, offset: u32) -> Result<()> {
        let (unit, global) = context.locate(symbol);
        let unit = &context.units()[unit];
        let GlobalKind::Variable(variable) = unit.module.global(global).kind else { return Ok(()) };
        let mut writer = Writer { context, unit, pool: &unit.module.pool, buffer: self };
        let result = variable.initializer.map_or(Ok(()), |value| writer.write_initializer(value, offset));
        result.map_err(|error| context.add_symbol_context(error, symbol))
    }
}

/// Whether `symbol` is a variable that neither kernels nor the host write.
fn is_read_only(context: &ProgramContext, symbol: Symbol) -> bool {
    matches!(context.global(symbol).map(|global| global.kind), Some(GlobalKind::Variable(it)) if it.constant && !it.externally_initialized)
}

/// The value of a constant expression: `number` plus `base_count` times the address of the data buffer.
#[derive(Clone, Copy)]
struct LinearAddress {
    number: u64,
    base_count: i64,
}

struct Writer<'w> {
    context: &'w ProgramContext<'w>,
    unit: &'w Unit<'w>,
    pool: &'w Pool<'w>,
    buffer: &'w mut DataLayout,
}

impl Writer<'_> {
    fn write_initializer(&mut self, value: Value, offset: u32) -> Result<()> {
        let (size, mut expressions) = (self.pool.alloc_size(self.pool.constant_type(value)) as usize, Vec::new());
        let bytes = &mut self.buffer.bytes[offset as usize..][..size];
        self.pool.copy_constant_bytes(value, 0, bytes, &mut |position, value| {
            expressions.push((offset + position as u32, value))
        });
        for (position, value) in expressions {
            let ty = self.pool.constant_type(value);
            match (self.evaluate_scalar(value)?, self.pool.layout().bits(ty)) {
                (LinearAddress { number, base_count: 0 }, bits) if bits % 8 == 0 => {
                    let size = bits as usize / 8;
                    self.buffer.bytes[position as usize..][..size].copy_from_slice(&number.to_le_bytes()[..size]);
                }
                (LinearAddress { number, base_count: 1 }, 64) if let Ok(object_offset) = u32::try_from(number) => {
                    self.buffer.relocations.push(Relocation { pointer_offset: position, object_offset });
                }
                _ => return self.reject_constant(value),
            }
        }
        Ok(())
    }

    fn reject_constant<T>(&self, value: Value) -> Result<T> {
        let ty = print::ty(self.pool, self.pool.constant_type(value));
        bail!(Unsupported, "initializer of type {ty}: expected a number or a 64-bit address in global memory on Vulkan")
    }

    fn evaluate_scalar(&self, value: Value) -> Result<LinearAddress> {
        let (pool, ty) = (self.pool, self.pool.constant_type(value));
        let bits = if ty.is_primitive() && !ty.is_vector() { pool.layout().bits(ty) } else { u64::MAX };
        let from_number = |number| LinearAddress { number, base_count: 0 };
        let result = match pool.constant(value) {
            Some(Constant::Bits(number)) => return Ok(from_number(number)),
            _ if bits > 64 => return self.reject_constant(value),
            Some(Constant::Zero | Constant::Undef | Constant::Poison) => from_number(0),
            Some(Constant::Global(global)) => {
                let (symbol, offset) = self.context.resolve_address(self.unit.symbol(global))?;
                match self.buffer.offsets.get(&symbol) {
                    Some(&start) => LinearAddress { number: offset.wrapping_add(start.into()), base_count: 1 },
                    None if self.context.is_function(symbol) => match self.context.get_function_address(symbol)? {
                        FunctionAddress::Handle(handle) => from_number(offset.wrapping_add(handle.into())),
                        FunctionAddress::Pointer(_) => return self.reject_constant(value),
                    },
                    None if self.context.is_undefined_weak(symbol) => from_number(offset),
                    None => return self.reject_constant(value),
                }
            }
            Some(Constant::Expr { op, args, .. }) => match self.evaluate_expression(op, args)? {
                Some(result) => result,
                None => return self.reject_constant(value),
            },
            Some(Constant::Unsupported(what)) => bail!(Unsupported, "{what} has no meaning on a device"),
            _ => return self.reject_constant(value),
        };
        if result.base_count != 0 && bits < 64 {
            return self.reject_constant(value);
        }
        Ok(LinearAddress { number: result.number & u64::MAX >> (64 - bits), ..result })
    }

    fn evaluate_expression(&self, op: Op, args: &[Value]) -> Result<Option<LinearAddress>> {
        use CastOp::{AddrSpaceCast, Bitcast, IntToPtr, PtrToInt, SExt, Trunc, ZExt};
        let first = self.evaluate_scalar(args[0])?;
        let op = match op {
            Op::Cast(AddrSpaceCast | Bitcast | IntToPtr | PtrToInt | Trunc | ZExt) => return Ok(Some(first)),
            Op::Cast(SExt) => {
                let unused = 64 - self.pool.constant_type(args[0]).bits();
                return Ok(Some(LinearAddress {
                    number: ((first.number << unused).cast_signed() >> unused).cast_unsigned(),
                    ..first
                }));
            }
            Op::Gep { source } => {
                let Some(offset) = constant_offset(self.pool, source, &args[1..]) else { return Ok(None) };
                let (layout, space) = (self.pool.layout(), self.pool.constant_type(args[0]).address_space());
                let sum = first.number.wrapping_add(layout.wrap_offset(space, offset));
                let preserved = if first.base_count == 0 { layout.high_address_mask(space) } else { 0 };
                return Ok(Some(LinearAddress { number: first.number & preserved | sum & !preserved, ..first }));
            }
            Op::Binary(op) => op,
            _ => return Ok(None),
        };
        let second = self.evaluate_scalar(args[1])?;
        let (number, base_count) = match op {
            BinOp::Add => (first.number.wrapping_add(second.number), first.base_count.wrapping_add(second.base_count)),
            BinOp::Sub => (first.number.wrapping_sub(second.number), first.base_count.wrapping_sub(second.base_count)),
            _ if first.base_count != 0 || second.base_count != 0 => return Ok(None),
            BinOp::Mul => (first.number.wrapping_mul(second.number), 0),
            BinOp::And => (first.number & second.number, 0),
            BinOp::Or => (first.number | second.number, 0),
            BinOp::Xor => (first.number ^ second.number, 0),
            _ => return Ok(None),
        };
        Ok(Some(LinearAddress { number, base_count }))
    }
}
