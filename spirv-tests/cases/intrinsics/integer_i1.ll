; The integer intrinsics on i1.
; Each work-item reads one row of operands.
; GLOBAL: 8
; IN: 0 0 0
; IN: 1 1 1
; IN: 0 1 1
; IN: 1 1 0
; IN: 1 1 1
; IN: 1 0 0
; IN: 1 0 1
; IN: 1 1 1
; OUT: 0 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 1 1 1 1 1 1 0 0 1 0 0 1 1 1 1 1 1 0 0 0 1 0 1 0 0 0 0 1 1 1 0 0
; OUT: 0 1 1 0 1 1 0 0 0 1 1 0 0 0 0 1 1 1 ffffffff 1 0 1 0 1 1 1 1 0 0 0 0 0
; OUT: 1 1 1 1 1 1 0 0 1 0 0 1 1 1 1 1 1 0 0 0 1 0 1 0 0 0 0 1 1 1 0 0
; OUT: 1 1 1 1 1 1 0 0 1 0 0 1 1 1 1 1 1 0 0 0 1 0 1 0 0 0 0 1 1 1 0 0
; OUT: 0 1 1 0 1 1 1 1 1 0 0 1 1 1 1 0 0 ffffffff 1 1 0 1 0 1 0 1 0 0 0 0 0 0
; OUT: 0 1 1 0 1 1 1 1 1 0 0 1 1 1 1 0 0 ffffffff 1 1 0 1 0 1 0 1 0 0 0 0 0 0
; OUT: 1 1 1 1 1 1 0 0 1 0 0 1 1 1 1 1 1 0 0 0 1 0 1 0 0 0 0 1 1 1 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [32 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i1, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i1, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %c = load i1, ptr addrspace(1) %c.at, align 4
  %r0 = call i1 @llvm.smax(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 0, i1 %r0)
  %r1 = call i1 @llvm.smin(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 1, i1 %r1)
  %r2 = call i1 @llvm.umax(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 2, i1 %r2)
  %r3 = call i1 @llvm.umin(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 3, i1 %r3)
  %r4 = call i1 @llvm.sadd.sat(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 4, i1 %r4)
  %r5 = call i1 @llvm.uadd.sat(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 5, i1 %r5)
  %r6 = call i1 @llvm.ssub.sat(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 6, i1 %r6)
  %r7 = call i1 @llvm.usub.sat(i1 %a, i1 %b)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 7, i1 %r7)
  %r8 = call i1 @llvm.abs(i1 %a, i1 false)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 8, i1 %r8)
  %r9 = call i1 @llvm.ctlz(i1 %a, i1 false)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 9, i1 %r9)
  %r10 = call i1 @llvm.cttz(i1 %a, i1 false)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 10, i1 %r10)
  %r11 = call i1 @llvm.ctpop(i1 %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 11, i1 %r11)
  %r12 = call i1 @llvm.bitreverse(i1 %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 12, i1 %r12)
  %r13 = call i1 @llvm.fshl(i1 %a, i1 %b, i1 %c)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 13, i1 %r13)
  %r14 = call i1 @llvm.fshl(i1 %a, i1 %b, i1 1)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 14, i1 %r14)
  %r15 = call i1 @llvm.fshr(i1 %a, i1 %b, i1 %c)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 15, i1 %r15)
  %r16 = call i1 @llvm.fshr(i1 %a, i1 %b, i1 1)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 16, i1 %r16)
  %r17 = call i32 @llvm.scmp(i1 %a, i1 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 17, i32 %r17)
  %r18 = call i32 @llvm.ucmp(i1 %a, i1 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 18, i32 %r18)
  %r19 = call {i1, i1} @llvm.sadd.with.overflow(i1 %a, i1 %b)
  %r19.0 = extractvalue {i1, i1} %r19, 0
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 19, i1 %r19.0)
  %r19.1 = extractvalue {i1, i1} %r19, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 20, i1 %r19.1)
  %r21 = call {i1, i1} @llvm.uadd.with.overflow(i1 %a, i1 %b)
  %r21.0 = extractvalue {i1, i1} %r21, 0
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 21, i1 %r21.0)
  %r21.1 = extractvalue {i1, i1} %r21, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 22, i1 %r21.1)
  %r23 = call {i1, i1} @llvm.ssub.with.overflow(i1 %a, i1 %b)
  %r23.0 = extractvalue {i1, i1} %r23, 0
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 23, i1 %r23.0)
  %r23.1 = extractvalue {i1, i1} %r23, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 24, i1 %r23.1)
  %r25 = call {i1, i1} @llvm.usub.with.overflow(i1 %a, i1 %b)
  %r25.0 = extractvalue {i1, i1} %r25, 0
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 25, i1 %r25.0)
  %r25.1 = extractvalue {i1, i1} %r25, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 26, i1 %r25.1)
  %r27 = call {i1, i1} @llvm.smul.with.overflow(i1 %a, i1 %b)
  %r27.0 = extractvalue {i1, i1} %r27, 0
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 27, i1 %r27.0)
  %r27.1 = extractvalue {i1, i1} %r27, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 28, i1 %r27.1)
  %r29 = call {i1, i1} @llvm.umul.with.overflow(i1 %a, i1 %b)
  %r29.0 = extractvalue {i1, i1} %r29, 0
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 29, i1 %r29.0)
  %r29.1 = extractvalue {i1, i1} %r29, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 30, i1 %r29.1)
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
