//! The data layout: the size and alignment that LLVM gives to each scalar and vector.

use crate::{Result, Ty, bail, error};

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    /// No alignment.
    pub const ONE: Self = Self(0);

    /// The alignment of `2^log2` bytes, as read from input.
    #[inline]
    pub fn from_log2(log2: u64) -> Result<Self> {
        if log2 > 32 {
            bail!(Invalid, "alignment: expected at most 2^32 bytes, found 2^{log2}");
        }
        Ok(Self(log2 as u8))
    }

    /// The alignment of this many bytes, as read from input.
    #[inline]
    pub fn from_bytes(bytes: u64) -> Result<Self> {
        if !bytes.is_power_of_two() {
            bail!(Invalid, "alignment {bytes} is not a power of two");
        }
        Self::from_log2(bytes.trailing_zeros().into())
    }

    /// The smallest alignment that is at least `bytes`.
    pub fn natural(bytes: u64) -> Self {
        Self(bytes.next_power_of_two().trailing_zeros() as u8)
    }

    /// The alignment in bytes.
    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    /// The known alignment of an address `offset` bytes after one with this alignment.
    pub fn at_offset(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }

    /// `size` rounded up to a multiple of this alignment.
    pub fn pad(self, size: u64) -> u64 {
        size.next_multiple_of(self.bytes())
    }
}

/// ABI and preferred alignment of the types of one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct AlignSpec {
    class: u8,
    bits: u32,
    abi: Align,
    preferred: Align,
}

/// A parsed `target datalayout`. The default is LLVM's, for an empty string.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataLayout {
    /// The specifications in the string; [`DEFAULTS`] holds the rest.
    specs: Vec<AlignSpec>,
    /// Address space, size in bits and ABI alignment.
    pointers: Vec<(u32, u32, Align)>,
    /// Address space and index width, where that is less than the pointer width.
    narrow_indices: Vec<(u32, u32)>,
    /// Whether every [legal](Ty::is_legal_primitive) number type is aligned to its size, rounded up to a power of two.
    /// Nearly every query then avoids a search of `specs`.
    is_natural: bool,
    /// Whether the most significant byte comes first.
    pub big_endian: bool,
    /// The address space of functions that name none.
    pub program_space: u32,
    /// The address space of allocas that name none.
    pub alloca_space: u32,
}

/// Class, width, and the logarithms of the ABI and preferred alignment. Other floats and vectors are natural.
const DEFAULTS: [(u8, u32, u8, u8); 6] =
    [(b'i', 1, 0, 0), (b'i', 8, 0, 0), (b'i', 16, 1, 1), (b'i', 32, 2, 2), (b'i', 64, 2, 3), (b'a', 0, 0, 3)];

impl DataLayout {
    /// The layout that LLVM's SPIR targets have, for a pointer width of 32 or 64.
    pub fn spir(pointer_bits: u32) -> Self {
        let eight = Align(3);
        Self {
            specs: vec![AlignSpec { class: b'i', bits: 64, abi: eight, preferred: eight }],
            pointers: vec![(0, pointer_bits, Align::natural(u64::from(pointer_bits / 8)))],
            is_natural: true,
            ..Self::default()
        }
    }

