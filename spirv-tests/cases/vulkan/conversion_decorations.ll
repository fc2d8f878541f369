; Rounding and saturation decorations of casts, also in an inlined function, on vectors and beside a hint.
; REQUIRES: cl_khr_fp16
; IN: 40200000 c0200000 01000001 3f801000 4f800000 00000123
; OUT: 00000003 fffffffd 00000002 4b800001 4b800000 00003c01 00003c00 7fffffff 000000ff 00000003 fffffffe
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @round_up(float %x) {
  %result = fptosi float %x to i32, !spirv.Decorations !{!2}
  ret i32 %result
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %input = load { float, float, i32, float, float, i32 }, ptr addrspace(1) %in
  %positive = extractvalue { float, float, i32, float, float, i32 } %input, 0
  %negative = extractvalue { float, float, i32, float, float, i32 } %input, 1
  %odd = extractvalue { float, float, i32, float, float, i32 } %input, 2
  %tie = extractvalue { float, float, i32, float, float, i32 } %input, 3
  %large = extractvalue { float, float, i32, float, float, i32 } %input, 4
  %wide = extractvalue { float, float, i32, float, float, i32 } %input, 5
  %pair = load <2 x float>, ptr addrspace(1) %in

  %up = call spir_func i32 @round_up(float %positive)
  %down = fptosi float %negative to i32, !spirv.Decorations !{!3, !5}
  %even = fptoui float %positive to i32, !spirv.Decorations !{!0}
  %above = uitofp i32 %odd to float, !spirv.Decorations !{!2}
  %below = sitofp i32 %odd to float, !spirv.Decorations !{!1}
  %half_up = fptrunc float %tie to half, !spirv.Decorations !{!2}
  %half_down = fptrunc float %tie to half, !spirv.Decorations !{!3}
  %saturated = fptosi float %large to i32, !spirv.Decorations !{!4, !2}
  %byte = trunc i32 %wide to i8, !spirv.Decorations !{!4}
  %lanes = fptosi <2 x float> %pair to <2 x i32>, !spirv.Decorations !{!2}

  store i32 %up, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %down, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %even, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store float %above, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store float %below, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store half %half_up, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store half %half_down, ptr addrspace(1) %out6
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %saturated, ptr addrspace(1) %out7
  %out8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store i8 %byte, ptr addrspace(1) %out8
  %out9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  store <2 x i32> %lanes, ptr addrspace(1) %out9, align 4
  ret void
}

; FPRoundingMode RTE, RTZ, RTP and RTN; SaturatedConversion; RelaxedPrecision.
!0 = !{i32 39, i32 0}
!1 = !{i32 39, i32 1}
!2 = !{i32 39, i32 2}
!3 = !{i32 39, i32 3}
!4 = !{i32 28}
!5 = !{i32 0}
