; Every atomicrmw on bfloat, with no extension.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 3fc0 4010 ffffffff ffffffff
; IN: 8000 0 7 0
; IN: 0 8000 7 0
; IN: c080 7fc0 55667788 11223344
; OUT: 4010ffff ffffffff 3fc0 0 4070ffff ffffffff 3fc0 0 bf40ffff ffffffff 3fc0 0 4010ffff ffffffff 3fc0 0 3fc0ffff
; OUT: ffffffff 3fc0 0 4010ffff ffffffff 3fc0 0 3fc0ffff ffffffff 3fc0 0
; OUT: 7 0 8000 0 7 0 8000 0 80000007 0 8000 0 7 0 8000 0 80000007 0 8000 0 7 0 8000 0 80000007 0 8000 0
; OUT: 80000007 0 0 0 7 0 0 0 7 0 0 0 7 0 0 0 80000007 0 0 0 7 0 0 0 80000007 0 0 0
; OUT: 7fc07788 11223344 c080 0 7fc07788 11223344 c080 0 7fc07788 11223344 c080 0 c0807788 11223344 c080 0 c0807788
; OUT: 11223344 c080 0 7fc07788 11223344 c080 0 7fc07788 11223344 c080 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [28 x i32], ptr addrspace(1) %out, i64 %id
  %a = load bfloat, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load bfloat, ptr addrspace(1) %b.at, align 4
  %around.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %around = load i64, ptr addrspace(1) %around.at, align 4
  %xchg.word = getelementptr i32, ptr addrspace(1) %results, i64 0
  store i64 %around, ptr addrspace(1) %xchg.word, align 8
  %xchg.at = getelementptr i8, ptr addrspace(1) %xchg.word, i64 2
  store bfloat %a, ptr addrspace(1) %xchg.at
  %xchg = atomicrmw xchg ptr addrspace(1) %xchg.at, bfloat %b seq_cst
  %xchg.wide = bitcast bfloat %xchg to i16
  %xchg.old = zext i16 %xchg.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %xchg.old)
  %fadd.word = getelementptr i32, ptr addrspace(1) %results, i64 4
  store i64 %around, ptr addrspace(1) %fadd.word, align 8
  %fadd.at = getelementptr i8, ptr addrspace(1) %fadd.word, i64 2
  store bfloat %a, ptr addrspace(1) %fadd.at
  %fadd = atomicrmw fadd ptr addrspace(1) %fadd.at, bfloat %b seq_cst
  %fadd.wide = bitcast bfloat %fadd to i16
  %fadd.old = zext i16 %fadd.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %fadd.old)
  %fsub.word = getelementptr i32, ptr addrspace(1) %results, i64 8
  store i64 %around, ptr addrspace(1) %fsub.word, align 8
  %fsub.at = getelementptr i8, ptr addrspace(1) %fsub.word, i64 2
  store bfloat %a, ptr addrspace(1) %fsub.at
  %fsub = atomicrmw fsub ptr addrspace(1) %fsub.at, bfloat %b seq_cst
  %fsub.wide = bitcast bfloat %fsub to i16
  %fsub.old = zext i16 %fsub.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %fsub.old)
  %fmax.word = getelementptr i32, ptr addrspace(1) %results, i64 12
  store i64 %around, ptr addrspace(1) %fmax.word, align 8
  %fmax.at = getelementptr i8, ptr addrspace(1) %fmax.word, i64 2
  store bfloat %a, ptr addrspace(1) %fmax.at
  %fmax = atomicrmw fmax ptr addrspace(1) %fmax.at, bfloat %b seq_cst
  %fmax.wide = bitcast bfloat %fmax to i16
  %fmax.old = zext i16 %fmax.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %fmax.old)
  %fmin.word = getelementptr i32, ptr addrspace(1) %results, i64 16
  store i64 %around, ptr addrspace(1) %fmin.word, align 8
  %fmin.at = getelementptr i8, ptr addrspace(1) %fmin.word, i64 2
  store bfloat %a, ptr addrspace(1) %fmin.at
  %fmin = atomicrmw fmin ptr addrspace(1) %fmin.at, bfloat %b seq_cst
  %fmin.wide = bitcast bfloat %fmin to i16
  %fmin.old = zext i16 %fmin.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %fmin.old)
  %fmaximum.word = getelementptr i32, ptr addrspace(1) %results, i64 20
  store i64 %around, ptr addrspace(1) %fmaximum.word, align 8
  %fmaximum.at = getelementptr i8, ptr addrspace(1) %fmaximum.word, i64 2
  store bfloat %a, ptr addrspace(1) %fmaximum.at
  %fmaximum = atomicrmw fmaximum ptr addrspace(1) %fmaximum.at, bfloat %b seq_cst
  %fmaximum.wide = bitcast bfloat %fmaximum to i16
  %fmaximum.old = zext i16 %fmaximum.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %fmaximum.old)
  %fminimum.word = getelementptr i32, ptr addrspace(1) %results, i64 24
  store i64 %around, ptr addrspace(1) %fminimum.word, align 8
  %fminimum.at = getelementptr i8, ptr addrspace(1) %fminimum.word, i64 2
  store bfloat %a, ptr addrspace(1) %fminimum.at
  %fminimum = atomicrmw fminimum ptr addrspace(1) %fminimum.at, bfloat %b seq_cst
  %fminimum.wide = bitcast bfloat %fminimum to i16
  %fminimum.old = zext i16 %fminimum.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 26, i64 %fminimum.old)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
