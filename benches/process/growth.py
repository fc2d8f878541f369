"""Time and memory of each shape at the sizes N and 10 N, and the peak of each under `--memory-limit`."""

import hashlib
import inspect
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from context import Context
from shapes import SHAPES
from tables import format_duration, format_size, format_table, format_verdict
from timing import MIB, Command, CommandError, check_success, measure_peak

SIZE_FACTOR, MAX_TIME_RATIO = 10, 12
MIN_GROWTH_RUN_COUNT = 3
# A job must succeed under a limit of this multiple of its peak without a limit.
ACCEPTED_LIMIT_RATIO = 1.3
# Under these multiples of its peak, a job may fail, but must stay within the limit.
TIGHT_LIMIT_RATIOS = (0.3, 0.6, 0.9)
# The process needs most of this before it reads any input.
MIN_LIMIT_BYTES = 8 * MIB
ESTIMATE_FLAG = "--estimate-memory"


def generate_files(context: Context, name: str, size: int, input_format: str) -> list[Path]:
    """Returns the modules of a shape. They are cached under the hash of the generator's source."""
    shape = SHAPES[name]
    digest = hashlib.sha256(inspect.getsource(shape.generate_lines).encode()).hexdigest()[:8]
    directory = context.workload_directory / "growth" / f"{name}-{size}-{input_format}-{digest}"
    if not directory.exists():
        partial_directory = directory.with_suffix(".partial")
        shutil.rmtree(partial_directory, ignore_errors=True)
        partial_directory.mkdir(parents=True)
        for index, text in enumerate(shape.generate_modules(size)):
            path = partial_directory / f"{index:04}"
            if input_format == "text":
                path.with_suffix(".ll").write_text(text)
            else:
                command = ["llvm-as-22", "--disable-verify", "-o", f"{path}.bc"]
                subprocess.run(command, input=text.encode(), check=True)
        partial_directory.rename(directory)
    return sorted(directory.iterdir())


def create_shape_command(context: Context, name: str, size: int, input_format: str, *flags: str) -> Command:
    first, *others = generate_files(context, name, size, input_format)
    prefix = "--library=" if SHAPES[name].has_libraries else ""
    inputs: list[str | Path] = [first, *(f"{prefix}{path}" for path in others)]
    return context.create_command(context.spirant, *inputs, *SHAPES[name].flags, *flags)


def measure_growth(context: Context, names: Iterable[str]) -> str:
    rows = []
    for name in names:
        print(f"growth: {name}", file=sys.stderr)
        size = SHAPES[name].size
        for input_format in SHAPES[name].formats:
            commands = [create_shape_command(context, name, n, input_format) for n in (size, SIZE_FACTOR * size)]
            small, large = context.create_timer(0.3, MIN_GROWTH_RUN_COUNT).measure_commands(commands)
            ratio = large.seconds / small.seconds
            times = [format_duration(small.seconds), format_duration(large.seconds), f"{ratio:.1f}"]
            peaks = [format_size(small.peak_bytes), format_size(large.peak_bytes)]
            rows.append([name, f"{size:,}", input_format, *times, *peaks, format_verdict(ratio <= MAX_TIME_RATIO)])
    times = ["time at N", f"at {SIZE_FACTOR} N", "ratio"]
    peaks = ["peak at N", f"at {SIZE_FACTOR} N"]
    return format_table(["shape", "N", "format", *times, *peaks, f"ratio ≤ {MAX_TIME_RATIO}"], rows)


def find_limit_violations(context: Context, name: str, input_format: str) -> list[str]:
    """Runs a shape at 10 N under several limits, and describes each violation."""
    size = SIZE_FACTOR * SHAPES[name].size
    unlimited = create_shape_command(context, name, size, input_format, "-j1")
    execution, unlimited_peak = measure_peak(unlimited)
    check_success(unlimited, execution)
    expected_output = context.output.read_bytes()
    accepted_limit = int(ACCEPTED_LIMIT_RATIO * unlimited_peak)
    tight_limits = [int(ratio * unlimited_peak) for ratio in TIGHT_LIMIT_RATIOS]
    violations = []
    jobs: list[tuple[int, list[str]]] = [(accepted_limit, [])]
    # `--estimate-memory` selects the libraries' default accounting, which is conservative.
    jobs += [(limit, flags) for limit in tight_limits if limit >= MIN_LIMIT_BYTES for flags in ([], [ESTIMATE_FLAG])]
    for limit, flags in jobs:
        command = create_shape_command(context, name, size, input_format, "-j4", f"--memory-limit={limit}", *flags)
        execution, peak = measure_peak(command)
        job = f"{name} ({input_format}, peak {format_size(unlimited_peak)}) under a limit of {format_size(limit)}"
        job = " ".join([job, *flags])
        if peak > limit:
            violations.append(f"{job}: the peak is {format_size(peak)}, with exit status {execution.exit_status}")
        if execution.exit_status == 0:
            if context.output.read_bytes() != expected_output:
                violations.append(f"{job}: the output differs from the output without a limit")
        elif limit == accepted_limit or "memory limit" not in execution.log:
            violations.append(f"{job}: exit status {execution.exit_status}: {execution.log.strip()[:300]}")
    return violations


def check_memory_limits(context: Context, names: Iterable[str]) -> str:
    jobs = [(name, input_format) for name in names for input_format in SHAPES[name].formats]
    violation_count = 0
    for name, input_format in jobs:
        print(f"memory-limit: {name} ({input_format})", file=sys.stderr)
        for violation in find_limit_violations(context, name, input_format):
            print(violation, file=sys.stderr)
            violation_count += 1
    if violation_count:
        raise CommandError(f"expected no violation of a memory limit, found {violation_count}")
    return f"All {len(jobs)} inputs stay within each limit, and translate at {ACCEPTED_LIMIT_RATIO} times their peak."
