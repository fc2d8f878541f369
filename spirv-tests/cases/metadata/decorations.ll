; Decorations of variables, parameters and instructions; one that the IR already gave is not repeated
; CHECK: OpDecorate %table Volatile
; CHECK-NOT: Alignment 64
; CHECK-NOT: CacheControl
target triple = "spirv64-unknown-unknown"

@table = addrspace(1) global i32 0, align 4, !spirv.Decorations !{!{i32 21}, !{i32 44, i32 64}}

define spir_kernel void @k(ptr addrspace(1) %p, float %x) !spirv.ParameterDecorations !{!{!{i32 6442, i32 0, i32 0}}, !{}} {
  %n = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  store i32 %n, ptr addrspace(1) %p
  ret void
}
