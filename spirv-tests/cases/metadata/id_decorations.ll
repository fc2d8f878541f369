; The operand of AlignmentId and MaxByteOffsetId is the id of a constant.
; CHECK: OpDecorateId %\w+ AlignmentId %uint_16
; CHECK: OpDecorateId %\w+ MaxByteOffsetId %uint_64
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) !spirv.ParameterDecorations !{!{!{i32 46, i32 16}, !{i32 47, i32 64}}} {
  store i32 1, ptr addrspace(1) %p
  ret void
}
