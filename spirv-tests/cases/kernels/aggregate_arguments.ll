; The host passes structs and arrays by value, in registers or `byval`; so does a kernel that calls another.
; ARG: value 00000001 00000002 00000003
; ARG: value 00000004 00000005
; ARG: value 00000006 00000007
; OUT: 3 5 7
target triple = "spir64-unknown-unknown"

%mixed = type { i8, [2 x i32] }

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in, %mixed %struct, [2 x i32] %array, ptr byval([2 x i32]) %copy) {
  %first = extractvalue %mixed %struct, 1, 1
  store i32 %first, ptr addrspace(1) %out
  %rest = getelementptr i32, ptr addrspace(1) %out, i64 1
  call spir_func void @seconds(ptr addrspace(1) %rest, [2 x i32] %array, ptr byval([2 x i32]) %copy)
  ret void
}

define spir_kernel void @seconds(ptr addrspace(1) %out, [2 x i32] %array, ptr byval([2 x i32]) %copy) {
  %first = extractvalue [2 x i32] %array, 1
  store i32 %first, ptr addrspace(1) %out
  %from = getelementptr i32, ptr %copy, i64 1
  %second = load i32, ptr %from
  %to = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %to
  ret void
}
