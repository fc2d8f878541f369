"""The performance targets, each with its current measurement."""

import contextlib
import os
import sys
from collections.abc import Iterator

from context import Context
from growth import create_shape_command
from tables import format_duration, format_size, format_table, format_verdict
from timing import MIB, Command, CommandError, count_instructions, measure_once

MAX_LIBCLC_INSTRUCTIONS = 90_000_000
MAX_LIBCLC_MIB = 8
# By Amdahl's law, the serial fraction that gives a speed-up of 8 on 16 cores.
MAX_SERIAL_FRACTION = 1 / 15
# The description, shape, size, format and maximum peak in MiB.
MEMORY_TARGETS = [
    ("one function of a million instructions", "instructions-in-one-function", 1_000_000, "bitcode", 80),
    ("20,000 groups of illegal operations", "illegal-operations", 20_000, "bitcode", 70),
    ("400 input files, under `ulimit -n 256`", "input-files", 400, "text", 16),
    ("a constant table of 64 MiB", "byte-table", 64 * MIB, "bitcode", 192),
]


@contextlib.contextmanager
def restrict_to_two_cores() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def compare_commands(
    context: Context, job: str, commands: list[Command], baseline_name: str, min_speedup: float, max_mib: int = 0
) -> list[str]:
    """Returns the row for `commands`: spirant's, then the baseline's."""
    print(f"targets: {job}", file=sys.stderr)
    actual, baseline = context.create_timer(3).measure_commands(commands)
    speedup = baseline.seconds / actual.seconds
    target = f"≥ {min_speedup:.3g}×: {format_verdict(speedup >= min_speedup)}"
    if max_mib:
        target += f", ≤ {max_mib} MiB: {format_verdict(actual.peak_bytes <= max_mib * MIB)}"
    spirant, other = ([format_duration(side.seconds), format_size(side.peak_bytes)] for side in (actual, baseline))
    return [job, *spirant, baseline_name, *other, f"{speedup:.1f}×", target]


def measure_speed(context: Context) -> str:
    spirant, peer, peer_name = context.create_spirant_command, context.create_peer_command, context.peer.name
    libclc, caller, text, optimized = map(
        context.get_workload, ("libclc.bc", "calls-libclc.bc", "libclc.ll", "libclc-o3.bc")
    )
    assemble = context.create_command("llvm-as-22", text)
    parse = Command(("opt-22", "-disable-output", "-disable-verify", optimized))
    link = context.create_command("llvm-link-22", caller, libclc, "--only-needed")
    jobs = [
        ("libclc.bc", [], peer("libclc.bc"), peer_name, 40, MAX_LIBCLC_MIB),
        ("libclc-g.bc", [], peer("libclc-g.bc"), peer_name, 25, 0),
        ("libclc.ll", [], assemble, "llvm-as-22, assembling only", 12, 0),
        ("libclc-o3.bc", [], parse, "opt-22, parsing only", 9, 0),
        ("small.bc", [], peer("small.bc"), peer_name, 15, 0),
        ("calls-libclc.bc", [f"--library={libclc}"], link, "llvm-link-22, linking only", 8, 0),
    ]
    with restrict_to_two_cores():
        rows = [
            compare_commands(
                context, f"`{name}{' --library' * len(flags)}`", [spirant(name, *flags), baseline], label, speedup, mib
            )
            for name, flags, baseline, label, speedup, mib in jobs
        ]
    core_count = len(os.sched_getaffinity(0))
    min_speedup = 1 / (MAX_SERIAL_FRACTION + (1 - MAX_SERIAL_FRACTION) / core_count)
    commands = [spirant("libclc-x30.bc", f"-j{thread_count}") for thread_count in (core_count, 1)]
    rows.append(compare_commands(context, f"`libclc-x30.bc -j{core_count}`", commands, "spirant -j1", min_speedup))
    return format_table(["job", "time", "peak", "baseline", "time", "peak", "speed-up", "target met"], rows)


def measure_counts(context: Context) -> str:
    """Returns the table of the targets that do not depend on the machine's speed."""
    count = count_instructions(context.create_spirant_command("libclc.bc", "-j1"))
    target = f"≤ {MAX_LIBCLC_INSTRUCTIONS / 1e6:.0f} M: {format_verdict(count <= MAX_LIBCLC_INSTRUCTIONS)}"
    rows = [["`libclc.bc -j1`", "machine instructions", f"{count / 1e6:.1f} M", target]]
    for job, shape, size, input_format, max_mib in MEMORY_TARGETS:
        print(f"targets: {job}", file=sys.stderr)
        command = create_shape_command(context, shape, size, input_format).with_prefix("prlimit", "--nofile=256")
        try:
            with restrict_to_two_cores():
                peak_bytes = measure_once(command).peak_bytes
            result, is_met = format_size(peak_bytes), peak_bytes <= max_mib * MIB
        except CommandError as error:
            print(error, file=sys.stderr)
            result, is_met = "error", False
        rows.append([job, "peak", result, f"≤ {max_mib} MiB: {format_verdict(is_met)}"])
    return format_table(["job", "metric", "measured", "target met"], rows)


def measure_targets(context: Context) -> str:
    return f"{measure_speed(context)}\n\n{measure_counts(context)}"
