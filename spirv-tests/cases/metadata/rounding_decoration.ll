; A decoration on an instruction changes its result: 2.25 rounds up
; CHECK: FPRoundingMode RTP
; IN: 40100000
; OUT: 00000003
target triple = "spirv64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  %n = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  store i32 %n, ptr addrspace(1) %out
  ret void
}
