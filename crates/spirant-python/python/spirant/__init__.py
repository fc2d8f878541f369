"""Translates LLVM IR to SPIR-V for OpenCL and Vulkan. Translation releases the GIL."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, Unpack, runtime_checkable

from spirant import _native

__all__ = ["IR", "Error", "Library", "Options", "Translation", "Translator", "translate"]
__version__ = _native.VERSION


@runtime_checkable
class _LlvmliteModule(Protocol):
    """`llvmlite.ir.Module` or `llvmlite.binding.ModuleRef`. Its `str` is the IR."""

    triple: str
    data_layout: str


IR: TypeAlias = bytes | bytearray | memoryview | str | PathLike[str] | _LlvmliteModule
"""Bitcode or text as bytes, text as a `str`, the path of a file, or an llvmlite module."""


class Options(TypedDict, total=False):
    """The keyword arguments of a translation. Each is the field of the same name in the Rust API."""

    target_env: Literal["opencl", "vulkan1.2", "vulkan1.3", "vulkan1.4"]
    max_version: str
    extensions: str
    triple: str | None
    kernels: Sequence[str]
    entries: Sequence[str]
    no_undefined: bool
    generic_pointers: bool
    fp_contract: Literal["on", "off", "fast"]
    debug_info: Literal["ocl-100", "nonsemantic-shader-100", "strip"]
    imported_intrinsics: Sequence[str]
    push_constant_limit: int
    device_fuses_fma: bool
    threads: int | None
    memory_limit: int | None


class Error(Exception):
    """A failed translation, with its category and as much of its location as is known."""

    def __init__(
        self,
        message: str,
        kind: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        symbol: str | None = None,
        instruction: str | None = None,
        debug_location: str | None = None,
    ) -> None:
        # Unpickling calls the constructor with these two, and then restores the attributes.
        super().__init__(message, kind)
        self.kind = kind
        self.file = file
        self.line = line
        self.column = column
        self.symbol = symbol
        self.instruction = instruction
        self.debug_location = debug_location

    def __str__(self) -> str:
        return str(self.args[0])


class Translation:
    """A SPIR-V module and its description."""

    def __init__(self, spirv: bytes, report_json: str) -> None:
        self.spirv = spirv
        self._report_json = report_json

    @cached_property
    def report(self) -> dict[str, Any]:
        """The kernels, their arguments and what the device must support, as `spirant --reflect` writes them."""
        report: dict[str, Any] = json.loads(self._report_json)
        return report


class Library:
    """A module that defines undefined symbols. It is indexed once, for any number of translations and threads."""

    def __init__(self, ir: IR, **options: Unpack[Options]) -> None:
        self._library = _native.Library(_convert_ir(ir), options)


class Translator:
    """Keeps its options and its memory from one translation to the next. Concurrent calls run one at a time."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._translator = _native.Translator(options)

    def translate(self, *inputs: IR, libraries: Iterable[Library] = ()) -> Translation:
        """Link `inputs`, take what they leave undefined from `libraries`, and translate the result."""
        sources = [_convert_ir(ir) for ir in inputs]
        return Translation(*self._translator.link(sources, [library._library for library in libraries]))


def translate(ir: IR, *, libraries: Iterable[Library] = (), **options: Unpack[Options]) -> bytes:
    """Translate one module to a SPIR-V binary."""
    return Translator(**options).translate(ir, libraries=libraries).spirv


def _convert_ir(ir: IR) -> bytes | PathLike[str]:
    if isinstance(ir, bytes | PathLike):
        return ir
    if isinstance(ir, bytearray | memoryview):
        return bytes(ir)
    if isinstance(ir, str | _LlvmliteModule):
        return str(ir).encode()
    raise TypeError(f"ir: expected bytes, str, a path or an llvmlite module, found {type(ir).__name__}")
