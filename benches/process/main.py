"""Runs spirant's benchmarks and prints their tables. Start it through scripts/bench.sh."""

import argparse
import os
import platform
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chart
import function_order
import growth
import library
import peers
import tables
import targets
from context import ROOT, Context
from shapes import SHAPES
from timing import CommandError

SECTIONS = ["targets", "peers", "library", "growth", "memory-limit", "quality"]
# This section takes minutes and 13 GiB, so `all` excludes it.
LLC_SECTION = "llc"
# This section rewrites a source file and has no table, so `all` excludes it.
ORDER_SECTION = "function-order"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh", description="Runs spirant's benchmarks.")
    choices = [*SECTIONS, LLC_SECTION, ORDER_SECTION, "all"]
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(choices)}; default: targets")
    parser.add_argument("--shape", action="append", choices=SHAPES, metavar="NAME", help="use only this shape")
    parser.add_argument("--effort", type=float, default=1, metavar="X", help="repeat each command X times as long")
    parser.add_argument("--update-docs", action="store_true", help="write the results into docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(choices):
        parser.error(f"SECTION: expected one of {', '.join(choices)}, found {', '.join(sorted(unknown))}")
    if options.shape and options.update_docs:
        parser.error("--shape cannot be combined with --update-docs")
    requested = options.sections or ["targets"]
    options.sections = [section for name in requested for section in (SECTIONS if name == "all" else [name])]
    return options


def describe_machine() -> str:
    # A virtual machine's model name may not identify the processor's generation.
    match = re.search(r"cpu family\s*: (\d+).*?model name\s*: ([^\n]*)", Path("/proc/cpuinfo").read_text(), re.DOTALL)
    model = f"{match[2]} (family {match[1]})" if match else platform.machine()
    gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{len(os.sched_getaffinity(0))} cores of {model}, {gibibytes:.0f} GiB, {system}"


def run_section(section: str, options: argparse.Namespace, context: Context) -> Iterator[tuple[str, str]]:
    """Yields the tables of `section`, with their names in the manual."""
    match section:
        case "targets":
            yield section, targets.measure_targets(context)
        case "peers":
            yield section, peers.compare_with_peer(context)
            chart_path = (ROOT / "docs" if options.update_docs else context.workload_directory) / "memory.svg"
            chart_path.write_text(chart.draw_chart(peers.measure_memory_by_size(context)))
            print(f"The chart is {chart_path}.\n")
        case "llc":
            yield section, peers.measure_llc(context)
        case "function-order":
            print(function_order.write_function_order(context))
        case "library":
            yield from library.measure_interfaces(context).items()
        case "growth":
            yield section, growth.measure_growth(context, options.shape or SHAPES)
        case "memory-limit":
            yield section, growth.check_memory_limits(context, options.shape or SHAPES)
        case "quality":
            yield section, library.measure_quality(context)


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as directory:
        context = Context.from_environment(Path(directory) / "output", options.effort)
        for section in options.sections:
            for name, table in run_section(section, options, context):
                text = f"{table}\n\nFrom `scripts/bench.sh {section}`, on {describe_machine()}."
                print(f"{text}\n", flush=True)
                if options.update_docs:
                    tables.replace_section(ROOT / "docs/performance.md", name, text)


if __name__ == "__main__":
    try:
        main()
    except CommandError as error:
        raise SystemExit(str(error)) from None
