"""Formatting of aligned Markdown tables, and their insertion into the manual."""

import re
from collections.abc import Sequence
from pathlib import Path

from timing import MIB


def format_duration(seconds: float) -> str:
    if seconds < 5e-4:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.{2 if seconds < 0.01 else 1}f} ms"


def format_size(count: int) -> str:
    return f"{count / MIB:,.1f} MiB" if count >= MIB / 2 else f"{count / 1024:.1f} KiB"


def format_verdict(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def replace_section(page: Path, name: str, text: str) -> None:
    """Replaces the text between <!-- name --> and <!-- /name -->."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    new, count = re.subn(f"{start}.*?{end}", lambda _: f"{start}\n\n{text}\n\n{end}", page.read_text(), flags=re.DOTALL)
    if count != 1:
        raise SystemExit(f"{page}: expected 1 section from {start} to {end}, found {count}")
    page.write_text(new)
