; The integer intrinsics on i8.
; Each work-item reads one row of operands.
; GLOBAL: 8
; IN: 0 0 0
; IN: 80 ff 8
; IN: 7f 1 1
; IN: ff 80 7
; IN: 7f 69 0
; IN: 2 1 9
; IN: 6 fa 47
; IN: 42 ff 7f
; OUT: 0 0 0 0 0 0 0 0 0 8 8 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: ff 80 ff 80 80 ff 81 0 80 0 7 1 1 80 7 ff 1f ffffffff ffffffff 7f 1 7f 1 81 0 81 1 80 1 80 1 80 80 80 8 f8 8 ff
; OUT: 40 0 7f 8
; OUT: 7f 1 7f 1 7f 80 7e 7e 7f 1 0 7 fe fe f8 80 e0 1 1 80 1 80 0 7e 0 7e 0 7f 0 7f 0 7f fe 7f 7 7 7 7 30 30 7f ff
; OUT: ff 80 ff 80 80 ff 7f 7f 1 0 0 8 ff c0 fc ff f0 1 1 7f 1 7f 1 7f 0 7f 0 80 1 80 1 80 ff 80 8 f8 8 ff 0 0 0 1f
; OUT: 7f 69 7f 69 7f e8 16 16 7f 1 0 7 fe 7f fb 69 ed 1 1 e8 1 e8 0 16 0 16 0 17 1 17 1 7f 7f a7 41 41 7f ff 0 0 13 13
; OUT: 2 1 2 1 3 3 1 1 2 6 1 1 40 4 10 0 40 1 1 3 0 3 0 1 0 1 0 2 0 2 0 4 4 2 0 0 0 0 0 0 20 20
; OUT: 6 fa fa 6 0 ff c 0 6 5 1 2 60 7d 37 d df 1 ffffffff 0 0 0 1 c 0 c 1 dc 0 dc 1 7f ff 1c fd 5d fd 5d 0 0 ec 0
; OUT: 42 ff ff 42 41 ff 43 0 42 1 1 2 42 7f 17 85 5f 1 ffffffff 41 0 41 1 43 0 43 1 be 0 be 1 7f ff 3e fb 1b fb ff e0
; OUT: 0 80 4
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [42 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i8, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i8, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %c = load i8, ptr addrspace(1) %c.at, align 4
  %r0 = call i8 @llvm.smax(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 0, i8 %r0)
  %r1 = call i8 @llvm.smin(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 1, i8 %r1)
  %r2 = call i8 @llvm.umax(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 2, i8 %r2)
  %r3 = call i8 @llvm.umin(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 3, i8 %r3)
  %r4 = call i8 @llvm.sadd.sat(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 4, i8 %r4)
  %r5 = call i8 @llvm.uadd.sat(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 5, i8 %r5)
  %r6 = call i8 @llvm.ssub.sat(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 6, i8 %r6)
  %r7 = call i8 @llvm.usub.sat(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 7, i8 %r7)
  %r8 = call i8 @llvm.abs(i8 %a, i1 false)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 8, i8 %r8)
  %r9 = call i8 @llvm.ctlz(i8 %a, i1 false)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 9, i8 %r9)
  %r10 = call i8 @llvm.cttz(i8 %a, i1 false)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 10, i8 %r10)
  %r11 = call i8 @llvm.ctpop(i8 %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 11, i8 %r11)
  %r12 = call i8 @llvm.bitreverse(i8 %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 12, i8 %r12)
  %r13 = call i8 @llvm.fshl(i8 %a, i8 %b, i8 %c)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 13, i8 %r13)
  %r14 = call i8 @llvm.fshl(i8 %a, i8 %b, i8 11)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 14, i8 %r14)
  %r15 = call i8 @llvm.fshr(i8 %a, i8 %b, i8 %c)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 15, i8 %r15)
  %r16 = call i8 @llvm.fshr(i8 %a, i8 %b, i8 11)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 16, i8 %r16)
  %r17 = call i32 @llvm.scmp(i8 %a, i8 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 17, i32 %r17)
  %r18 = call i32 @llvm.ucmp(i8 %a, i8 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 18, i32 %r18)
  %r19 = call {i8, i1} @llvm.sadd.with.overflow(i8 %a, i8 %b)
  %r19.0 = extractvalue {i8, i1} %r19, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 19, i8 %r19.0)
  %r19.1 = extractvalue {i8, i1} %r19, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 20, i1 %r19.1)
  %r21 = call {i8, i1} @llvm.uadd.with.overflow(i8 %a, i8 %b)
  %r21.0 = extractvalue {i8, i1} %r21, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 21, i8 %r21.0)
  %r21.1 = extractvalue {i8, i1} %r21, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 22, i1 %r21.1)
  %r23 = call {i8, i1} @llvm.ssub.with.overflow(i8 %a, i8 %b)
  %r23.0 = extractvalue {i8, i1} %r23, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 23, i8 %r23.0)
  %r23.1 = extractvalue {i8, i1} %r23, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 24, i1 %r23.1)
  %r25 = call {i8, i1} @llvm.usub.with.overflow(i8 %a, i8 %b)
  %r25.0 = extractvalue {i8, i1} %r25, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 25, i8 %r25.0)
  %r25.1 = extractvalue {i8, i1} %r25, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 26, i1 %r25.1)
  %r27 = call {i8, i1} @llvm.smul.with.overflow(i8 %a, i8 %b)
  %r27.0 = extractvalue {i8, i1} %r27, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 27, i8 %r27.0)
  %r27.1 = extractvalue {i8, i1} %r27, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 28, i1 %r27.1)
  %r29 = call {i8, i1} @llvm.umul.with.overflow(i8 %a, i8 %b)
  %r29.0 = extractvalue {i8, i1} %r29, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 29, i8 %r29.0)
  %r29.1 = extractvalue {i8, i1} %r29, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 30, i1 %r29.1)
  %n = urem i8 %c, 8
  %r31 = call i8 @llvm.sshl.sat(i8 %a, i8 %n)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 31, i8 %r31)
  %r32 = call i8 @llvm.ushl.sat(i8 %a, i8 %n)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 32, i8 %r32)
  %r33 = call i8 @llvm.clmul(i8 %a, i8 %b)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 33, i8 %r33)
  %r34 = call i8 @llvm.smul.fix(i8 %a, i8 %b, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 34, i8 %r34)
  %r35 = call i8 @llvm.umul.fix(i8 %a, i8 %b, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 35, i8 %r35)
  %r36 = call i8 @llvm.smul.fix.sat(i8 %a, i8 %b, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 36, i8 %r36)
  %r37 = call i8 @llvm.umul.fix.sat(i8 %a, i8 %b, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 37, i8 %r37)
  %d = or i8 %b, 1
  %small = ashr i8 %a, 5
  %few = lshr i8 %a, 5
  %r38 = call i8 @llvm.sdiv.fix(i8 %small, i8 %d, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 38, i8 %r38)
  %r39 = call i8 @llvm.udiv.fix(i8 %few, i8 %d, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 39, i8 %r39)
  %r40 = call i8 @llvm.sdiv.fix.sat(i8 %a, i8 %d, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 40, i8 %r40)
  %r41 = call i8 @llvm.udiv.fix.sat(i8 %a, i8 %d, i32 4)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 41, i8 %r41)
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

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
