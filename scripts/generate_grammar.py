#!/usr/bin/env python3
"""Generate spirant-grammar's grammar tables from Khronos's machine-readable SPIR-V grammar.

    scripts/generate_grammar.py PREFIX/include/spirv/unified1

The directory comes from SPIRV-Headers (the `spirv-headers` package of conda-forge or Debian). The tables contain no
pointers: a row refers to a range of a shared pool by a span, `start << 10 | length`.
"""

import argparse
import json
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

OUTPUT_DIRECTORY = Path(__file__).resolve().parent.parent / "crates/spirant-grammar/src/generated"
LINE_WIDTH = 120
SPAN_LENGTH_BITS = 10
QUANTIFIERS = {None: "One", "?": "Optional", "*": "Many"}
# The capabilities that every OpenCL module declares.
KERNEL_CAPABILITIES = {"Addresses", "Kernel"}
# Set in the id of a requirement that those capabilities satisfy completely.
KERNEL_ONLY_FLAG = 1 << 15
DEBUG_INFO = "extinst.opencl.debuginfo.100"
INSTRUCTION_SETS = {
    "CORE": "spirv.core",
    "OPENCL_STD": "extinst.opencl.std.100",
    "OPENCL_DEBUG_INFO": DEBUG_INFO,
    "SHADER_DEBUG_INFO": "extinst.nonsemantic.shader.debuginfo.100",
}

# Earlier names of extensions, which the grammar no longer lists.
FORMER_NAMES = {
    "SPV_ALTERA_usm_storage_classes": "SPV_INTEL_usm_storage_classes",
    "SPV_EXT_arithmetic_fence": "SPV_INTEL_arithmetic_fence",
    "SPV_INTEL_long_composites": "SPV_INTEL_long_constant_composite",
    "SPV_INTEL_tensor_float32_conversion": "SPV_INTEL_tensor_float32_rounding",
}

# Names that llvm-spirv or llc accept, but that enable nothing in the grammar.
OTHER_EXTENSIONS = [
    "SPV_AMD_gcn_shader",
    "SPV_AMD_gpu_shader_half_float",
    "SPV_AMD_gpu_shader_int16",
    "SPV_AMD_shader_trinary_minmax",
    "SPV_AMD_shader_trinary_minmax_extension",
    "SPV_AMD_weak_linkage",
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_ocp_microscaling_types",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_HUAWEI_subpass_shading",
    "SPV_INTEL_16bit_atomics",
    "SPV_INTEL_bfloat16_arithmetic",
    "SPV_INTEL_complex_float_mul_div",
    "SPV_INTEL_fast_composite",
    "SPV_INTEL_global_variable_decorations",
    "SPV_INTEL_hw_thread_queries",
    "SPV_INTEL_joint_matrix",
    "SPV_INTEL_optimization_hints",
    "SPV_INTEL_predicated_io",
    "SPV_INTEL_rounded_divide_sqrt",
    "SPV_INTEL_shader_atomic_bfloat16",
    "SPV_INTEL_subgroup_requirements",
    "SPV_INTEL_token_type",
    "SPV_KHR_non_semantic_info",
]


def encode_span(start: int, length: int) -> int:
    assert length < 1 << SPAN_LENGTH_BITS
    return start << SPAN_LENGTH_BITS | length


class Pool:
    """The rows of one Rust array, in which equal sequences are stored once."""

    def __init__(self) -> None:
        self.rows: list[str] = []
        self.spans: dict[tuple[str, ...], int] = {(): 0}

    def intern_rows(self, rows: Iterable[str]) -> int:
        sequence = tuple(rows)
        if sequence not in self.spans:
            self.spans[sequence] = encode_span(len(self.rows), len(sequence))
            self.rows += sequence
        return self.spans[sequence]


def get_enumerant_value(enumerant: Json) -> int:
    return int(str(enumerant["value"]), 0)


def get_extensions(item: Json) -> list[str]:
    """Return the extensions that enable `item`. Intel's name comes first, because more drivers support it."""
    listed: list[str] = item.get("extensions", [])
    former = [FORMER_NAMES[name] for name in listed if name in FORMER_NAMES]
    preferred = sorted(listed, key=lambda name: "_INTEL_" not in name)
    return list(dict.fromkeys(preferred + former))


