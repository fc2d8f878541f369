; The intrinsics that move lanes or make masks.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 1 1f 78e51061 18072e8c c324c985 c4647159 8a05a6 b2221a58 0
; IN: 80000000 1a2 0 619699cf 38c0c8fd c381e88f 701966a0 f06d3fef 1f
; IN: 161ff f3c64af7 1 7fffffff e5446dd4 b8b333a8 f9270f4e b610a9f7 16
; IN: 7fffffff 80000000 ffffffe1 2 33ae49db bc fffffcde 3c 0
; OUT: 18072e8c 78e51061 1f 1 78e51061 18072e8c c324c985 c4647159 18072e8c c324c985 c4647159 8a05a6 c324c985 1 8a05a6
; OUT: b2221a58 c324c985 1 8a05a6 b2221a58 1 c324c985 1f c4647159 78e51061 8a05a6 18072e8c b2221a58 1 1f 78e51061
; OUT: 18072e8c c324c985 c4647159 8a05a6 b2221a58 78e51063 c3aecf4a 90ec3f0c 8e8dba3d 0 1 2 3 c324c985 c4647159 8a05a6
; OUT: b2221a58 7 4 f 0
; OUT: 619699cf 0 1a2 80000000 0 619699cf 38c0c8fd c381e88f 619699cf 38c0c8fd c381e88f 701966a0 38c0c8fd 80000000
; OUT: 701966a0 f06d3fef 38c0c8fd 80000000 701966a0 f06d3fef 80000000 38c0c8fd 1a2 c381e88f 0 701966a0 619699cf
; OUT: f06d3fef 80000000 1a2 0 619699cf 38c0c8fd c381e88f 701966a0 f06d3fef 0 a8da313f 61969b71 1585c24d 0 1 2 3
; OUT: 80000000 1a2 0 619699cf f06d3fef 0 0 0
; OUT: 7fffffff 1 f3c64af7 161ff 1 7fffffff e5446dd4 b8b333a8 7fffffff e5446dd4 b8b333a8 f9270f4e e5446dd4 161ff
; OUT: f9270f4e b610a9f7 e5446dd4 161ff f9270f4e b610a9f7 161ff e5446dd4 f3c64af7 b8b333a8 1 f9270f4e 7fffffff b610a9f7
; OUT: 161ff f3c64af7 1 7fffffff e5446dd4 b8b333a8 f9270f4e b610a9f7 2c3ff d231c819 73c64af7 eec3dd9e 0 1 2 3 f3c64af7
; OUT: 1 f9270f4e b610a9f7 f9270f4e 1 7 0
; OUT: 2 ffffffe1 80000000 7fffffff ffffffe1 2 33ae49db bc 2 33ae49db bc fffffcde 33ae49db 7fffffff fffffcde 3c
; OUT: 33ae49db 7fffffff fffffcde 3c 7fffffff 33ae49db 80000000 bc ffffffe1 fffffcde 2 3c 7fffffff 80000000 ffffffe1 2
; OUT: 33ae49db bc fffffcde 3c ffffffdf b3ae46b9 7fffffe3 fa 0 1 2 3 33ae49db bc fffffcde 3c 7 4 f 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [9 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [52 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <4 x i32>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %b = load <4 x i32>, ptr addrspace(1) %b.at, align 4
  %bits.at = getelementptr i32, ptr addrspace(1) %row, i64 8
  %bits = load i32, ptr addrspace(1) %bits.at, align 4
  %m = trunc i32 %bits to i4
  %mask = bitcast i4 %m to <4 x i1>
  %r0 = call <4 x i32> @llvm.vector.reverse(<4 x i32> %a)
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 0, <4 x i32> %r0)
  %r4 = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %a, <4 x i32> %b, i32 2)
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 4, <4 x i32> %r4)
  %r8 = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %a, <4 x i32> %b, i32 1)
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 8, <4 x i32> %r8)
  %both = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 0, i32 6, i32 7>
  %part = call <4 x i32> @llvm.vector.extract(<8 x i32> %both, i64 4)
  %r12 = call <8 x i32> @llvm.vector.insert(<8 x i32> %both, <4 x i32> %part, i64 0)
  call spir_func void @put.v8i32(ptr addrspace(1) %results, i64 12, <8 x i32> %r12)
  %woven = call <8 x i32> @llvm.vector.interleave2(<4 x i32> %a, <4 x i32> %b)
  call spir_func void @put.v8i32(ptr addrspace(1) %results, i64 20, <8 x i32> %woven)
  %r28 = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2(<8 x i32> %woven)
  %r28.0 = extractvalue {<4 x i32>, <4 x i32>} %r28, 0
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 28, <4 x i32> %r28.0)
  %r28.1 = extractvalue {<4 x i32>, <4 x i32>} %r28, 1
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 32, <4 x i32> %r28.1)
  %r36 = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> %a, <8 x i32> %woven)
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 36, <4 x i32> %r36)
  %r40 = call <4 x i32> @llvm.stepvector()
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 40, <4 x i32> %r40)
  %r44 = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %a, <4 x i1> %mask, <4 x i32> %b)
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 44, <4 x i32> %r44)
  %r48 = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %b, <4 x i1> %mask, i32 7)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 48, i32 %r48)
  %r49 = call i32 @llvm.experimental.cttz.elts(<4 x i1> %mask, i1 false)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 49, i32 %r49)
  %active = call <4 x i1> @llvm.get.active.lane.mask(i32 %bits, i32 25)
  %active.bits = bitcast <4 x i1> %active to i4
  call spir_func void @put.i4(ptr addrspace(1) %results, i64 50, i4 %active.bits)
  ret void
}

define internal spir_func void @put.v4i32(ptr addrspace(1) %results, i64 %index, <4 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <4 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.v8i32(ptr addrspace(1) %results, i64 %index, <8 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <8 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i4(ptr addrspace(1) %results, i64 %index, i4 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i4 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
