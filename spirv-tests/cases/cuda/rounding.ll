; Arithmetic with a rounding mode, saturation or flushing.
; IN: 3f800000 30800000 40400000 c0200000 7fc00000 7149f2ca 80000001
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %one.address = getelementptr i32, ptr %in, i64 0
  %one = load float, ptr %one.address, align 4
  %tiny.address = getelementptr i32, ptr %in, i64 1
  %tiny = load float, ptr %tiny.address, align 4
  %three.address = getelementptr i32, ptr %in, i64 2
  %three = load float, ptr %three.address, align 4
  %tie.address = getelementptr i32, ptr %in, i64 3
  %tie = load float, ptr %tie.address, align 4
  %nan.address = getelementptr i32, ptr %in, i64 4
  %nan = load float, ptr %nan.address, align 4
  %huge.address = getelementptr i32, ptr %in, i64 5
  %huge = load float, ptr %huge.address, align 4
  %subnormal.address = getelementptr i32, ptr %in, i64 6
  %subnormal = load float, ptr %subnormal.address, align 4
  ; OUT: 3f800001
  %r0 = call float @llvm.nvvm.add.rp.f(float %one, float %tiny)
  %p0 = getelementptr i32, ptr %out, i64 0
  store float %r0, ptr %p0, align 4
  ; OUT: 3f800000
  %r1 = call float @llvm.nvvm.add.rn.f(float %one, float %tiny)
  %p1 = getelementptr i32, ptr %out, i64 1
  store float %r1, ptr %p1, align 4
  ; OUT: 3f7fffff
  %r2 = call float @__nv_fsub_rz(float %one, float %tiny)
  %p2 = getelementptr i32, ptr %out, i64 2
  store float %r2, ptr %p2, align 4
  ; OUT: 3eaaaaaa
  %r3 = call float @__nv_fdiv_rd(float %one, float %three)
  %p3 = getelementptr i32, ptr %out, i64 3
  store float %r3, ptr %p3, align 4
  ; OUT: 3eaaaaab
  %r4 = call float @llvm.nvvm.rcp.rn.f(float %three)
  %p4 = getelementptr i32, ptr %out, i64 4
  store float %r4, ptr %p4, align 4
  ; OUT: 3fddb3d8
  %r5 = call float @__nv_fsqrt_ru(float %three)
  %p5 = getelementptr i32, ptr %out, i64 5
  store float %r5, ptr %p5, align 4
  ; OUT: 3f800001
  %r6 = call float @llvm.nvvm.fma.rp.f(float %tiny, float %tiny, float %one)
  %p6 = getelementptr i32, ptr %out, i64 6
  store float %r6, ptr %p6, align 4
  ; OUT: 3f7fffff
  %r7 = call float @__nv_fmaf_rd(float %tiny, float %tie, float %one)
  %p7 = getelementptr i32, ptr %out, i64 7
  store float %r7, ptr %p7, align 4
  ; OUT: 7f7fffff
  %r8 = call float @llvm.nvvm.mul.rz.f(float %huge, float %huge)
  %p8 = getelementptr i32, ptr %out, i64 8
  store float %r8, ptr %p8, align 4
  ; OUT: c0000000
  %r9 = call float @llvm.nvvm.round.f(float %tie)
  %p9 = getelementptr i32, ptr %out, i64 9
  store float %r9, ptr %p9, align 4
  ; OUT: c0400000
  %r10 = call float @__nv_roundf(float %tie)
  %p10 = getelementptr i32, ptr %out, i64 10
  store float %r10, ptr %p10, align 4
  ; OUT: c0400000
  %r11 = call float @llvm.nvvm.floor.f(float %tie)
  %p11 = getelementptr i32, ptr %out, i64 11
  store float %r11, ptr %p11, align 4
  ; OUT: 00000000
  %r12 = call float @llvm.nvvm.saturate.f(float %nan)
  %p12 = getelementptr i32, ptr %out, i64 12
  store float %r12, ptr %p12, align 4
  ; OUT: 3f800000
  %r13 = call float @__nv_saturatef(float %three)
  %p13 = getelementptr i32, ptr %out, i64 13
  store float %r13, ptr %p13, align 4
  ; OUT: 80000000
  %r14 = call float @llvm.nvvm.floor.ftz.f(float %subnormal)
  %p14 = getelementptr i32, ptr %out, i64 14
  store float %r14, ptr %p14, align 4
  ; OUT: 40400000
  %r15 = call float @llvm.nvvm.fmin.f(float %nan, float %three)
  %p15 = getelementptr i32, ptr %out, i64 15
  store float %r15, ptr %p15, align 4
  ; OUT: 40200000
  %r16 = call float @llvm.nvvm.fabs.f32(float %tie)
  %p16 = getelementptr i32, ptr %out, i64 16
  store float %r16, ptr %p16, align 4
  ret void
}

declare float @llvm.nvvm.add.rp.f(float, float)
declare float @llvm.nvvm.add.rn.f(float, float)
declare float @__nv_fsub_rz(float, float)
declare float @__nv_fdiv_rd(float, float)
declare float @llvm.nvvm.rcp.rn.f(float)
declare float @__nv_fsqrt_ru(float)
declare float @llvm.nvvm.fma.rp.f(float, float, float)
declare float @__nv_fmaf_rd(float, float, float)
declare float @llvm.nvvm.mul.rz.f(float, float)
declare float @llvm.nvvm.round.f(float)
declare float @__nv_roundf(float)
declare float @llvm.nvvm.floor.f(float)
declare float @llvm.nvvm.saturate.f(float)
declare float @__nv_saturatef(float)
declare float @llvm.nvvm.floor.ftz.f(float)
declare float @llvm.nvvm.fmin.f(float, float)
declare float @llvm.nvvm.fabs.f32(float)
