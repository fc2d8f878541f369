"""Inputs that each grow along one axis, to expose super-linear time or memory. Input and output are linear in N.

Run as a program, this prints one: shapes.py SHAPE [N].
"""

import argparse
import math
import random
import struct
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Lines = Iterator[str]

OUT = "ptr addrspace(1) %out"
KERNEL = f"define spir_kernel void @test({OUT}, i32 %v0) {{"
TRIPLE = 'target triple = "spir64-unknown-unknown"'
MODULE_SEPARATOR = "\f"
# DenormPreserve requires SPIR-V 1.4, where an entry point lists every variable that it reaches.
REQUIRE_SPIRV_1_4 = "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k0, i32 4459, i32 32}"
ALL_FORMATS = ("bitcode", "text")
VULKAN = ("--target-env=vulkan1.3",)


@dataclass(frozen=True)
class Shape:
    generate_lines: Callable[[int], Lines]
    # The smaller of the two measured sizes.
    size: int
    formats: tuple[str, ...]
    # Whether the modules after the first are libraries.
    has_libraries: bool
    flags: tuple[str, ...]

    def generate_modules(self, n: int) -> Iterator[str]:
        return (f"{TRIPLE}\n{text}\n" for text in "\n".join(self.generate_lines(n)).split(MODULE_SEPARATOR))


SHAPES: dict[str, Shape] = {}


def register_shape(
    size: int, formats: tuple[str, ...] = ALL_FORMATS, has_libraries: bool = False, flags: tuple[str, ...] = ()
) -> Callable[[Callable[[int], Lines]], None]:
    def register_generator(generate_lines: Callable[[int], Lines]) -> None:
        name = generate_lines.__name__.removeprefix("generate_").replace("_", "-")
        SHAPES[name] = Shape(generate_lines, size, formats, has_libraries, flags)

    return register_generator


def format_epilogue(value: str) -> str:
    return f"store {value}, {OUT}\nret void\n}}"


def hash_index(i: int) -> int:
    """Returns a distinct pseudo-random 31-bit number for each i."""
    return i * 2654435761 % 2**31


@register_shape(20_000)
def generate_tiny_functions(n: int) -> Lines:
    for i in range(n):
        yield f"define spir_func i32 @f{i}(i32 %x) {{\n%y = add i32 %x, {i % 64}\nret i32 %y\n}}"


@register_shape(200_000)
def generate_instructions_in_one_function(n: int) -> Lines:
    yield KERNEL
    for i in range(n):
        yield f"%v{i + 1} = {('add', 'mul', 'xor', 'sub')[i % 4]} i32 %v{i}, %v{i // 2}"
    yield format_epilogue(f"i32 %v{n}")


@register_shape(10_000)
def generate_blocks_and_phis(n: int) -> Lines:
    yield f"{KERNEL}\nbr label %head0\nhead0:"
    for i in range(n):
        yield f"%c{i} = icmp ult i32 %v{i}, {i % 64}\nbr i1 %c{i}, label %then{i}, label %head{i + 1}"
        yield f"then{i}:\n%t{i} = mul i32 %v{i}, 3\nbr label %head{i + 1}"
        yield f"head{i + 1}:\n%v{i + 1} = phi i32 [%v{i}, %head{i}], [%t{i}, %then{i}]"
    yield format_epilogue(f"i32 %v{n}")


@register_shape(3_000)
def generate_edges_into_one_block(n: int) -> Lines:
    yield f"{KERNEL}\nbr label %b0"
    for i in range(n):
        yield f"b{i}:\n%c{i} = icmp eq i32 %v0, {i}\nbr i1 %c{i}, label %join, label %b{i + 1}"
    yield f"b{n}:\nret void\njoin:"
    for phi in range(4):
        yield f"%p{phi} = phi i32 " + ", ".join(f"[{i + phi}, %b{i}]" for i in reversed(range(n)))
    yield format_epilogue("i32 %p3")