def encode_version(text: str) -> int:
    """Encode a version as two decimal digits, or as 0 if there is none."""
    return 0 if text == "None" else int(text.replace(".", ""))


def format_items(items: Iterable[str]) -> str:
    text = " ".join(f"{item}," for item in items)
    return textwrap.fill(
        text,
        LINE_WIDTH,
        initial_indent="    ",
        subsequent_indent="    ",
        break_on_hyphens=False,
    )


def format_array(name: str, element: str, rows: list[str]) -> str:
    return f"#[rustfmt::skip]\npub(crate) static {name}: [{element}; {len(rows)}] = [\n{format_items(rows)}\n];\n"


class Tables:
    """The generated tables, collected from the grammar files."""

    def __init__(self, grammars: dict[str, Json]) -> None:
        core = grammars["spirv.core"]
        self.kinds: list[Json] = core["operand_kinds"] + grammars[DEBUG_INFO]["operand_kinds"]
        capabilities = next(kind for kind in self.kinds if kind["kind"] == "Capability")["enumerants"]
        self.capability_values = {
            name: get_enumerant_value(item)
            for item in capabilities
            for name in [item["enumerant"], *item.get("aliases", [])]
        }
        self.capability_count = len(capabilities)
        items = core["instructions"] + [item for kind in self.kinds for item in kind.get("enumerants", [])]
        self.extensions = sorted({name for item in items for name in get_extensions(item)} | set(OTHER_EXTENSIONS))
        self.names, self.operands, self.by_name = Pool(), Pool(), Pool()
        self.capability_lists, self.extension_lists = Pool(), Pool()
        self.instructions, self.enumerants = Pool(), Pool()
        self.requirements: dict[str, int] = {}
        self.intern_requirement({})
        self.sets = {name: self.format_instruction_set(grammars[file]) for name, file in INSTRUCTION_SETS.items()}
        self.kind_rows = [self.format_kind(kind) for kind in self.kinds]
        self.extension_names = [f"Span({self.names.intern_rows(name)})" for name in self.extensions]

    def intern_requirement(self, item: Json) -> int:
        """Return the id of the requirement of `item`. Every module satisfies id 0."""
        capabilities = item.get("capabilities", [])
        accepts_kernel = not KERNEL_CAPABILITIES.isdisjoint(capabilities)
        first, last = (
            encode_version(item.get("version", "1.0")),
            encode_version(item.get("lastVersion", "None")),
        )
        capability_list = self.capability_lists.intern_rows(str(self.capability_values[name]) for name in capabilities)
        extension_list = self.extension_lists.intern_rows(
            f"X({self.extensions.index(x)})" for x in get_extensions(item)
        )
        row = f"r({first},{last},{capability_list},{extension_list},{accepts_kernel:d})"
        index = self.requirements.setdefault(row, len(self.requirements))
        is_kernel_only = accepts_kernel and (first, last, extension_list) == (10, 0, 0)
        return index | KERNEL_ONLY_FLAG if is_kernel_only else index

    def intern_operands(self, operands: list[Json]) -> int:
        return self.operands.intern_rows(
            f"o({item['kind']},{QUANTIFIERS[item.get('quantifier')]})" for item in operands
        )

    def intern_name_index(self, names: list[list[str]]) -> int:
        """Return the span of the sorted names and aliases, each with the index of its item."""
        pairs = sorted((name, index) for index, aliases in enumerate(names) for name in aliases)
        return self.by_name.intern_rows(f"n({self.names.intern_rows(name)},{index})" for name, index in pairs)

    def format_instruction_set(self, grammar: Json) -> str:
        items = sorted(grammar["instructions"], key=lambda item: item["opcode"])
        prefix = "Op" if "magic_number" in grammar else ""
        names = [[name.removeprefix(prefix) for name in [item["opname"], *item.get("aliases", [])]] for item in items]
        rows = self.instructions.intern_rows(
            f"i({item['opcode']},{self.names.intern_rows(aliases[0])},"
            f"{self.intern_operands(item.get('operands', []))},{self.intern_requirement(item)})"
            for item, aliases in zip(items, names)
        )
        return f"t({rows}, {self.intern_name_index(names)})"

    def format_kind(self, kind: Json) -> str:
        items = sorted(kind.get("enumerants", []), key=get_enumerant_value)
        rows = self.enumerants.intern_rows(
            f"e({get_enumerant_value(item)},{self.names.intern_rows(item['enumerant'])},"
            f"{self.intern_operands(item.get('parameters', []))},{self.intern_requirement(item)})"
            for item in items
        )
        index = self.intern_name_index([[item["enumerant"], *item.get("aliases", [])] for item in items])
        return f"k(Category::{kind['category']},{self.names.intern_rows(kind['kind'])},t({rows},{index}))"


