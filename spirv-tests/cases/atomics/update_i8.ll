; Every atomic operation on i8. The bytes around it stay as they are.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 0 5 ffffffff ffffffff
; IN: 9 9 55667788 11223344
; IN: fd 4 55667788 11223344
; IN: 2 1e 112bb8 0
; OUT: 5ffffff ffffffff 0 0 5ffffff ffffffff 0 0 fbffffff ffffffff 0 0 ffffff ffffffff 0 0 ffffffff ffffffff 0 0
; OUT: 5ffffff ffffffff 0 0 5ffffff ffffffff 0 0 5ffffff ffffffff 0 0 ffffff ffffffff 0 0 5ffffff ffffffff 0 0 ffffff
; OUT: ffffffff 0 0 1ffffff ffffffff 0 0 5ffffff ffffffff 0 0 ffffff ffffffff 0 0 ffffff ffffffff 0 0 ffffff ffffffff 0
; OUT: 0 0 0
; OUT: 9667788 11223344 9 0 12667788 11223344 9 0 667788 11223344 9 0 9667788 11223344 9 0 f6667788 11223344 9 0
; OUT: 9667788 11223344 9 0 667788 11223344 9 0 9667788 11223344 9 0 9667788 11223344 9 0 9667788 11223344 9 0 9667788
; OUT: 11223344 9 0 667788 11223344 9 0 8667788 11223344 9 0 667788 11223344 9 0 667788 11223344 9 0 4d667788 11223344
; OUT: 9 1 4d 0
; OUT: 4667788 11223344 fd 0 1667788 11223344 fd 0 f9667788 11223344 fd 0 4667788 11223344 fd 0 fb667788 11223344 fd 0
; OUT: fd667788 11223344 fd 0 f9667788 11223344 fd 0 4667788 11223344 fd 0 fd667788 11223344 fd 0 fd667788 11223344 fd
; OUT: 0 4667788 11223344 fd 0 667788 11223344 fd 0 4667788 11223344 fd 0 f9667788 11223344 fd 0 f9667788 11223344 fd 0
; OUT: fd667788 11223344 fd 0 fd 0
; OUT: 1e112bb8 0 2 0 20112bb8 0 2 0 e4112bb8 0 2 0 2112bb8 0 2 0 fd112bb8 0 2 0 1e112bb8 0 2 0 1c112bb8 0 2 0 1e112bb8
; OUT: 0 2 0 2112bb8 0 2 0 1e112bb8 0 2 0 2112bb8 0 2 0 3112bb8 0 2 0 1112bb8 0 2 0 2112bb8 0 2 0 112bb8 0 2 0 2112bb8
; OUT: 0 2 0 2 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [66 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i8, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i8, ptr addrspace(1) %b.at, align 4
  %around.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %around = load i64, ptr addrspace(1) %around.at, align 4
  %xchg.word = getelementptr i32, ptr addrspace(1) %results, i64 0
  store i64 %around, ptr addrspace(1) %xchg.word, align 8
  %xchg.at = getelementptr i8, ptr addrspace(1) %xchg.word, i64 3
  store i8 %a, ptr addrspace(1) %xchg.at
  %xchg = atomicrmw xchg ptr addrspace(1) %xchg.at, i8 %b seq_cst
  %xchg.old = zext i8 %xchg to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %xchg.old)
  %add.word = getelementptr i32, ptr addrspace(1) %results, i64 4
  store i64 %around, ptr addrspace(1) %add.word, align 8
  %add.at = getelementptr i8, ptr addrspace(1) %add.word, i64 3
  store i8 %a, ptr addrspace(1) %add.at
  %add = atomicrmw add ptr addrspace(1) %add.at, i8 %b seq_cst
  %add.old = zext i8 %add to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %add.old)
  %sub.word = getelementptr i32, ptr addrspace(1) %results, i64 8
  store i64 %around, ptr addrspace(1) %sub.word, align 8
  %sub.at = getelementptr i8, ptr addrspace(1) %sub.word, i64 3
  store i8 %a, ptr addrspace(1) %sub.at
  %sub = atomicrmw sub ptr addrspace(1) %sub.at, i8 %b seq_cst
  %sub.old = zext i8 %sub to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %sub.old)
  %and.word = getelementptr i32, ptr addrspace(1) %results, i64 12
  store i64 %around, ptr addrspace(1) %and.word, align 8
  %and.at = getelementptr i8, ptr addrspace(1) %and.word, i64 3
  store i8 %a, ptr addrspace(1) %and.at
  %and = atomicrmw and ptr addrspace(1) %and.at, i8 %b seq_cst
  %and.old = zext i8 %and to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %and.old)
  %nand.word = getelementptr i32, ptr addrspace(1) %results, i64 16
  store i64 %around, ptr addrspace(1) %nand.word, align 8
  %nand.at = getelementptr i8, ptr addrspace(1) %nand.word, i64 3
  store i8 %a, ptr addrspace(1) %nand.at
  %nand = atomicrmw nand ptr addrspace(1) %nand.at, i8 %b seq_cst
  %nand.old = zext i8 %nand to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %nand.old)
  %or.word = getelementptr i32, ptr addrspace(1) %results, i64 20
  store i64 %around, ptr addrspace(1) %or.word, align 8
  %or.at = getelementptr i8, ptr addrspace(1) %or.word, i64 3
  store i8 %a, ptr addrspace(1) %or.at
  %or = atomicrmw or ptr addrspace(1) %or.at, i8 %b seq_cst
  %or.old = zext i8 %or to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %or.old)
  %xor.word = getelementptr i32, ptr addrspace(1) %results, i64 24
  store i64 %around, ptr addrspace(1) %xor.word, align 8
  %xor.at = getelementptr i8, ptr addrspace(1) %xor.word, i64 3
  store i8 %a, ptr addrspace(1) %xor.at
  %xor = atomicrmw xor ptr addrspace(1) %xor.at, i8 %b seq_cst
  %xor.old = zext i8 %xor to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 26, i64 %xor.old)
  %max.word = getelementptr i32, ptr addrspace(1) %results, i64 28
  store i64 %around, ptr addrspace(1) %max.word, align 8
  %max.at = getelementptr i8, ptr addrspace(1) %max.word, i64 3
  store i8 %a, ptr addrspace(1) %max.at
  %max = atomicrmw max ptr addrspace(1) %max.at, i8 %b seq_cst
  %max.old = zext i8 %max to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 30, i64 %max.old)
  %min.word = getelementptr i32, ptr addrspace(1) %results, i64 32
  store i64 %around, ptr addrspace(1) %min.word, align 8
  %min.at = getelementptr i8, ptr addrspace(1) %min.word, i64 3
  store i8 %a, ptr addrspace(1) %min.at
  %min = atomicrmw min ptr addrspace(1) %min.at, i8 %b seq_cst
  %min.old = zext i8 %min to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 34, i64 %min.old)
  %umax.word = getelementptr i32, ptr addrspace(1) %results, i64 36
  store i64 %around, ptr addrspace(1) %umax.word, align 8
  %umax.at = getelementptr i8, ptr addrspace(1) %umax.word, i64 3
  store i8 %a, ptr addrspace(1) %umax.at
  %umax = atomicrmw umax ptr addrspace(1) %umax.at, i8 %b seq_cst
  %umax.old = zext i8 %umax to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 38, i64 %umax.old)
  %umin.word = getelementptr i32, ptr addrspace(1) %results, i64 40
  store i64 %around, ptr addrspace(1) %umin.word, align 8
  %umin.at = getelementptr i8, ptr addrspace(1) %umin.word, i64 3
  store i8 %a, ptr addrspace(1) %umin.at
  %umin = atomicrmw umin ptr addrspace(1) %umin.at, i8 %b seq_cst
  %umin.old = zext i8 %umin to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 42, i64 %umin.old)
  %uinc_wrap.word = getelementptr i32, ptr addrspace(1) %results, i64 44
  store i64 %around, ptr addrspace(1) %uinc_wrap.word, align 8
  %uinc_wrap.at = getelementptr i8, ptr addrspace(1) %uinc_wrap.word, i64 3
  store i8 %a, ptr addrspace(1) %uinc_wrap.at
  %uinc_wrap = atomicrmw uinc_wrap ptr addrspace(1) %uinc_wrap.at, i8 %b seq_cst
  %uinc_wrap.old = zext i8 %uinc_wrap to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 46, i64 %uinc_wrap.old)
  %udec_wrap.word = getelementptr i32, ptr addrspace(1) %results, i64 48
  store i64 %around, ptr addrspace(1) %udec_wrap.word, align 8
  %udec_wrap.at = getelementptr i8, ptr addrspace(1) %udec_wrap.word, i64 3
  store i8 %a, ptr addrspace(1) %udec_wrap.at
  %udec_wrap = atomicrmw udec_wrap ptr addrspace(1) %udec_wrap.at, i8 %b seq_cst
  %udec_wrap.old = zext i8 %udec_wrap to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 50, i64 %udec_wrap.old)
  %usub_cond.word = getelementptr i32, ptr addrspace(1) %results, i64 52
  store i64 %around, ptr addrspace(1) %usub_cond.word, align 8
  %usub_cond.at = getelementptr i8, ptr addrspace(1) %usub_cond.word, i64 3
  store i8 %a, ptr addrspace(1) %usub_cond.at
  %usub_cond = atomicrmw usub_cond ptr addrspace(1) %usub_cond.at, i8 %b seq_cst
  %usub_cond.old = zext i8 %usub_cond to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 54, i64 %usub_cond.old)
  %usub_sat.word = getelementptr i32, ptr addrspace(1) %results, i64 56
  store i64 %around, ptr addrspace(1) %usub_sat.word, align 8
  %usub_sat.at = getelementptr i8, ptr addrspace(1) %usub_sat.word, i64 3
  store i8 %a, ptr addrspace(1) %usub_sat.at
  %usub_sat = atomicrmw usub_sat ptr addrspace(1) %usub_sat.at, i8 %b seq_cst
  %usub_sat.old = zext i8 %usub_sat to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 58, i64 %usub_sat.old)
  %word = getelementptr i32, ptr addrspace(1) %results, i64 60
  store i64 %around, ptr addrspace(1) %word, align 8
  %at = getelementptr i8, ptr addrspace(1) %word, i64 3
  store atomic i8 %a, ptr addrspace(1) %at syncscope("workgroup") release, align 1
  %pair = cmpxchg ptr addrspace(1) %at, i8 %b, i8 77 release acquire
  %old = extractvalue {i8, i1} %pair, 0
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 62, i8 %old)
  %done = extractvalue {i8, i1} %pair, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 63, i1 %done)
  fence syncscope("device") acq_rel
  %last = load atomic i8, ptr addrspace(1) %at acquire, align 1
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 64, i8 %last)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i8(ptr addrspace(1) %results, i64 %index, i8 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i8 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
