"""The programs, workloads and settings that all benchmark sections share."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from timing import MIN_RUN_COUNT, Command, Timer

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Context:
    spirant: Path
    peer: Path
    workload_directory: Path
    output: Path
    effort: float

    @classmethod
    def from_environment(cls, output: Path, effort: float) -> "Context":
        spirant, peer, workloads = (Path(os.environ[name]) for name in ("SPIRANT", "LLVM_SPIRV", "WORKLOADS"))
        return cls(spirant, peer, workloads, output, effort)

    def create_timer(self, seconds: float, min_run_count: int = MIN_RUN_COUNT) -> Timer:
        return Timer(seconds * self.effort, min_run_count)

    def get_workload(self, name: str) -> Path:
        """Returns the path of the workload `name`, after building it if it is missing."""
        path = self.workload_directory / name
        if not path.exists():
            subprocess.run([ROOT / "scripts/workloads.sh", name], stdout=sys.stderr, check=True)
        return path

    def create_command(self, program: str | Path, *arguments: str | Path) -> Command:
        return Command((program, *arguments, "-o", self.output), self.output)

    def create_spirant_command(self, name: str, *flags: str | Path) -> Command:
        return self.create_command(self.spirant, self.get_workload(name), *flags)

    def create_peer_command(self, name: str, *flags: str) -> Command:
        return self.create_command(self.peer, self.get_workload(name), *flags)
