; Every atomicrmw on float, with no extension.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 3fc00000 40100000 ffffffff ffffffff
; IN: 80000000 0 7 0
; IN: 0 80000000 7 0
; IN: c0800000 7fc00000 55667788 11223344
; OUT: ffffffff 40100000 3fc00000 0 ffffffff 40700000 3fc00000 0 ffffffff bf400000 3fc00000 0 ffffffff 40100000
; OUT: 3fc00000 0 ffffffff 3fc00000 3fc00000 0 ffffffff 40100000 3fc00000 0 ffffffff 3fc00000 3fc00000 0
; OUT: 7 0 80000000 0 7 0 80000000 0 7 80000000 80000000 0 7 0 80000000 0 7 80000000 80000000 0 7 0 80000000 0 7
; OUT: 80000000 80000000 0
; OUT: 7 80000000 0 0 7 0 0 0 7 0 0 0 7 0 0 0 7 80000000 0 0 7 0 0 0 7 80000000 0 0
; OUT: 55667788 7fc00000 c0800000 0 55667788 7fc00000 c0800000 0 55667788 7fc00000 c0800000 0 55667788 c0800000
; OUT: c0800000 0 55667788 c0800000 c0800000 0 55667788 7fc00000 c0800000 0 55667788 7fc00000 c0800000 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [28 x i32], ptr addrspace(1) %out, i64 %id
  %a = load float, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load float, ptr addrspace(1) %b.at, align 4
  %around.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %around = load i64, ptr addrspace(1) %around.at, align 4
  %xchg.word = getelementptr i32, ptr addrspace(1) %results, i64 0
  store i64 %around, ptr addrspace(1) %xchg.word, align 8
  %xchg.at = getelementptr i8, ptr addrspace(1) %xchg.word, i64 4
  store float %a, ptr addrspace(1) %xchg.at
  %xchg = atomicrmw xchg ptr addrspace(1) %xchg.at, float %b seq_cst
  %xchg.wide = bitcast float %xchg to i32
  %xchg.old = zext i32 %xchg.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %xchg.old)
  %fadd.word = getelementptr i32, ptr addrspace(1) %results, i64 4
  store i64 %around, ptr addrspace(1) %fadd.word, align 8
  %fadd.at = getelementptr i8, ptr addrspace(1) %fadd.word, i64 4
  store float %a, ptr addrspace(1) %fadd.at
  %fadd = atomicrmw fadd ptr addrspace(1) %fadd.at, float %b seq_cst
  %fadd.wide = bitcast float %fadd to i32
  %fadd.old = zext i32 %fadd.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %fadd.old)
  %fsub.word = getelementptr i32, ptr addrspace(1) %results, i64 8
  store i64 %around, ptr addrspace(1) %fsub.word, align 8
  %fsub.at = getelementptr i8, ptr addrspace(1) %fsub.word, i64 4
  store float %a, ptr addrspace(1) %fsub.at
  %fsub = atomicrmw fsub ptr addrspace(1) %fsub.at, float %b seq_cst
  %fsub.wide = bitcast float %fsub to i32
  %fsub.old = zext i32 %fsub.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %fsub.old)
  %fmax.word = getelementptr i32, ptr addrspace(1) %results, i64 12
  store i64 %around, ptr addrspace(1) %fmax.word, align 8
  %fmax.at = getelementptr i8, ptr addrspace(1) %fmax.word, i64 4
  store float %a, ptr addrspace(1) %fmax.at
  %fmax = atomicrmw fmax ptr addrspace(1) %fmax.at, float %b seq_cst
  %fmax.wide = bitcast float %fmax to i32
  %fmax.old = zext i32 %fmax.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %fmax.old)
  %fmin.word = getelementptr i32, ptr addrspace(1) %results, i64 16
  store i64 %around, ptr addrspace(1) %fmin.word, align 8
  %fmin.at = getelementptr i8, ptr addrspace(1) %fmin.word, i64 4
  store float %a, ptr addrspace(1) %fmin.at
  %fmin = atomicrmw fmin ptr addrspace(1) %fmin.at, float %b seq_cst
  %fmin.wide = bitcast float %fmin to i32
  %fmin.old = zext i32 %fmin.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %fmin.old)
  %fmaximum.word = getelementptr i32, ptr addrspace(1) %results, i64 20
  store i64 %around, ptr addrspace(1) %fmaximum.word, align 8
  %fmaximum.at = getelementptr i8, ptr addrspace(1) %fmaximum.word, i64 4
  store float %a, ptr addrspace(1) %fmaximum.at
  %fmaximum = atomicrmw fmaximum ptr addrspace(1) %fmaximum.at, float %b seq_cst
  %fmaximum.wide = bitcast float %fmaximum to i32
  %fmaximum.old = zext i32 %fmaximum.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %fmaximum.old)
  %fminimum.word = getelementptr i32, ptr addrspace(1) %results, i64 24
  store i64 %around, ptr addrspace(1) %fminimum.word, align 8
  %fminimum.at = getelementptr i8, ptr addrspace(1) %fminimum.word, i64 4
  store float %a, ptr addrspace(1) %fminimum.at
  %fminimum = atomicrmw fminimum ptr addrspace(1) %fminimum.at, float %b seq_cst
  %fminimum.wide = bitcast float %fminimum to i32
  %fminimum.old = zext i32 %fminimum.wide to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 26, i64 %fminimum.old)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
