; libdevice's functions and NVVM's approximations.
; IN: 3f400000 40000000
; ULPS: 32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %x.address = getelementptr i32, ptr %in, i64 0
  %x = load float, ptr %x.address, align 4
  %y.address = getelementptr i32, ptr %in, i64 1
  %y = load float, ptr %y.address, align 4
  ; OUT: 3f2e7fe1
  %r0 = call float @__nv_sinf(float %x)
  %p0 = getelementptr i32, ptr %out, i64 0
  store float %r0, ptr %p0, align 4
  ; OUT: 3f100000
  %r1 = call float @__nv_powf(float %x, float %y)
  %p1 = getelementptr i32, ptr %out, i64 1
  store float %r1, ptr %p1, align 4
  ; OUT: 3e000000
  %r2 = call float @__nv_powif(float %y, i32 -3)
  %p2 = getelementptr i32, ptr %out, i64 2
  store float %r2, ptr %p2, align 4
  ; OUT: 3f3504f3
  %r3 = call float @__nv_rsqrtf(float %y)
  %p3 = getelementptr i32, ptr %out, i64 3
  store float %r3, ptr %p3, align 4
  ; OUT: 3f4b2ff5
  %r4 = call float @__nv_rcbrtf(float %y)
  %p4 = getelementptr i32, ptr %out, i64 4
  store float %r4, ptr %p4, align 4
  ; OUT: 3eefb345
  %r5 = call float @__nv_rhypotf(float %x, float %y)
  %p5 = getelementptr i32, ptr %out, i64 5
  store float %r5, ptr %p5, align 4
  ; OUT: 403b4673
  %r6 = call float @__nv_norm3df(float %x, float %y, float %y)
  %p6 = getelementptr i32, ptr %out, i64 6
  store float %r6, ptr %p6, align 4
  ; OUT: 40077cee
  %r7 = call float @__nv_fast_expf(float %x)
  %p7 = getelementptr i32, ptr %out, i64 7
  store float %r7, ptr %p7, align 4
  ; OUT: 3f317218
  %r8 = call float @__nv_fast_logf(float %y)
  %p8 = getelementptr i32, ptr %out, i64 8
  store float %r8, ptr %p8, align 4
  ; OUT: 3ec00000
  %r9 = call float @__nv_fast_fdividef(float %x, float %y)
  %p9 = getelementptr i32, ptr %out, i64 9
  store float %r9, ptr %p9, align 4
  ; OUT: 3f3b4ff6
  %r10 = call float @__nv_fast_cosf(float %x)
  %p10 = getelementptr i32, ptr %out, i64 10
  store float %r10, ptr %p10, align 4
  ; OUT: 3fd744fd
  %r11 = call float @llvm.nvvm.ex2.approx.ftz.f32(float %x)
  %p11 = getelementptr i32, ptr %out, i64 11
  store float %r11, ptr %p11, align 4
  ; OUT: bed47fcc
  %r12 = call float @llvm.nvvm.lg2.approx.f(float %x)
  %p12 = getelementptr i32, ptr %out, i64 12
  store float %r12, ptr %p12, align 4
  ; OUT: 3f93cd3a
  %r13 = call float @llvm.nvvm.rsqrt.approx.f(float %x)
  %p13 = getelementptr i32, ptr %out, i64 13
  store float %r13, ptr %p13, align 4
  ; OUT: 3faaaaab
  %r14 = call float @llvm.nvvm.rcp.approx.ftz.f(float %x)
  %p14 = getelementptr i32, ptr %out, i64 14
  store float %r14, ptr %p14, align 4
  ret void
}

declare float @__nv_sinf(float)
declare float @__nv_powf(float, float)
declare float @__nv_powif(float, i32)
declare float @__nv_rsqrtf(float)
declare float @__nv_rcbrtf(float)
declare float @__nv_rhypotf(float, float)
declare float @__nv_norm3df(float, float, float)
declare float @__nv_fast_expf(float)
declare float @__nv_fast_logf(float)
declare float @__nv_fast_fdividef(float, float)
declare float @__nv_fast_cosf(float)
declare float @llvm.nvvm.ex2.approx.ftz.f32(float)
declare float @llvm.nvvm.lg2.approx.f(float)
declare float @llvm.nvvm.rsqrt.approx.f(float)
declare float @llvm.nvvm.rcp.approx.ftz.f(float)
