; `!fpmath` and `afn` select shorter code than the correctly rounded operations.
; FLAGS: --target-env vulkan1.3
; CHECK: OpName .*sqrt_approximately
; CHECK: OpName .*divide_approximately
; CHECK: OpFDiv %float %\w+ %float_4$
; CHECK: OpExtInst %float %\w+ Exp2
; CHECK-NOT: math\.(sqrt|divide|exp2)\.
; IN: 41100000 3fc00000
; OUT: 3fb504f3
; ULPS: 8
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x float>, ptr addrspace(1) %in
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %root = call float @llvm.sqrt.f32(float %x), !fpmath !0
  %ratio = fdiv float %root, %y, !fpmath !1
  %quarter = fdiv float %ratio, 4.0, !fpmath !1
  %power = call afn float @llvm.exp2.f32(float %quarter)
  store float %power, ptr addrspace(1) %out
  ret void
}

!0 = !{float 3.0}
!1 = !{float 2.5}
