#!/usr/bin/env python3
"""Compare the results and the time of CUDA kernels from nvcc with those from clang and spirant, on Vulkan.

    compare_cuda.py compile DIRECTORY   # needs clang
    compare_cuda.py run DIRECTORY       # needs nvcc, spirant and an NVIDIA GPU

Both steps need NumPy, and may run on different machines.
Each kernel is `test(out, in, size)`, and its first lines give its launch.
"""

import argparse
import ctypes
import math
import operator
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

import numpy

REPEAT_COUNT = 5
LEVELS = ("O0", "O3")
# The largest difference between two floats, as a fraction of the largest expected magnitude.
TOLERANCE = 1e-5
MICROSECONDS_PER_UNIT = {"ns": 1e-3, "µs": 1.0, "ms": 1e3, "s": 1e6}


class Kernel:
    """A source file and the launch that its directives describe."""

    def __init__(self, source: Path) -> None:
        directives = dict(re.findall(r"^// ([A-Z]+): (.*)$", source.read_text(), re.MULTILINE))
        self.source = source
        self.global_size = [int(extent) for extent in directives["GLOBAL"].split(",")]
        self.local_size = [int(extent) for extent in directives["LOCAL"].split(",")]
        self.size = int(directives["SIZE"])
        self.input_count = int(directives["INPUT"])
        self.element_type, count = directives["OUTPUT"].split()
        self.output_count = int(count)
        self.shared_bytes = int(directives.get("SHARED", 0))


