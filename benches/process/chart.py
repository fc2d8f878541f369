"""Draws peak memory against input size, on logarithmic axes, as SVG."""

import math
from html import escape

from peers import Series
from tables import format_size

WIDTH, HEIGHT = 760, 420
LEFT, RIGHT, TOP, BOTTOM = 84, 620, 44, 364
# Distinguishable with every kind of color vision deficiency.
COLORS = ["#d55e00", "#7f7f7f", "#0072b2"]


class Axis:
    """Maps byte counts to pixels, between the powers of four that enclose the values."""

    def __init__(self, values: list[int], start: int, end: int) -> None:
        self.low, self.high = math.floor(math.log(min(values), 4)), math.ceil(math.log(max(values), 4))
        self.start, self.end = start, end

    def to_pixel(self, value: int) -> float:
        return round(self.start + (math.log(value, 4) - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def get_ticks(self) -> list[tuple[float, str]]:
        powers = range(self.low, self.high + 1)
        return [(self.to_pixel(4**n), f"{4 ** (n % 5)} {['B', 'KiB', 'MiB', 'GiB'][n // 5]}") for n in powers]


def format_label(x: float, y: float, label: str, anchor: str = "middle", color: str = "#222") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{color}">{escape(label)}</text>'


def draw_chart(series: Series) -> str:
    points = [point for line in series.values() for point in line]
    x_axis, y_axis = Axis([x for x, _ in points], LEFT, RIGHT), Axis([y for _, y in points], BOTTOM, TOP)
    parts = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        format_label(LEFT, TOP - 20, "Peak resident memory, on parts and multiples of libclc", "start"),
        format_label((LEFT + RIGHT) / 2, BOTTOM + 42, "Size of the bitcode"),
    ]
    for x, label in x_axis.get_ticks():
        parts += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>', format_label(x, BOTTOM + 20, label)]
    for y, label in y_axis.get_ticks():
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e4e4e4"/>', format_label(LEFT - 8, y + 4, label, "end")]
    for (name, line), color in zip(series.items(), COLORS, strict=True):
        pixels = [(x_axis.to_pixel(x), y_axis.to_pixel(y)) for x, y in line]
        path = " ".join(f"{x},{y}" for x, y in pixels)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3.5" fill="{color}"/>' for x, y in pixels]
        x, y = pixels[-1]
        parts.append(format_label(x + 10, y + 4, f"{name}: {format_size(line[-1][1])}", "start", color))
    font = 'font-family="sans-serif" font-size="13"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {font}>'
    return "\n".join([head, *parts, "</svg>\n"])
