; Directed rounding of double: inexact results, cancellation, overflow and underflow.
; Each work-item reads one row of operands.
; GLOBAL: 10
; IN: 0 3ff00000 feebc2a0 39b4484b ffffffff 7fffffff
; IN: 0 40080000 0 c0080000 ffffffff ffffffff
; IN: ffffffff 7fefffff ffffffff 7fefffff 0 80000000
; IN: 1 0 0 3fd00000 1 200000
; IN: 0 c0240000 0 40080000 feffffff ffffffff
; IN: 0 7ff00000 0 0 0 0
; IN: 7 0 39a08cea c6293e59 5 0
; IN: 48d4a28c 4062280c 6cba3464 c05c0ef8 40 0
; IN: e826ae18 404b96c5 8eddd608 c0717d0d 826a539a 80f5d5f7
; IN: e293511a 93c6a251 7d752b19 da0ef30c 8fc7783b ffffffff
; OUT: 1 3ff00000 0 3ff00000 feebc2a0 39b4484b 39a08cea 46293e59 0 3ff00000 0 3ff00000 0 43e00000 0 43e00000 3f800000 0
; OUT: 3ff00000 ffffffff 3fefffff feebc2a0 39b4484b 39a08ce9 46293e59 0 3ff00000 0 3ff00000 ffffffff 43dfffff ffffffff
; OUT: 43dfffff 3f800000 0 3ff00000 ffffffff 3fefffff feebc2a0 39b4484b 39a08ce9 46293e59 0 3ff00000 0 3ff00000
; OUT: ffffffff 43dfffff ffffffff 43dfffff 3f800000 0
; OUT: 0 0 0 40180000 0 c0220000 0 bff00000 e8584cab 3ffbb67a 0 40080000 0 bff00000 0 43f00000 40400000 0 80000000 0
; OUT: 40180000 0 c0220000 0 bff00000 e8584caa 3ffbb67a 0 40080000 0 bff00000 ffffffff 43efffff 40400000 0 0 0 40180000
; OUT: 0 c0220000 0 bff00000 e8584caa 3ffbb67a 0 40080000 0 bff00000 ffffffff 43efffff 40400000 0
; OUT: 0 7ff00000 0 0 0 7ff00000 0 3ff00000 0 5ff00000 ffffffff 7fefffff 0 c3e00000 0 43e00000 7f800000 ffffffff
; OUT: 7fefffff 0 80000000 ffffffff 7fefffff 0 3ff00000 ffffffff 5fefffff ffffffff 7fefffff 0 c3e00000 0 43e00000
; OUT: 7f7fffff ffffffff 7fefffff 0 0 ffffffff 7fefffff 0 3ff00000 ffffffff 5fefffff ffffffff 7fefffff 0 c3e00000 0
; OUT: 43e00000 7f7fffff 0
; OUT: 1 3fd00000 ffffffff bfcfffff 1 0 4 0 0 1e600000 0 3ff00000 1 43400000 1 43400000 1 0 3fd00000 0 bfd00000 0 0 4 0
; OUT: 0 1e600000 0 0 0 43400000 0 43400000 0 0 3fd00000 ffffffff bfcfffff 0 0 4 0 0 1e600000 0 0 0 43400000 0 43400000
; OUT: 0 0
; OUT: 0 c01c0000 0 c02a0000 0 c03e0000 aaaaaaaa c00aaaaa 0 7ff80000 0 c0240000 10000000 c1700000 ffffe000 43efffff
; OUT: c1200000 0 c01c0000 0 c02a0000 0 c03e0000 aaaaaaab c00aaaaa 0 7ff80000 0 c0240000 10000000 c1700000 ffffdfff
; OUT: 43efffff c1200000 0 c01c0000 0 c02a0000 0 c03e0000 aaaaaaaa c00aaaaa 0 7ff80000 0 c0240000 10000000 c1700000
; OUT: ffffdfff 43efffff c1200000 0
; OUT: 0 7ff00000 0 7ff00000 0 7ff80000 0 7ff00000 0 7ff00000 0 7ff00000 0 0 0 0 7f800000 0 7ff00000 0 7ff00000 0
; OUT: 7ff80000 0 7ff00000 0 7ff00000 0 7ff00000 0 0 0 0 7f800000 0 7ff00000 0 7ff00000 0 7ff80000 0 7ff00000 0
; OUT: 7ff00000 0 7ff00000 0 0 0 0 7f800000 0
; OUT: 39a08ce9 c6293e59 39a08ceb 46293e59 126c7b4c 8336168e 0 80000000 a9d2f8ea 1e752a7f 0 3ff00000 0 40140000 0
; OUT: 40140000 1 39a08cea c6293e59 39a08cea 46293e59 126c7b4d 8336168e 1 80000000 a9d2f8e9 1e752a7f 0 0 0 40140000 0
; OUT: 40140000 0 39a08ce9 c6293e59 39a08cea 46293e59 126c7b4c 8336168e 0 80000000 a9d2f8e9 1e752a7f 0 0 0 40140000 0
; OUT: 40140000 0 0
; OUT: 49de2168 40408240 3f98de5f 407017c4 7253df51 c0cfd712 d43336a0 bff4b4fb 11f42926 40281aa4 0 40624000 0 40500000
; OUT: 0 40500000 43114063 49de2168 40408240 3f98de5f 407017c4 7253df52 c0cfd712 d43336a1 bff4b4fb 11f42925 40281aa4 0
; OUT: 40622000 0 40500000 0 40500000 43114062 49de2168 40408240 3f98de5f 407017c4 7253df51 c0cfd712 d43336a0 bff4b4fb
; OUT: 11f42925 40281aa4 0 40622000 0 40500000 0 40500000 43114062 0
; OUT: a3b2008a c06c1469 4be2abcb 4074efe6 91a833d1 c0ce27d3 a42aa6c9 bfc93da4 d0b8aafc 401db675 0 404c0000 821f656b
; OUT: c3dfc28a bef04d4b 43e01eba 425cb630 a3b2008a c06c1469 4be2abcb 4074efe6 91a833d2 c0ce27d3 a42aa6ca bfc93da4
; OUT: d0b8aafb 401db675 0 404b8000 821f656c c3dfc28a bef04d4a 43e01eba 425cb62f a3b2008a c06c1469 4be2abcb 4074efe6
; OUT: 91a833d1 c0ce27d3 a42aa6c9 bfc93da4 d0b8aafb 401db675 0 404b8000 821f656b c3dfc28a bef04d4a 43e01eba 425cb62f 0
; OUT: 7d752b19 da0ef30c 7d752b19 5a0ef30c 37d64f84 2de5e416 1 0 0 7ff80000 0 80000000 f1400000 c1dc0e21 fff1f8f0
; OUT: 43efffff 80000000 7d752b1a da0ef30c 7d752b18 5a0ef30c 37d64f83 2de5e416 0 0 0 7ff80000 0 bff00000 f1400000
; OUT: c1dc0e21 fff1f8ef 43efffff 80000001 7d752b19 da0ef30c 7d752b18 5a0ef30c 37d64f83 2de5e416 0 0 0 7ff80000 0
; OUT: 80000000 f1400000 c1dc0e21 fff1f8ef 43efffff 80000000 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [6 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [52 x i32], ptr addrspace(1) %out, i64 %id
  %a = load double, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %b = load double, ptr addrspace(1) %b.at, align 4
  %n.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %n = load i64, ptr addrspace(1) %n.at, align 4
  %r0 = call double @llvm.experimental.constrained.fadd(double %a, double %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 0, double %r0)
  %r2 = call double @llvm.experimental.constrained.fsub(double %a, double %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 2, double %r2)
  %r4 = call double @llvm.experimental.constrained.fmul(double %a, double %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 4, double %r4)
  %r6 = call double @llvm.experimental.constrained.fdiv(double %a, double %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 6, double %r6)
  %r8 = call double @llvm.experimental.constrained.sqrt(double %a, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 8, double %r8)
  %r10 = call double @llvm.experimental.constrained.rint(double %a, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 10, double %r10)
  %r12 = call double @llvm.experimental.constrained.sitofp(i64 %n, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 12, double %r12)
  %r14 = call double @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 14, double %r14)
  %r16 = call float @llvm.experimental.constrained.fptrunc(double %a, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 16, float %r16)
  %r17 = call double @llvm.experimental.constrained.fadd(double %a, double %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 17, double %r17)
  %r19 = call double @llvm.experimental.constrained.fsub(double %a, double %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 19, double %r19)
  %r21 = call double @llvm.experimental.constrained.fmul(double %a, double %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 21, double %r21)
  %r23 = call double @llvm.experimental.constrained.fdiv(double %a, double %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 23, double %r23)
  %r25 = call double @llvm.experimental.constrained.sqrt(double %a, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 25, double %r25)
  %r27 = call double @llvm.experimental.constrained.rint(double %a, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 27, double %r27)
  %r29 = call double @llvm.experimental.constrained.sitofp(i64 %n, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 29, double %r29)
  %r31 = call double @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 31, double %r31)
  %r33 = call float @llvm.experimental.constrained.fptrunc(double %a, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 33, float %r33)
  %r34 = call double @llvm.experimental.constrained.fadd(double %a, double %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 34, double %r34)
  %r36 = call double @llvm.experimental.constrained.fsub(double %a, double %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 36, double %r36)
  %r38 = call double @llvm.experimental.constrained.fmul(double %a, double %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 38, double %r38)
  %r40 = call double @llvm.experimental.constrained.fdiv(double %a, double %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 40, double %r40)
  %r42 = call double @llvm.experimental.constrained.sqrt(double %a, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 42, double %r42)
  %r44 = call double @llvm.experimental.constrained.rint(double %a, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 44, double %r44)
  %r46 = call double @llvm.experimental.constrained.sitofp(i64 %n, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 46, double %r46)
  %r48 = call double @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.double(ptr addrspace(1) %results, i64 48, double %r48)
  %r50 = call float @llvm.experimental.constrained.fptrunc(double %a, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 50, float %r50)
  ret void
}

define internal spir_func void @put.double(ptr addrspace(1) %results, i64 %index, double %value) {
  %is.nan = fcmp uno double %value, 0.0
  %plain = select i1 %is.nan, double 0x7FF8000000000000, double %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store double %plain, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.float(ptr addrspace(1) %results, i64 %index, float %value) {
  %is.nan = fcmp uno float %value, 0.0
  %plain = select i1 %is.nan, float 0x7FF8000000000000, float %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store float %plain, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
