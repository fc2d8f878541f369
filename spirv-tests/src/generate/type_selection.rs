//! Type selection. Each program prefers a few types, so that the results of one step are usable as operands of the
//! next.

use super::builder::Builder;
use super::entropy::Sampler;
use super::types::{GENERIC, GLOBAL, PRIVATE, Ty};

/// Rows of weight, minimum and maximum.
type WeightedRanges = [(usize, usize, usize)];

const WIDTHS: &WeightedRanges = &[
    (4, 32, 32),
    (3, 1, 1),
    (2, 8, 8),
    (2, 16, 16),
    (3, 64, 64),
    (3, 2, 7),
    (4, 9, 31),
    (4, 33, 63),
    (3, 65, 127),
    (3, 128, 128),
    (2, 129, 255),
    (1, 256, 256),
    (1, 257, 400),
];
const LANES: &WeightedRanges = &[(12, 2, 4), (2, 1, 1), (6, 5, 8), (2, 16, 16), (2, 9, 19), (1, 31, 33)];

fn sample_weighted_range(sampler: &mut Sampler, ranges: &WeightedRanges) -> usize {
    let &(_, low, high) = sampler.pick_weighted(ranges, |row| row.0);
    sampler.sample_between(low, high)
}

pub(super) struct PreferredTypes {
    widths: [usize; 2],
    float: usize,
    lanes: usize,
}

impl PreferredTypes {
    pub fn new(sampler: &mut Sampler) -> Self {
        let widths = [sample_weighted_range(sampler, WIDTHS), sample_weighted_range(sampler, WIDTHS)];
        Self { widths, float: sampler.pick(&[32, 64, 16]), lanes: sample_weighted_range(sampler, LANES) }
    }
}

impl Builder<'_> {
    pub fn pick_int_type(&mut self) -> Ty {
        Ty::Int(if self.sampler.is_chosen_one_in(4) {
            sample_weighted_range(&mut self.sampler, WIDTHS)
        } else {
            self.sampler.pick(&self.preferred_types.widths)
        })
    }

    /// An integer type of `low` to `high` bits.
    pub fn pick_int_type_between(&mut self, low: usize, high: usize) -> Ty {
        let (default_value, other) = (self.pick_int_type().width(), self.sampler.sample_between(low, high));
        Ty::Int(if (low..=high).contains(&default_value) { default_value } else { other })
    }

    pub fn pick_float_type(&mut self) -> Ty {
        Ty::Float(if self.sampler.is_chosen_one_in(3) {
            self.sampler.pick(&[32, 64, 16])
        } else {
            self.preferred_types.float
        })
    }

    pub fn pick_pointer_type(&mut self) -> Ty {
        let space = self.sampler.pick(&[GLOBAL, PRIVATE, GENERIC]);
        self.get_pointer_type(space)
    }

    pub fn pick_number_type(&mut self) -> Ty {
        if self.sampler.is_chosen_one_in(3) { self.pick_float_type() } else { self.pick_int_type() }
    }

    pub fn pick_scalar_type(&mut self) -> Ty {
        if self.sampler.is_chosen_one_in(6) { self.pick_pointer_type() } else { self.pick_number_type() }
    }

    /// Picks a vector of `scalar`. Integers over 64 bits get at most three lanes, which bounds the compile time.
    pub fn pick_vector_of(&mut self, scalar: Ty) -> Ty {
        let lanes = if self.sampler.is_chosen_one_in(4) {
            sample_weighted_range(&mut self.sampler, LANES)
        } else {
            self.preferred_types.lanes
        };
        let max = if scalar.width() > 64 { 3 } else { lanes };
        scalar.vector(lanes.min(max))
    }

    /// `scalar`, or a vector of it.
    pub fn pick_shape(&mut self, scalar: Ty) -> Ty {
        if self.sampler.is_chosen_one_in(3) { self.pick_vector_of(scalar) } else { scalar }
    }

    /// Any type that a value can have.
    pub fn pick_value_type(&mut self) -> Ty {
        self.pick_nested_type(2, &|_, leaf| leaf)
    }

    /// Picks a type whose members have the same offsets on the host and on the device.
    pub fn pick_memory_type(&mut self) -> Ty {
        // x86-64 aligns integers of more than 64 bits to 16 bytes, and SPIR to 8. They agree on one that fills a
        // multiple of 16 bytes in a packed struct.
        self.pick_nested_type(2, &|builder, leaf| match leaf {
            Ty::Int(bits @ 65..) => {
                let wide = Ty::Int(if bits.div_ceil(64) % 2 == 0 { bits } else { bits - 64 });
                Ty::Struct { packed: true, fields: vec![builder.pick_int_type_between(1, 64), wide] }
            }
            _ if leaf.is_host_layout_correct() => leaf,
            _ => leaf.scalar().clone().vector(leaf.lanes().next_power_of_two()),
        })
    }

    fn pick_nested_type(&mut self, depth: usize, adapt: &dyn Fn(&mut Self, Ty) -> Ty) -> Ty {
        match if depth == 0 { 0 } else { self.sampler.sample_below(10 - 2 * depth) } {
            1 => self.pick_nested_type(depth - 1, adapt).array(self.sampler.pick(&[2, 1, 3, 0])),
            2 | 3 if depth == 2 || self.sampler.is_chosen_one_in(2) => {
                let count = self.sampler.pick(&[2, 2, 3, 3, 4, 1, 0]);
                let fields = (0..count).map(|_| self.pick_nested_type(depth - 1, adapt)).collect();
                Ty::Struct { packed: self.sampler.is_chosen_one_in(3), fields }
            }
            _ => {
                let scalar = self.pick_scalar_type();
                let leaf = self.pick_shape(scalar);
                adapt(self, leaf)
            }
        }
    }
}
