; vp.* with a mask and a length. A lane that is off divides by zero.
; Each work-item reads one row of operands.
; GLOBAL: 4
; IN: 1 1f 78e51061 18072e8c 63ca828d c324c985 c4647159 8a05a6 b2221a58 7204e52d 6
; IN: 80000000 1a2 0 619699cf b9d179e0 38c0c8fd c381e88f 701966a0 f06d3fef 7eed8d14 5f
; IN: 161ff f3c64af7 1 7fffffff 2 e5446dd4 b8b333a8 f9270f4e b610a9f7 803468b6 16
; IN: 9fefe976 5cb23e6a 0 ffffffff 1f 7fffffff ff5bb1b6 20 1f 17cbab81 5b9
; OUT: 1 1f 78e51061 18072e8c 63ca828d 1 1f 78e51061 18072e8c 63ca828d 1 1f 78e51061 18072e8c 63ca828d 1 1f 78e51061
; OUT: 18072e8c 63ca828d 9 fffffffe c324c985 c4647159 8a05a6 b2221a58 7204e52d 0 0 0 0 0
; OUT: b8c0c8fd c381ea31 701966a0 5203d9be 38bf06f4 2 0 0 0 1 38c0c8fd 1a2 701966a0 619699cf 7eed8d14 f f c 16 12
; OUT: dbb6e538 38c0c8fd 80000000 c381e88f 0 f06d3fef b9d179e0 80000000 1a2 0 619699cf b9d179e0
; OUT: 161ff ac797e9f f9270f4f 7fffffff 2 161ff 1 0 7fffffff 2 161ff f3c64af7 1 7fffffff 2 161ff 10 12 7fffffff 2
; OUT: b1da42ff b8b333a8 e5446dd4 b8b333a8 f9270f4e b610a9f7 803468b6 0 f3c64af7 1 0 0
; OUT: 1fefe975 5cb23e6a 0 ffffffff 1f 1 5cb23e6a 0 ffffffff 1f 7fffffff 5cb23e6a 0 ffffffff 1f 1f 5cb23e6a 0 ffffffff
; OUT: 1f 80000008 7fffffff 9fefe976 ff5bb1b6 20 1f 17cbab81 9fefe976 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [11 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [32 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <5 x i32>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 5
  %b = load <5 x i32>, ptr addrspace(1) %b.at, align 4
  %bits.at = getelementptr i32, ptr addrspace(1) %row, i64 10
  %bits = load i32, ptr addrspace(1) %bits.at, align 4
  %m = trunc i32 %bits to i5
  %mask = bitcast i5 %m to <5 x i1>
  %length = urem i32 %bits, 6
  %odd = or <5 x i32> %b, splat (i32 1)
  %divisor = select <5 x i1> %mask, <5 x i32> %odd, <5 x i32> zeroinitializer
  %add = call <5 x i32> @llvm.vp.add(<5 x i32> %a, <5 x i32> %b, <5 x i1> %mask, i32 %length)
  %r0 = call <5 x i32> @llvm.vp.merge(<5 x i1> %mask, <5 x i32> %add, <5 x i32> %a, i32 %length)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 0, <5 x i32> %r0)
  %udiv = call <5 x i32> @llvm.vp.udiv(<5 x i32> %a, <5 x i32> %divisor, <5 x i1> %mask, i32 %length)
  %r5 = call <5 x i32> @llvm.vp.merge(<5 x i1> %mask, <5 x i32> %udiv, <5 x i32> %a, i32 %length)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 5, <5 x i32> %r5)
  %smax = call <5 x i32> @llvm.vp.smax(<5 x i32> %a, <5 x i32> %b, <5 x i1> %mask, i32 %length)
  %r10 = call <5 x i32> @llvm.vp.merge(<5 x i1> %mask, <5 x i32> %smax, <5 x i32> %a, i32 %length)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 10, <5 x i32> %r10)
  %ctpop = call <5 x i32> @llvm.vp.ctpop(<5 x i32> %b, <5 x i1> %mask, i32 %length)
  %r15 = call <5 x i32> @llvm.vp.merge(<5 x i1> %mask, <5 x i32> %ctpop, <5 x i32> %a, i32 %length)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 15, <5 x i32> %r15)
  %r20 = call i32 @llvm.vp.reduce.add(i32 9, <5 x i32> %b, <5 x i1> %mask, i32 %length)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 20, i32 %r20)
  %r21 = call i32 @llvm.vp.reduce.umin(i32 -2, <5 x i32> %b, <5 x i1> %mask, i32 %length)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 21, i32 %r21)
  %less = call <5 x i1> @llvm.vp.icmp(<5 x i32> %a, <5 x i32> %b, metadata !"slt", <5 x i1> %mask, i32 %length)
  %counted = and <5 x i1> %less, %mask
  %r22 = call <5 x i32> @llvm.vp.merge(<5 x i1> %counted, <5 x i32> %a, <5 x i32> %b, i32 %length)
  call spir_func void @put.v5i32(ptr addrspace(1) %results, i64 22, <5 x i32> %r22)
  %loaded = call <5 x i32> @llvm.vp.load(ptr addrspace(1) align 4 %row, <5 x i1> %mask, i32 %length)
  %copy = getelementptr i32, ptr addrspace(1) %results, i64 27
  call void @llvm.vp.store(<5 x i32> %loaded, ptr addrspace(1) align 4 %copy, <5 x i1> %mask, i32 %length)
  ret void
}

define internal spir_func void @put.v5i32(ptr addrspace(1) %results, i64 %index, <5 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <5 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
