; Shuffles across several parts of a split vector, and shuffles that change the length
; IN: 7fa42f62 baa073a6 10c1d0ed 65b5d6ed b7a631c4 a31ae575 0cef4bcf f99496d5 ed06f922 005e7fe6 2a67568b 625f2fa9
; IN: 12a9e822
; OUT: 31a96275 626556cf 2207a909 000000e8 000000a6
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load <21 x i8>, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 24
  %b = load <21 x i8>, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i8, ptr addrspace(1) %in, i64 48
  %c = load <3 x i8>, ptr addrspace(1) %c.at, align 4
  %r0 = shufflevector <21 x i8> %a, <21 x i8> %b, <8 x i32> <i32 20, i32 0, i32 41, i32 17, i32 21, i32 38, i32 15, i32 0>
  store <8 x i8> %r0, ptr addrspace(1) %out, align 4
  %r1 = shufflevector <3 x i8> %c, <3 x i8> <i8 7, i8 8, i8 9>, <5 x i32> <i32 5, i32 2, i32 3, i32 0, i32 1>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <5 x i8> %r1, ptr addrspace(1) %out1, align 4
  %r2 = shufflevector <21 x i8> %a, <21 x i8> poison, <1 x i32> <i32 18>
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <1 x i8> %r2, ptr addrspace(1) %out2, align 4
  ret void
}
