; The integer intrinsics on i32.
; Each work-item reads one row of operands.
; GLOBAL: 8
; IN: 0 0 0
; IN: 80000000 ffffffff 20
; IN: 7fffffff 1 1
; IN: ffffffff 80000000 1f
; IN: 53998864 7a98c7fe 2ef2d8d
; IN: 85f4a3ee 2 1
; IN: 2 1f 80000000
; IN: bf21f 14c4 a3f7d
; OUT: 0 0 0 0 0 0 0 0 0 20 20 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: ffffffff 80000000 ffffffff 80000000 80000000 ffffffff 80000001 0 80000000 0 1f 1 1 80 80000000 7 ffffffff
; OUT: 1fffffff ffffffff ffffffff 7fffffff 1 7fffffff 1 80000001 0 80000001 1 80000000 1 80000000 1 80000000 80000000
; OUT: 80000000 8000 ffff8000 8000 ffffffff 40000000 0 7fffffff 8000 0
; OUT: 7fffffff 1 7fffffff 1 7fffffff 80000000 7ffffffe 7ffffffe 7fffffff 1 0 1f fffffffe ffffff7f fffffffe fffffff8
; OUT: 80000000 e0000000 1 1 80000000 1 80000000 0 7ffffffe 0 7ffffffe 0 7fffffff 0 7fffffff 0 7fffffff fffffffe
; OUT: 7fffffff 7fff 7fff 7fff 7fff 3fff0000 3fff0000 7fffffff ffffffff 0
; OUT: ffffffff 80000000 ffffffff 80000000 80000000 ffffffff 7fffffff 7fffffff 1 0 0 20 ffffffff ffffffff c0000000
; OUT: fffffffc ffffffff f0000000 1 1 7fffffff 1 7fffffff 1 7fffffff 0 7fffffff 0 80000000 1 80000000 1 80000000
; OUT: ffffffff 80000000 8000 ffff8000 8000 ffffffff 0 0 0 1ffff 0
; OUT: 7a98c7fe 53998864 7a98c7fe 53998864 7fffffff ce325062 d900c066 0 53998864 1 2 d 261199ca 64889953 310c8f53
; OUT: 9ccc4323 4323d4c6 8f5318ff ffffffff ffffffff ce325062 1 ce325062 0 d900c066 0 d900c066 1 eebb0f38 1 eebb0f38 1
; OUT: 7fffffff ffffffff a064efb8 f77eebb f77eebb 7fffffff ffffffff 0 0 ae91 ae91 0
; OUT: 2 85f4a3ee 85f4a3ee 2 85f4a3f0 85f4a3f0 85f4a3ec 85f4a3ec 7a0b5c12 0 1 12 77c52fa1 eea3f485 be947dc 2fa51f70 1
; OUT: c0000000 ffffffff 1 85f4a3f0 0 85f4a3f0 0 85f4a3ec 0 85f4a3ec 0 be947dc 1 be947dc 1 80000000 ffffffff be947dc
; OUT: ffff0be9 10be9 ffff0be9 10be9 eba8aaaa 16535555 80000000 ffffffff 0
; OUT: 1f 2 1f 2 21 21 ffffffe3 0 2 1e 1 1 40000000 2000000 2 10 1f 40000003 ffffffff ffffffff 21 0 21 0 ffffffe3 0
; OUT: ffffffe3 1 3e 0 3e 0 2 2 3e 0 0 0 0 0 0 1084 1084 0
; OUT: bf21f 14c4 bf21f 14c4 c06e3 c06e3 bdd5b bdd5b bf21f c 0 d f84fd000 1ff20b00 e0000298 5f90f8 5f90f8 e0000298 1 1
; OUT: c06e3 0 c06e3 0 bdd5b 0 bdd5b 0 f80fcbbc 1 f80fcbbc 0 7fffffff ffffffff 97c3cc3c f80f f80f f80f f80f 3d 3d
; OUT: 933da0 933da0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [44 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i32, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i32, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %c = load i32, ptr addrspace(1) %c.at, align 4
  %r0 = call i32 @llvm.smax(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 0, i32 %r0)
  %r1 = call i32 @llvm.smin(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 1, i32 %r1)
  %r2 = call i32 @llvm.umax(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 2, i32 %r2)
  %r3 = call i32 @llvm.umin(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 3, i32 %r3)
  %r4 = call i32 @llvm.sadd.sat(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 4, i32 %r4)
  %r5 = call i32 @llvm.uadd.sat(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 5, i32 %r5)
  %r6 = call i32 @llvm.ssub.sat(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 6, i32 %r6)
  %r7 = call i32 @llvm.usub.sat(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 7, i32 %r7)
  %r8 = call i32 @llvm.abs(i32 %a, i1 false)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 8, i32 %r8)
  %r9 = call i32 @llvm.ctlz(i32 %a, i1 false)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 9, i32 %r9)
  %r10 = call i32 @llvm.cttz(i32 %a, i1 false)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 10, i32 %r10)
  %r11 = call i32 @llvm.ctpop(i32 %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 11, i32 %r11)
  %r12 = call i32 @llvm.bitreverse(i32 %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 12, i32 %r12)
  %r13 = call i32 @llvm.bswap(i32 %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 13, i32 %r13)
  %r14 = call i32 @llvm.fshl(i32 %a, i32 %b, i32 %c)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 14, i32 %r14)
  %r15 = call i32 @llvm.fshl(i32 %a, i32 %b, i32 35)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 15, i32 %r15)
  %r16 = call i32 @llvm.fshr(i32 %a, i32 %b, i32 %c)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 16, i32 %r16)
  %r17 = call i32 @llvm.fshr(i32 %a, i32 %b, i32 35)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 17, i32 %r17)
  %r18 = call i32 @llvm.scmp(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 18, i32 %r18)
  %r19 = call i32 @llvm.ucmp(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 19, i32 %r19)
  %r20 = call {i32, i1} @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %r20.0 = extractvalue {i32, i1} %r20, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 20, i32 %r20.0)
  %r20.1 = extractvalue {i32, i1} %r20, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 21, i1 %r20.1)
  %r22 = call {i32, i1} @llvm.uadd.with.overflow(i32 %a, i32 %b)
  %r22.0 = extractvalue {i32, i1} %r22, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 22, i32 %r22.0)
  %r22.1 = extractvalue {i32, i1} %r22, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 23, i1 %r22.1)
  %r24 = call {i32, i1} @llvm.ssub.with.overflow(i32 %a, i32 %b)
  %r24.0 = extractvalue {i32, i1} %r24, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 24, i32 %r24.0)
  %r24.1 = extractvalue {i32, i1} %r24, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 25, i1 %r24.1)
  %r26 = call {i32, i1} @llvm.usub.with.overflow(i32 %a, i32 %b)
  %r26.0 = extractvalue {i32, i1} %r26, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 26, i32 %r26.0)
  %r26.1 = extractvalue {i32, i1} %r26, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 27, i1 %r26.1)
  %r28 = call {i32, i1} @llvm.smul.with.overflow(i32 %a, i32 %b)
  %r28.0 = extractvalue {i32, i1} %r28, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 28, i32 %r28.0)
  %r28.1 = extractvalue {i32, i1} %r28, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 29, i1 %r28.1)
  %r30 = call {i32, i1} @llvm.umul.with.overflow(i32 %a, i32 %b)
  %r30.0 = extractvalue {i32, i1} %r30, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 30, i32 %r30.0)
  %r30.1 = extractvalue {i32, i1} %r30, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 31, i1 %r30.1)
  %n = urem i32 %c, 32
  %r32 = call i32 @llvm.sshl.sat(i32 %a, i32 %n)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 32, i32 %r32)
  %r33 = call i32 @llvm.ushl.sat(i32 %a, i32 %n)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 33, i32 %r33)
  %r34 = call i32 @llvm.clmul(i32 %a, i32 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 34, i32 %r34)
  %r35 = call i32 @llvm.smul.fix(i32 %a, i32 %b, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 35, i32 %r35)
  %r36 = call i32 @llvm.umul.fix(i32 %a, i32 %b, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 36, i32 %r36)
  %r37 = call i32 @llvm.smul.fix.sat(i32 %a, i32 %b, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 37, i32 %r37)
  %r38 = call i32 @llvm.umul.fix.sat(i32 %a, i32 %b, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 38, i32 %r38)
  %d = or i32 %b, 1
  %small = ashr i32 %a, 17
  %few = lshr i32 %a, 17
  %r39 = call i32 @llvm.sdiv.fix(i32 %small, i32 %d, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 39, i32 %r39)
  %r40 = call i32 @llvm.udiv.fix(i32 %few, i32 %d, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 40, i32 %r40)
  %r41 = call i32 @llvm.sdiv.fix.sat(i32 %a, i32 %d, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 41, i32 %r41)
  %r42 = call i32 @llvm.udiv.fix.sat(i32 %a, i32 %d, i32 16)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 42, i32 %r42)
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
