; numba-dpex: typed pointers, ids in address space 1, results through a pointer, and generic pointers in structs.
; CHECK: OpDecorate .* BuiltIn GlobalInvocationId
; GLOBAL: 3
; IN: 5 6 7
; OUT: 6 8 a
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>, align 32

define spir_kernel void @test(i32 addrspace(1)* %out, i32 addrspace(1)* %in) {
  %result = alloca i32
  %ids = load <3 x i64>, <3 x i64> addrspace(4)* addrspacecast (<3 x i64> addrspace(1)* @__spirv_BuiltInGlobalInvocationId to <3 x i64> addrspace(4)*), align 32
  %id = extractelement <3 x i64> %ids, i32 0
  %data = addrspacecast i32 addrspace(1)* %in to i32 addrspace(4)*
  %array = insertvalue { i8 addrspace(4)*, i32 addrspace(4)* } zeroinitializer, i32 addrspace(4)* %data, 1
  %status = call spir_func i32 @element(i32* %result, { i8 addrspace(4)*, i32 addrspace(4)* } %array, i64 %id)
  %x = load i32, i32* %result
  %to = getelementptr i32, i32 addrspace(1)* %out, i64 %id
  store i32 %x, i32 addrspace(1)* %to
  ret void
}

define internal spir_func i32 @element(i32* noalias nocapture %result, { i8 addrspace(4)*, i32 addrspace(4)* } %array, i64 %id) {
  %data = extractvalue { i8 addrspace(4)*, i32 addrspace(4)* } %array, 1
  %from = getelementptr i32, i32 addrspace(4)* %data, i64 %id
  %x = load i32, i32 addrspace(4)* %from
  %height = load i64, i64 addrspace(1)* getelementptr (<3 x i64>, <3 x i64> addrspace(1)* @__spirv_BuiltInGlobalSize, i64 0, i64 1)
  %step = add i64 %id, %height
  %narrow = trunc i64 %step to i32
  %sum = add i32 %x, %narrow
  store i32 %sum, i32* %result
  ret i32 0
}