@register_shape(10_000)
def generate_deep_dominator_tree(n: int) -> Lines:
    """Loops nested N deep, whose latches use values from far up the tree."""
    yield f"{KERNEL}\nbr label %head0"
    for i in range(n):
        yield f"head{i}:\n%v{i + 1} = load volatile i32, {OUT}\nbr label %head{i + 1}"
    yield f"head{n}:\nbr label %latch{n}"
    for i in range(n, 0, -1):
        yield f"latch{i}:\n%c{i} = icmp ult i32 %v{i}, %v1\nbr i1 %c{i}, label %head{i - 1}, label %latch{i - 1}"
    yield "latch0:\nret void\n}"


@register_shape(10_000)
def generate_pointer_phi_chain(n: int) -> Lines:
    """Only the last phi's use determines the pointee type, and each phi also has the next as an incoming value."""
    yield f"{KERNEL}\n%c = icmp eq i32 %v0, 0\n%p0 = load ptr addrspace(1), {OUT}\nbr label %b0\nb0:\nbr label %b1"
    for i in range(1, n):
        yield f"b{i}:\n%p{i} = phi ptr addrspace(1) [%p{i - 1}, %b{i - 1}], [%p{i + 1}, %b{i + 1}]"
        yield f"br i1 %c, label %b{i + 1}, label %b{i - 1}" if i > 1 else "br label %b2"
    yield f"b{n}:\n%p{n} = phi ptr addrspace(1) [%p{n - 1}, %b{n - 1}]"
    yield f"store float 1.0, ptr addrspace(1) %p{n}\nbr i1 %c, label %end, label %b{n - 1}\nend:\nret void\n}}"


@register_shape(50_000)
def generate_distinct_constants(n: int) -> Lines:
    yield KERNEL
    for i in range(n):
        yield f"%v{i + 1} = xor i32 %v{i}, {hash_index(i)}"
    yield format_epilogue(f"i32 %v{n}")


@register_shape(100_000)
def generate_array_elements(n: int) -> Lines:
    elements = ", ".join(f"i32 {hash_index(i)}" for i in range(n))
    yield f"@table = addrspace(2) constant [{n} x i32] [{elements}]\n{KERNEL}"
    yield "%p = getelementptr i32, ptr addrspace(2) @table, i32 %v0\n%v = load i32, ptr addrspace(2) %p"
    yield format_epilogue("i32 %v")


@register_shape(2_000)
def generate_switch_cases(n: int) -> Lines:
    yield f"{KERNEL}\nentry:\nswitch i32 %v0, label %join ["
    yield from (f"i32 {hash_index(i)}, label %case{i}" for i in range(n))
    yield "]"
    yield from (f"case{i}:\nbr label %join" for i in range(n))
    yield "join:\n%v = phi i32 [0, %entry], " + ", ".join(f"[{i}, %case{i}]" for i in range(n))
    yield format_epilogue("i32 %v")


@register_shape(6_000)
def generate_name_length(n: int) -> Lines:
    """Fifty mangled names that differ only at the end."""
    names = [f"@_Z{n + 2}{'a' * n}{i}i" for i in range(10, 60)]
    yield from (f"define spir_func i32 {name}(i32 %x) {{\nret i32 %x\n}}" for name in names)
    yield KERNEL
    yield from (f"%v{i + 1} = call spir_func i32 {name}(i32 %v{i})" for i, name in enumerate(names))
    yield format_epilogue(f"i32 %v{len(names)}")


@register_shape(3_000)
def generate_kernels_over_a_call_chain(n: int) -> Lines:
    """Every kernel's interface lists the builtin variable at the bottom of the chain."""
    yield "declare spir_func i64 @_Z13get_global_idj(i32)"
    for i in range(n):
        callee = f"@f{i + 1}()" if i + 1 < n else "@_Z13get_global_idj(i32 0)"
        yield f"define internal spir_func i64 @f{i}() {{\n%v = call spir_func i64 {callee}\nret i64 %v\n}}"
        yield f"define spir_kernel void @k{i}({OUT}) {{\n%v = call spir_func i64 @f{i // 2}()"
        yield format_epilogue("i64 %v")


