; A program's own function with the name of a builtin does not replace that builtin in the math library of Vulkan.
; IN: 40c00000 40400000
; OUT: 40000000
; ULPS: 3
target triple = "spir64-unknown-unknown"

define linkonce_odr spir_func float @_Z13native_divideff(float %dividend, float %divisor) {
  ret float 0.0
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %operands = load <2 x float>, ptr addrspace(1) %in
  %dividend = extractelement <2 x float> %operands, i32 0
  %divisor = extractelement <2 x float> %operands, i32 1
  %quotient = fdiv float %dividend, %divisor, !fpmath !0
  store float %quotient, ptr addrspace(1) %out
  ret void
}

!0 = !{float 2.5}
