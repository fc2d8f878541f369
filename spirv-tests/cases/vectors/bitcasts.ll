; Bitcasts between masks, integers and vectors of any shape
; IN: 23657c8a 91e8f0a1 7ab106d0 b691d38c 4202e725 01157d58
; OUT: 00000002 000000f1 000000f5 02020e72 057d0584 0c8a0011 01230657 01e80f0a 01060d09 038c07ab 00b6091d 04202e72
; OUT: 201157d5 923657c8 891e8f0a 47ab106d 8b691d38 0000e700 00000000 0000008a 91e8f0a1 00b100d0 b691d38c
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load <6 x i32>, ptr addrspace(1) %in, align 4
  %three = bitcast <6 x i32> %a to <3 x i64>
  %turned = shufflevector <3 x i64> %three, <3 x i64> poison, <3 x i32> <i32 2, i32 0, i32 1>
  %bytes = bitcast <3 x i64> %turned to <24 x i8>
  %negative = icmp slt <24 x i8> %bytes, zeroinitializer
  %mask = bitcast <24 x i1> %negative to <3 x i8>
  %r0 = zext <3 x i8> %mask to <3 x i32>
  store <3 x i32> %r0, ptr addrspace(1) %out, align 4
  %whole = bitcast <24 x i8> %bytes to i192
  %shifted = lshr i192 %whole, 4
  %odd = bitcast i192 %shifted to <16 x i12>
  %r1 = zext <16 x i12> %odd to <16 x i16>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store <16 x i16> %r1, ptr addrspace(1) %out1, align 4
  %floats = bitcast <16 x i12> %odd to <6 x float>
  %r2 = fneg <6 x float> %floats
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 44
  store <6 x float> %r2, ptr addrspace(1) %out2, align 4
  %number = bitcast <3 x i8> %mask to i24
  %bits = bitcast i24 %number to <24 x i1>
  %r3 = select <24 x i1> %bits, <24 x i8> %bytes, <24 x i8> zeroinitializer
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 68
  store <24 x i8> %r3, ptr addrspace(1) %out3, align 4
  ret void
}