@register_shape(3_000)
def generate_linked_variables(n: int) -> Lines:
    for i in range(n):
        yield f"@g{i} = addrspace(1) global {{i32, ptr addrspace(1)}} {{i32 {i}, ptr addrspace(1) @g{i + 1}}}"
    yield f"@g{n} = addrspace(1) global i32 0\n{KERNEL}"
    yield format_epilogue("ptr addrspace(1) @g0")


@register_shape(5_000)
def generate_struct_types_and_allocas(n: int) -> Lines:
    yield from (f"%s{i} = type {{i32, [{i + 1} x i8]}}" for i in range(n))
    yield KERNEL
    yield from (f"%a{i} = alloca %s{i}\nstore i32 %v0, ptr %a{i}" for i in range(n))
    yield "ret void\n}"


@register_shape(1_000)
def generate_illegal_operations(n: int) -> Lines:
    """Wide integers, odd vectors and atomics that become loops, all in one function."""
    yield f"{KERNEL}\n%w0 = zext i32 %v0 to i128\n%x0 = load <5 x i24>, {OUT}"
    for i in range(n):
        yield f"%w{i + 1} = mul i128 %w{i}, %w0\n%x{i + 1} = add <5 x i24> %x{i}, %x0"
        yield f"%r{i} = atomicrmw nand {OUT}, i32 %v0 monotonic"
    yield f"store i128 %w{n}, {OUT}"
    yield format_epilogue(f"<5 x i24> %x{n}")


def format_add_chain(name: str, instruction_count: int, first: str = "%v1 = add i32 %v0, 1") -> str:
    body = "".join(f"%v{i + 1} = add i32 %v{i}, 1\n" for i in range(1, instruction_count))
    return f"define spir_func i32 @{name}(i32 %v0) {{\n{first}\n{body}ret i32 %v{instruction_count}\n}}"


@register_shape(30, formats=("text",))
def generate_input_files(n: int) -> Lines:
    yield MODULE_SEPARATOR.join(format_add_chain(f"f{i}", 10_000) for i in range(n))


@register_shape(2, has_libraries=True)
def generate_libraries(n: int) -> Lines:
    yield f"declare spir_func i32 @f0(i32)\n{KERNEL}\n%v = call spir_func i32 @f0(i32 %v0)"
    yield format_epilogue("i32 %v")
    for _ in range(n):
        yield MODULE_SEPARATOR
        yield from (format_add_chain(f"f{i}", 1) for i in range(10_000))


@register_shape(1_600_000)
def generate_byte_table(n: int) -> Lines:
    yield f'@table = addrspace(1) constant [{n} x i8] c"{random.Random(1).randbytes(n).hex()[:n]}"'


@register_shape(200_000)
def generate_float_table(n: int) -> Lines:
    """Normally distributed floats, like the weights of a model."""
    generator = random.Random(1)
    floats = (struct.unpack("f", struct.pack("f", generator.gauss(0, 0.02)))[0] for _ in range(n))
    elements = ", ".join(f"float 0x{struct.pack('>d', value).hex()}" for value in floats)
    yield f"@table = addrspace(1) constant [{n} x float] [{elements}]"


