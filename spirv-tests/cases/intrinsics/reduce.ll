; Every reduction, on a length that SPIR-V lacks. Sums and products of floats keep their order.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 1 1f 78e51061 18072e8c 63ca828d c324c985 c4647159 8a05a6 b2221a58 7204e52d 0
; IN: 80000000 1a2 0 619699cf b9d179e0 38c0c8fd c381e88f 701966a0 f06d3fef 7eed8d14 1f
; IN: 161ff f3c64af7 1 7fffffff 2 e5446dd4 b8b333a8 f9270f4e b610a9f7 803468b6 16
; IN: 1 20 ff724b51 4a7f310e 1f 80000000 1932 6a7b8484 fde499e1 232c48 2c8a531b
; OUT: ac3a4009 7a082090 0 f7eeffff c7ec420f 7204e52d b2221a58 c4647159 8a05a6 4ef1ca21 3f800000 4ef1ca21 3f800000
; OUT: 4f74b6c2 6e891e9d 0
; OUT: dbb6e52f b6e5280 0 fffdffff 5d8f429 7eed8d14 c381e88f f06d3fef 38c0c8fd 4ec32d34 cf000000 4ec32d34 cf000000
; OUT: cec92fd5 0 0
; OUT: cd63c377 15d83180 80000000 fff7ffff 92f49073 f9270f4e 803468b6 f9270f4e 803468b6 4f000000 cd439b51 4f000000
; OUT: cd439b51 4ee78f5a e5073e01 0
; OUT: e88363df 0 0 ffffbdff 17bc281f 6a7b8484 80000000 fde499e1 1932 4e94fe62 cb0db4af 4e94fe62 cb0db4af 4e93e2f9
; OUT: de9fcaf5 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [11 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [16 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <5 x i32>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 5
  %b = load <5 x i32>, ptr addrspace(1) %b.at, align 4
  %bits.at = getelementptr i32, ptr addrspace(1) %row, i64 10
  %bits = load i32, ptr addrspace(1) %bits.at, align 4
  %r0 = call i32 @llvm.vector.reduce.add(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 0, i32 %r0)
  %r1 = call i32 @llvm.vector.reduce.mul(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 1, i32 %r1)
  %r2 = call i32 @llvm.vector.reduce.and(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 2, i32 %r2)
  %r3 = call i32 @llvm.vector.reduce.or(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 3, i32 %r3)
  %r4 = call i32 @llvm.vector.reduce.xor(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 4, i32 %r4)
  %r5 = call i32 @llvm.vector.reduce.smax(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 5, i32 %r5)
  %r6 = call i32 @llvm.vector.reduce.smin(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 6, i32 %r6)
  %r7 = call i32 @llvm.vector.reduce.umax(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 7, i32 %r7)
  %r8 = call i32 @llvm.vector.reduce.umin(<5 x i32> %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 8, i32 %r8)
  %f = sitofp <5 x i32> %a to <5 x float>
  %r9 = call float @llvm.vector.reduce.fmax(<5 x float> %f)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 9, float %r9)
  %r10 = call float @llvm.vector.reduce.fmin(<5 x float> %f)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 10, float %r10)
  %r11 = call float @llvm.vector.reduce.fmaximum(<5 x float> %f)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 11, float %r11)
  %r12 = call float @llvm.vector.reduce.fminimum(<5 x float> %f)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 12, float %r12)
  %r13 = call float @llvm.vector.reduce.fadd(float 0.5, <5 x float> %f)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 13, float %r13)
  %r14 = call float @llvm.vector.reduce.fmul(float 0.5, <5 x float> %f)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 14, float %r14)
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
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
