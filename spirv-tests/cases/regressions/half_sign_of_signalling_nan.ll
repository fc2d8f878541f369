; copysign, fabs and fneg change only the sign, also of a signalling NaN in half
; IN: fc017cbd 80000000
; OUT: fc017cbd 7c017cbd 7c01fcbd 0000fcbd 00007c01 0000fcbd
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %in.1 = getelementptr i32, ptr addrspace(1) %in, i64 1
  %nans = load <2 x half>, ptr addrspace(1) %in
  %signs = load <2 x half>, ptr addrspace(1) %in.1
  %first = extractelement <2 x half> %nans, i32 0
  %second = extractelement <2 x half> %nans, i32 1
  %minus = extractelement <2 x half> %signs, i32 1

  %r0 = call <2 x half> @llvm.copysign.v2f16(<2 x half> %nans, <2 x half> %signs)
  %r1 = call <2 x half> @llvm.fabs.v2f16(<2 x half> %nans)
  %r2 = fneg <2 x half> %nans
  %r3 = call half @llvm.copysign.f16(half %first, half %minus)
  %r4 = call half @llvm.fabs.f16(half %second)
  %r5 = fneg half %first

  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  %out.5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store <2 x half> %r0, ptr addrspace(1) %out
  store <2 x half> %r1, ptr addrspace(1) %out.1
  store <2 x half> %r2, ptr addrspace(1) %out.2
  store half %r3, ptr addrspace(1) %out.3
  store half %r4, ptr addrspace(1) %out.4
  store half %r5, ptr addrspace(1) %out.5
  ret void
}

declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
declare <2 x half> @llvm.fabs.v2f16(<2 x half>)
declare half @llvm.copysign.f16(half, half)
declare half @llvm.fabs.f16(half)
