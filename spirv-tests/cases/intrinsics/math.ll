; The elementary functions, within the precision that OpenCL gives them.
; Each work-item reads one row of operands.
; ULPS: 16
; GLOBAL: 3
; IN: 3f000000 40100000
; IN: 3f600000 c0400000
; IN: 3d000000 41200000
; OUT: 3f3504f3 3ef57744 3f60a940 3f0bda7b 3f060a92 3f860a92 3eed6338 3f056680 3f90560c 3eec9a9f 3fd3094c 3fb504f3
; OUT: 404a62c2 bf317218 bf800000 be9a209b 3e5744fd 3e5feac1 40580000 3db3cc07 3ef57744 3f60a940 4266a900 40f30000
; OUT: 3f6f7751 3f447dbb 3f24185f 3f99451d 3f886034 3f015f4e 3f38053e 3f7db29c 3fb4350a 3f343328 4019872c 3feac0c7
; OUT: 40eff755 be08bc74 be4544c0 bd6d88f7 3fbf112b 4036e62c c0b40000 bd17b426 3f447dbb 3f24185f c3730000 40f30000
; OUT: 3e3504f3 3cfff555 3f7fe001 3d000aac 3d000556 3fc50fb0 3cffeaae 3d000555 3f801000 3cffeaad 3f84102b 3f82cd87
; OUT: 3f898cc0 c05dce9e c0a00000 bfc0a8c1 26800000 3b4ccca1 41250000 3a83126f 3cfff555 3f7fe001 47c35000 40f30000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [24 x i32], ptr addrspace(1) %out, i64 %id
  %a = load float, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %b = load float, ptr addrspace(1) %b.at, align 4
  %r0 = call float @llvm.sqrt(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 0, float %r0)
  %r1 = call float @llvm.sin(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 1, float %r1)
  %r2 = call float @llvm.cos(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 2, float %r2)
  %r3 = call float @llvm.tan(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 3, float %r3)
  %r4 = call float @llvm.asin(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 4, float %r4)
  %r5 = call float @llvm.acos(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 5, float %r5)
  %r6 = call float @llvm.atan(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 6, float %r6)
  %r7 = call float @llvm.sinh(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 7, float %r7)
  %r8 = call float @llvm.cosh(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 8, float %r8)
  %r9 = call float @llvm.tanh(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 9, float %r9)
  %r10 = call float @llvm.exp(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 10, float %r10)
  %r11 = call float @llvm.exp2(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 11, float %r11)
  %r12 = call float @llvm.exp10(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 12, float %r12)
  %r13 = call float @llvm.log(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 13, float %r13)
  %r14 = call float @llvm.log2(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 14, float %r14)
  %r15 = call float @llvm.log10(float %a)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 15, float %r15)
  %r16 = call float @llvm.pow(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 16, float %r16)
  %r17 = call float @llvm.atan2(float %a, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 17, float %r17)
  %r18 = call float @llvm.fmuladd(float %a, float %b, float %b)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 18, float %r18)
  %r19 = call float @llvm.powi(float %b, i32 -3)
  call spir_func void @put.float(ptr addrspace(1) %results, i64 19, float %r19)
  %r20 = call {float, float} @llvm.sincos(float %a)
  %r20.0 = extractvalue {float, float} %r20, 0
  call spir_func void @put.float(ptr addrspace(1) %results, i64 20, float %r20.0)
  %r20.1 = extractvalue {float, float} %r20, 1
  call spir_func void @put.float(ptr addrspace(1) %results, i64 21, float %r20.1)
  %v = insertelement <2 x float> splat (float 1.5), float %b, i32 0
  %r22 = call <2 x float> @llvm.powi(<2 x float> %v, i32 5)
  call spir_func void @put.v2float(ptr addrspace(1) %results, i64 22, <2 x float> %r22)
  ret void
}

define internal spir_func void @put.float(ptr addrspace(1) %results, i64 %index, float %value) {
  %is.nan = fcmp uno float %value, 0.0
  %plain = select i1 %is.nan, float 0x7FF8000000000000, float %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store float %plain, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.v2float(ptr addrspace(1) %results, i64 %index, <2 x float> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <2 x float> %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
