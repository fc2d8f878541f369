#!/usr/bin/env python3
"""Write crates/spirant-math/src/constants.rs to standard output. Requires mpmath.

Each polynomial is a weighted minimax fit of the lowest degree that meets its tolerance. Coefficients are rounded in
ascending order, and a least-squares correction of the remaining ones compensates for each rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath as mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

Real = Any
Function = Callable[[Real], Real]
# An argument, the target value and the weight.
Sample = tuple[Real, Real, Real]

mp.mp.prec = 320
PRECISIONS = {"single": 24, "double": 53}
GRID_POINT_COUNT = 200
MAX_EXCHANGE_COUNT = 6
MAX_ROUNDING_GROWTH = 3


@dataclass(frozen=True)
class Approximation:
    """A polynomial `P` for `target` on `low..high`. `weight` converts its error to the result's relative error."""

    name: str
    description: str
    target: Function
    weight: Function
    low: Real
    high: Real
    # In units of 2^-precision.
    tolerance: float = 0.3


def list_approximations(precision: int) -> list[Approximation]:
    """Return the polynomials of the format with `precision` significand bits."""

    def approximate_odd(name: str, function: Function, high: Real, tolerance: float = 0.3) -> Approximation:
        return Approximation(
            name.upper(),
            f"`{name}(x) = x + x^3 P(x^2)` for `|x| <= {mp.nstr(mp.mpf(high), 3)}`",
            lambda s: (function(mp.sqrt(s)) / mp.sqrt(s) - 1) / s,
            lambda s: s * mp.sqrt(s) / function(mp.sqrt(s)),
            0,
            high**2,
            tolerance,
        )

    def compute_scaled_erfc(q: Real) -> Real:
        x = 3 * (1 + q) / (1 - q)
        return mp.erfc(x) * mp.exp(x * x) * (x + 3)

    def compute_stirling_tail(s: Real) -> Real:
        x = 1 / mp.sqrt(s)
        return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x

    max_erfc_argument = mp.mpf(10.5 if precision == 24 else 27.5)
    return [
        approximate_odd("sin", mp.sin, 0.8),
        approximate_odd("tan", mp.tan, 0.8, 0.5),
        approximate_odd("asin", mp.asin, 0.5),
        approximate_odd("atan", mp.atan, 1, 0.4),
        approximate_odd("sinh", mp.sinh, 1),
        Approximation(
            "COS",
            "`cos(x) = 1 + x^2 P(x^2)` for `|x| <= 0.8`",
            lambda s: (mp.cos(mp.sqrt(s)) - 1) / s,
            lambda s: s / mp.cos(mp.sqrt(s)),
            0,
            0.64,
        ),
        Approximation(
            "EXP",
            "`exp(x) = 1 + x + x^2 P(x)` for `|x| <= 0.347`",
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.expm1(x),
            -0.347,
            0.347,
        ),
        Approximation(
            "LOG",
            "`log(1 + x) = x + x^2 P(x)` for `-0.293 <= x <= 0.415`",
            lambda x: (mp.log1p(x) - x) / x**2,
            lambda x: x**2 / mp.log1p(x),
            -0.293,
            0.415,
        ),
        Approximation(
            "ATANH",
            "`2 atanh(x) = 2 x + x^3 (2/3 + x^2 P(x^2))` for `|x| <= 0.172`, with extra precision",
            lambda s: ((2 * mp.atanh(mp.sqrt(s)) / mp.sqrt(s) - 2) / s - mp.mpf(2) / 3) / s,
            lambda s: s * s / 2,
            0,
            0.172**2,
            0.002 if precision == 24 else 0.0003,
        ),
        Approximation(
            "CBRT",
            "`cbrt(x) = P(x)` for `1 <= x <= 2`, to 15 bits",
            mp.cbrt,
            lambda x: 1 / mp.cbrt(x),
            1,
            2,
            2.0 ** (precision - 15),
        ),
        Approximation(
            "ERF",
            "`erf(x) = x + x P(x^2)` for `|x| <= 1`",
            lambda s: mp.erf(mp.sqrt(s)) / mp.sqrt(s) - 1,
            lambda s: mp.sqrt(s) / mp.erf(mp.sqrt(s)),
            0,
            1,
            1,
        ),
        Approximation(
            "ERFC",
            f"`erfc(x) = exp(-x^2) P((x - 3) / (x + 3)) / (x + 3)` for `0 <= x <= {max_erfc_argument}`",
            compute_scaled_erfc,
            lambda q: 1 / compute_scaled_erfc(q),
            -1,
            (max_erfc_argument - 3) / (max_erfc_argument + 3),
            1.5,
        ),
        Approximation(
            "RECIPROCAL_GAMMA",
            "`1 / gamma(1 + x) = 1 + x P(x)` for `|x| <= 0.5`",
            lambda x: (mp.rgamma(1 + x) - 1) / x,
            lambda _: 1,
            -0.5,
            0.5,
            0.5,
        ),
        Approximation(
            "STIRLING",
            "`lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x` for `x >= 10`",
            compute_stirling_tail,
            mp.sqrt,
            0,
            0.01,
        ),
    ]


def round_to_precision(value: Real, precision: int) -> Real:
    """Round `value` to nearest, with `precision` significand bits."""
    with mp.workprec(precision):
        return +value


def compute_errors(samples: list[Sample], coefficients: list[Real]) -> list[Real]:
    """Return the weighted error of the polynomial at each sample."""
    return [(mp.polyval(coefficients[::-1], x) - target) * abs(weight) for x, target, weight in samples]


