; Arguments have the layout of LLVM: an i128 member at offset 8, and bit-packed vectors.
; ARG: value 0000000000000001 0000000000000002 0000000000000003
; ARG: value 0000222222111111
; ARG: value 05
; OUT: 00000002 00000000 00000003 00000000 00111111 00222222 00000001
target triple = "spir64-unknown-unknown"

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in, { i32, i128 } %pair, <2 x i24> %packed, <8 x i1> %mask) {
  %member = extractvalue { i32, i128 } %pair, 1
  store i128 %member, ptr addrspace(1) %out, align 8
  %lanes = zext <2 x i24> %packed to <2 x i32>
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <2 x i32> %lanes, ptr addrspace(1) %out.4, align 8
  %bit = extractelement <8 x i1> %mask, i32 2
  %word = zext i1 %bit to i32
  %out.6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %word, ptr addrspace(1) %out.6
  ret void
}
