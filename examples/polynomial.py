"""Builds a kernel that evaluates a polynomial, and writes its SPIR-V to standard output.

The optional argument is the target environment, such as `vulkan1.3`.
"""

import sys
from typing import Any

import spirant
from llvmlite import ir


def build_module(coefficients: list[float]) -> Any:
    """Return a module whose kernel replaces each element of a buffer by the polynomial's value there."""
    module, real = ir.Module(), ir.FloatType()
    get_global_id = ir.Function(module, ir.FunctionType(ir.IntType(64), [ir.IntType(32)]), "_Z13get_global_idj")
    kernel = ir.Function(module, ir.FunctionType(ir.VoidType(), [real.as_pointer()]), "evaluate")
    builder = ir.IRBuilder(kernel.append_basic_block())
    element = builder.gep(kernel.args[0], [builder.call(get_global_id, [ir.IntType(32)(0)])])
    x, result = builder.load(element), real(coefficients[0])
    for coefficient in coefficients[1:]:
        result = builder.fadd(builder.fmul(result, x), real(coefficient))
    builder.store(result, element)
    builder.ret_void()
    return module


if __name__ == "__main__":
    target_env: Any = sys.argv[1] if len(sys.argv) > 1 else "opencl"
    sys.stdout.buffer.write(spirant.translate(build_module([3, 2, 1]), kernels=["evaluate"], target_env=target_env))
