; On a device that fuses, a division with `!fpmath` is a multiplication by a reciprocal.
; FLAGS: --target-env vulkan1.3 --device-fuses-fma
; CHECK: OpFMul %float %\w+ %float_0_25$
; CHECK: InverseSqrt
; CHECK-NOT: OpFDiv
; IN: 41100000 bfc00000
; OUT: bfc00000
; ULPS: 3
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x float>, ptr addrspace(1) %in
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %ratio = fdiv float %x, %y, !fpmath !0
  %quarter = fdiv float %ratio, 4.0, !fpmath !0
  store float %quarter, ptr addrspace(1) %out
  ret void
}

!0 = !{float 2.5}
