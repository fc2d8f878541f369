; Rounding to an integer type, halves as bits, and exponents of other widths.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 40200000
; IN: c0600000
; IN: 3effffff
; IN: c76a6040
; OUT: 3 3 0 2 2 0 4100 40200000 3ea00000 7f800000
; OUT: fffffffc fffffffc ffffffff fffffffc fffffffc ffffffff c300 c0600000 bee00000 ff800000
; OUT: 0 0 0 0 0 0 3800 3f000000 3d7fffff 7f800000
; OUT: ffff15a0 ffff15a0 ffffffff ffff15a0 ffff15a0 ffffffff fb53 c76a6000 c5ea6040 ff800000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [1 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [10 x i32], ptr addrspace(1) %out, i64 %id
  %a = load float, ptr addrspace(1) %row, align 4
  %r0 = call i32 @llvm.lround(float %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 0, i32 %r0)
  %r1 = call i64 @llvm.llround(float %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 1, i64 %r1)
  %r3 = call i32 @llvm.lrint(float %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 3, i32 %r3)
  %r4 = call i64 @llvm.llrint(float %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 4, i64 %r4)
  %h = call i16 @llvm.convert.to.fp16(float %a)
  call spir_func void @put.i16(ptr addrspace(1) %results, i64 6, i16 %h)
  %r7 = call float @llvm.convert.from.fp16(i16 %h)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 7, float %r7)
  %r8 = call float @llvm.ldexp(float %a, i8 -3)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 8, float %r8)
  %r9 = call float @llvm.ldexp(float %a, i64 4294967297)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 9, float %r9)
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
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

define internal spir_func void @put.float(ptr addrspace(1) %results, i64 %index, float %value) {
  %is.nan = fcmp uno float %value, 0.0
  %plain = select i1 %is.nan, float 0x7FF8000000000000, float %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store float %plain, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
