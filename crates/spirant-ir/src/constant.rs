//! The table of constants. Constants are not interned: two equal ones may have different handles.

use crate::{Compound, Flags, GlobalId, Op, Pool, Result, Ty, Value, decode_little_endian, limits};

/// A constant, without its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant<'t> {
    /// All bits zero. A scalar integer or float is never this, but `Bits(0)`.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The bits of a scalar integer or float of any width; those above 64 are zero.
    Bits(u64),
    /// The bits of a scalar of more than 64, least significant word first; the missing words are zero.
    /// Some bit above 64 is set, and none above the width.
    Wide(&'t [u64]),
    /// A vector with this scalar constant in every lane.
    Splat(Value),
    /// An array, struct or vector.
    Aggregate(&'t [Value]),
    /// An array or vector of 8-, 16-, 32- or 64-bit integers or floats, as little-endian bytes.
    Data(&'t [u8]),
    /// The address of a function, variable or alias.
    Global(GlobalId),
    /// A constant expression, with the operands that the instruction would have.
    #[allow(missing_docs)]
    Expr { op: Op, flags: Flags, args: &'t [Value] },
    /// Inline assembly, which is valid only as the callee of a call.
    InlineAsm(InlineAsm<'t>),
    /// A constant that no device has, such as `blockaddress`. It is an error only where used.
    Unsupported(&'static str),
}

/// The operands of LLVM's `asm` expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm<'t> {
    /// The template followed by the constraints. One slice keeps [`Constant`] small.
    pub text: &'t [u8],
    /// The length of the template in `text`.
    pub template_len: u32,
    /// `sideeffect`
    pub has_side_effects: bool,
}

impl<'t> InlineAsm<'t> {
    /// The assembly template.
    pub fn template(self) -> &'t [u8] {
        &self.text[..self.template_len as usize]
    }

    /// The comma-separated operand constraints.
    pub fn constraints(self) -> &'t [u8] {
        &self.text[self.template_len as usize..]
    }
}

/// A range of one of the table's arrays.
#[derive(Clone, Copy, Debug)]
struct Slice {
    start: u32,
    len: u32,
}

impl Slice {
    fn append<T: Copy>(store: &mut Vec<T>, items: &[T]) -> Self {
        let start = store.len() as u32;
        store.extend_from_slice(items);
        Self { start, len: items.len() as u32 }
    }

    fn index_into<T>(self, store: &[T]) -> &[T] {
        &store[self.start as usize..][..self.len as usize]
    }
}

/// With its type it takes sixteen bytes, which matters because a module has one for every symbol.
#[derive(Clone, Copy, Debug)]
enum StoredConstant {
    Zero,
    Undef,
    Poison,
    Bits([u32; 2]),
    Wide(Slice),
    Splat(Value),
    Aggregate(Slice),
    Data(Slice),
    Global(GlobalId),
    Expr(u32),
    InlineAsm(u32),
    Unsupported(u32),
}

#[derive(Debug, Default)]
pub(crate) struct ConstantTable {
    entries: Vec<(Ty, StoredConstant)>,
    values: Vec<Value>,
    words: Vec<u64>,
    bytes: Vec<u8>,
    exprs: Vec<(Op, Flags, Slice)>,
    inline_asms: Vec<(Slice, u32, bool)>,
    unsupported: Vec<&'static str>,
}

impl ConstantTable {
    pub fn clear(&mut self) {
        let Self { entries, values, words, bytes, exprs, inline_asms, unsupported } = self;
        entries.clear();
        values.clear();
        words.clear();
        bytes.clear();
        exprs.clear();
        inline_asms.clear();
        unsupported.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(Ty, StoredConstant)>()
            + self.values.capacity() * size_of::<Value>()
            + self.words.capacity() * size_of::<u64>()
            + self.bytes.capacity()
            + self.exprs.capacity() * size_of::<(Op, Flags, Slice)>()
    }

    /// Copies the variable-length part of `constant` into the table.
    fn store_operands(&mut self, ty: Ty, constant: Constant) -> StoredConstant {
        match constant {
            Constant::Wide(words) => self.store_wide(ty, words),
            Constant::Aggregate(members) => StoredConstant::Aggregate(Slice::append(&mut self.values, members)),
            Constant::Data(bytes) => {
                reserve_bytes(&mut self.bytes, bytes.len());
                StoredConstant::Data(Slice::append(&mut self.bytes, bytes))
            }
            Constant::Expr { op, flags, args } => {
                self.exprs.push((op, flags, Slice::append(&mut self.values, args)));
                StoredConstant::Expr(self.exprs.len() as u32 - 1)
            }
            Constant::InlineAsm(InlineAsm { text, template_len, has_side_effects }) => {
                self.inline_asms.push((Slice::append(&mut self.bytes, text), template_len, has_side_effects));
                StoredConstant::InlineAsm(self.inline_asms.len() as u32 - 1)
            }
            Constant::Unsupported(description) => {
                self.unsupported.push(description);
                StoredConstant::Unsupported(self.unsupported.len() as u32 - 1)
            }
            _ => unreachable!("`Pool::add` stores constants of fixed length"),
        }
    }

    #[inline]
    fn store_bits(ty: Ty, bits: u64) -> StoredConstant {
        let bits = bits & (u64::MAX >> 64u32.saturating_sub(ty.bits().max(1)));
        StoredConstant::Bits([bits as u32, (bits >> 32) as u32])
    }

    fn store_wide(&mut self, ty: Ty, words: &[u64]) -> StoredConstant {
        let max_word_count = ty.bits().div_ceil(64) as usize;
        let mut slice = Slice::append(&mut self.words, &words[..words.len().min(max_word_count)]);
        let words = &mut self.words[slice.start as usize..];
        if let Some(top) = words.get_mut(max_word_count.wrapping_sub(1)) {
            *top &= u64::MAX >> (ty.bits().wrapping_neg() % 64);
        }
        slice.len = words.iter().rposition(|&word| word != 0).map_or(0, |last| last as u32 + 1);
        if slice.len > 1 {
            StoredConstant::Wide(slice)
        } else {
            Self::store_bits(ty, words.first().copied().unwrap_or(0))
        }
    }
}

/// Reserves `additional` bytes and a word of slack. A large buffer grows by an eighth instead of doubling.
#[inline]
fn reserve_bytes(bytes: &mut Vec<u8>, additional: usize) {
    const MAX_DOUBLED_LEN: usize = 1 << 20;
    let additional = additional + size_of::<u64>();
    if bytes.capacity() - bytes.len() < additional {
        bytes.reserve_exact(additional.max(bytes.len().min(MAX_DOUBLED_LEN)).max(bytes.len() / 8));
    }
}

impl Pool<'_> {
    /// Adds a constant. Bits above the width of `ty` are dropped.
    #[inline(always)]
    pub fn add(&mut self, ty: Ty, constant: Constant) -> Value {
        let stored = match constant {
            Constant::Zero if ty.bits() != 0 && !ty.is_vector() => StoredConstant::Bits([0, 0]),
            Constant::Zero => StoredConstant::Zero,
            Constant::Undef => StoredConstant::Undef,
            Constant::Poison => StoredConstant::Poison,
            Constant::Bits(bits) => ConstantTable::store_bits(ty, bits),
            Constant::Splat(lane) => StoredConstant::Splat(lane),
            Constant::Global(global) => StoredConstant::Global(global),
            _ => self.own.constants.store_operands(ty, constant),
        };
        self.push_constant(ty, stored)
    }

    #[inline]
    fn push_constant(&mut self, ty: Ty, stored: StoredConstant) -> Value {
        let value = self.own_constant(self.constant_count());
        self.own.constants.entries.push((ty, stored));
        value
    }

    /// Adds a [`Constant::Data`] whose bytes `write` appends to the table, which saves a copy of a large constant.
    /// `expected_len` bytes are reserved first.
    #[inline]
    pub fn add_data(
        &mut self,
        ty: Ty,
        expected_len: usize,
        write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<Value> {
        let bytes = &mut self.own.constants.bytes;
        let start = bytes.len();
        limits::INPUT_BYTES.check(start.saturating_add(expected_len) as u64)?;
        reserve_bytes(bytes, expected_len);
        write(bytes)?;
        limits::INPUT_BYTES.check(bytes.len() as u64)?;
        let slice = Slice { start: start as u32, len: (bytes.len() - start) as u32 };
        Ok(self.push_constant(ty, StoredConstant::Data(slice)))
    }

    /// The element type and count of `ty`, if a constant of that type can be a [`Constant::Data`].
    #[inline]
    pub fn data_shape(&self, ty: Ty) -> Option<(Ty, u64)> {
        let (element, count) = match self.compound(ty) {
            Some(Compound::Array { element, len }) if !element.is_vector() => (element, len),
            None if ty.is_vector() => (ty.scalar(), ty.lanes().into()),
            _ => return None,
        };
        matches!(element.bits(), 8 | 16 | 32 | 64).then_some((element, count))
    }

    /// Removes `constant`, which must be unused, if it is the most recently added.
    #[inline]
    pub fn pop_constant(&mut self, constant: Value) {
        if self.constant_count().checked_sub(1).is_some_and(|last| constant == self.own_constant(last)) {
            let table = &mut self.own.constants;
            if let Some((_, StoredConstant::Data(slice))) = table.entries.pop() {
                table.bytes.truncate(slice.start as usize);
            }
        }
    }

    /// The number of constants that were added to this pool, its parent's excluded.
    #[inline]
    pub fn constant_count(&self) -> usize {
        self.own.constants.entries.len()
    }

    /// The handle of this pool's constant at `index`.
    #[inline]
    pub fn own_constant(&self, index: usize) -> Value {
        if self.parent.is_some() { Value::local_constant(index) } else { Value::module_constant(index) }
    }

    /// The type of a constant.
    #[inline]
    pub fn constant_type(&self, value: Value) -> Ty {
        self.tables(value.is_local_constant()).constants.entries[value.index()].0
    }

    #[inline]
    fn get_stored(&self, value: Value) -> Option<StoredConstant> {
        value.is_constant().then(|| self.tables(value.is_local_constant()).constants.entries[value.index()].1)
    }

    /// Whether `constant` has a [legal primitive](Ty::is_legal_primitive) type and no operands.
    #[inline]
    pub fn is_legal_leaf_constant(&self, constant: Value) -> bool {
        let (ty, stored) = &self.tables(constant.is_local_constant()).constants.entries[constant.index()];
        ty.is_legal_primitive()
            && !matches!(stored, StoredConstant::Splat(_) | StoredConstant::Aggregate(_) | StoredConstant::Expr(_))
    }

    /// The contents of `value`, if it is a constant.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<Constant<'_>> {
        if !value.is_constant() {
            return None;
        }
        let table = &self.tables(value.is_local_constant()).constants;
        Some(match table.entries[value.index()].1 {
            StoredConstant::Zero => Constant::Zero,
            StoredConstant::Undef => Constant::Undef,
            StoredConstant::Poison => Constant::Poison,
            StoredConstant::Bits([low, high]) => Constant::Bits(u64::from(high) << 32 | u64::from(low)),
            StoredConstant::Wide(slice) => Constant::Wide(slice.index_into(&table.words)),
            StoredConstant::Splat(lane) => Constant::Splat(lane),
            StoredConstant::Aggregate(slice) => Constant::Aggregate(slice.index_into(&table.values)),
            StoredConstant::Data(slice) => Constant::Data(slice.index_into(&table.bytes)),
            StoredConstant::Global(global) => Constant::Global(global),
            StoredConstant::Expr(index) => {
                let (op, flags, args) = table.exprs[index as usize];
                Constant::Expr { op, flags, args: args.index_into(&table.values) }
            }
            StoredConstant::InlineAsm(index) => {
                let (text, template_len, has_side_effects) = table.inline_asms[index as usize];
                Constant::InlineAsm(InlineAsm { text: text.index_into(&table.bytes), template_len, has_side_effects })
            }
            StoredConstant::Unsupported(index) => Constant::Unsupported(table.unsupported[index as usize]),
        })
    }

    /// An integer or float with these bits, or a vector with them in every lane.
    #[inline]
    pub fn bits(&mut self, ty: Ty, bits: u64) -> Value {
        if ty.is_vector() { self.wide_bits(ty, &[bits]) } else { self.add(ty, Constant::Bits(bits)) }
    }

    /// As [`bits`](Self::bits), for any width: the least significant word is first.
    pub fn wide_bits(&mut self, ty: Ty, words: &[u64]) -> Value {
        let scalar =
            self.add(ty.scalar(), if let &[bits] = words { Constant::Bits(bits) } else { Constant::Wide(words) });
        if ty.is_vector() { self.add(ty, Constant::Splat(scalar)) } else { scalar }
    }

    /// An integer with this value, sign-extended to any width, or a vector with it in every lane.
    #[inline]
    pub fn signed(&mut self, ty: Ty, number: i64) -> Value {
        if number >= 0 || ty.bits() <= 64 { self.bits(ty, number as u64) } else { self.add_wide_negative(ty, number) }
    }

    #[cold]
    fn add_wide_negative(&mut self, ty: Ty, number: i64) -> Value {
        let mut words = vec![u64::MAX; ty.bits().div_ceil(64) as usize];
        words[0] = number as u64;
        self.wide_bits(ty, &words)
    }

    /// The bits of a scalar integer or float constant, if they fit in 64.
    #[inline]
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        match self.get_stored(value)? {
            StoredConstant::Bits([low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    /// The value of a scalar integer constant interpreted as signed and truncated to 64 bits.
    pub fn as_signed(&self, value: Value) -> Option<i64> {
        let low = match self.constant(value)? {
            Constant::Bits(bits) => bits,
            Constant::Wide(words) => words[0],
            _ => return None,
        };
        let unused = 64u32.saturating_sub(self.constant_type(value).bits().max(1));
        Some((low << unused) as i64 >> unused)
    }

    /// Whether a constant has no bit set. Undefined parts count as zero.
    pub fn is_zero(&self, value: Value) -> bool {
        match self.constant(value) {
            Some(Constant::Zero | Constant::Undef | Constant::Poison | Constant::Bits(0)) => true,
            Some(Constant::Splat(lane)) => self.is_zero(lane),
            Some(Constant::Aggregate(members)) => members.iter().all(|&member| self.is_zero(member)),
            Some(Constant::Data(bytes)) => bytes.iter().all(|&byte| byte == 0),
            _ => false,
        }
    }

    /// Whether every part of a constant is undefined.
    pub fn is_undefined(&self, value: Value) -> bool {
        match self.constant(value) {
            Some(Constant::Undef | Constant::Poison) => true,
            Some(Constant::Splat(lane)) => self.is_undefined(lane),
            Some(Constant::Aggregate(members)) => {
                !members.is_empty() && members.iter().all(|&member| self.is_undefined(member))
            }
            _ => false,
        }
    }

    /// The members of `value` if it is a [`Constant::Aggregate`]; otherwise none.
    pub fn aggregate_members(&self, value: Value) -> &[Value] {
        if let Some(Constant::Aggregate(members)) = self.constant(value) { members } else { &[] }
    }

    /// The global that `value` is the address of, if any.
    #[inline]
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        match self.get_stored(value)? {
            StoredConstant::Global(global) => Some(global),
            _ => None,
        }
    }

    /// The bits of one element of a constant array or vector of integers or floats, if they are a number that fits in
    /// 64.
    pub fn element_bits(&self, value: Value, index: u64) -> Option<u64> {
        let index = usize::try_from(index).ok()?;
        match self.constant(value)? {
            Constant::Zero => Some(0),
            Constant::Splat(lane) => self.as_bits(lane),
            Constant::Aggregate(members) => self.as_bits(*members.get(index)?),
            Constant::Data(bytes) => {
                let size = self.data_shape(self.constant_type(value))?.0.bits() as usize / 8;
                bytes.get(index.checked_mul(size)?..)?.get(..size).map(decode_little_endian)
            }
            _ => None,
        }
    }

    /// The bits of a scalar constant, or those that every lane of a vector constant has.
    pub fn as_uniform_bits(&self, value: Value) -> Option<u64> {
        self.as_bits(value).or_else(|| {
            let (first, ty) = (self.element_bits(value, 0)?, self.constant_type(value));
            let is_uniform = match self.constant(value)? {
                Constant::Data(bytes) => {
                    bytes.get(ty.bits() as usize / 8..).is_some_and(|rest| bytes.starts_with(rest))
                }
                Constant::Aggregate(lanes) => lanes.iter().all(|&lane| self.as_bits(lane) == Some(first)),
                _ => true,
            };
            (is_uniform && ty.is_vector()).then_some(first)
        })
    }

    /// One member of a constant array, struct or vector, however that is stored. `None` for an expression.
    pub fn element(&mut self, value: Value, index: u64) -> Option<Value> {
        let member = match self.constant(value)? {
            Constant::Splat(lane) => return Some(lane),
            Constant::Aggregate(members) => return members.get(usize::try_from(index).ok()?).copied(),
            Constant::Data(_) => Constant::Bits(self.element_bits(value, index)?),
            Constant::Zero => Constant::Zero,
            Constant::Undef => Constant::Undef,
            Constant::Poison => Constant::Poison,
            _ => return None,
        };
        let ty = self.member(self.constant_type(value), index)?;
        Some(self.add(ty, member))
    }
}
