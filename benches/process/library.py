"""Runs the benchmarks that are written in Rust, and formats their results."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from context import ROOT, Context
from tables import format_duration, format_size, format_table, format_verdict
from timing import CommandError

# The maximum time of a benchmark in seconds, by its criterion id.
TARGETS = {"small/Rust": 100e-6, "small/C": 100e-6}
# The workloads that benches/library/main.rs translates through both APIs.
REAL_WORKLOADS = ["standard-library.bc", "hashcat.bc"]


def run_criterion() -> tuple[dict[str, float], str]:
    """Returns the median seconds by criterion id, and the table of allocations."""
    with tempfile.TemporaryDirectory() as directory:
        command = ["cargo", "bench", "--package", "spirant-benches", "--bench", "library"]
        environment = os.environ | {"CRITERION_HOME": directory}
        subprocess.run(command, cwd=ROOT, env=environment, stdout=sys.stderr, check=True)
        medians = {}
        for results in sorted(Path(directory).glob("*/*/new")):
            name = json.loads((results / "benchmark.json").read_text())["full_id"]
            medians[name] = json.loads((results / "estimates.json").read_text())["median"]["point_estimate"] / 1e9
        return medians, (Path(directory) / "allocations.md").read_text().strip()


def measure_real_workload(context: Context, name: str, medians: dict[str, float]) -> list[str]:
    timer, command = context.create_timer(3), context.create_spirant_command(name)
    try:
        actual, peer = timer.measure_commands([command, context.create_peer_command(name)])
        peer_cells = [format_duration(peer.seconds), format_size(peer.peak_bytes)]
    except CommandError as error:
        print(error, file=sys.stderr)
        (actual,), peer_cells = timer.measure_commands([command]), ["error", ""]
    api_cells = [format_duration(medians[f"{name}/{api}"]) for api in ("Rust", "C")]
    return [f"`{name}`", format_duration(actual.seconds), format_size(actual.peak_bytes), *api_cells, *peer_cells]


def measure_interfaces(context: Context) -> dict[str, str]:
    """Returns the tables of the real workloads, the small kernel and the allocations, by their names in the manual."""
    for name in REAL_WORKLOADS:
        context.get_workload(name)
    medians, allocations = run_criterion()
    real_rows = [measure_real_workload(context, name, medians) for name in REAL_WORKLOADS]
    small_rows = []
    for name, seconds in medians.items():
        if name.startswith("small/"):
            maximum = TARGETS.get(name)
            target = f"≤ {format_duration(maximum)}: {format_verdict(seconds <= maximum)}" if maximum else ""
            small_rows.append([name.removeprefix("small/"), format_duration(seconds), target])
    return {
        "real": format_table(["input", "command", "peak", "Rust API", "C API", context.peer.name, "peak"], real_rows),
        "small": format_table(["interface", "time", "target met"], small_rows),
        "allocations": allocations,
    }


def measure_quality(context: Context) -> str:
    """The driver does nearly all of the work, so the harness is built without optimization."""
    command = ["cargo", "run", "--quiet", "--package", "spirv-tests", "--bin", "quality"]
    report = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    formatters = {"bytes": "{:,.0f}".format, "build": format_duration, "run": format_duration}
    rows = []
    for module in report["modules"]:
        row = [module["name"]]
        for metric, format_value in formatters.items():
            actual, baseline = module[metric] or (0, 0)
            row += [format_value(actual), f"{actual / baseline:.2f}"] if baseline else ["", ""]
        rows.append(row)
    header = ["module", "bytes", "ratio", "driver's build", "ratio", "kernel's run", "ratio"]
    legend = f"Each ratio is spirant's figure over {context.peer.name}'s. The runtime is {report['device']}."
    return f"{format_table(header, rows)}\n\n{legend}"
