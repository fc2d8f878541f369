; NVVM's and libdevice's integer functions.
; IN: 80f17f03 12345678 00000000 00000000 80000001
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %a.address = getelementptr i32, ptr %in, i64 0
  %a = load i32, ptr %a.address, align 4
  %b.address = getelementptr i32, ptr %in, i64 1
  %b = load i32, ptr %b.address, align 4
  %zero.address = getelementptr i32, ptr %in, i64 2
  %zero = load i32, ptr %zero.address, align 4
  %wide.address = getelementptr i32, ptr %in, i64 3
  %wide = load i64, ptr %wide.address, align 4
  ; OUT: f6f70111
  %r0 = call i32 @llvm.nvvm.mulhi.i(i32 %a, i32 %b)
  %p0 = getelementptr i32, ptr %out, i64 0
  store i32 %r0, ptr %p0, align 4
  ; OUT: 092b5789
  %r1 = call i32 @llvm.nvvm.mulhi.ui(i32 %a, i32 %b)
  %p1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %p1, align 4
  ; OUT: 00000001 40000001
  %r2 = call i64 @__nv_umul64hi(i64 %wide, i64 %wide)
  %p2 = getelementptr i32, ptr %out, i64 2
  store i64 %r2, ptr %p2, align 4
  ; OUT: e67a8b68
  %r4 = call i32 @llvm.nvvm.mul24.i(i32 %a, i32 %b)
  %p4 = getelementptr i32, ptr %out, i64 4
  store i32 %r4, ptr %p4, align 4
  ; OUT: 5e7a8b68
  %r5 = call i32 @__nv_umul24(i32 %a, i32 %b)
  %p5 = getelementptr i32, ptr %out, i64 5
  store i32 %r5, ptr %p5, align 4
  ; OUT: 9142d776
  %r6 = call i32 @llvm.nvvm.sad.i(i32 %a, i32 %b, i32 1)
  %p6 = getelementptr i32, ptr %out, i64 6
  store i32 %r6, ptr %p6, align 4
  ; OUT: 6ebd288c
  %r7 = call i32 @__nv_usad(i32 %a, i32 %b, i32 1)
  %p7 = getelementptr i32, ptr %out, i64 7
  store i32 %r7, ptr %p7, align 4
  ; OUT: 00ff1278
  %r8 = call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 39796)
  %p8 = getelementptr i32, ptr %out, i64 8
  store i32 %r8, ptr %p8, align 4
  ; OUT: 7f801278
  %r9 = call i32 @__nv_byte_perm(i32 %a, i32 %b, i32 39796)
  %p9 = getelementptr i32, ptr %out, i64 9
  store i32 %r9, ptr %p9, align 4
  ; OUT: 12345678
  %r10 = call i32 @llvm.nvvm.fshl.clamp.i32(i32 %a, i32 %b, i32 40)
  %p10 = getelementptr i32, ptr %out, i64 10
  store i32 %r10, ptr %p10, align 4
  ; OUT: 03123456
  %r11 = call i32 @llvm.nvvm.fshr.clamp.i32(i32 %a, i32 %b, i32 8)
  %p11 = getelementptr i32, ptr %out, i64 11
  store i32 %r11, ptr %p11, align 4
  ; OUT: 0000200b
  %r12 = call i32 @llvm.nvvm.idp4a.s.u(i32 %a, i32 %b, i32 5)
  %p12 = getelementptr i32, ptr %out, i64 12
  store i32 %r12, ptr %p12, align 4
  ; OUT: 00000004
  %r13 = call i32 @__nv_ffs(i32 %b)
  %p13 = getelementptr i32, ptr %out, i64 13
  store i32 %r13, ptr %p13, align 4
  ; OUT: 00000000
  %r14 = call i32 @__nv_ffs(i32 %zero)
  %p14 = getelementptr i32, ptr %out, i64 14
  store i32 %r14, ptr %p14, align 4
  ; OUT: 00000021
  %r15 = call i32 @__nv_ffsll(i64 %wide)
  %p15 = getelementptr i32, ptr %out, i64 15
  store i32 %r15, ptr %p15, align 4
  ; OUT: 00000020
  %r16 = call i32 @__nv_clz(i32 %zero)
  %p16 = getelementptr i32, ptr %out, i64 16
  store i32 %r16, ptr %p16, align 4
  ; OUT: 00000000
  %r17 = call i32 @__nv_clzll(i64 %wide)
  %p17 = getelementptr i32, ptr %out, i64 17
  store i32 %r17, ptr %p17, align 4
  ; OUT: 00000002
  %r18 = call i32 @__nv_popcll(i64 %wide)
  %p18 = getelementptr i32, ptr %out, i64 18
  store i32 %r18, ptr %p18, align 4
  ; OUT: 1e6a2c48
  %r19 = call i32 @__nv_brev(i32 %b)
  %p19 = getelementptr i32, ptr %out, i64 19
  store i32 %r19, ptr %p19, align 4
  ; OUT: c992eabd
  %r20 = call i32 @__nv_hadd(i32 %a, i32 %b)
  %p20 = getelementptr i32, ptr %out, i64 20
  store i32 %r20, ptr %p20, align 4
  ; OUT: 4992eabe
  %r21 = call i32 @__nv_urhadd(i32 %a, i32 %b)
  %p21 = getelementptr i32, ptr %out, i64 21
  store i32 %r21, ptr %p21, align 4
  ; OUT: 80f17f03
  %r22 = call i32 @__nv_min(i32 %a, i32 %b)
  %p22 = getelementptr i32, ptr %out, i64 22
  store i32 %r22, ptr %p22, align 4
  ; OUT: 12345678
  %r23 = call i32 @__nv_umin(i32 %a, i32 %b)
  %p23 = getelementptr i32, ptr %out, i64 23
  store i32 %r23, ptr %p23, align 4
  ; OUT: 7f0e80fd
  %r24 = call i32 @__nv_abs(i32 %a)
  %p24 = getelementptr i32, ptr %out, i64 24
  store i32 %r24, ptr %p24, align 4
  ret void
}

declare i32 @llvm.nvvm.mulhi.i(i32, i32)
declare i32 @llvm.nvvm.mulhi.ui(i32, i32)
declare i64 @__nv_umul64hi(i64, i64)
declare i32 @llvm.nvvm.mul24.i(i32, i32)
declare i32 @__nv_umul24(i32, i32)
declare i32 @llvm.nvvm.sad.i(i32, i32, i32)
declare i32 @__nv_usad(i32, i32, i32)
declare i32 @llvm.nvvm.prmt(i32, i32, i32)
declare i32 @__nv_byte_perm(i32, i32, i32)
declare i32 @llvm.nvvm.fshl.clamp.i32(i32, i32, i32)
declare i32 @llvm.nvvm.fshr.clamp.i32(i32, i32, i32)
declare i32 @llvm.nvvm.idp4a.s.u(i32, i32, i32)
declare i32 @__nv_ffs(i32)
declare i32 @__nv_ffsll(i64)
declare i32 @__nv_clz(i32)
declare i32 @__nv_clzll(i64)
declare i32 @__nv_popcll(i64)
declare i32 @__nv_brev(i32)
declare i32 @__nv_hadd(i32, i32)
declare i32 @__nv_urhadd(i32, i32)
declare i32 @__nv_min(i32, i32)
declare i32 @__nv_umin(i32, i32)
declare i32 @__nv_abs(i32)
