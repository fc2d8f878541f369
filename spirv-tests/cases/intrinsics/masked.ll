; Masked memory. Of two lanes with one address, the later is stored last.
; Each work-item reads one row of operands.
; FLAGS: --generic-pointers
; GLOBAL: 4
; IN: 1 1f 78e51061 18072e8c 63ca828d c324c985 c4647159 8a05a6 b2221a58 7204e52d 0
; IN: 80000000 1a2 0 619699cf b9d179e0 38c0c8fd c381e88f 701966a0 f06d3fef 7eed8d14 1f
; IN: 161ff f3c64af7 1 7fffffff 2 e5446dd4 b8b333a8 f9270f4e b610a9f7 803468b6 16
; IN: 1e56a79d 15 1f ffff541d 80000000 6c570d3f ffffffff ffffffff 4d3 20 131498a
; OUT: c324c985 c4647159 8a05a6 b2221a58 7204e52d c324c985 c4647159 8a05a6 b2221a58 7204e52d 1 1f 78e51061 18072e8c
; OUT: 63ca828d 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 80000000 1a2 0 619699cf b9d179e0 80000000 1a2 0 619699cf b9d179e0 7eed8d14 80000000 619699cf 619699cf 701966a0
; OUT: 38c0c8fd c381e88f 701966a0 f06d3fef 7eed8d14 38c0c8fd c381e88f 701966a0 f06d3fef 7eed8d14 f06d3ff2 701966a6
; OUT: 7eed8d17 38c0c900 0
; OUT: e5446dd4 f3c64af7 1 b610a9f7 2 e5446dd4 161ff f3c64af7 b610a9f7 1 161ff 161ff 7fffffff 7fffffff f9270f4e 0
; OUT: b8b333a8 f9270f4e 0 803468b6 b8b333a8 f9270f4e 803468b6 0 0 0 f9270f54 803468b9 0 0
; OUT: 6c570d3f 15 ffffffff ffff541d 20 6c570d3f 1e56a79d ffffffff 15 20 1e56a79d 1e56a79d 1f ffff541d 80000000 0
; OUT: ffffffff 0 4d3 0 ffffffff 4d3 0 0 0 4d6 2 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [11 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [30 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <5 x i32>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 5
  %b = load <5 x i32>, ptr addrspace(1) %b.at, align 4
  %bits.at = getelementptr i32, ptr addrspace(1) %row, i64 10
  %bits = load i32, ptr addrspace(1) %bits.at, align 4
  %m = trunc i32 %bits to i5
  %mask = bitcast i5 %m to <5 x i1>
  %r0 = call <5 x i32> @llvm.masked.load(ptr addrspace(1) align 4 %row, <5 x i1> %mask, <5 x i32> %b)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 0, <5 x i32> %r0)
  %row.flat = addrspacecast ptr addrspace(1) %row to ptr
  %r5 = call <5 x i32> @llvm.masked.expandload(ptr align 4 %row.flat, <5 x i1> %mask, <5 x i32> %b)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 5, <5 x i32> %r5)
  %from = getelementptr i32, ptr addrspace(1) %row, <5 x i32> <i32 9, i32 0, i32 3, i32 3, i32 7>
  %r10 = call <5 x i32> @llvm.masked.gather(<5 x ptr addrspace(1)> align 4 %from, <5 x i1> %mask, <5 x i32> %a)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 10, <5 x i32> %r10)
  %plain = getelementptr i32, ptr addrspace(1) %results, i64 15
  call void @llvm.masked.store(<5 x i32> %b, ptr addrspace(1) align 4 %plain, <5 x i1> %mask)
  %packed = getelementptr i32, ptr addrspace(1) %results, i64 20
  %packed.flat = addrspacecast ptr addrspace(1) %packed to ptr
  call void @llvm.masked.compressstore(<5 x i32> %b, ptr align 4 %packed.flat, <5 x i1> %mask)
  %spread = getelementptr i32, ptr addrspace(1) %results, i64 25
  %to = getelementptr i32, ptr addrspace(1) %spread, <5 x i32> <i32 3, i32 1, i32 1, i32 0, i32 2>
  call void @llvm.masked.scatter(<5 x i32> %b, <5 x ptr addrspace(1)> align 4 %to, <5 x i1> %mask)
  call void @llvm.experimental.vector.histogram.add(<5 x ptr addrspace(1)> %to, i32 3, <5 x i1> %mask)
  ret void
}

define internal spir_func void @put.v5i32(ptr addrspace(1) %results, i64 %index, <5 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <5 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
