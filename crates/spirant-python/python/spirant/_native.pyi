from collections.abc import Mapping, Sequence
from os import PathLike
from typing import final

__all__ = ["VERSION", "Library", "Translator", "run_command"]

VERSION: str

@final
class Library:
    def __new__(cls, source: bytes | PathLike[str], options: Mapping[str, object]) -> Library: ...

@final
class Translator:
    def __new__(cls, options: Mapping[str, object]) -> Translator: ...
    def link(self, sources: Sequence[bytes | PathLike[str]], libraries: Sequence[Library]) -> tuple[bytes, str]: ...

def run_command(arguments: Sequence[str]) -> int: ...
