; Every atomicrmw on <2 x float>, with no extension.
; Each work-item reads one row of operands.
; GLOBAL: 1
; IN: bfc00000 40200000 40400000 3f800000 0 0
; OUT: 3fc00000 40600000 bfc00000 40200000 c0900000 3fc00000 bfc00000 40200000 40400000 40200000 bfc00000 40200000
; OUT: bfc00000 3f800000 bfc00000 40200000 40400000 40200000 bfc00000 40200000 bfc00000 3f800000 bfc00000 40200000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [6 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [24 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <2 x float>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %b = load <2 x float>, ptr addrspace(1) %b.at, align 4
  %around.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %around = load i64, ptr addrspace(1) %around.at, align 4
  %fadd.word = getelementptr i32, ptr addrspace(1) %results, i64 0
  store i64 %around, ptr addrspace(1) %fadd.word, align 8
  %fadd.at = getelementptr i8, ptr addrspace(1) %fadd.word, i64 0
  store <2 x float> %a, ptr addrspace(1) %fadd.at
  %fadd = atomicrmw fadd ptr addrspace(1) %fadd.at, <2 x float> %b seq_cst
  %fadd.wide = bitcast <2 x float> %fadd to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %fadd.wide)
  %fsub.word = getelementptr i32, ptr addrspace(1) %results, i64 4
  store i64 %around, ptr addrspace(1) %fsub.word, align 8
  %fsub.at = getelementptr i8, ptr addrspace(1) %fsub.word, i64 0
  store <2 x float> %a, ptr addrspace(1) %fsub.at
  %fsub = atomicrmw fsub ptr addrspace(1) %fsub.at, <2 x float> %b seq_cst
  %fsub.wide = bitcast <2 x float> %fsub to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %fsub.wide)
  %fmax.word = getelementptr i32, ptr addrspace(1) %results, i64 8
  store i64 %around, ptr addrspace(1) %fmax.word, align 8
  %fmax.at = getelementptr i8, ptr addrspace(1) %fmax.word, i64 0
  store <2 x float> %a, ptr addrspace(1) %fmax.at
  %fmax = atomicrmw fmax ptr addrspace(1) %fmax.at, <2 x float> %b seq_cst
  %fmax.wide = bitcast <2 x float> %fmax to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %fmax.wide)
  %fmin.word = getelementptr i32, ptr addrspace(1) %results, i64 12
  store i64 %around, ptr addrspace(1) %fmin.word, align 8
  %fmin.at = getelementptr i8, ptr addrspace(1) %fmin.word, i64 0
  store <2 x float> %a, ptr addrspace(1) %fmin.at
  %fmin = atomicrmw fmin ptr addrspace(1) %fmin.at, <2 x float> %b seq_cst
  %fmin.wide = bitcast <2 x float> %fmin to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %fmin.wide)
  %fmaximum.word = getelementptr i32, ptr addrspace(1) %results, i64 16
  store i64 %around, ptr addrspace(1) %fmaximum.word, align 8
  %fmaximum.at = getelementptr i8, ptr addrspace(1) %fmaximum.word, i64 0
  store <2 x float> %a, ptr addrspace(1) %fmaximum.at
  %fmaximum = atomicrmw fmaximum ptr addrspace(1) %fmaximum.at, <2 x float> %b seq_cst
  %fmaximum.wide = bitcast <2 x float> %fmaximum to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %fmaximum.wide)
  %fminimum.word = getelementptr i32, ptr addrspace(1) %results, i64 20
  store i64 %around, ptr addrspace(1) %fminimum.word, align 8
  %fminimum.at = getelementptr i8, ptr addrspace(1) %fminimum.word, i64 0
  store <2 x float> %a, ptr addrspace(1) %fminimum.at
  %fminimum = atomicrmw fminimum ptr addrspace(1) %fminimum.at, <2 x float> %b seq_cst
  %fminimum.wide = bitcast <2 x float> %fminimum to i64
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %fminimum.wide)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