def generate_names_file(tables: Tables) -> str:
    text = "\\\n".join(textwrap.wrap("".join(tables.names.rows), LINE_WIDTH - 2))
    return "\n".join(
        [
            "use crate::rows::{NameEntry, create_name_entry as n};\n",
            f'pub(crate) static NAMES: &str = "\\\n{text}";\n',
            format_array("BY_NAME", "NameEntry", tables.by_name.rows),
        ]
    )


def generate_instructions_file(tables: Tables) -> str:
    sets = "".join(f"pub(crate) const {name}: Table = {row};\n" for name, row in tables.sets.items())
    return "\n".join(
        [
            "use crate::rows::{Table, create_instruction as i, create_operand as o, create_table as t};",
            "use crate::{Instruction, Kind::*, Operand, Quantifier::*};\n",
            sets,
            format_array("INSTRUCTIONS", "Instruction", tables.instructions.rows),
            format_array("OPERANDS", "Operand", tables.operands.rows),
        ]
    )


def generate_kinds_file(tables: Tables) -> str:
    return "\n".join(
        [
            "use crate::rows::{KindRow, create_enumerant as e, create_kind_row as k, create_table as t};",
            "use crate::{Category, Enumerant};\n",
            "/// The kind of an operand, named as in the grammar. The `Debug` kinds are OpenCL.DebugInfo.100's.",
            "#[rustfmt::skip]",
            "#[allow(missing_docs)]",
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]",
            f"pub enum Kind {{\n{format_items(kind['kind'] for kind in tables.kinds)}\n}}\n",
            f"/// The number of capabilities.\npub const CAPABILITY_COUNT: usize = {tables.capability_count};\n",
            format_array("KINDS", "KindRow", tables.kind_rows),
            format_array("ENUMERANTS", "Enumerant", tables.enumerants.rows),
        ]
    )


def generate_requirements_file(tables: Tables) -> str:
    constants = format_items(f"{name}={index}" for index, name in enumerate(tables.extensions))
    return "\n".join(
        [
            "use crate::extension::{Extension as X, extension_constants};",
            "use crate::rows::{Requirement, Span, create_requirement as r};\n",
            f"extension_constants! {{\n{constants}\n}}\n",
            f"pub(crate) const EXTENSION_COUNT: usize = {len(tables.extensions)};\n",
            format_array("EXTENSION_NAMES", "Span", tables.extension_names),
            format_array("REQUIREMENTS", "Requirement", list(tables.requirements)),
            format_array("CAPABILITY_LISTS", "u32", tables.capability_lists.rows),
            format_array("EXTENSION_LISTS", "X", tables.extension_lists.rows),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "directory",
        type=Path,
        help="the directory that contains spirv.core.grammar.json",
    )
    directory = parser.parse_args().directory
    grammars = {
        file: json.loads((directory / f"{file}.grammar.json").read_bytes()) for file in INSTRUCTION_SETS.values()
    }
    core = grammars["spirv.core"]
    banner = (
        "// @generated by scripts/generate_grammar.py. Do not edit.\n"
        f"// From the grammar of SPIR-V {core['major_version']}.{core['minor_version']} revision {core['revision']}"
        " in SPIRV-Headers, copyright The Khronos Group Inc., MIT licence.\n\n"
    )
    tables = Tables(grammars)
    files = {
        "instructions": generate_instructions_file(tables),
        "kinds": generate_kinds_file(tables),
        "names": generate_names_file(tables),
        "requirements": generate_requirements_file(tables),
        "mod": "".join(f"pub(crate) mod {name};\n" for name in ["instructions", "kinds", "names", "requirements"]),
    }
    for name, text in files.items():
        (OUTPUT_DIRECTORY / f"{name}.rs").write_text(banner + text, encoding="utf-8")


if __name__ == "__main__":
    main()
