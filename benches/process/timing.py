"""Timing of whole processes. Compared commands are interleaved, so that changes in load affect them equally."""

import contextlib
import functools
import os
import re
import shlex
import shutil
import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
# A command that takes longer than this runs once.
SINGLE_RUN_SECONDS = 2.0
MIN_RUN_COUNT, MAX_RUN_COUNT = 9, 51
TIMEOUT_SECONDS = 600
ENVIRONMENT = dict(os.environb)


class CommandError(Exception):
    """A command exited with a non-zero status."""


@dataclass(frozen=True)
class Command:
    arguments: tuple[str | Path, ...]
    # The file that the command writes. It is removed before each run, outside the timed interval.
    output: Path | None = None
    # A file to send to standard input through a pipe.
    stdin: Path | None = None

    def with_prefix(self, *prefix: str | Path) -> "Command":
        return Command((*prefix, *self.arguments), self.output, self.stdin)


@dataclass(frozen=True)
class Measurement:
    """The median time and the peak resident set size of a command."""

    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Execution:
    seconds: float
    exit_status: int
    # The start of standard output and standard error.
    log: str


@dataclass(frozen=True)
class Timer:
    """Repeats each command for about `seconds`, and at least `min_run_count` times."""

    seconds: float
    min_run_count: int

    def measure_commands(self, commands: Sequence[Command]) -> list[Measurement]:
        warm_ups = [measure_once(command) for command in commands]
        run_counts = [self.get_run_count(warm_up) for warm_up in warm_ups]
        samples: list[list[float]] = [[] for _ in commands]
        for round_index in range(MAX_RUN_COUNT):
            for command, run_count, times in zip(commands, run_counts, samples):
                # Distributes the command's runs evenly over the rounds.
                if len(times) * MAX_RUN_COUNT < run_count * (round_index + 1):
                    times.append(check_success(command, execute_command(command)).seconds)
        return [
            Measurement(statistics.median(times or [warm_up.seconds]), warm_up.peak_bytes)
            for warm_up, times in zip(warm_ups, samples)
        ]

    def get_run_count(self, warm_up: Measurement) -> int:
        if warm_up.seconds > SINGLE_RUN_SECONDS:
            return 0
        return max(self.min_run_count, min(MAX_RUN_COUNT, int(self.seconds / warm_up.seconds)))


def execute_command(command: Command) -> Execution:
    """Runs `command` through `posix_spawn`: the overhead of `subprocess` would distort a time of a millisecond."""
    arguments = [str(argument) for argument in command.arguments]
    input_bytes = command.stdin.read_bytes() if command.stdin else b""
    if command.output:
        command.output.unlink(missing_ok=True)
    read_end, write_end = os.pipe()
    with tempfile.TemporaryFile() as log:
        sources = [read_end, log.fileno(), log.fileno()]
        redirections = [(os.POSIX_SPAWN_DUP2, source, descriptor) for descriptor, source in enumerate(sources)]
        start = time.perf_counter()
        child = os.posix_spawn(find_program(arguments[0]), arguments, ENVIRONMENT, file_actions=redirections)
        os.close(read_end)
        with contextlib.suppress(BrokenPipeError), open(write_end, "wb") as pipe:
            pipe.write(input_bytes)
        _, status = os.waitpid(child, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        return Execution(seconds, os.waitstatus_to_exitcode(status), log.read(4000).decode(errors="replace"))


def check_success(command: Command, execution: Execution) -> Execution:
    if execution.exit_status:
        command_line = shlex.join(map(str, command.arguments))[:500]
        raise CommandError(f"{command_line} exited with status {execution.exit_status}:\n{execution.log}")
    return execution


@functools.cache
def find_program(program: str) -> str:
    if path := shutil.which(program):
        return path
    raise SystemExit(f"{program} is not on PATH: run scripts/setup.sh")


def measure_peak(command: Command) -> tuple[Execution, int]:
    """Returns the peak resident set size in bytes, from GNU time: a direct child would inherit this process's peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        prefix = ("time", "--quiet", "--format=%M", "--output", report.name, "timeout", str(TIMEOUT_SECONDS))
        return execute_command(command.with_prefix(*prefix)), int(report.read()) << 10


def measure_once(command: Command) -> Measurement:
    execution, peak_bytes = measure_peak(command)
    return Measurement(check_success(command, execution).seconds, peak_bytes)


def count_instructions(command: Command) -> int:
    """Returns the number of machine instructions that `command` executes, from callgrind."""
    profiled = command.with_prefix("valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null")
    log = check_success(profiled, execute_command(profiled)).log
    if match := re.search(r"Collected : (\d+)", log):
        return int(match[1])
    raise CommandError(f"expected `Collected : N` in the output of callgrind, found:\n{log}")