def run_remez(samples: list[Sample], count: int) -> tuple[list[Real], Real]:
    """Fit `count` coefficients to `samples`. Return them and the largest error."""
    size = count + 1
    nodes = [(2 * index + 1) * len(samples) // (2 * size) for index in range(size)]
    fits = []
    for _ in range(MAX_EXCHANGE_COUNT):
        rows = [
            [samples[node][0] ** power for power in range(count)] + [(-1) ** index / abs(samples[node][2])]
            for index, node in enumerate(nodes)
        ]
        coefficients = list(mp.lu_solve(rows, [samples[node][1] for node in nodes]))[:-1]
        errors = compute_errors(samples, coefficients)
        fits.append((coefficients, max(map(abs, errors))))
        extrema = [0]
        for index, error in enumerate(errors):
            if (error > 0) != (errors[extrema[-1]] > 0):
                extrema.append(index)
            elif abs(error) > abs(errors[extrema[-1]]):
                extrema[-1] = index
        while len(extrema) > size:
            extrema.pop(0 if abs(errors[extrema[0]]) < abs(errors[extrema[-1]]) else -1)
        if len(extrema) < size or extrema == nodes:
            break
        nodes = extrema
    return min(fits, key=lambda fit: fit[1])


def fit_polynomial(approximation: Approximation, precision: int) -> list[Real]:
    """Return the rounded coefficients, in ascending order."""
    low, high = mp.mpf(approximation.low), mp.mpf(approximation.high)
    angles = [(index + 0.5) / GRID_POINT_COUNT for index in range(GRID_POINT_COUNT)]
    grid = [(low + high) / 2 - (high - low) / 2 * mp.cospi(angle) for angle in angles]
    samples = [(x, approximation.target(x), approximation.weight(x)) for x in grid]
    tolerance = mp.ldexp(approximation.tolerance, -precision)
    count = 1
    while (fit := run_remez(samples, count))[1] > tolerance:
        count += 1
    coefficients = fit[0]
    moments = [mp.fsum(weight**2 * x**power for x, _, weight in samples) for power in range(2 * count)]
    for power in range(count):
        rounded = round_to_precision(coefficients[power], precision)
        change, coefficients[power] = rounded - coefficients[power], rounded
        if remaining := range(power + 1, count):
            matrix = [[moments[row + column] for column in remaining] for row in remaining]
            corrections = mp.lu_solve(matrix, [-change * moments[row + power] for row in remaining])
            for index, correction in zip(remaining, corrections, strict=True):
                coefficients[index] += correction
    error = max(map(abs, compute_errors(samples, coefficients)))
    if error > MAX_ROUNDING_GROWTH * tolerance:
        raise ArithmeticError(f"{approximation.name}: expected an error near {tolerance}, found {error}")
    return coefficients


def split_constant(value: Real, precisions: list[int]) -> list[Real]:
    """Return terms with the given `precisions`, whose sum approximates `value`."""
    terms: list[Real] = []
    for precision in precisions:
        terms.append(round_to_precision(value - sum(terms), precision))
    return terms


def print_constant(name: str, description: str, get_terms: Callable[[int], list[Real]]) -> None:
    """Print a `Terms` constant. `get_terms` receives the precision of each format."""
    print(f"\n/// {description}.\npub const {name}: Terms = Terms {{")
    for field, precision in PRECISIONS.items():
        print(f"    {field}: &[{', '.join(repr(float(term)) for term in get_terms(precision))}],")
    print("};")


def print_polynomial(index: int) -> None:
    """Print the polynomial at `index` of `list_approximations`."""
    double = list_approximations(PRECISIONS["double"])[index]
    print_constant(double.name, double.description, lambda bits: fit_polynomial(list_approximations(bits)[index], bits))


def main() -> None:
    """Print the module."""
    print("//! Generated by `scripts/generate_math_constants.py | rustfmt`. Polynomials are in ascending order.\n")
    print("#![allow(clippy::approx_constant)]\n\nuse crate::float::Terms;")
    for index in range(len(list_approximations(PRECISIONS["double"]))):
        print_polynomial(index)
    short = "as a sum whose first term has an exact product with any exponent"
    print_constant("LN_2", f"`log(2)`, {short}", lambda bits: split_constant(mp.ln2, [bits - 11, bits]))
    print_constant("LOG10_2", f"`log10(2)`, {short}", lambda bits: split_constant(mp.log10(2), [bits - 11, bits]))
    print_constant("HALF_PI", "`pi / 2`, as a sum", lambda bits: split_constant(mp.pi / 2, [bits] * 3))
    print_constant("TWO_THIRDS", "`2 / 3`, as a sum", lambda bits: split_constant(mp.mpf(2) / 3, [bits] * 2))
    half_log = mp.log(2 * mp.pi) / 2
    print_constant("HALF_LN_TAU", "`log(2 pi) / 2`, as a sum", lambda bits: split_constant(half_log, [bits] * 2))
    word_count = 20
    with mp.workprec(64 * (word_count + 1)):
        fraction = int(mp.ldexp(2 / mp.pi, 64 * (word_count - 1)))
        quarter_pi = int(mp.ldexp(mp.pi, 62))
    words = [f"{fraction >> 64 * index & (1 << 64) - 1:#018x}" for index in reversed(range(word_count))]
    print("\n/// `2 / pi` in fixed point, most significant word first. The first word is the integral part.")
    print(f"pub const TWO_OVER_PI: [u64; {word_count}] = [{', '.join(words)}];")
    print(f"\n/// `pi / 4 * 2^64`.\npub const QUARTER_PI: u64 = {quarter_pi:#x};")


if __name__ == "__main__":
    main()
