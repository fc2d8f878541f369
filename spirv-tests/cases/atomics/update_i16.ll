; Every atomic operation on i16. The bytes around it stay as they are.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 0 5 ffffffff ffffffff
; IN: 9 9 55667788 11223344
; IN: fffd 4 55667788 11223344
; IN: 1 2 c527540 4711d22e
; OUT: ffffffff 5ffff 0 0 ffffffff 5ffff 0 0 ffffffff fffbffff 0 0 ffffffff ffff 0 0 ffffffff ffffffff 0 0 ffffffff
; OUT: 5ffff 0 0 ffffffff 5ffff 0 0 ffffffff 5ffff 0 0 ffffffff ffff 0 0 ffffffff 5ffff 0 0 ffffffff ffff 0 0 ffffffff
; OUT: 1ffff 0 0 ffffffff 5ffff 0 0 ffffffff ffff 0 0 ffffffff ffff 0 0 ffffffff ffff 0 0 0 0
; OUT: 55667788 93344 9 0 55667788 123344 9 0 55667788 3344 9 0 55667788 93344 9 0 55667788 fff63344 9 0 55667788 93344
; OUT: 9 0 55667788 3344 9 0 55667788 93344 9 0 55667788 93344 9 0 55667788 93344 9 0 55667788 93344 9 0 55667788 3344
; OUT: 9 0 55667788 83344 9 0 55667788 3344 9 0 55667788 3344 9 0 55667788 4d3344 9 1 4d 0
; OUT: 55667788 43344 fffd 0 55667788 13344 fffd 0 55667788 fff93344 fffd 0 55667788 43344 fffd 0 55667788 fffb3344
; OUT: fffd 0 55667788 fffd3344 fffd 0 55667788 fff93344 fffd 0 55667788 43344 fffd 0 55667788 fffd3344 fffd 0 55667788
; OUT: fffd3344 fffd 0 55667788 43344 fffd 0 55667788 3344 fffd 0 55667788 43344 fffd 0 55667788 fff93344 fffd 0
; OUT: 55667788 fff93344 fffd 0 55667788 fffd3344 fffd 0 fffd 0
; OUT: c527540 2d22e 1 0 c527540 3d22e 1 0 c527540 ffffd22e 1 0 c527540 d22e 1 0 c527540 ffffd22e 1 0 c527540 3d22e 1 0
; OUT: c527540 3d22e 1 0 c527540 2d22e 1 0 c527540 1d22e 1 0 c527540 2d22e 1 0 c527540 1d22e 1 0 c527540 2d22e 1 0
; OUT: c527540 d22e 1 0 c527540 1d22e 1 0 c527540 d22e 1 0 c527540 1d22e 1 0 1 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [66 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i16, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load i16, ptr addrspace(1) %b.at, align 4
  %around.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %around = load i64, ptr addrspace(1) %around.at, align 4
  %xchg.word = getelementptr i32, ptr addrspace(1) %results, i64 0
  store i64 %around, ptr addrspace(1) %xchg.word, align 8
  %xchg.at = getelementptr i8, ptr addrspace(1) %xchg.word, i64 6
  store i16 %a, ptr addrspace(1) %xchg.at
  %xchg = atomicrmw xchg ptr addrspace(1) %xchg.at, i16 %b seq_cst
  %xchg.old = zext i16 %xchg to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %xchg.old)
  %add.word = getelementptr i32, ptr addrspace(1) %results, i64 4
  store i64 %around, ptr addrspace(1) %add.word, align 8
  %add.at = getelementptr i8, ptr addrspace(1) %add.word, i64 6
  store i16 %a, ptr addrspace(1) %add.at
  %add = atomicrmw add ptr addrspace(1) %add.at, i16 %b seq_cst
  %add.old = zext i16 %add to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %add.old)
  %sub.word = getelementptr i32, ptr addrspace(1) %results, i64 8
  store i64 %around, ptr addrspace(1) %sub.word, align 8
  %sub.at = getelementptr i8, ptr addrspace(1) %sub.word, i64 6
  store i16 %a, ptr addrspace(1) %sub.at
  %sub = atomicrmw sub ptr addrspace(1) %sub.at, i16 %b seq_cst
  %sub.old = zext i16 %sub to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %sub.old)
  %and.word = getelementptr i32, ptr addrspace(1) %results, i64 12
  store i64 %around, ptr addrspace(1) %and.word, align 8
  %and.at = getelementptr i8, ptr addrspace(1) %and.word, i64 6
  store i16 %a, ptr addrspace(1) %and.at
  %and = atomicrmw and ptr addrspace(1) %and.at, i16 %b seq_cst
  %and.old = zext i16 %and to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %and.old)
  %nand.word = getelementptr i32, ptr addrspace(1) %results, i64 16
  store i64 %around, ptr addrspace(1) %nand.word, align 8
  %nand.at = getelementptr i8, ptr addrspace(1) %nand.word, i64 6
  store i16 %a, ptr addrspace(1) %nand.at
  %nand = atomicrmw nand ptr addrspace(1) %nand.at, i16 %b seq_cst
  %nand.old = zext i16 %nand to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %nand.old)
  %or.word = getelementptr i32, ptr addrspace(1) %results, i64 20
  store i64 %around, ptr addrspace(1) %or.word, align 8
  %or.at = getelementptr i8, ptr addrspace(1) %or.word, i64 6
  store i16 %a, ptr addrspace(1) %or.at
  %or = atomicrmw or ptr addrspace(1) %or.at, i16 %b seq_cst
  %or.old = zext i16 %or to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %or.old)
  %xor.word = getelementptr i32, ptr addrspace(1) %results, i64 24
  store i64 %around, ptr addrspace(1) %xor.word, align 8
  %xor.at = getelementptr i8, ptr addrspace(1) %xor.word, i64 6
  store i16 %a, ptr addrspace(1) %xor.at
  %xor = atomicrmw xor ptr addrspace(1) %xor.at, i16 %b seq_cst
  %xor.old = zext i16 %xor to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 26, i64 %xor.old)
  %max.word = getelementptr i32, ptr addrspace(1) %results, i64 28
  store i64 %around, ptr addrspace(1) %max.word, align 8
  %max.at = getelementptr i8, ptr addrspace(1) %max.word, i64 6
  store i16 %a, ptr addrspace(1) %max.at
  %max = atomicrmw max ptr addrspace(1) %max.at, i16 %b seq_cst
  %max.old = zext i16 %max to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 30, i64 %max.old)
  %min.word = getelementptr i32, ptr addrspace(1) %results, i64 32
  store i64 %around, ptr addrspace(1) %min.word, align 8
  %min.at = getelementptr i8, ptr addrspace(1) %min.word, i64 6
  store i16 %a, ptr addrspace(1) %min.at
  %min = atomicrmw min ptr addrspace(1) %min.at, i16 %b seq_cst
  %min.old = zext i16 %min to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 34, i64 %min.old)
  %umax.word = getelementptr i32, ptr addrspace(1) %results, i64 36
  store i64 %around, ptr addrspace(1) %umax.word, align 8
  %umax.at = getelementptr i8, ptr addrspace(1) %umax.word, i64 6
  store i16 %a, ptr addrspace(1) %umax.at
  %umax = atomicrmw umax ptr addrspace(1) %umax.at, i16 %b seq_cst
  %umax.old = zext i16 %umax to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 38, i64 %umax.old)
  %umin.word = getelementptr i32, ptr addrspace(1) %results, i64 40
  store i64 %around, ptr addrspace(1) %umin.word, align 8
  %umin.at = getelementptr i8, ptr addrspace(1) %umin.word, i64 6
  store i16 %a, ptr addrspace(1) %umin.at
  %umin = atomicrmw umin ptr addrspace(1) %umin.at, i16 %b seq_cst
  %umin.old = zext i16 %umin to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 42, i64 %umin.old)
  %uinc_wrap.word = getelementptr i32, ptr addrspace(1) %results, i64 44
  store i64 %around, ptr addrspace(1) %uinc_wrap.word, align 8
  %uinc_wrap.at = getelementptr i8, ptr addrspace(1) %uinc_wrap.word, i64 6
  store i16 %a, ptr addrspace(1) %uinc_wrap.at
  %uinc_wrap = atomicrmw uinc_wrap ptr addrspace(1) %uinc_wrap.at, i16 %b seq_cst
  %uinc_wrap.old = zext i16 %uinc_wrap to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 46, i64 %uinc_wrap.old)
  %udec_wrap.word = getelementptr i32, ptr addrspace(1) %results, i64 48
  store i64 %around, ptr addrspace(1) %udec_wrap.word, align 8
  %udec_wrap.at = getelementptr i8, ptr addrspace(1) %udec_wrap.word, i64 6
  store i16 %a, ptr addrspace(1) %udec_wrap.at
  %udec_wrap = atomicrmw udec_wrap ptr addrspace(1) %udec_wrap.at, i16 %b seq_cst
  %udec_wrap.old = zext i16 %udec_wrap to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 50, i64 %udec_wrap.old)
  %usub_cond.word = getelementptr i32, ptr addrspace(1) %results, i64 52
  store i64 %around, ptr addrspace(1) %usub_cond.word, align 8
  %usub_cond.at = getelementptr i8, ptr addrspace(1) %usub_cond.word, i64 6
  store i16 %a, ptr addrspace(1) %usub_cond.at
  %usub_cond = atomicrmw usub_cond ptr addrspace(1) %usub_cond.at, i16 %b seq_cst
  %usub_cond.old = zext i16 %usub_cond to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 54, i64 %usub_cond.old)
  %usub_sat.word = getelementptr i32, ptr addrspace(1) %results, i64 56
  store i64 %around, ptr addrspace(1) %usub_sat.word, align 8
  %usub_sat.at = getelementptr i8, ptr addrspace(1) %usub_sat.word, i64 6
  store i16 %a, ptr addrspace(1) %usub_sat.at
  %usub_sat = atomicrmw usub_sat ptr addrspace(1) %usub_sat.at, i16 %b seq_cst
  %usub_sat.old = zext i16 %usub_sat to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 58, i64 %usub_sat.old)
  %word = getelementptr i32, ptr addrspace(1) %results, i64 60
  store i64 %around, ptr addrspace(1) %word, align 8
  %at = getelementptr i8, ptr addrspace(1) %word, i64 6
  store atomic i16 %a, ptr addrspace(1) %at syncscope("workgroup") release, align 2
  %pair = cmpxchg ptr addrspace(1) %at, i16 %b, i16 77 release acquire
  %old = extractvalue {i16, i1} %pair, 0
  call spir_func void @put.i16(ptr addrspace(1) %results, i64 62, i16 %old)
  %done = extractvalue {i16, i1} %pair, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 63, i1 %done)
  fence syncscope("device") acq_rel
  %last = load atomic i16, ptr addrspace(1) %at acquire, align 2
  call spir_func void @put.i16(ptr addrspace(1) %results, i64 64, i16 %last)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i16(ptr addrspace(1) %results, i64 %index, i16 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i16 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
