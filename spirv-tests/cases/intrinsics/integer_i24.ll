; The integer intrinsics on i24.
; Each work-item reads one row of operands.
; GLOBAL: 8
; IN: 0 0 0
; IN: 800000 ffffff 18
; IN: 7fffff 1 1
; IN: ffffff 800000 17
; IN: 7fb08 6052e5 ae1
; IN: 2a8442 81201b df221a
; IN: 800000 800000 112
; IN: 3b07 f3cb 1b4
; OUT: 0 0 0 0 0 0 0 0 0 18 18 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: ffffff 800000 ffffff 800000 800000 ffffff 800001 0 800000 0 17 1 1 800000 7 ffffff 1fffff ffffffff ffffffff
; OUT: 7fffff 1 7fffff 1 800001 0 800001 1 800000 1 800000 1 800000 800000 800000 800 fff800 800 ffffff 400000 0 7fffff
; OUT: 800
; OUT: 7fffff 1 7fffff 1 7fffff 800000 7ffffe 7ffffe 7fffff 1 0 17 fffffe fffffe fffff8 800000 e00000 1 1 800000 1
; OUT: 800000 0 7ffffe 0 7ffffe 0 7fffff 0 7fffff 0 7fffff fffffe 7fffff 7ff 7ff 7ff 7ff 3ff000 3ff000 7fffff ffffff
; OUT: ffffff 800000 ffffff 800000 800000 ffffff 7fffff 7fffff 1 0 0 18 ffffff c00000 fffffc ffffff f00000 1 1 7fffff 1
; OUT: 7fffff 1 7fffff 0 7fffff 0 800000 1 800000 1 800000 ffffff 800000 800 fff800 800 ffffff 0 0 0 1fff
; OUT: 6052e5 7fb08 6052e5 7fb08 684ded 684ded a7a823 0 7fb08 5 3 b 10dfe0 ff610 3fd843 302972 c0a5c ffffffff ffffffff
; OUT: 684ded 0 684ded 0 a7a823 0 a7a823 1 8c1e28 1 8c1e28 1 ff610 ff610 60a028 b88c1 b88c1 7fffff ffffff 0 0 153 153
; OUT: 2a8442 81201b 81201b 2a8442 aba45d aba45d 7fffff 0 2a8442 2 1 7 422154 110a04 542214 10a048 502403 1 ffffffff
; OUT: aba45d 0 aba45d 0 a96427 1 a96427 1 4632f6 1 4632f6 1 7fffff ffffff 49aaf6 db8463 1fa463 800000 ffffff ffffff 0
; OUT: fffaa3 544
; OUT: 800000 800000 800000 800000 800000 ffffff 0 0 800000 0 17 1 1 200 4 2000 100000 0 0 0 1 0 1 0 0 0 0 0 1 0 1
; OUT: 800000 ffffff 0 0 0 7fffff ffffff 0 0 1000 fff
; OUT: f3cb 3b07 f3cb 3b07 12ed2 12ed2 ff473c 0 3b07 a 0 8 e0dc00 3b070 1d838 700f3c e01e79 ffffffff ffffffff 12ed2 0
; OUT: 12ed2 0 ff473c 0 ff473c 1 36738d 1 36738d 1 3b070 3b070 cd0e71 38367 38367 38367 38367 0 0 3df 3df
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [42 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i24, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i24, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %c = load i24, ptr addrspace(1) %c.at, align 4
  %r0 = call i24 @llvm.smax(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 0, i24 %r0)
  %r1 = call i24 @llvm.smin(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 1, i24 %r1)
  %r2 = call i24 @llvm.umax(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 2, i24 %r2)
  %r3 = call i24 @llvm.umin(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 3, i24 %r3)
  %r4 = call i24 @llvm.sadd.sat(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 4, i24 %r4)
  %r5 = call i24 @llvm.uadd.sat(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 5, i24 %r5)
  %r6 = call i24 @llvm.ssub.sat(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 6, i24 %r6)
  %r7 = call i24 @llvm.usub.sat(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 7, i24 %r7)
  %r8 = call i24 @llvm.abs(i24 %a, i1 false)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 8, i24 %r8)
  %r9 = call i24 @llvm.ctlz(i24 %a, i1 false)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 9, i24 %r9)
  %r10 = call i24 @llvm.cttz(i24 %a, i1 false)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 10, i24 %r10)
  %r11 = call i24 @llvm.ctpop(i24 %a)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 11, i24 %r11)
  %r12 = call i24 @llvm.bitreverse(i24 %a)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 12, i24 %r12)
  %r13 = call i24 @llvm.fshl(i24 %a, i24 %b, i24 %c)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 13, i24 %r13)
  %r14 = call i24 @llvm.fshl(i24 %a, i24 %b, i24 27)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 14, i24 %r14)
  %r15 = call i24 @llvm.fshr(i24 %a, i24 %b, i24 %c)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 15, i24 %r15)
  %r16 = call i24 @llvm.fshr(i24 %a, i24 %b, i24 27)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 16, i24 %r16)
  %r17 = call i32 @llvm.scmp(i24 %a, i24 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 17, i32 %r17)
  %r18 = call i32 @llvm.ucmp(i24 %a, i24 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 18, i32 %r18)
  %r19 = call {i24, i1} @llvm.sadd.with.overflow(i24 %a, i24 %b)
  %r19.0 = extractvalue {i24, i1} %r19, 0
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 19, i24 %r19.0)
  %r19.1 = extractvalue {i24, i1} %r19, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 20, i1 %r19.1)
  %r21 = call {i24, i1} @llvm.uadd.with.overflow(i24 %a, i24 %b)
  %r21.0 = extractvalue {i24, i1} %r21, 0
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 21, i24 %r21.0)
  %r21.1 = extractvalue {i24, i1} %r21, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 22, i1 %r21.1)
  %r23 = call {i24, i1} @llvm.ssub.with.overflow(i24 %a, i24 %b)
  %r23.0 = extractvalue {i24, i1} %r23, 0
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 23, i24 %r23.0)
  %r23.1 = extractvalue {i24, i1} %r23, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 24, i1 %r23.1)
  %r25 = call {i24, i1} @llvm.usub.with.overflow(i24 %a, i24 %b)
  %r25.0 = extractvalue {i24, i1} %r25, 0
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 25, i24 %r25.0)
  %r25.1 = extractvalue {i24, i1} %r25, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 26, i1 %r25.1)
  %r27 = call {i24, i1} @llvm.smul.with.overflow(i24 %a, i24 %b)
  %r27.0 = extractvalue {i24, i1} %r27, 0
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 27, i24 %r27.0)
  %r27.1 = extractvalue {i24, i1} %r27, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 28, i1 %r27.1)
  %r29 = call {i24, i1} @llvm.umul.with.overflow(i24 %a, i24 %b)
  %r29.0 = extractvalue {i24, i1} %r29, 0
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 29, i24 %r29.0)
  %r29.1 = extractvalue {i24, i1} %r29, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 30, i1 %r29.1)
  %n = urem i24 %c, 24
  %r31 = call i24 @llvm.sshl.sat(i24 %a, i24 %n)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 31, i24 %r31)
  %r32 = call i24 @llvm.ushl.sat(i24 %a, i24 %n)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 32, i24 %r32)
  %r33 = call i24 @llvm.clmul(i24 %a, i24 %b)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 33, i24 %r33)
  %r34 = call i24 @llvm.smul.fix(i24 %a, i24 %b, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 34, i24 %r34)
  %r35 = call i24 @llvm.umul.fix(i24 %a, i24 %b, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 35, i24 %r35)
  %r36 = call i24 @llvm.smul.fix.sat(i24 %a, i24 %b, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 36, i24 %r36)
  %r37 = call i24 @llvm.umul.fix.sat(i24 %a, i24 %b, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 37, i24 %r37)
  %d = or i24 %b, 1
  %small = ashr i24 %a, 13
  %few = lshr i24 %a, 13
  %r38 = call i24 @llvm.sdiv.fix(i24 %small, i24 %d, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 38, i24 %r38)
  %r39 = call i24 @llvm.udiv.fix(i24 %few, i24 %d, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 39, i24 %r39)
  %r40 = call i24 @llvm.sdiv.fix.sat(i24 %a, i24 %d, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 40, i24 %r40)
  %r41 = call i24 @llvm.udiv.fix.sat(i24 %a, i24 %d, i32 12)
  call spir_func void @put.i24(ptr addrspace(1) %results, i64 41, i24 %r41)
  ret void
}

define internal spir_func void @put.i24(ptr addrspace(1) %results, i64 %index, i24 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i24 %value, ptr addrspace(1) %at, align 4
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
