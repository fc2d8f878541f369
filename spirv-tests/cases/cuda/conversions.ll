; Conversions saturate. A NaN becomes 0, or the highest bit if either type has 64 bits.
; IN: c0200000 7fc00000 7149f2ca 01000001 9999999a 3fb99999
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %tie.address = getelementptr i32, ptr %in, i64 0
  %tie = load float, ptr %tie.address, align 4
  %nan.address = getelementptr i32, ptr %in, i64 1
  %nan = load float, ptr %nan.address, align 4
  %huge.address = getelementptr i32, ptr %in, i64 2
  %huge = load float, ptr %huge.address, align 4
  %odd.address = getelementptr i32, ptr %in, i64 3
  %odd = load i32, ptr %odd.address, align 4
  %tenth.address = getelementptr i32, ptr %in, i64 4
  %tenth = load double, ptr %tenth.address, align 4
  ; OUT: fffffffe
  %r0 = call i32 @llvm.nvvm.f2i.rn(float %tie)
  %p0 = getelementptr i32, ptr %out, i64 0
  store i32 %r0, ptr %p0, align 4
  ; OUT: fffffffd
  %r1 = call i32 @__nv_float2int_rd(float %tie)
  %p1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %p1, align 4
  ; OUT: 00000000
  %r2 = call i32 @__nv_float2uint_rz(float %tie)
  %p2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %p2, align 4
  ; OUT: 7fffffff
  %r3 = call i32 @llvm.nvvm.f2i.rz(float %huge)
  %p3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %p3, align 4
  ; OUT: 00000000
  %r4 = call i32 @llvm.nvvm.f2i.rz(float %nan)
  %p4 = getelementptr i32, ptr %out, i64 4
  store i32 %r4, ptr %p4, align 4
  ; OUT: 00000000 80000000
  %r5 = call i64 @llvm.nvvm.f2ull.rz(float %nan)
  %p5 = getelementptr i32, ptr %out, i64 5
  store i64 %r5, ptr %p5, align 4
  ; OUT: 4b800001
  %r7 = call float @llvm.nvvm.i2f.rp(i32 %odd)
  %p7 = getelementptr i32, ptr %out, i64 7
  store float %r7, ptr %p7, align 4
  ; OUT: 4b800000
  %r8 = call float @__nv_uint2float_rn(i32 %odd)
  %p8 = getelementptr i32, ptr %out, i64 8
  store float %r8, ptr %p8, align 4
  ; OUT: 3dcccccc
  %r9 = call float @llvm.nvvm.d2f.rz(double %tenth)
  %p9 = getelementptr i32, ptr %out, i64 9
  store float %r9, ptr %p9, align 4
  ; OUT: 3dcccccd
  %r10 = call float @__nv_double2float_rn(double %tenth)
  %p10 = getelementptr i32, ptr %out, i64 10
  store float %r10, ptr %p10, align 4
  ; OUT: 0000c100
  %r11 = call i16 @__nv_float2half_rn(float %tie)
  %p11 = getelementptr i32, ptr %out, i64 11
  store i16 %r11, ptr %p11, align 4
  ; OUT: 3f800000
  %r12 = call float @__nv_half2float(i16 15360)
  %p12 = getelementptr i32, ptr %out, i64 12
  store float %r12, ptr %p12, align 4
  ; OUT: 3fb99999
  %r13 = call i32 @llvm.nvvm.d2i.hi(double %tenth)
  %p13 = getelementptr i32, ptr %out, i64 13
  store i32 %r13, ptr %p13, align 4
  ; OUT: 9999999a
  %r14 = call i32 @__nv_double2loint(double %tenth)
  %p14 = getelementptr i32, ptr %out, i64 14
  store i32 %r14, ptr %p14, align 4
  ; OUT: 00000007 01000001
  %r15 = call double @__nv_hiloint2double(i32 %odd, i32 7)
  %p15 = getelementptr i32, ptr %out, i64 15
  store double %r15, ptr %p15, align 4
  ; OUT: 01000001 00000007
  %r17 = call double @llvm.nvvm.lohi.i2d(i32 %odd, i32 7)
  %p17 = getelementptr i32, ptr %out, i64 17
  store double %r17, ptr %p17, align 4
  ; OUT: c0200000
  %r19 = call i32 @__nv_float_as_int(float %tie)
  %p19 = getelementptr i32, ptr %out, i64 19
  store i32 %r19, ptr %p19, align 4
  ; OUT: 00000001
  %r20 = call i32 @__nv_isnanf(float %nan)
  %p20 = getelementptr i32, ptr %out, i64 20
  store i32 %r20, ptr %p20, align 4
  ; OUT: 00000000
  %r21 = call i32 @__nv_isinff(float %huge)
  %p21 = getelementptr i32, ptr %out, i64 21
  store i32 %r21, ptr %p21, align 4
  ; OUT: 00000001
  %r22 = call i32 @__nv_finitef(float %huge)
  %p22 = getelementptr i32, ptr %out, i64 22
  store i32 %r22, ptr %p22, align 4
  ; OUT: 00000001
  %r23 = call i32 @__nv_signbitf(float %tie)
  %p23 = getelementptr i32, ptr %out, i64 23
  store i32 %r23, ptr %p23, align 4
  ; OUT: 80000000
  %exponent = call i32 @__nv_ilogbf(float %nan)
  %last = getelementptr i32, ptr %out, i64 24
  store i32 %exponent, ptr %last
  ret void
}

declare i32 @llvm.nvvm.f2i.rn(float)
declare i32 @__nv_float2int_rd(float)
declare i32 @__nv_float2uint_rz(float)
declare i32 @llvm.nvvm.f2i.rz(float)
declare i64 @llvm.nvvm.f2ull.rz(float)
declare float @llvm.nvvm.i2f.rp(i32)
declare float @__nv_uint2float_rn(i32)
declare float @llvm.nvvm.d2f.rz(double)
declare float @__nv_double2float_rn(double)
declare i16 @__nv_float2half_rn(float)
declare float @__nv_half2float(i16)
declare i32 @llvm.nvvm.d2i.hi(double)
declare i32 @__nv_double2loint(double)
declare double @__nv_hiloint2double(i32, i32)
declare double @llvm.nvvm.lohi.i2d(i32, i32)
declare i32 @__nv_float_as_int(float)
declare i32 @__nv_ilogbf(float)
declare i32 @__nv_isnanf(float)
declare i32 @__nv_isinff(float)
declare i32 @__nv_finitef(float)
declare i32 @__nv_signbitf(float)
