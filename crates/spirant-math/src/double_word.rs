//! Unevaluated sums of two floats, which have about twice the precision.

use crate::float::Terms;
use crate::{Device, Float};

/// `high + low`, where `low` is at most a few ULP of `high`.
#[derive(Clone, Copy)]
pub struct DoubleWord<D: Device> {
    pub high: Float<D>,
    pub low: Float<D>,
}

impl<D: Device> DoubleWord<D> {
    #[inline]
    pub fn from_terms(terms: &Terms) -> Self {
        Self { high: terms.get(0), low: terms.get(1) }
    }

    /// The exact sum. `large` must be zero or have at least the exponent of `small`.
    #[inline]
    pub fn from_sum(large: Float<D>, small: Float<D>) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    /// The exact product.
    #[inline]
    pub fn from_product(a: Float<D>, b: Float<D>) -> Self {
        let high = a * b;
        Self { high, low: a.compute_product_error(b, high) }
    }

    /// Adds a term that is smaller than `self`, as for [`from_sum`](Self::from_sum).
    #[inline]
    pub fn add_smaller(self, other: Self) -> Self {
        let sum = Self::from_sum(self.high, other.high);
        Self { high: sum.high, low: sum.low + (self.low + other.low) }
    }

    #[inline]
    pub fn multiply(self, other: Self) -> Self {
        let product = self.multiply_by_float(other.high);
        Self { high: product.high, low: self.high.mad(other.low, product.low) }
    }

    #[inline]
    pub fn multiply_by_float(self, factor: Float<D>) -> Self {
        let product = Self::from_product(self.high, factor);
        Self { high: product.high, low: self.low.mad(factor, product.low) }
    }

    #[inline]
    pub fn negate(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}
