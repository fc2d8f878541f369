; Every atomic operation on i32. The bytes around it stay as they are.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 0 5 ffffffff ffffffff
; IN: 9 9 55667788 11223344
; IN: fffffffd 4 55667788 11223344
; IN: 9d6ac98c 80000000 71fa27a2 1
; OUT: ffffffff 5 0 0 ffffffff 5 0 0 ffffffff fffffffb 0 0 ffffffff 0 0 0 ffffffff ffffffff 0 0 ffffffff 5 0 0 ffffffff
; OUT: 5 0 0 ffffffff 5 0 0 ffffffff 0 0 0 ffffffff 5 0 0 ffffffff 0 0 0 ffffffff 1 0 0 ffffffff 5 0 0 ffffffff 0 0 0
; OUT: ffffffff 0 0 0 ffffffff 0 0 0 0 0
; OUT: 55667788 9 9 0 55667788 12 9 0 55667788 0 9 0 55667788 9 9 0 55667788 fffffff6 9 0 55667788 9 9 0 55667788 0 9 0
; OUT: 55667788 9 9 0 55667788 9 9 0 55667788 9 9 0 55667788 9 9 0 55667788 0 9 0 55667788 8 9 0 55667788 0 9 0
; OUT: 55667788 0 9 0 55667788 4d 9 1 4d 0
; OUT: 55667788 4 fffffffd 0 55667788 1 fffffffd 0 55667788 fffffff9 fffffffd 0 55667788 4 fffffffd 0 55667788 fffffffb
; OUT: fffffffd 0 55667788 fffffffd fffffffd 0 55667788 fffffff9 fffffffd 0 55667788 4 fffffffd 0 55667788 fffffffd
; OUT: fffffffd 0 55667788 fffffffd fffffffd 0 55667788 4 fffffffd 0 55667788 0 fffffffd 0 55667788 4 fffffffd 0
; OUT: 55667788 fffffff9 fffffffd 0 55667788 fffffff9 fffffffd 0 55667788 fffffffd fffffffd 0 fffffffd 0
; OUT: 71fa27a2 80000000 9d6ac98c 0 71fa27a2 1d6ac98c 9d6ac98c 0 71fa27a2 1d6ac98c 9d6ac98c 0 71fa27a2 80000000
; OUT: 9d6ac98c 0 71fa27a2 7fffffff 9d6ac98c 0 71fa27a2 9d6ac98c 9d6ac98c 0 71fa27a2 1d6ac98c 9d6ac98c 0 71fa27a2
; OUT: 9d6ac98c 9d6ac98c 0 71fa27a2 80000000 9d6ac98c 0 71fa27a2 9d6ac98c 9d6ac98c 0 71fa27a2 80000000 9d6ac98c 0
; OUT: 71fa27a2 0 9d6ac98c 0 71fa27a2 80000000 9d6ac98c 0 71fa27a2 1d6ac98c 9d6ac98c 0 71fa27a2 1d6ac98c 9d6ac98c 0
; OUT: 71fa27a2 9d6ac98c 9d6ac98c 0 9d6ac98c 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [66 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i32, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i32, ptr addrspace(1) %b.at, align 4
  %around.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %around = load i64, ptr addrspace(1) %around.at, align 4
  %xchg.word = getelementptr i32, ptr addrspace(1) %results, i64 0
  store i64 %around, ptr addrspace(1) %xchg.word, align 8
  %xchg.at = getelementptr i8, ptr addrspace(1) %xchg.word, i64 4
  store i32 %a, ptr addrspace(1) %xchg.at
  %xchg = atomicrmw xchg ptr addrspace(1) %xchg.at, i32 %b seq_cst
  %xchg.old = zext i32 %xchg to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %xchg.old)
  %add.word = getelementptr i32, ptr addrspace(1) %results, i64 4
  store i64 %around, ptr addrspace(1) %add.word, align 8
  %add.at = getelementptr i8, ptr addrspace(1) %add.word, i64 4
  store i32 %a, ptr addrspace(1) %add.at
  %add = atomicrmw add ptr addrspace(1) %add.at, i32 %b seq_cst
  %add.old = zext i32 %add to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %add.old)
  %sub.word = getelementptr i32, ptr addrspace(1) %results, i64 8
  store i64 %around, ptr addrspace(1) %sub.word, align 8
  %sub.at = getelementptr i8, ptr addrspace(1) %sub.word, i64 4
  store i32 %a, ptr addrspace(1) %sub.at
  %sub = atomicrmw sub ptr addrspace(1) %sub.at, i32 %b seq_cst
  %sub.old = zext i32 %sub to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %sub.old)
  %and.word = getelementptr i32, ptr addrspace(1) %results, i64 12
  store i64 %around, ptr addrspace(1) %and.word, align 8
  %and.at = getelementptr i8, ptr addrspace(1) %and.word, i64 4
  store i32 %a, ptr addrspace(1) %and.at
  %and = atomicrmw and ptr addrspace(1) %and.at, i32 %b seq_cst
  %and.old = zext i32 %and to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %and.old)
  %nand.word = getelementptr i32, ptr addrspace(1) %results, i64 16
  store i64 %around, ptr addrspace(1) %nand.word, align 8
  %nand.at = getelementptr i8, ptr addrspace(1) %nand.word, i64 4
  store i32 %a, ptr addrspace(1) %nand.at
  %nand = atomicrmw nand ptr addrspace(1) %nand.at, i32 %b seq_cst
  %nand.old = zext i32 %nand to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %nand.old)
  %or.word = getelementptr i32, ptr addrspace(1) %results, i64 20
  store i64 %around, ptr addrspace(1) %or.word, align 8
  %or.at = getelementptr i8, ptr addrspace(1) %or.word, i64 4
  store i32 %a, ptr addrspace(1) %or.at
  %or = atomicrmw or ptr addrspace(1) %or.at, i32 %b seq_cst
  %or.old = zext i32 %or to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %or.old)
  %xor.word = getelementptr i32, ptr addrspace(1) %results, i64 24
  store i64 %around, ptr addrspace(1) %xor.word, align 8
  %xor.at = getelementptr i8, ptr addrspace(1) %xor.word, i64 4
  store i32 %a, ptr addrspace(1) %xor.at
  %xor = atomicrmw xor ptr addrspace(1) %xor.at, i32 %b seq_cst
  %xor.old = zext i32 %xor to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 26, i64 %xor.old)
  %max.word = getelementptr i32, ptr addrspace(1) %results, i64 28
  store i64 %around, ptr addrspace(1) %max.word, align 8
  %max.at = getelementptr i8, ptr addrspace(1) %max.word, i64 4
  store i32 %a, ptr addrspace(1) %max.at
  %max = atomicrmw max ptr addrspace(1) %max.at, i32 %b seq_cst
  %max.old = zext i32 %max to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 30, i64 %max.old)
  %min.word = getelementptr i32, ptr addrspace(1) %results, i64 32
  store i64 %around, ptr addrspace(1) %min.word, align 8
  %min.at = getelementptr i8, ptr addrspace(1) %min.word, i64 4
  store i32 %a, ptr addrspace(1) %min.at
  %min = atomicrmw min ptr addrspace(1) %min.at, i32 %b seq_cst
  %min.old = zext i32 %min to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 34, i64 %min.old)
  %umax.word = getelementptr i32, ptr addrspace(1) %results, i64 36
  store i64 %around, ptr addrspace(1) %umax.word, align 8
  %umax.at = getelementptr i8, ptr addrspace(1) %umax.word, i64 4
  store i32 %a, ptr addrspace(1) %umax.at
  %umax = atomicrmw umax ptr addrspace(1) %umax.at, i32 %b seq_cst
  %umax.old = zext i32 %umax to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 38, i64 %umax.old)
  %umin.word = getelementptr i32, ptr addrspace(1) %results, i64 40
  store i64 %around, ptr addrspace(1) %umin.word, align 8
  %umin.at = getelementptr i8, ptr addrspace(1) %umin.word, i64 4
  store i32 %a, ptr addrspace(1) %umin.at
  %umin = atomicrmw umin ptr addrspace(1) %umin.at, i32 %b seq_cst
  %umin.old = zext i32 %umin to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 42, i64 %umin.old)
  %uinc_wrap.word = getelementptr i32, ptr addrspace(1) %results, i64 44
  store i64 %around, ptr addrspace(1) %uinc_wrap.word, align 8
  %uinc_wrap.at = getelementptr i8, ptr addrspace(1) %uinc_wrap.word, i64 4
  store i32 %a, ptr addrspace(1) %uinc_wrap.at
  %uinc_wrap = atomicrmw uinc_wrap ptr addrspace(1) %uinc_wrap.at, i32 %b seq_cst
  %uinc_wrap.old = zext i32 %uinc_wrap to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 46, i64 %uinc_wrap.old)
  %udec_wrap.word = getelementptr i32, ptr addrspace(1) %results, i64 48
  store i64 %around, ptr addrspace(1) %udec_wrap.word, align 8
  %udec_wrap.at = getelementptr i8, ptr addrspace(1) %udec_wrap.word, i64 4
  store i32 %a, ptr addrspace(1) %udec_wrap.at
  %udec_wrap = atomicrmw udec_wrap ptr addrspace(1) %udec_wrap.at, i32 %b seq_cst
  %udec_wrap.old = zext i32 %udec_wrap to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 50, i64 %udec_wrap.old)
  %usub_cond.word = getelementptr i32, ptr addrspace(1) %results, i64 52
  store i64 %around, ptr addrspace(1) %usub_cond.word, align 8
  %usub_cond.at = getelementptr i8, ptr addrspace(1) %usub_cond.word, i64 4
  store i32 %a, ptr addrspace(1) %usub_cond.at
  %usub_cond = atomicrmw usub_cond ptr addrspace(1) %usub_cond.at, i32 %b seq_cst
  %usub_cond.old = zext i32 %usub_cond to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 54, i64 %usub_cond.old)
  %usub_sat.word = getelementptr i32, ptr addrspace(1) %results, i64 56
  store i64 %around, ptr addrspace(1) %usub_sat.word, align 8
  %usub_sat.at = getelementptr i8, ptr addrspace(1) %usub_sat.word, i64 4
  store i32 %a, ptr addrspace(1) %usub_sat.at
  %usub_sat = atomicrmw usub_sat ptr addrspace(1) %usub_sat.at, i32 %b seq_cst
  %usub_sat.old = zext i32 %usub_sat to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 58, i64 %usub_sat.old)
  %word = getelementptr i32, ptr addrspace(1) %results, i64 60
  store i64 %around, ptr addrspace(1) %word, align 8
  %at = getelementptr i8, ptr addrspace(1) %word, i64 4
  store atomic i32 %a, ptr addrspace(1) %at syncscope("workgroup") release, align 4
  %pair = cmpxchg ptr addrspace(1) %at, i32 %b, i32 77 release acquire
  %old = extractvalue {i32, i1} %pair, 0
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 62, i32 %old)
  %done = extractvalue {i32, i1} %pair, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 63, i1 %done)
  fence syncscope("device") acq_rel
  %last = load atomic i32, ptr addrspace(1) %at acquire, align 4
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 64, i32 %last)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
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
