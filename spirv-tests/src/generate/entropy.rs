//! Sources of the generator's random choices. Any sequence of choices gives a valid program, and zero is always the
//! simplest choice, so an exhausted source ends the program.

/// A source of choices.
pub trait Entropy {
    /// A number below `bound`, which is not zero.
    fn sample_below(&mut self, bound: u64) -> u64;

    /// Advances to the program's next step. Returns false if there is none.
    fn advance_step(&mut self) -> bool;
}

/// Pseudo-random choices from a seed. Each step has its own stream, so removing a step does not change the others.
pub struct SeededEntropy {
    seed: u64,
    state: u64,
    steps: std::vec::IntoIter<u64>,
}

impl SeededEntropy {
    /// The number of steps in a whole program.
    pub const STEP_COUNT: u64 = 10;

    /// The choices of the program `seed`, restricted to `steps`.
    pub fn new(seed: u64, steps: Vec<u64>) -> Self {
        Self { seed, state: mix_bits(seed), steps: steps.into_iter() }
    }
}

/// The output function of SplitMix64, implemented here so that no dependency update changes the program of a seed.
fn mix_bits(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Entropy for SeededEntropy {
    fn sample_below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix_bits(self.state) % bound
    }

    fn advance_step(&mut self) -> bool {
        self.steps.next().map(|step| self.state = mix_bits(mix_bits(self.seed) ^ (step + 1))).is_some()
    }
}

/// A fuzzer's input: each choice consumes the minimum number of bytes, and the program ends with the input.
impl Entropy for &[u8] {
    fn sample_below(&mut self, bound: u64) -> u64 {
        let byte_count = (bound - 1).bit_width().div_ceil(8) as usize;
        let (taken, rest) = self.split_at(byte_count.min(self.len()));
        *self = rest;
        taken.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)) % bound
    }

    fn advance_step(&mut self) -> bool {
        // Consuming a byte guarantees progress, even if the step makes no choice.
        self.split_off_first().is_some()
    }
}

/// Distributions over an entropy source.
pub(super) struct Sampler<'a>(pub &'a mut dyn Entropy);

impl Sampler<'_> {
    pub fn sample_below(&mut self, bound: usize) -> usize {
        self.0.sample_below(bound as u64) as usize
    }

    /// A number from `low` to `high`, both included.
    pub fn sample_between(&mut self, low: usize, high: usize) -> usize {
        low + self.sample_below(high - low + 1)
    }

    pub fn is_chosen_one_in(&mut self, denominator: usize) -> bool {
        self.sample_below(denominator) == denominator - 1
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.sample_below(items.len())].clone()
    }

    pub fn pick_weighted<'t, T>(&mut self, items: &'t [T], weight: impl Fn(&T) -> usize) -> &'t T {
        let mut sample = self.sample_below(items.iter().map(&weight).sum());
        let selected = items.iter().find(|item| sample.checked_sub(weight(item)).map(|rest| sample = rest).is_none());
        selected.expect("`sample` is less than the sum of the weights")
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for first in 0..items.len() {
            items.swap(first, self.sample_between(first, items.len() - 1));
        }
    }
}
