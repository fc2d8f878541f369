; The exact floating-point intrinsics on float, with NaNs, zeros, infinities and subnormals.
; Each work-item reads one row of operands.
; GLOBAL: 13
; IN: 0 80000000 3
; IN: 80000000 0 0
; IN: 7fc00000 3f800000 1
; IN: c0200000 7fc00000 fffffffe
; IN: 7f800000 ff800000 fffffffb
; IN: ff800000 40000000 9
; IN: 3 3f800000 14
; IN: 7f7fffff bf800000 ffffffe2
; IN: 3f000000 3f000000 80000000
; IN: c3008000 40400000 7fffffff
; IN: 4f000000 40e00000 ffffff6a
; IN: 3f800000 c317bf38 c3204982
; IN: 34b62062 4f000000 fffe292d
; OUT: 80000000 0 80000000 0 80000000 0 80000000 0 0 0 0 0 0 0 0 0 80000000 0 0 0 0 0 0 0 0 0 1 0 0 1 1 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0
; OUT: 80000000 0 80000000 0 80000000 0 0 0 80000000 80000000 80000000 80000000 80000000 80000000 80000000 80000000 0
; OUT: 80000000 80000000 80000000 80000000 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 3f800000 3f800000 7fc00000 7fc00000 3f800000 3f800000 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000
; OUT: 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000 7fc00000 0 0 1 0 0 0 0 1 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: c0200000 c0200000 7fc00000 7fc00000 c0200000 c0200000 40200000 40200000 c0400000 c0000000 c0000000 c0000000
; OUT: c0000000 c0400000 c0000000 c0200000 7fc00000 bf000000 c0000000 bf200000 bf200000 2 0 0 0 1 0 0 0 1 1 1 0 fe 0
; OUT: fffffffe 0 fffffffe ffffffff 0 0 fffffffe ffffffff ffffffff f 0 0 0 0 0
; OUT: ff800000 7f800000 ff800000 7f800000 ff800000 7f800000 ff800000 7f800000 7f800000 7f800000 7f800000 7f800000
; OUT: 7f800000 7f800000 7f800000 7f800000 ff800000 0 7f800000 7f800000 7f800000 0 0 0 0 0 0 0 1 0 1 0 1 7f ff 7fffffff
; OUT: ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff ffffffff f 0
; OUT: ff800000 40000000 ff800000 40000000 ff800000 40000000 7f800000 7f800000 ff800000 ff800000 ff800000 ff800000
; OUT: ff800000 ff800000 ff800000 ff800000 ff800000 80000000 ff800000 ff800000 ff800000 0 0 0 1 0 0 0 1 0 1 1 0 80 0
; OUT: 80000000 0 0 80000000 0 0 0 0 0 8 0 0 0 0 0
; OUT: 3 3f800000 3 3f800000 3 3f800000 3 3 0 3f800000 0 0 0 0 0 3 3f800000 3 0 300000 3f400000 ffffff6d 0 0 0 0 0 1 0
; OUT: 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: bf800000 7f7fffff bf800000 7f7fffff bf800000 7f7fffff ff7fffff 7f7fffff 7f7fffff 7f7fffff 7f7fffff 7f7fffff
; OUT: 7f7fffff 7f7fffff 7f7fffff 7f7fffff ff7fffff 0 7f7fffff 707fffff 3f7fffff 80 0 0 0 0 0 0 0 1 1 0 1 7f ff
; OUT: 7fffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff ffffffff f
; OUT: 0
; OUT: 3f000000 3f000000 3f000000 3f000000 3f000000 3f000000 3f000000 3f000000 0 3f800000 0 0 0 3f800000 0 3f000000
; OUT: 3f400000 3f000000 0 0 3f000000 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: c3008000 40400000 c3008000 40400000 c3008000 40400000 43008000 43008000 c3010000 c3000000 c3000000 c3000000
; OUT: c3000000 c3010000 c3000000 c3008000 c3bf4000 bf000000 c3000000 ff800000 bf008000 8 0 0 0 1 0 0 0 1 1 1 0 80 0
; OUT: ffffff80 0 ffffff80 ffffffff 0 0 ffffff80 ffffffff ffffffff f 0 0 0 0 0
; OUT: 40e00000 4f000000 40e00000 4f000000 40e00000 4f000000 4f000000 4f000000 4f000000 4f000000 4f000000 4f000000
; OUT: 4f000000 4f000000 4f000000 4f000000 50600000 0 4f000000 4000000 3f000000 20 0 0 0 0 0 0 0 1 1 0 1 7f ff 7fffffff
; OUT: 80000000 80000000 0 80000000 0 80000000 0 0 0 80000000 0 0 0 0
; OUT: c317bf38 3f800000 c317bf38 3f800000 c317bf38 3f800000 bf800000 3f800000 3f800000 3f800000 3f800000 3f800000
; OUT: 3f800000 3f800000 3f800000 3f800000 c397bf38 0 3f800000 0 3f000000 1 0 0 0 0 0 0 0 1 1 0 1 1 1 1 1 1 0 1 0 1 0 0
; OUT: 0 1 0 0 0 0
; OUT: 34b62062 4f000000 34b62062 4f000000 34b62062 4f000000 34b62062 34b62062 0 3f800000 0 0 0 0 0 34b62062 4f000003
; OUT: 34b62062 0 0 3f362062 ffffffeb 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [50 x i32], ptr addrspace(1) %out, i64 %id
  %a = load float, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load float, ptr addrspace(1) %b.at, align 4
  %n.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %n = load i32, ptr addrspace(1) %n.at, align 4
  %r0 = call float @llvm.minnum(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 0, float %r0)
  %r1 = call float @llvm.maxnum(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 1, float %r1)
  %r2 = call float @llvm.minimum(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 2, float %r2)
  %r3 = call float @llvm.maximum(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 3, float %r3)
  %r4 = call float @llvm.minimumnum(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 4, float %r4)
  %r5 = call float @llvm.maximumnum(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 5, float %r5)
  %r6 = call float @llvm.copysign(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 6, float %r6)
  %r7 = call float @llvm.fabs(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 7, float %r7)
  %r8 = call float @llvm.floor(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 8, float %r8)
  %r9 = call float @llvm.ceil(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 9, float %r9)
  %r10 = call float @llvm.trunc(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 10, float %r10)
  %r11 = call float @llvm.rint(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 11, float %r11)
  %r12 = call float @llvm.nearbyint(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 12, float %r12)
  %r13 = call float @llvm.round(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 13, float %r13)
  %r14 = call float @llvm.roundeven(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 14, float %r14)
  %r15 = call float @llvm.canonicalize(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 15, float %r15)
  %r16 = call float @llvm.fma(float %a, float %b, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 16, float %r16)
  %r17 = call {float, float} @llvm.modf(float %a)
  %r17.0 = extractvalue {float, float} %r17, 0
  call spir_func void @put.float(ptr addrspace(1) %results, i64 17, float %r17.0)
  %r17.1 = extractvalue {float, float} %r17, 1
  call spir_func void @put.float(ptr addrspace(1) %results, i64 18, float %r17.1)
  %r19 = call float @llvm.ldexp(float %a, i32 %n)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 19, float %r19)
  %parts = call {float, i32} @llvm.frexp(float %a)
  %fraction = extractvalue {float, i32} %parts, 0
  call spir_func void @put.float(ptr addrspace(1) %results, i64 20, float %fraction)
  %exponent = extractvalue {float, i32} %parts, 1
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 21, i32 %exponent)
  %r22 = call i1 @llvm.is.fpclass(float %a, i32 1)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 22, i1 %r22)
  %r23 = call i1 @llvm.is.fpclass(float %a, i32 2)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 23, i1 %r23)
  %r24 = call i1 @llvm.is.fpclass(float %a, i32 4)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 24, i1 %r24)
  %r25 = call i1 @llvm.is.fpclass(float %a, i32 24)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 25, i1 %r25)
  %r26 = call i1 @llvm.is.fpclass(float %a, i32 64)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 26, i1 %r26)
  %r27 = call i1 @llvm.is.fpclass(float %a, i32 144)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 27, i1 %r27)
  %r28 = call i1 @llvm.is.fpclass(float %a, i32 519)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 28, i1 %r28)
  %r29 = call i1 @llvm.is.fpclass(float %a, i32 504)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 29, i1 %r29)
  %r30 = call i1 @llvm.is.fpclass(float %a, i32 1021)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 30, i1 %r30)
  %r31 = call i1 @llvm.fptosi.sat(float %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 31, i1 %r31)
  %r32 = call i1 @llvm.fptoui.sat(float %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 32, i1 %r32)
  %r33 = call i8 @llvm.fptosi.sat(float %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 33, i8 %r33)
  %r34 = call i8 @llvm.fptoui.sat(float %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 34, i8 %r34)
  %r35 = call i32 @llvm.fptosi.sat(float %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 35, i32 %r35)
  %r36 = call i32 @llvm.fptoui.sat(float %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 36, i32 %r36)
  %r37 = call i64 @llvm.fptosi.sat(float %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 37, i64 %r37)
  %r39 = call i64 @llvm.fptoui.sat(float %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 39, i64 %r39)
  %r41 = call i100 @llvm.fptosi.sat(float %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 41, i100 %r41)
  %r45 = call i100 @llvm.fptoui.sat(float %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 45, i100 %r45)
  ret void
}

define internal spir_func void @put.float(ptr addrspace(1) %results, i64 %index, float %value) {
  %is.nan = fcmp uno float %value, 0.0
  %plain = select i1 %is.nan, float 0x7FF8000000000000, float %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store float %plain, ptr addrspace(1) %at, align 4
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
