; Directed rounding of float: inexact results, cancellation, overflow and underflow.
; Each work-item reads one row of operands.
; GLOBAL: 10
; IN: 3f800000 da24260 ffffffff 7fffffff
; IN: 40400000 c0400000 ffffffff ffffffff
; IN: 7f7fffff 7f7fffff 0 80000000
; IN: 1 3e800000 1 200000
; IN: c1200000 40400000 feffffff ffffffff
; IN: 7f800000 0 0 0
; IN: 7 f149f2ca 5 0
; IN: bf800000 47f60765 0 0
; IN: 80002d04 418069c9 ae8a4fd1 82deca21
; IN: 9b69ad85 3f800000 8ea234fd 7ccde75a
; OUT: 3f800001 3f800000 da24260 7149f2ca 3f800000 3f800000 5f000000 5f000000 3f800000 3f7fffff da24260 7149f2c9
; OUT: 3f800000 3f800000 5effffff 5effffff 3f800000 3f7fffff da24260 7149f2c9 3f800000 3f800000 5effffff 5effffff
; OUT: 0 40c00000 c1100000 bf800000 3fddb3d8 40400000 bf800000 5f800000 80000000 40c00000 c1100000 bf800000 3fddb3d7
; OUT: 40400000 bf800000 5f7fffff 0 40c00000 c1100000 bf800000 3fddb3d7 40400000 bf800000 5f7fffff
; OUT: 7f800000 0 7f800000 3f800000 5f800000 7f7fffff df000000 5f000000 7f7fffff 80000000 7f7fffff 3f800000 5f7fffff
; OUT: 7f7fffff df000000 5f000000 7f7fffff 0 7f7fffff 3f800000 5f7fffff 7f7fffff df000000 5f000000
; OUT: 3e800001 be7fffff 1 4 1a3504f4 3f800000 5a000001 5a000001 3e800000 be800000 0 4 1a3504f3 0 5a000000 5a000000
; OUT: 3e800000 be7fffff 0 4 1a3504f3 0 5a000000 5a000000
; OUT: c0e00000 c1500000 c1f00000 c0555555 7fc00000 c1200000 cb800000 5f800000 c0e00000 c1500000 c1f00000 c0555556
; OUT: 7fc00000 c1200000 cb800001 5f7fffff c0e00000 c1500000 c1f00000 c0555555 7fc00000 c1200000 cb800000 5f7fffff
; OUT: 7f800000 7f800000 7fc00000 7f800000 7f800000 7f800000 0 0 7f800000 7f800000 7fc00000 7f800000 7f800000 7f800000
; OUT: 0 0 7f800000 7f800000 7fc00000 7f800000 7f800000 7f800000 0 0
; OUT: f149f2c9 7149f2cb a830b470 80000000 1aef7751 3f800000 40a00000 40a00000 f149f2ca 7149f2ca a830b471 80000001
; OUT: 1aef7750 0 40a00000 40a00000 f149f2c9 7149f2ca a830b470 80000000 1aef7750 0 40a00000 40a00000
; OUT: 47f606e5 c7f607e5 c7f60765 b7053007 7fc00000 bf800000 0 0 47f606e5 c7f607e5 c7f60765 b7053008 7fc00000 bf800000
; OUT: 0 0 47f606e5 c7f607e5 c7f60765 b7053007 7fc00000 bf800000 0 0
; OUT: 418069c9 c18069c9 8002d293 800002cd 7fc00000 80000000 defa426b 5f02decb 418069c8 c18069ca 8002d294 800002ce
; OUT: 7fc00000 bf800000 defa426c 5f02deca 418069c8 c18069c9 8002d293 800002cd 7fc00000 80000000 defa426b 5f02deca
; OUT: 3f800000 bf800000 9b69ad85 9b69ad85 7fc00000 80000000 5ef99bcf 5ef99bcf 3f7fffff bf800001 9b69ad85 9b69ad85
; OUT: 7fc00000 bf800000 5ef99bce 5ef99bce 3f7fffff bf800000 9b69ad85 9b69ad85 7fc00000 80000000 5ef99bce 5ef99bce
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [24 x i32], ptr addrspace(1) %out, i64 %id
  %a = load float, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load float, ptr addrspace(1) %b.at, align 4
  %n.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %n = load i64, ptr addrspace(1) %n.at, align 4
  %r0 = call float @llvm.experimental.constrained.fadd(float %a, float %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 0, float %r0)
  %r1 = call float @llvm.experimental.constrained.fsub(float %a, float %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 1, float %r1)
  %r2 = call float @llvm.experimental.constrained.fmul(float %a, float %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 2, float %r2)
  %r3 = call float @llvm.experimental.constrained.fdiv(float %a, float %b, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 3, float %r3)
  %r4 = call float @llvm.experimental.constrained.sqrt(float %a, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 4, float %r4)
  %r5 = call float @llvm.experimental.constrained.rint(float %a, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 5, float %r5)
  %r6 = call float @llvm.experimental.constrained.sitofp(i64 %n, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 6, float %r6)
  %r7 = call float @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.upward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 7, float %r7)
  %r8 = call float @llvm.experimental.constrained.fadd(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 8, float %r8)
  %r9 = call float @llvm.experimental.constrained.fsub(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 9, float %r9)
  %r10 = call float @llvm.experimental.constrained.fmul(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 10, float %r10)
  %r11 = call float @llvm.experimental.constrained.fdiv(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 11, float %r11)
  %r12 = call float @llvm.experimental.constrained.sqrt(float %a, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 12, float %r12)
  %r13 = call float @llvm.experimental.constrained.rint(float %a, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 13, float %r13)
  %r14 = call float @llvm.experimental.constrained.sitofp(i64 %n, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 14, float %r14)
  %r15 = call float @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.downward", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 15, float %r15)
  %r16 = call float @llvm.experimental.constrained.fadd(float %a, float %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 16, float %r16)
  %r17 = call float @llvm.experimental.constrained.fsub(float %a, float %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 17, float %r17)
  %r18 = call float @llvm.experimental.constrained.fmul(float %a, float %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 18, float %r18)
  %r19 = call float @llvm.experimental.constrained.fdiv(float %a, float %b, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 19, float %r19)
  %r20 = call float @llvm.experimental.constrained.sqrt(float %a, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 20, float %r20)
  %r21 = call float @llvm.experimental.constrained.rint(float %a, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 21, float %r21)
  %r22 = call float @llvm.experimental.constrained.sitofp(i64 %n, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 22, float %r22)
  %r23 = call float @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.towardzero", metadata !"fpexcept.strict")
  call spir_func void @put.float(ptr addrspace(1) %results, i64 23, float %r23)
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
