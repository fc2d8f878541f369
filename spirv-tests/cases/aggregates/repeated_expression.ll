; A constant expression is computed once, though the text repeats it at each use
; CHECK: OpConvertPtrToU
target triple = "spirv64-unknown-unknown"

@table = addrspace(1) global [4 x i32] zeroinitializer, align 4

define spir_func void @twice(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  store i64 ptrtoint (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 1) to i64), ptr addrspace(1) %a
  store i64 ptrtoint (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 1) to i64), ptr addrspace(1) %b
  store <2 x ptr addrspace(1)> splat (ptr addrspace(1) @table), ptr addrspace(1) %a
  store { i32, ptr addrspace(1) } { i32 1, ptr addrspace(1) @table }, ptr addrspace(1) %a
  store { i32, ptr addrspace(1) } { i32 1, ptr addrspace(1) @table }, ptr addrspace(1) %b
  ret void
}
