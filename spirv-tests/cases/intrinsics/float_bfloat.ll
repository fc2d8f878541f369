; The exact floating-point intrinsics on bfloat, with NaNs, zeros, infinities and subnormals.
; Each work-item reads one row of operands.
; GLOBAL: 13
; IN: 0 8000 3
; IN: 8000 0 0
; IN: 7fc0 3f80 1
; IN: c020 7fc0 fffffffe
; IN: 7f80 ff80 fffffffb
; IN: ff80 4000 9
; IN: 3 3f80 14
; IN: 7f7f bf80 ffffffe2
; IN: 3f00 3f00 80000000
; IN: c300 4040 7fffffff
; IN: 4f00 40e0 ffffff6a
; IN: e940 a573 1
; IN: 7fc0 c020 5ea656d2
; OUT: 8000 0 8000 0 8000 0 8000 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 8000 0 8000 0 8000 0 0 0 8000 8000 8000 8000 8000 8000 8000 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0
; OUT: 3f80 3f80 7fc0 7fc0 3f80 3f80 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 0 1 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0
; OUT: c020 c020 7fc0 7fc0 c020 c020 4020 4020 c040 c000 c000 c000 c000 c040 c000 0 0 0 1 0 0 0 1 1 1 0 fe 0 fffffffe 0
; OUT: fffffffe ffffffff 0 0 fffffffe ffffffff ffffffff f 0 0 0 0
; OUT: ff80 7f80 ff80 7f80 ff80 7f80 ff80 7f80 7f80 7f80 7f80 7f80 7f80 7f80 7f80 0 0 0 0 0 0 1 0 1 0 1 7f ff 7fffffff
; OUT: ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff ffffffff f
; OUT: ff80 4000 ff80 4000 ff80 4000 7f80 7f80 ff80 ff80 ff80 ff80 ff80 ff80 ff80 0 0 1 0 0 0 1 0 1 1 0 80 0 80000000 0
; OUT: 0 80000000 0 0 0 0 0 8 0 0 0 0
; OUT: 3 3f80 3 3f80 3 3f80 3 3 0 3f80 0 0 0 0 0 0 0 0 0 0 1 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: bf80 7f7f bf80 7f7f bf80 7f7f ff7f 7f7f 7f7f 7f7f 7f7f 7f7f 7f7f 7f7f 7f7f 0 0 0 0 0 0 0 1 1 0 1 7f ff 7fffffff
; OUT: ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7 ffffffff ffffffff ffffffff f
; OUT: 3f00 3f00 3f00 3f00 3f00 3f00 3f00 3f00 0 3f80 0 0 0 3f80 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0
; OUT: c300 4040 c300 4040 c300 4040 4300 4300 c300 c300 c300 c300 c300 c300 c300 0 0 0 1 0 0 0 1 1 1 0 80 0 ffffff80 0
; OUT: ffffff80 ffffffff 0 0 ffffff80 ffffffff ffffffff f 0 0 0 0
; OUT: 40e0 4f00 40e0 4f00 40e0 4f00 4f00 4f00 4f00 4f00 4f00 4f00 4f00 4f00 4f00 0 0 0 0 0 0 0 1 1 0 1 7f ff 7fffffff
; OUT: 80000000 80000000 0 80000000 0 80000000 0 0 0 80000000 0 0 0
; OUT: e940 a573 e940 a573 e940 a573 e940 6940 e940 e940 e940 e940 e940 e940 e940 0 0 0 1 0 0 0 1 1 1 0 80 0 80000000 0
; OUT: 0 80000000 0 0 0 0 fff40000 f 0 0 0 0
; OUT: c020 c020 7fc0 7fc0 c020 c020 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 7fc0 0 1 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [42 x i32], ptr addrspace(1) %out, i64 %id
  %a = load bfloat, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load bfloat, ptr addrspace(1) %b.at, align 4
  %n.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %n = load i32, ptr addrspace(1) %n.at, align 4
  %r0 = call bfloat @llvm.minnum(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 0, bfloat %r0)
  %r1 = call bfloat @llvm.maxnum(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 1, bfloat %r1)
  %r2 = call bfloat @llvm.minimum(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 2, bfloat %r2)
  %r3 = call bfloat @llvm.maximum(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 3, bfloat %r3)
  %r4 = call bfloat @llvm.minimumnum(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 4, bfloat %r4)
  %r5 = call bfloat @llvm.maximumnum(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 5, bfloat %r5)
  %r6 = call bfloat @llvm.copysign(bfloat %a, bfloat %b)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 6, bfloat %r6)
  %r7 = call bfloat @llvm.fabs(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 7, bfloat %r7)
  %r8 = call bfloat @llvm.floor(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 8, bfloat %r8)
  %r9 = call bfloat @llvm.ceil(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 9, bfloat %r9)
  %r10 = call bfloat @llvm.trunc(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 10, bfloat %r10)
  %r11 = call bfloat @llvm.rint(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 11, bfloat %r11)
  %r12 = call bfloat @llvm.nearbyint(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 12, bfloat %r12)
  %r13 = call bfloat @llvm.round(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 13, bfloat %r13)
  %r14 = call bfloat @llvm.roundeven(bfloat %a)
  call spir_func void @put.bfloat(ptr addrspace(1) %results, i64 14, bfloat %r14)
  %r15 = call i1 @llvm.is.fpclass(bfloat %a, i32 1)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 15, i1 %r15)
  %r16 = call i1 @llvm.is.fpclass(bfloat %a, i32 2)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 16, i1 %r16)
  %r17 = call i1 @llvm.is.fpclass(bfloat %a, i32 4)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 17, i1 %r17)
  %r18 = call i1 @llvm.is.fpclass(bfloat %a, i32 24)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 18, i1 %r18)
  %r19 = call i1 @llvm.is.fpclass(bfloat %a, i32 64)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 19, i1 %r19)
  %r20 = call i1 @llvm.is.fpclass(bfloat %a, i32 144)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 20, i1 %r20)
  %r21 = call i1 @llvm.is.fpclass(bfloat %a, i32 519)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 21, i1 %r21)
  %r22 = call i1 @llvm.is.fpclass(bfloat %a, i32 504)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 22, i1 %r22)
  %r23 = call i1 @llvm.is.fpclass(bfloat %a, i32 1021)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 23, i1 %r23)
  %r24 = call i1 @llvm.fptosi.sat(bfloat %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 24, i1 %r24)
  %r25 = call i1 @llvm.fptoui.sat(bfloat %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 25, i1 %r25)
  %r26 = call i8 @llvm.fptosi.sat(bfloat %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 26, i8 %r26)
  %r27 = call i8 @llvm.fptoui.sat(bfloat %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 27, i8 %r27)
  %r28 = call i32 @llvm.fptosi.sat(bfloat %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 28, i32 %r28)
  %r29 = call i32 @llvm.fptoui.sat(bfloat %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 29, i32 %r29)
  %r30 = call i64 @llvm.fptosi.sat(bfloat %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 30, i64 %r30)
  %r32 = call i64 @llvm.fptoui.sat(bfloat %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 32, i64 %r32)
  %r34 = call i100 @llvm.fptosi.sat(bfloat %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 34, i100 %r34)
  %r38 = call i100 @llvm.fptoui.sat(bfloat %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 38, i100 %r38)
  ret void
}

define internal spir_func void @put.bfloat(ptr addrspace(1) %results, i64 %index, bfloat %value) {
  %is.nan = fcmp uno bfloat %value, 0.0
  %plain = select i1 %is.nan, bfloat 0x7FF8000000000000, bfloat %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store bfloat %plain, ptr addrspace(1) %at, align 4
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

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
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
