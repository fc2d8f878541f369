//! Ordinary Rust, which `tests/rust_kernels.rs` runs both on the host and in kernels. Each function maps a seed to a
//! checksum.

use core::cmp::Reverse;
use core::sync::atomic::{AtomicU8, AtomicU32, Ordering};

/// Calls the macro `callback` with the names of the public functions.
macro_rules! expand_with_names {
    ($callback:ident) => {
        $callback! {
            chain_iterators split_slices select_median interpret_enums multiply_wide_integers call_float_methods
            call_trait_objects drop_guards update_atomics
        }
    };
}
pub(crate) use expand_with_names;

fn generate_values<const N: usize>(seed: u32) -> [u32; N] {
    let mut state = seed.wrapping_mul(0x9e37_79b9) | 1;
    core::array::from_fn(|_| {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        state
    })
}

fn compute_checksum(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().fold(0, |checksum, value| checksum.rotate_left(5) ^ value)
}

pub fn chain_iterators(seed: u32) -> u32 {
    let values = generate_values::<12>(seed);
    let pairs = values.iter().zip(values.iter().rev()).enumerate().filter(|(index, _)| index % 3 != 1);
    let differences = pairs.map(|(_, (first, second))| first.abs_diff(*second)).take_while(|&it| it > 1 << 26);
    let digits = values.iter().skip(2).step_by(4).flat_map(|value| value.to_be_bytes()).map(u32::from);
    compute_checksum(differences.chain(digits).chain(values.iter().copied().max_by_key(|it| it.count_ones())))
}

pub fn split_slices(seed: u32) -> u32 {
    let mut values = generate_values::<14>(seed);
    let (low, high) = values.split_at_mut(seed as usize % 7);
    high[..low.len()].swap_with_slice(low);
    values.rotate_left(seed as usize % 5);
    values.chunks_mut(4).for_each(<[_]>::reverse);
    values.copy_within(1..6, 3);
    let rising_count = values.windows(2).filter(|pair| pair[0] < pair[1]).count() as u32;
    let is_repeated = values[..2] == values[seed as usize % 2..][..2];
    compute_checksum(
        values.as_chunks::<3>().0.iter().map(|chunk| chunk[0] ^ chunk[2]).chain([rising_count, is_repeated.into()]),
    )
}

