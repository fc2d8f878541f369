; A variable whose accesses agree is an array of that type, with 32-bit indexes in elements.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

@tile = internal addrspace(3) global [16 x [16 x <4 x float>]] undef, align 16

define spir_kernel void @kernel(ptr addrspace(1) %out, i32 %row) {
  %wide = sext i32 %row to i64
  %element = getelementptr [16 x [16 x <4 x float>]], ptr addrspace(3) @tile, i64 0, i64 %wide, i64 3
  %value = load <4 x float>, ptr addrspace(3) %element, align 16
  store <4 x float> %value, ptr addrspace(1) %out, align 16
  ret void
}
