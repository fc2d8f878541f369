; Comparisons of a sign-extended 40-bit field with constants: the high words differ, or only the low words do.
; GLOBAL: 4
; IN: 00000005 12345600 fffffffb 000000ff 00000000 00000080 80000000 00000000
; OUT: 5 7 7 4
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %source = getelementptr i64, ptr addrspace(1) %in, i64 %id
  %word = load i64, ptr addrspace(1) %source
  %raised = shl i64 %word, 24
  %field = ashr i64 %raised, 24
  %is_small = icmp sle i64 %field, 5
  %is_negative = icmp sgt i64 0, %raised
  %is_below_limit = icmp slt i64 %field, 2147483649
  %first = zext i1 %is_small to i32
  %second = select i1 %is_negative, i32 2, i32 0
  %third = select i1 %is_below_limit, i32 4, i32 0
  %pair = or i32 %first, %second
  %flags = or i32 %pair, %third
  %target = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %flags, ptr addrspace(1) %target
  ret void
}
