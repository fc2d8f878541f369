; The integer intrinsics on i128.
; Each work-item reads one row of operands.
; GLOBAL: 6
; IN: 0 0 0 0 0 0 0 0 0 0 0 0
; IN: 0 0 0 80000000 ffffffff ffffffff ffffffff ffffffff 80 0 0 0
; IN: ffffffff ffffffff ffffffff 7fffffff 1 0 0 0 1 0 0 0
; IN: ffffffff ffffffff ffffffff ffffffff 0 0 0 80000000 7f 0 0 0
; IN: ffffffff ffffffff ffffffff 7fffffff 0 0 0 0 d139b3ef 69637715 6e0af3d fffffffc
; IN: 7f 0 0 0 8c3cf3ad 948c1d5 7c999c1f fe1a8996 dfa06cbe 2a0a7385 51a01421 c2047c9a
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 80 0 0 0 80 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0
; OUT: ffffffff ffffffff ffffffff ffffffff 0 0 0 80000000 ffffffff ffffffff ffffffff ffffffff 0 0 0 80000000 0 0 0
; OUT: 80000000 ffffffff ffffffff ffffffff ffffffff 1 0 0 80000000 0 0 0 0 0 0 0 80000000 0 0 0 0 7f 0 0 0 1 0 0 0 1 0
; OUT: 0 0 80 0 0 0 0 0 0 80000000 7 0 0 0 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 1fffffff
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff 7fffffff 1 ffffffff ffffffff ffffffff 7fffffff 1 1 0 0 80000000 0 1
; OUT: 0 0 80000000 1 0 0 0 80000000 1 0 0 0 80000000 1 0 0 0 80000000 0 0 0 80000000
; OUT: ffffffff ffffffff ffffffff 7fffffff 1 0 0 0 ffffffff ffffffff ffffffff 7fffffff 1 0 0 0 ffffffff ffffffff
; OUT: ffffffff 7fffffff 0 0 0 80000000 fffffffe ffffffff ffffffff 7fffffff fffffffe ffffffff ffffffff 7fffffff
; OUT: ffffffff ffffffff ffffffff 7fffffff 1 0 0 0 0 0 0 0 7f 0 0 0 fffffffe ffffffff ffffffff ffffffff ffffff7f
; OUT: ffffffff ffffffff ffffffff fffffffe ffffffff ffffffff ffffffff fffffff8 ffffffff ffffffff ffffffff 0 0 0
; OUT: 80000000 0 0 0 e0000000 1 1 0 0 0 80000000 1 0 0 0 80000000 0 fffffffe ffffffff ffffffff 7fffffff 0 fffffffe
; OUT: ffffffff ffffffff 7fffffff 0 ffffffff ffffffff ffffffff 7fffffff 0 ffffffff ffffffff ffffffff 7fffffff 0
; OUT: ffffffff ffffffff ffffffff 7fffffff fffffffe ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff ffffffff ffffffff 0 0 0 80000000 ffffffff ffffffff ffffffff ffffffff 0 0 0 80000000 0 0 0
; OUT: 80000000 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff
; OUT: 7fffffff 1 0 0 0 0 0 0 0 0 0 0 0 80 0 0 0 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff 0 0 0 c0000000 fffffffc ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 0 0 0 f0000000 1
; OUT: 1 ffffffff ffffffff ffffffff 7fffffff 1 ffffffff ffffffff ffffffff 7fffffff 1 ffffffff ffffffff ffffffff
; OUT: 7fffffff 0 ffffffff ffffffff ffffffff 7fffffff 0 0 0 0 80000000 1 0 0 0 80000000 1 0 0 0 80000000 ffffffff
; OUT: ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff ffffffff 7fffffff 0 0 0 0 ffffffff ffffffff ffffffff 7fffffff 0 0 0 0 ffffffff ffffffff
; OUT: ffffffff 7fffffff ffffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff 7fffffff ffffffff ffffffff
; OUT: ffffffff 7fffffff ffffffff ffffffff ffffffff 7fffffff 1 0 0 0 0 0 0 0 7f 0 0 0 fffffffe ffffffff ffffffff
; OUT: ffffffff ffffff7f ffffffff ffffffff ffffffff 0 0 0 ffff8000 fffffff8 ffffffff ffffffff ffffffff fffe0000
; OUT: ffffffff ffffffff ffffffff 0 0 0 e0000000 1 1 ffffffff ffffffff ffffffff 7fffffff 0 ffffffff ffffffff ffffffff
; OUT: 7fffffff 0 ffffffff ffffffff ffffffff 7fffffff 0 ffffffff ffffffff ffffffff 7fffffff 0 0 0 0 0 0 0 0 0 0 0
; OUT: ffffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff
; OUT: 7f 0 0 0 8c3cf3ad 948c1d5 7c999c1f fe1a8996 8c3cf3ad 948c1d5 7c999c1f fe1a8996 7f 0 0 0 8c3cf42c 948c1d5
; OUT: 7c999c1f fe1a8996 8c3cf42c 948c1d5 7c999c1f fe1a8996 73c30cd2 f6b73e2a 836663e0 1e57669 0 0 0 0 7f 0 0 0 79 0 0
; OUT: 0 0 0 0 0 7 0 0 0 0 0 0 fe000000 0 0 0 7f000000 9f266707 ff86a265 1f 0 3ff 0 0 0 f266707c f86a2659 1ff 0
; OUT: b1879e75 e129183a cf933383 ffc35132 1 ffffffff 8c3cf42c 948c1d5 7c999c1f fe1a8996 0 8c3cf42c 948c1d5 7c999c1f
; OUT: fe1a8996 0 73c30cd2 f6b73e2a 836663e0 1e57669 0 73c30cd2 f6b73e2a 836663e0 1e57669 1 923ce2d3 9b1828f0 d0347365
; OUT: f2a41a7 1 923ce2d3 9b1828f0 d0347365 f2a41a7 1 0 c0000000 1f 0 0 c0000000 1f 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [12 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [112 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i128, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %b = load i128, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 8
  %c = load i128, ptr addrspace(1) %c.at, align 4
  %r0 = call i128 @llvm.smax(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 0, i128 %r0)
  %r4 = call i128 @llvm.smin(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 4, i128 %r4)
  %r8 = call i128 @llvm.umax(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 8, i128 %r8)
  %r12 = call i128 @llvm.umin(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 12, i128 %r12)
  %r16 = call i128 @llvm.sadd.sat(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 16, i128 %r16)
  %r20 = call i128 @llvm.uadd.sat(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 20, i128 %r20)
  %r24 = call i128 @llvm.ssub.sat(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 24, i128 %r24)
  %r28 = call i128 @llvm.usub.sat(i128 %a, i128 %b)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 28, i128 %r28)
  %r32 = call i128 @llvm.abs(i128 %a, i1 false)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 32, i128 %r32)
  %r36 = call i128 @llvm.ctlz(i128 %a, i1 false)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 36, i128 %r36)
  %r40 = call i128 @llvm.cttz(i128 %a, i1 false)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 40, i128 %r40)
  %r44 = call i128 @llvm.ctpop(i128 %a)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 44, i128 %r44)
  %r48 = call i128 @llvm.bitreverse(i128 %a)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 48, i128 %r48)
  %r52 = call i128 @llvm.bswap(i128 %a)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 52, i128 %r52)
  %r56 = call i128 @llvm.fshl(i128 %a, i128 %b, i128 %c)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 56, i128 %r56)
  %r60 = call i128 @llvm.fshl(i128 %a, i128 %b, i128 131)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 60, i128 %r60)
  %r64 = call i128 @llvm.fshr(i128 %a, i128 %b, i128 %c)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 64, i128 %r64)
  %r68 = call i128 @llvm.fshr(i128 %a, i128 %b, i128 131)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 68, i128 %r68)
  %r72 = call i32 @llvm.scmp(i128 %a, i128 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 72, i32 %r72)
  %r73 = call i32 @llvm.ucmp(i128 %a, i128 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 73, i32 %r73)
  %r74 = call {i128, i1} @llvm.sadd.with.overflow(i128 %a, i128 %b)
  %r74.0 = extractvalue {i128, i1} %r74, 0
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 74, i128 %r74.0)
  %r74.1 = extractvalue {i128, i1} %r74, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 78, i1 %r74.1)
  %r79 = call {i128, i1} @llvm.uadd.with.overflow(i128 %a, i128 %b)
  %r79.0 = extractvalue {i128, i1} %r79, 0
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 79, i128 %r79.0)
  %r79.1 = extractvalue {i128, i1} %r79, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 83, i1 %r79.1)
  %r84 = call {i128, i1} @llvm.ssub.with.overflow(i128 %a, i128 %b)
  %r84.0 = extractvalue {i128, i1} %r84, 0
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 84, i128 %r84.0)
  %r84.1 = extractvalue {i128, i1} %r84, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 88, i1 %r84.1)
  %r89 = call {i128, i1} @llvm.usub.with.overflow(i128 %a, i128 %b)
  %r89.0 = extractvalue {i128, i1} %r89, 0
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 89, i128 %r89.0)
  %r89.1 = extractvalue {i128, i1} %r89, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 93, i1 %r89.1)
  %r94 = call {i128, i1} @llvm.smul.with.overflow(i128 %a, i128 %b)
  %r94.0 = extractvalue {i128, i1} %r94, 0
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 94, i128 %r94.0)
  %r94.1 = extractvalue {i128, i1} %r94, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 98, i1 %r94.1)
  %r99 = call {i128, i1} @llvm.umul.with.overflow(i128 %a, i128 %b)
  %r99.0 = extractvalue {i128, i1} %r99, 0
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 99, i128 %r99.0)
  %r99.1 = extractvalue {i128, i1} %r99, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 103, i1 %r99.1)
  %n = urem i128 %c, 128
  %r104 = call i128 @llvm.sshl.sat(i128 %a, i128 %n)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 104, i128 %r104)
  %r108 = call i128 @llvm.ushl.sat(i128 %a, i128 %n)
  call spir_func void @put.i128(ptr addrspace(1) %results, i64 108, i128 %r108)
  ret void
}

define internal spir_func void @put.i128(ptr addrspace(1) %results, i64 %index, i128 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i128 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
