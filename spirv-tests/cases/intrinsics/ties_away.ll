; Results that lie halfway between two floats, where nearest-even would give the smaller.
; The operands are 1, 2^-24, 1 + 2^-12, the least subnormal, 0.5, and the double 1 + 2^-24.
; IN: 3f800000 33800000 3f800800 1 3f000000 0 10000000 3ff00000
; OUT: 3f800001 3f801001 1 3f800001
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load <8 x float>, ptr addrspace(1) %in, align 4
  %one = extractelement <8 x float> %x, i32 0
  %tiny = extractelement <8 x float> %x, i32 1
  %sum = call float @llvm.experimental.constrained.fadd(float %one, float %tiny, metadata !"round.tonearestaway", metadata !"fpexcept.ignore")
  store float %sum, ptr addrspace(1) %out

  %a = shufflevector <8 x float> %x, <8 x float> poison, <2 x i32> <i32 2, i32 3>
  %b = shufflevector <8 x float> %x, <8 x float> poison, <2 x i32> <i32 2, i32 4>
  %products = call <2 x float> @llvm.experimental.constrained.fmul(<2 x float> %a, <2 x float> %b, metadata !"round.tonearestaway", metadata !"fpexcept.ignore")
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store <2 x float> %products, ptr addrspace(1) %out.1, align 4

  %in.6 = getelementptr i32, ptr addrspace(1) %in, i64 6
  %wide = load double, ptr addrspace(1) %in.6
  %narrow = call float @llvm.fptrunc.round(double %wide, metadata !"round.tonearestaway")
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store float %narrow, ptr addrspace(1) %out.3
  ret void
}
