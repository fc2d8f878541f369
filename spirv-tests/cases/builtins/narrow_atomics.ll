; Atomic builtins on i16, i8 and float need no extension. Sixteen work-items update adjacent objects.
; CHECK-NOT: OpExtension
; GLOBAL: 16
; OUT: 0030ffff 00001000 41c00000 00070000
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %shift = trunc i64 %id to i16
  %bit = shl i16 1, %shift
  %mask = call spir_func i16 @_Z16__spirv_AtomicOrPU3AS1tiit(ptr addrspace(1) %out, i32 1, i32 0, i16 %bit)
  %sum.address = getelementptr i8, ptr addrspace(1) %out, i64 2
  %sum = call spir_func i16 @__spirv_AtomicIAdd(ptr addrspace(1) %sum.address, i32 1, i32 528, i16 3)
  %count.address = getelementptr i8, ptr addrspace(1) %out, i64 5
  %count = call spir_func i8 @__spirv_AtomicIIncrement(ptr addrspace(1) %count.address, i32 1, i32 0)
  %total.address = getelementptr i8, ptr addrspace(1) %out, i64 8
  %total = call spir_func float @__spirv_AtomicFAddEXT(ptr addrspace(1) %total.address, i32 1, i32 0, float 1.5)
  %flag.address = getelementptr i8, ptr addrspace(1) %out, i64 14
  %flag = call spir_func i16 @__spirv_AtomicCompareExchange(ptr addrspace(1) %flag.address, i32 1, i32 0, i32 0, i16 7, i16 0)
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i16 @_Z16__spirv_AtomicOrPU3AS1tiit(ptr addrspace(1), i32, i32, i16)
declare spir_func i16 @__spirv_AtomicIAdd(ptr addrspace(1), i32, i32, i16)
declare spir_func i8 @__spirv_AtomicIIncrement(ptr addrspace(1), i32, i32)
declare spir_func float @__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, float)
declare spir_func i16 @__spirv_AtomicCompareExchange(ptr addrspace(1), i32, i32, i32, i16, i16)