@register_shape(3_000)
def generate_constant_in_many_batches(n: int) -> Lines:
    """A table of N elements in address space 0, which N / 10 functions of 300 instructions read."""
    yield f"@table = private constant [{n} x i32] [" + ", ".join(f"i32 {hash_index(i)}" for i in range(n)) + "]"
    load = "%p = getelementptr i32, ptr @table, i32 %v0\n%v1 = load i32, ptr %p"
    yield from (format_add_chain(f"f{i}", 300, load) for i in range(n // 10))


def generate_unaligned_allocas(ty: str, function_count: int) -> Lines:
    return (f"define spir_func void @f{i}() {{\n%a = alloca {ty}\nret void\n}}" for i in range(function_count))


@register_shape(500, formats=("text",))
def generate_nested_struct_allocas(n: int) -> Lines:
    """N allocas without `align`, of a struct with about 10 N members in a binary tree."""
    depth = (10 * n).bit_length()
    yield "%s0 = type {i8}"
    yield from (f"%s{level + 1} = type {{%s{level}, %s{level}}}" for level in range(depth))
    yield from generate_unaligned_allocas(f"%s{depth}", n)


@register_shape(800, formats=("text",))
def generate_wide_struct_allocas(n: int) -> Lines:
    """N allocas without `align`, of a struct with N members."""
    yield "%s = type {" + ", ".join(["i32"] * n) + "}"
    yield from generate_unaligned_allocas("%s", n)


@register_shape(1_200)
def generate_interface_of_a_call_chain(n: int) -> Lines:
    """One kernel over a chain of N functions, each of which stores to its own variable, at SPIR-V 1.4."""
    for i in range(n):
        call = f"call spir_func void @f{i + 1}()\n" if i + 1 < n else ""
        yield f"@g{i} = addrspace(1) global i32 {i}"
        yield f"define internal spir_func void @f{i}() {{\nstore i32 1, ptr addrspace(1) @g{i}\n{call}ret void\n}}"
    yield f"define spir_kernel void @k0() {{\ncall spir_func void @f0()\nret void\n}}\n{REQUIRE_SPIRV_1_4}"


@register_shape(900_000)
def generate_interface_entries(n: int) -> Lines:
    """√N kernels that each reach √N variables, at SPIR-V 1.4."""
    indices = range(math.isqrt(n))
    yield from (f"@g{i} = addrspace(1) global i32 {i}" for i in indices)
    yield "define internal spir_func void @store_all() {"
    yield from (f"store volatile i32 1, ptr addrspace(1) @g{i}" for i in indices)
    yield "ret void\n}"
    yield from (f"define spir_kernel void @k{i}() {{\ncall spir_func void @store_all()\nret void\n}}" for i in indices)
    yield REQUIRE_SPIRV_1_4


@register_shape(200_000)
def generate_call_edges_with_a_trap(n: int) -> Lines:
    """√N functions that each call √N others, in a module with one trap."""
    indices = range(math.isqrt(n))
    yield "declare void @llvm.trap()\ndefine spir_func void @trap() {\ncall void @llvm.trap()\nunreachable\n}"
    yield from (f"define spir_func void @c{i}() {{\nret void\n}}" for i in indices)
    calls = "".join(f"call spir_func void @c{i}()\n" for i in indices)
    yield from (f"define spir_func void @f{i}() {{\n{calls}ret void\n}}" for i in indices)


DEBUG_UNIT = """\
declare void @llvm.dbg.value(metadata, metadata, metadata)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "growth.cl", directory: "/")
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DISubroutineType(types: !{null})"""


def format_subprogram(node: int, name: str) -> str:
    fields = "scope: !2, file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0"
    return f'!{node} = distinct !DISubprogram(name: "{name}", {fields})'


def format_debug_value(value: str, variable: int, location: int) -> str:
    operands = f"metadata {value}, metadata !{variable}, metadata !DIExpression()"
    return f"call void @llvm.dbg.value({operands}), !dbg !{location}"


@register_shape(3_000)
def generate_debug_functions_and_types(n: int) -> Lines:
    """Each function has a variable, whose type names the type before it."""
    nodes = range(10, 10 + 4 * n, 4)
    for node in nodes:
        yield f"define spir_func i32 @f{node}(i32 %x) !dbg !{node} {{"
        yield format_debug_value("i32 %x", node + 1, node + 2)
        yield f"%y = mul i32 %x, %x, !dbg !{node + 2}\nret i32 %y, !dbg !{node + 2}\n}}"
    yield DEBUG_UNIT
    for node in nodes:
        yield format_subprogram(node, f"f{node}")
        position = f"scope: !{node}, file: !2, line: {node}"
        yield f'!{node + 1} = !DILocalVariable(name: "x", arg: 1, {position}, type: !{node + 3})'
        yield f"!{node + 2} = !DILocation(line: {node}, column: 3, scope: !{node})"
        base = node - 1 if (node - 10) % 128 else 3
        yield f'!{node + 3} = !DIDerivedType(tag: DW_TAG_typedef, name: "t{node}", file: !2, baseType: !{base})'


@register_shape(3_000)
def generate_debug_scopes_and_inlining(n: int) -> Lines:
    """One function, whose instructions come from a tree of inlined calls, each with a scope and a variable."""
    yield f"define spir_kernel void @test({OUT}, i32 %v0) !dbg !5 {{"
    for i in range(n):
        node = 10 + 3 * i
        yield f"%v{i + 1} = mul i32 %v{i}, 3, !dbg !{node + 2}"
        yield format_debug_value(f"i32 %v{i + 1}", node + 1, node + 2)
    yield format_epilogue(f"i32 %v{n}")
    yield from (
        DEBUG_UNIT,
        format_subprogram(5, "test"),
        format_subprogram(6, "inlined"),
        "!7 = !DILocation(line: 1, scope: !5)",
    )
    for i in range(n):
        node, caller = 10 + 3 * i, 12 + 3 * (i // 2) if i else 7
        yield f"!{node} = distinct !DILexicalBlock(scope: !6, file: !2, line: {i + 1})"
        yield f'!{node + 1} = !DILocalVariable(name: "v{i}", scope: !{node}, file: !2, line: {i + 1}, type: !3)'
        yield f"!{node + 2} = distinct !DILocation(line: {i + 1}, column: 3, scope: !{node}, inlinedAt: !{caller})"


@register_shape(1_000)
def generate_debug_class_members(n: int) -> Lines:
    """One class with N fields and N methods."""
    nodes = range(10, 10 + 5 * n, 5)
    for node in nodes:
        yield f"define spir_func i32 @f{node}(i32 %x) !dbg !{node} {{"
        yield f"{format_debug_value('i32 %x', node + 1, node + 2)}\nret i32 %x, !dbg !{node + 2}\n}}"
    yield DEBUG_UNIT
    yield f'!5 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "c", file: !2, size: {32 * n}, elements: !6)'
    yield "!6 = !{" + ", ".join(f"!{node + 3}, !{node + 4}" for node in nodes) + "}"
    for index, node in enumerate(nodes):
        method = f'name: "f{node}", scope: !5, file: !2, line: 1, type: !4'
        definition = f"spFlags: DISPFlagDefinition, unit: !0, declaration: !{node + 4}"
        field = f'name: "m{node}", scope: !5, file: !2, baseType: !3, size: 32, offset: {32 * index}'
        yield f"!{node} = distinct !DISubprogram({method}, {definition})"
        yield f'!{node + 1} = !DILocalVariable(name: "x", arg: 1, scope: !{node}, file: !2, line: {node}, type: !5)'
        yield f"!{node + 2} = !DILocation(line: {node}, scope: !{node})"
        yield f"!{node + 3} = !DIDerivedType(tag: DW_TAG_member, {field})"
        yield f"!{node + 4} = !DISubprogram({method}, spFlags: 0)"


@register_shape(2_000, flags=VULKAN)
def generate_vulkan_blocks(n: int) -> Lines:
    """A sequence of selections with early exits, each of which assigns its own variable and a shared one."""
    yield f"{KERNEL}\n%shared = alloca i32\nstore i32 %v0, ptr %shared"
    yield from (f"%own{i} = alloca i32" for i in range(n))
    for i in range(n):
        yield f"%x{i} = load i32, ptr %shared\nstore i32 %x{i}, ptr %own{i}\n%c{i} = icmp ult i32 %x{i}, {hash_index(i)}"
        yield f"br i1 %c{i}, label %then{i}, label %next{i}\nthen{i}:\n%y{i} = mul i32 %x{i}, 3"
        yield f"store i32 %y{i}, ptr %own{i}\n%e{i} = icmp eq i32 %y{i}, {i}\nbr i1 %e{i}, label %end, label %next{i}"
        yield f"next{i}:\n%z{i} = load i32, ptr %own{i}\nstore i32 %z{i}, ptr %shared"
    yield "br label %end\nend:\n%result = load i32, ptr %shared"
    yield format_epilogue("i32 %result")


@register_shape(2_000, flags=VULKAN)
def generate_vulkan_nested_selections(n: int) -> Lines:
    """Each level assigns a variable that is read after all levels, so SSA form would be quadratic."""
    yield KERNEL
    yield from (f"%own{i} = alloca i32" for i in range(n))
    for i in range(n):
        yield f"%v{i + 1} = mul i32 %v{i}, 3\nstore i32 %v{i + 1}, ptr %own{i}\n%c{i} = icmp ne i32 %v{i + 1}, {i}"
        yield f"br i1 %c{i}, label %then{i}, label %merge{i}\nthen{i}:"
    for i in reversed(range(n)):
        yield f"br label %merge{i}\nmerge{i}:\nstore i32 %v{i}, {OUT}"
    yield "%sum0 = add i32 %v0, 1"
    yield from (f"%x{i} = load i32, ptr %own{i}\n%sum{i + 1} = add i32 %sum{i}, %x{i}" for i in range(n))
    yield format_epilogue(f"i32 %sum{n}")


@register_shape(1_000, flags=VULKAN)
def generate_vulkan_nested_loops(n: int) -> Lines:
    """The innermost loop can leave all N, and a value of each is live across that exit."""
    yield f"{KERNEL}\nbr label %header0"
    for i in range(n):
        yield f"header{i}:\n%x{i} = load i32, {OUT}\nbr label %header{i + 1}"
    yield f"header{n}:\n%exit = icmp eq i32 %x{n - 1}, %v0\nbr i1 %exit, label %end, label %latch{n}"
    for i in reversed(range(n)):
        yield f"latch{i + 1}:\n%y{i} = add i32 %x{i}, 1\nstore i32 %y{i}, {OUT}\n%c{i} = icmp ult i32 %y{i}, {i}"
        yield f"br i1 %c{i}, label %header{i}, label %latch{i}"
    yield "latch0:\nbr label %end\nend:"
    yield from (f"%v{i + 1} = xor i32 %v{i}, %x{i}" for i in range(n))
    yield format_epilogue(f"i32 %v{n}")


@register_shape(1_000, flags=VULKAN)
def generate_vulkan_irreducible_cycles(n: int) -> Lines:
    """Each block branches to the next and to a pseudo-random one."""
    yield f"{KERNEL}\nbr label %b0"
    for i in range(n):
        yield f"b{i}:\n%x{i} = load i32, {OUT}\n%y{i} = mul i32 %x{i}, 3\nstore i32 %y{i}, {OUT}"
        yield f"%c{i} = icmp ult i32 %y{i}, %v0\nbr i1 %c{i}, label %b{hash_index(i + 1) % n}, label %b{i + 1}"
    yield f"b{n}:\nret void\n}}"


def format_call_levels(n: int, call_count: int) -> Lines:
    """Each of N functions passes the address of a variable to the next, `call_count` times."""
    for i in range(n):
        yield f"define internal void @f{i}(ptr %p) {{\n%own = alloca i32\n%x = load i32, ptr %p\nstore i32 %x, ptr %own"
        yield from [f"call void @f{i + 1}(ptr %own)"] * call_count
        yield "%y = load i32, ptr %own\n%z = mul i32 %y, 3\nstore i32 %z, ptr %p\nret void\n}"
    yield f"define internal void @f{n}(ptr %p) {{\nret void\n}}"
    yield f"{KERNEL}\n%own = alloca i32\nstore i32 %v0, ptr %own\ncall void @f0(ptr %own)\n%result = load i32, ptr %own"
    yield format_epilogue("i32 %result")


@register_shape(2_000, flags=VULKAN)
def generate_vulkan_call_depth(n: int) -> Lines:
    return format_call_levels(n, 1)


@register_shape(200, flags=VULKAN)
def generate_vulkan_call_tree(n: int) -> Lines:
    """Inlining every call would give 2 ** N copies."""
    return format_call_levels(n, 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("n", type=int, nargs="?")
    arguments = parser.parse_args()
    shape = SHAPES[arguments.shape]
    sys.stdout.write(MODULE_SEPARATOR.join(shape.generate_modules(arguments.n or shape.size)))