    /// Parses a layout string.
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self::default();
        for (count, spec) in text.split('-').filter(|spec| !spec.is_empty()).enumerate() {
            crate::limits::LAYOUT_PARTS.check(count as u64 + 1)?;
            if layout.parse_spec(spec).is_none() {
                return Err(error!(Invalid, "invalid data layout specification `{}`", spec.escape_debug()));
            }
        }
        let is_natural =
            |spec: AlignSpec| [spec.abi, spec.preferred] == [Align::natural(spec.bits.div_ceil(8).into()); 2];
        let has_natural = |bytes: u32| {
            layout.aligns(Ty::int(8 * bytes)) == (Align::natural(bytes.into()), Align::natural(bytes.into()))
        };
        layout.is_natural = [1, 2, 4, 8].into_iter().all(has_natural)
            && layout.get_specs(b'f').chain(layout.get_specs(b'v')).all(is_natural);
        Ok(layout)
    }

    fn parse_spec(&mut self, spec: &str) -> Option<()> {
        let class = spec.as_bytes()[0];
        let mut fields = spec.get(1..)?.split(':');
        let first = fields.next()?.trim_start_matches(['u', 'e']);
        let number = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<u32>().ok() };
        let align = |text: &str| Align::from_bytes((u64::from(number(text)?) / 8).max(1)).ok();
        match class {
            b'E' | b'e' => self.big_endian = class == b'E',
            b'P' => self.program_space = Ty::checked_ptr(number(first)?.into()).ok()?.address_space(),
            b'A' => self.alloca_space = Ty::checked_ptr(number(first)?.into()).ok()?.address_space(),
            b'p' => {
                let space = number(first.split('(').next()?)?;
                let bits = number(fields.next()?).filter(|bits| (1..=1024).contains(bits))?;
                self.pointers.retain(|pointer| pointer.0 != space);
                self.pointers.push((space, bits, align(fields.next()?)?));
                let index_bits = fields.nth(1).map_or(Some(bits), number).filter(|it| (1..=bits).contains(it))?;
                self.narrow_indices.retain(|entry| entry.0 != space);
                self.narrow_indices.extend((index_bits < bits).then_some((space, index_bits)));
            }
            b'i' | b'f' | b'v' | b'a' => {
                let (bits, abi) = (number(first)?, align(fields.next()?)?);
                let preferred = fields.next().map_or(Some(abi), align)?;
                self.specs.retain(|spec| (spec.class, spec.bits) != (class, bits));
                self.specs.push(AlignSpec { class, bits, abi, preferred });
            }
            // Mangling, native widths, stack and function alignment and the like do not affect the layout of data.
            _ => {}
        }
        Some(())
    }

    fn get_specs(&self, class: u8) -> impl Iterator<Item = AlignSpec> {
        let defaults = DEFAULTS.iter().map(|&(class, bits, abi, preferred)| AlignSpec {
            class,
            bits,
            abi: Align(abi),
            preferred: Align(preferred),
        });
        self.specs.iter().copied().chain(defaults).filter(move |spec| spec.class == class)
    }

    fn get_pointer_spec(&self, space: u32) -> (u32, Align) {
        let find = |space| self.pointers.iter().find(|pointer| pointer.0 == space);
        find(space).or_else(|| find(0)).map_or((64, Align(3)), |pointer| (pointer.1, pointer.2))
    }

    /// The width of a pointer into an address space.
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.get_pointer_spec(space).0
    }

    /// Whether the index width of any address space is less than its pointer width.
    #[inline]
    pub fn has_narrow_indices(&self) -> bool {
        !self.narrow_indices.is_empty()
    }

    /// The width at which `getelementptr` computes offsets in an address space.
    pub fn index_bits(&self, space: u32) -> u32 {
        let space = if self.pointers.iter().any(|pointer| pointer.0 == space) { space } else { 0 };
        self.narrow_indices.iter().find(|entry| entry.0 == space).map_or(self.pointer_bits(space), |entry| entry.1)
    }

    /// The mask of the address bits above the index width, which `getelementptr` and `llvm.ptrmask` preserve.
    pub fn high_address_mask(&self, space: u32) -> u64 {
        u64::MAX.unbounded_shl(self.index_bits(space)) & !u64::MAX.unbounded_shl(self.pointer_bits(space))
    }

    /// Truncates a byte offset to the index width of an address space, and sign-extends it.
    pub fn wrap_offset(&self, space: u32, offset: u64) -> u64 {
        let shift = 64u32.saturating_sub(self.index_bits(space));
        ((offset << shift).cast_signed() >> shift).cast_unsigned()
    }

    /// The width of a primitive type, all lanes together.
    pub fn bits(&self, ty: Ty) -> u64 {
        let lane = if ty.is_ptr() { self.pointer_bits(ty.address_space()) } else { ty.bits() };
        u64::from(lane) * u64::from(ty.lanes().max(1))
    }

    /// The ABI and preferred alignment of a primitive type.
    pub fn aligns(&self, ty: Ty) -> (Align, Align) {
        let bits = self.bits(ty);
        let spec = if self.is_natural && ty.is_legal_primitive() && !ty.is_ptr() {
            None
        } else if ty.is_vector() || ty.is_float() {
            self.get_specs(if ty.is_vector() { b'v' } else { b'f' }).find(|spec| u64::from(spec.bits) == bits)
        } else if ty.is_ptr() {
            let align = self.get_pointer_spec(ty.address_space()).1;
            return (align, align);
        } else {
            // The narrowest entry that is wide enough, else the widest. Of equals, the first is the module's own.
            let rank = |spec: &AlignSpec| (spec.bits < ty.bits(), spec.bits.abs_diff(ty.bits()));
            self.get_specs(b'i').min_by_key(rank)
        };
        let natural = Align::natural(bits.div_ceil(8));
        spec.map_or((natural, natural), |spec| (spec.abi, spec.preferred))
    }

    /// The minimum ABI and preferred alignment of a struct that is not packed.
    pub fn struct_aligns(&self) -> (Align, Align) {
        self.get_specs(b'a').next().map_or((Align::ONE, Align::ONE), |spec| (spec.abi, spec.preferred))
    }
}

/// Formats an equivalent layout string.
impl std::fmt::Display for DataLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let order = if self.big_endian { 'E' } else { 'e' };
        write!(f, "{order}-P{}-A{}", self.program_space, self.alloca_space)?;
        for (space, bits, align) in &self.pointers {
            write!(f, "-p{space}:{bits}:{}", align.bytes() * 8)?;
            if self.index_bits(*space) < *bits {
                write!(f, ":{}:{}", align.bytes() * 8, self.index_bits(*space))?;
            }
        }
        self.specs.iter().try_for_each(|&AlignSpec { class, bits, abi, preferred }| {
            let width = if class == b'a' { String::new() } else { bits.to_string() };
            write!(f, "-{}{width}:{}:{}", char::from(class), abi.bytes() * 8, preferred.bytes() * 8)
        })
    }
}
