; Adding +0 turns -0 into +0, and leaves every other value as it is. A selection keeps the sign of its zero.
; IN: 80000000 0 40400000 80000000 0 80000000
; OUT: 0 0 0 80000000 0 40400000 40400000 80000000 0 0 0 80000000 bf800000 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %floats = load <4 x float>, ptr addrspace(1) %in
  %negative = extractelement <4 x float> %floats, i32 0
  %positive = extractelement <4 x float> %floats, i32 1
  %sum = fadd float %negative, 0.0
  %difference = fsub float %negative, -0.0
  %negation = fsub float 0.0, %positive
  %unchanged = fsub float %negative, 0.0
  %first = insertelement <4 x float> poison, float %sum, i32 0
  %second = insertelement <4 x float> %first, float %difference, i32 1
  %third = insertelement <4 x float> %second, float %negation, i32 2
  %scalars = insertelement <4 x float> %third, float %unchanged, i32 3
  store <4 x float> %scalars, ptr addrspace(1) %out

  %lanes = fadd <4 x float> <float 0.0, float 3.0, float 0.0, float -0.0>, %floats
  %lanes.out = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <4 x float> %lanes, ptr addrspace(1) %lanes.out

  %double.in = getelementptr i8, ptr addrspace(1) %in, i64 16
  %double = load double, ptr addrspace(1) %double.in
  %double.sum = fadd double %double, 0.0
  %double.out = getelementptr i8, ptr addrspace(1) %out, i64 32
  store double %double.sum, ptr addrspace(1) %double.out

  %is_zero = fcmp oeq float %positive, 0.0
  %is_nonzero = xor i1 %is_zero, true
  %a = select i1 %is_nonzero, float -1.0, float 0.0
  %b = select i1 %is_zero, float -0.0, float 1.0
  %c = sitofp i1 %is_zero to float
  %d = sitofp i1 %is_nonzero to float
  %with.a = insertelement <4 x float> poison, float %a, i32 0
  %with.b = insertelement <4 x float> %with.a, float %b, i32 1
  %with.c = insertelement <4 x float> %with.b, float %c, i32 2
  %selections = insertelement <4 x float> %with.c, float %d, i32 3
  %selections.out = getelementptr i8, ptr addrspace(1) %out, i64 40
  store <4 x float> %selections, ptr addrspace(1) %selections.out, align 4
  ret void
}