class CudaDriver:
    """CUDA's driver API, with the input buffer on device 0."""

    def __init__(self, input_bytes: bytes) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        self.call("cuCtxSetCurrent", self.create_handle("cuDevicePrimaryCtxRetain", 0))
        self.input = self.create_handle("cuMemAlloc_v2", ctypes.c_size_t(len(input_bytes)))
        self.call("cuMemcpyHtoD_v2", self.input, input_bytes, ctypes.c_size_t(len(input_bytes)))
        self.events = [self.create_handle("cuEventCreate", 0) for _ in range(2)]

    def call(self, function: str, *arguments: object) -> None:
        status = getattr(self.library, function)(*arguments)
        if status != 0:
            raise RuntimeError(f"{function}: expected status 0, found {status}")

    def create_handle(self, function: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(function, ctypes.byref(handle), *arguments)
        return handle

    def run_kernel(self, kernel: Kernel, cubin: bytes) -> tuple[bytes, float]:
        """Return the output and the shortest time in microseconds."""
        function = self.create_handle("cuModuleGetFunction", self.create_handle("cuModuleLoadData", cubin), b"test")
        output_size = ctypes.c_size_t(4 * kernel.output_count)
        output = self.create_handle("cuMemAlloc_v2", output_size)
        arguments = (output, self.input, ctypes.c_int(kernel.size))
        addresses = (ctypes.c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
        grid = [*map(operator.floordiv, kernel.global_size, kernel.local_size), 1, 1][:3]
        block = [*kernel.local_size, 1, 1][:3]
        times = []
        for _ in range(REPEAT_COUNT):
            self.call("cuMemsetD8_v2", output, 0, output_size)
            self.call("cuEventRecord", self.events[0], None)
            self.call("cuLaunchKernel", function, *grid, *block, kernel.shared_bytes, None, addresses, None)
            self.call("cuEventRecord", self.events[1], None)
            self.call("cuEventSynchronize", self.events[1])
            milliseconds = ctypes.c_float()
            self.call("cuEventElapsedTime", ctypes.byref(milliseconds), *self.events)
            times.append(1e3 * milliseconds.value)
        result = ctypes.create_string_buffer(output_size.value)
        self.call("cuMemcpyDtoH_v2", result, output, output_size)
        self.call("cuMemFree_v2", output)
        return result.raw, min(times)


def compile_with_clang(directory: Path, clang: str) -> None:
    """Fill `directory` with the sources, their header and their bitcode."""
    script_directory = Path(__file__).resolve().parent
    shutil.copytree(script_directory / "cuda", directory, dirs_exist_ok=True)
    shutil.copy(script_directory.parents[1] / "examples" / "minimal_cuda.h", directory)
    flags = "--cuda-device-only --cuda-gpu-arch=sm_90 --cuda-feature=+ptx80 -nocudainc -nocudalib -c -emit-llvm"
    for source in directory.glob("*.cu"):
        for level in LEVELS:
            bitcode = source.with_suffix(f".{level}.bc")
            subprocess.run([clang, *flags.split(), f"-{level}", source, "-o", bitcode], check=True)


def compile_with_nvcc(kernel: Kernel) -> bytes:
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        subprocess.run(["nvcc", "-w", "-cubin", "-arch=native", kernel.source, "-o", cubin.name], check=True)
        return Path(cubin.name).read_bytes()


def run_with_spirant(kernel: Kernel, level: str, input_path: Path) -> tuple[bytes, float]:
    """Return the output and the shortest time in microseconds."""
    output_path, element_type = input_path.with_name("output"), kernel.element_type
    command = [os.environ.get("SPIRANT", "spirant"), "run", str(kernel.source.with_suffix(f".{level}.bc"))]
    command += ["--target-env=vulkan1.3", "--device=NVIDIA", f"--repeat={REPEAT_COUNT if level == 'O3' else 2}"]
    command += ["--global", ",".join(map(str, kernel.global_size)), "--local", ",".join(map(str, kernel.local_size))]
    command += ["--save", f"0={output_path}", "--save", f"1={os.devnull}"]
    command += [f"--shared-memory={kernel.shared_bytes}"] if kernel.shared_bytes else []
    command += ["--arg", f"{element_type}[{kernel.output_count}]", f"f32[]=@raw:{input_path}", f"i32={kernel.size}"]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    time = re.search(r"min ([\d.]+)(\w+)", process.stdout)
    if process.returncode != 0 or time is None:
        raise RuntimeError(process.stderr.strip())
    return output_path.read_bytes(), float(time[1]) * MICROSECONDS_PER_UNIT[time[2]]


def check_output(kernel: Kernel, actual_bytes: bytes, expected_bytes: bytes) -> None:
    is_float = kernel.element_type == "f32"
    actual, expected = (numpy.frombuffer(data, "f4" if is_float else "u4") for data in (actual_bytes, expected_bytes))
    is_right = abs(actual - expected) <= (TOLERANCE * abs(expected).max() if is_float else 0)
    if not is_right.all():
        index = is_right.argmin()
        raise RuntimeError(f"element {index}: expected {expected[index]}, found {actual[index]}")


def compare_kernels(directory: Path, input_path: Path) -> bool:
    """Print a table of times. Return whether every result is right."""
    kernels = [Kernel(source) for source in sorted(directory.glob("*.cu"))]
    with ThreadPoolExecutor() as pool:
        cubins = pool.map(compile_with_nvcc, kernels)
        values = numpy.random.default_rng(1).random(max(kernel.input_count for kernel in kernels), "f4")
        driver = CudaDriver(values.tobytes())
    ratios, has_failures = [], False
    print("| kernel | nvcc, µs | clang -O0, µs | clang -O3, µs | -O3 / nvcc |\n|---|--:|--:|--:|--:|")
    for kernel, cubin in zip(kernels, cubins, strict=True):
        expected, nvcc_time = driver.run_kernel(kernel, cubin)
        values[: kernel.input_count].tofile(input_path)
        times = dict.fromkeys(LEVELS, math.nan)
        for level in LEVELS:
            try:
                actual, times[level] = run_with_spirant(kernel, level, input_path)
                check_output(kernel, actual, expected)
            except RuntimeError as error:
                print(f"{kernel.source.stem} at -{level}: {error}", file=sys.stderr)
                has_failures = True
        ratios.append(times["O3"] / nvcc_time)
        cells = f"{nvcc_time:.0f} | {times['O0']:.0f} | {times['O3']:.0f} | {ratios[-1]:.2f}"
        print(f"| {kernel.source.stem} | {cells} |", flush=True)
    print(f"| geometric mean | | | | {geometric_mean(ratios):.2f} |")
    return not has_failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["compile", "run"])
    parser.add_argument("directory", type=Path, help="the directory for the sources and their bitcode")
    parser.add_argument("--clang", default="clang-22")
    arguments = parser.parse_args()
    if arguments.step == "compile":
        compile_with_clang(arguments.directory, arguments.clang)
        return 0
    with tempfile.TemporaryDirectory() as temporary_directory:
        return 0 if compare_kernels(arguments.directory, Path(temporary_directory) / "input") else 1


if __name__ == "__main__":
    sys.exit(main())
