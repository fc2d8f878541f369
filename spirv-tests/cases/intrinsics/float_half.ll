; The exact floating-point intrinsics on half, with NaNs, zeros, infinities and subnormals.
; Each work-item reads one row of operands.
; REQUIRES: cl_khr_fp16
; GLOBAL: 13
; IN: 0 8000 3
; IN: 8000 0 0
; IN: 7e00 3c00 1
; IN: c100 7e00 fffffffe
; IN: 7c00 fc00 fffffffb
; IN: fc00 4000 9
; IN: 3 3c00 14
; IN: 7bff bc00 ffffffe2
; IN: 3800 3800 80000000
; IN: d804 4200 7fffffff
; IN: 7c00 4700 ffffff6a
; IN: 549b 0 80000000
; IN: 7c00 5bae 1f138
; OUT: 8000 0 8000 0 8000 0 8000 0 0 0 0 0 0 0 0 0 8000 0 0 0 0 0 0 0 1 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 8000 0 8000 0 8000 0 0 0 8000 8000 8000 8000 8000 8000 8000 8000 0 8000 8000 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0
; OUT: 3c00 3c00 7e00 7e00 3c00 3c00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 7e00 0 0 1 0 0 0 0 1 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: c100 c100 7e00 7e00 c100 c100 4100 4100 c200 c000 c000 c000 c000 c200 c000 c100 7e00 b900 b900 2 0 0 0 1 0 0 0 1
; OUT: 1 1 0 fe 0 fffffffe 0 fffffffe ffffffff 0 0 fffffffe ffffffff ffffffff f 0 0 0 0 0
; OUT: fc00 7c00 fc00 7c00 fc00 7c00 fc00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 fc00 7c00 7c00 0 0 0 0 0 0 0 1 0
; OUT: 1 0 1 7f ff 7fffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff
; OUT: ffffffff f 0
; OUT: fc00 4000 fc00 4000 fc00 4000 7c00 7c00 fc00 fc00 fc00 fc00 fc00 fc00 fc00 fc00 fc00 fc00 fc00 0 0 0 1 0 0 0 1 0
; OUT: 1 1 0 80 0 80000000 0 0 80000000 0 0 0 0 0 8 0 0 0 0 0
; OUT: 3 3c00 3 3c00 3 3c00 3 3 0 3c00 0 0 0 0 0 3 3c00 3200 3a00 ffffffea 0 0 0 0 0 1 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0
; OUT: bc00 7bff bc00 7bff bc00 7bff fbff 7bff 7bff 7bff 7bff 7bff 7bff 7bff 7bff 7bff fbff 400 3bff 10 0 0 0 0 0 0 0 1
; OUT: 1 0 1 7f ff ffe0 ffe0 ffe0 0 ffe0 0 ffe0 0 0 0 ffe0 0 0 0 0
; OUT: 3800 3800 3800 3800 3800 3800 3800 3800 0 3c00 0 0 0 3c00 0 3800 3a00 0 3800 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0
; OUT: d804 4200 d804 4200 d804 4200 5804 5804 d808 d800 d800 d800 d800 d808 d800 d804 ddfa fc00 b804 8 0 0 0 1 0 0 0 1
; OUT: 1 1 0 80 0 ffffff80 0 ffffff80 ffffffff 0 0 ffffff80 ffffffff ffffffff f 0 0 0 0 0
; OUT: 4700 7c00 4700 7c00 4700 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 0 0 0 0 0 0 0 1 0
; OUT: 1 0 1 7f ff 7fffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff
; OUT: ffffffff f 0
; OUT: 0 549b 0 549b 0 549b 549b 549b 5490 54a0 5490 54a0 54a0 54a0 54a0 549b 0 0 389b 7 0 0 0 0 0 0 0 1 1 0 1 49 49 49
; OUT: 49 49 0 49 0 49 0 0 0 49 0 0 0 0
; OUT: 5bae 7c00 5bae 7c00 5bae 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 7c00 0 0 0 0 0 0 0 1 0
; OUT: 1 0 1 7f ff 7fffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff
; OUT: ffffffff f 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [48 x i32], ptr addrspace(1) %out, i64 %id
  %a = load half, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load half, ptr addrspace(1) %b.at, align 4
  %n.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %n = load i32, ptr addrspace(1) %n.at, align 4
  %r0 = call half @llvm.minnum(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 0, half %r0)
  %r1 = call half @llvm.maxnum(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 1, half %r1)
  %r2 = call half @llvm.minimum(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 2, half %r2)
  %r3 = call half @llvm.maximum(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 3, half %r3)
  %r4 = call half @llvm.minimumnum(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 4, half %r4)
  %r5 = call half @llvm.maximumnum(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 5, half %r5)
  %r6 = call half @llvm.copysign(half %a, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 6, half %r6)
  %r7 = call half @llvm.fabs(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 7, half %r7)
  %r8 = call half @llvm.floor(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 8, half %r8)
  %r9 = call half @llvm.ceil(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 9, half %r9)
  %r10 = call half @llvm.trunc(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 10, half %r10)
  %r11 = call half @llvm.rint(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 11, half %r11)
  %r12 = call half @llvm.nearbyint(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 12, half %r12)
  %r13 = call half @llvm.round(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 13, half %r13)
  %r14 = call half @llvm.roundeven(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 14, half %r14)
  %r15 = call half @llvm.canonicalize(half %a)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 15, half %r15)
  %r16 = call half @llvm.fma(half %a, half %b, half %b)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 16, half %r16)
  %r17 = call half @llvm.ldexp(half %a, i32 %n)
  call spir_func void @put.half(ptr addrspace(1) %results, i64 17, half %r17)
  %parts = call {half, i32} @llvm.frexp(half %a)
  %fraction = extractvalue {half, i32} %parts, 0
  call spir_func void @put.half(ptr addrspace(1) %results, i64 18, half %fraction)
  %exponent = extractvalue {half, i32} %parts, 1
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 19, i32 %exponent)
  %r20 = call i1 @llvm.is.fpclass(half %a, i32 1)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 20, i1 %r20)
  %r21 = call i1 @llvm.is.fpclass(half %a, i32 2)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 21, i1 %r21)
  %r22 = call i1 @llvm.is.fpclass(half %a, i32 4)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 22, i1 %r22)
  %r23 = call i1 @llvm.is.fpclass(half %a, i32 24)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 23, i1 %r23)
  %r24 = call i1 @llvm.is.fpclass(half %a, i32 64)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 24, i1 %r24)
  %r25 = call i1 @llvm.is.fpclass(half %a, i32 144)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 25, i1 %r25)
  %r26 = call i1 @llvm.is.fpclass(half %a, i32 519)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 26, i1 %r26)
  %r27 = call i1 @llvm.is.fpclass(half %a, i32 504)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 27, i1 %r27)
  %r28 = call i1 @llvm.is.fpclass(half %a, i32 1021)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 28, i1 %r28)
  %r29 = call i1 @llvm.fptosi.sat(half %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 29, i1 %r29)
  %r30 = call i1 @llvm.fptoui.sat(half %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 30, i1 %r30)
  %r31 = call i8 @llvm.fptosi.sat(half %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 31, i8 %r31)
  %r32 = call i8 @llvm.fptoui.sat(half %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 32, i8 %r32)
  %r33 = call i32 @llvm.fptosi.sat(half %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 33, i32 %r33)
  %r34 = call i32 @llvm.fptoui.sat(half %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 34, i32 %r34)
  %r35 = call i64 @llvm.fptosi.sat(half %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 35, i64 %r35)
  %r37 = call i64 @llvm.fptoui.sat(half %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 37, i64 %r37)
  %r39 = call i100 @llvm.fptosi.sat(half %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 39, i100 %r39)
  %r43 = call i100 @llvm.fptoui.sat(half %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 43, i100 %r43)
  ret void
}

define internal spir_func void @put.half(ptr addrspace(1) %results, i64 %index, half %value) {
  %is.nan = fcmp uno half %value, 0.0
  %plain = select i1 %is.nan, half 0x7FF8000000000000, half %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store half %plain, ptr addrspace(1) %at, align 4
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

define internal spir_func void @put.i8(ptr addrspace(1) %results, i64 %index, i8 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i8 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i100(ptr addrspace(1) %results, i64 %index, i100 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i100 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
