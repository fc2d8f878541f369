"""Comparisons with llvm-spirv and llc that have no target, and the points of the memory chart."""

import sys

from context import Context
from tables import format_duration, format_size, format_table
from timing import Command, measure_once

# For each tool, pairs of input size and peak resident set size in bytes.
Series = dict[str, list[tuple[int, int]]]

PARTS = ["libclc-1of16.bc", "libclc-1of6.bc", "libclc-1of3.bc"]
MULTIPLES = ["libclc.bc", "libclc-x3.bc", "libclc-x10.bc", "libclc-x30.bc"]


def create_llc_command(context: Context, name: str) -> Command:
    flags = ("-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj")
    return context.create_command("llc-22", context.get_workload(name), *flags)


def compare_with_peer(context: Context) -> str:
    spirant, peer, libclc = context.create_spirant_command, context.create_peer_command, "libclc.bc"
    piped = [
        Command((program, "-", "-o", context.output), context.output, context.get_workload(libclc))
        for program in (context.spirant, context.peer)
    ]
    jobs = {
        "`libclc.bc` through a pipe": piped,
        "`libclc.bc` to assembly": [spirant(libclc, "-S"), peer(libclc, "--spirv-text")],
        "`libclc-32.bc`": [spirant("libclc-32.bc"), peer("libclc-32.bc")],
        "`libclc-x10.bc`": [spirant("libclc-x10.bc"), peer("libclc-x10.bc")],
    }
    rows = []
    for job, commands in jobs.items():
        print(f"peers: {job}", file=sys.stderr)
        actual, baseline = context.create_timer(3).measure_commands(commands)
        cells = [[format_duration(side.seconds), format_size(side.peak_bytes)] for side in (actual, baseline)]
        rows.append([job, *cells[0], *cells[1], f"{baseline.seconds / actual.seconds:.1f}×"])
    return format_table(["job", "spirant", "peak", context.peer.name, "peak", "speed-up"], rows)


def measure_llc(context: Context) -> str:
    result = measure_once(create_llc_command(context, "libclc.bc"))
    return f"`llc-22 -O0` takes {format_duration(result.seconds)} and {format_size(result.peak_bytes)} for `libclc.bc`."


def measure_memory_by_size(context: Context) -> Series:
    print("peers: the chart", file=sys.stderr)
    tools = {
        "llc-22 -O0": {name: create_llc_command(context, name) for name in PARTS},
        context.peer.name: {name: context.create_peer_command(name) for name in PARTS + MULTIPLES},
        "spirant": {name: context.create_spirant_command(name) for name in PARTS + MULTIPLES},
    }

    def measure_point(name: str, command: Command) -> tuple[int, int]:
        return context.get_workload(name).stat().st_size, measure_once(command).peak_bytes

    return {tool: [measure_point(*run) for run in runs.items()] for tool, runs in tools.items()}