pub fn select_median(seed: u32) -> u32 {
    let mut values = generate_values::<9>(seed);
    for end in 1..values.len() {
        let index = values[..end].partition_point(|&value| Reverse(value) < Reverse(values[end]));
        values[index..=end].rotate_right(1);
    }
    values[4] ^ values.binary_search_by(|value| (1 << 31).cmp(value)).unwrap_or_else(|index| index) as u32
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Instruction {
    Push(i16),
    Scale { factor: u8, offset: i64 },
    Add,
    Test(Option<core::num::NonZeroU8>, char),
}

pub fn interpret_enums(seed: u32) -> u32 {
    let program = generate_values::<10>(seed).map(|word| match word % 5 {
        0 | 1 => Instruction::Push(word as i16),
        2 => Instruction::Scale { factor: (word >> 8) as u8, offset: -i64::from(word) },
        3 => Instruction::Add,
        _ => Instruction::Test(core::num::NonZeroU8::new(word as u8 & 3), char::from_u32(word >> 16).unwrap_or('?')),
    });
    let result = program.iter().try_fold((1i64, 0i64), |(top, below), instruction| match *instruction {
        Instruction::Push(value) => Ok((value.into(), top)),
        Instruction::Scale { factor, offset } => Ok((top.checked_mul(factor.into()).ok_or(1u32)? ^ offset, below)),
        Instruction::Add => Ok((top.saturating_add(below), below)),
        Instruction::Test(None, character) => Err(character.len_utf8() as u32),
        Instruction::Test(Some(divisor), _) => Ok((top.rem_euclid(divisor.get().into()), below)),
    });
    result.map_or_else(|code| code, |(top, _)| top as u32) ^ u32::from(program[0] == program[1])
}

pub fn multiply_wide_integers(seed: u32) -> u32 {
    let [a, b, c, d] = generate_values(seed).map(u128::from);
    let (number, modulus) = (a << 96 | b << 64 | c << 32 | d, (d << 40) + 7);
    let signed = (number as i128 >> (seed % 128)) / -(c as i128 + 1);
    let results = [number.wrapping_pow(3) % modulus, signed as u128, number.swap_bytes(), (number as f64) as u128];
    let (product, has_overflowed) = number.overflowing_mul(u128::from(seed % 3));
    let words = results.into_iter().chain([product]).map(|it| (it >> 70) as u32 ^ it as u32);
    compute_checksum(words.chain([has_overflowed.into(), number.leading_zeros(), (a as u32).isqrt(), number.ilog10()]))
}

pub fn call_float_methods(seed: u32) -> u32 {
    let [x, y] = generate_values(seed).map(|word| (word >> 12) as f32 / 1024.0 - 500.0);
    let floats =
        [x.abs().max(y), x.clamp(-100.0, 100.0), x.signum(), y.copysign(x), x % 7.5, x.midpoint(y), x.next_up()];
    let integers = [x as u8 as u32, (x * 1e8) as i32 as u32, x.total_cmp(&y) as u32, (x / 0.0).classify() as u32];
    compute_checksum(floats.map(f32::to_bits).into_iter().chain(integers))
}

trait Shape {
    fn compute_area(&self) -> u32;

    fn scale(&mut self, _factor: u32) {}
}

struct Square(u32);
struct Rectangle([u16; 2]);

impl Shape for Square {
    fn compute_area(&self) -> u32 {
        self.0 * self.0
    }

    fn scale(&mut self, factor: u32) {
        self.0 *= factor;
    }
}

impl Shape for Rectangle {
    fn compute_area(&self) -> u32 {
        self.0.iter().map(|&side| u32::from(side)).product()
    }
}

pub fn call_trait_objects(seed: u32) -> u32 {
    let (mut square, mut rectangle) = (Square(seed), Rectangle([seed as u16, 3]));
    let shapes: [&mut dyn Shape; 2] = [&mut square, &mut rectangle];
    shapes[seed as usize % 2].scale(5);
    let closures: [&dyn Fn(u32) -> u32; 2] = [&|area| area + seed, &u32::reverse_bits];
    let transform = closures[seed as usize / 2 % 2];
    compute_checksum(shapes.iter().map(|shape| transform(shape.compute_area()) + size_of_val(&**shape) as u32 % 2))
}

struct CountOnDrop<'c>(&'c core::cell::Cell<u32>, u32);

impl Drop for CountOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() * 3 + self.1);
    }
}

pub fn drop_guards(seed: u32) -> u32 {
    static WORDS: [&str; 3] = ["one", "twö", "thrée"];
    let count = core::cell::Cell::new(0);
    for index in 0..seed % 4 {
        let _guard = CountOnDrop(&count, index);
        let word = WORDS[(seed + index) as usize % WORDS.len()];
        let _inner = word.starts_with("tw").then(|| CountOnDrop(&count, word.chars().map(u32::from).sum()));
    }
    count.get()
}

pub fn update_atomics(seed: u32) -> u32 {
    static TOTAL: AtomicU32 = AtomicU32::new(0);
    static FLAGS: [AtomicU8; 16] = [const { AtomicU8::new(0) }; 16];
    TOTAL.fetch_max(seed, Ordering::AcqRel);
    let flag = &FLAGS[seed as usize];
    flag.store(seed as u8, Ordering::Release);
    flag.fetch_add(250, Ordering::Relaxed);
    let exchanged = flag.compare_exchange(0, 9, Ordering::SeqCst, Ordering::Acquire).is_ok();
    u32::from(flag.swap(0, Ordering::SeqCst)) << 2
        | u32::from(exchanged) << 1
        | u32::from(TOTAL.load(Ordering::Acquire) >= seed)
}
