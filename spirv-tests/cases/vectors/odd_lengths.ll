; Seven lanes are computed as four, two and one, and the word after them is left alone
; CHECK: OpUDiv %v4uint
; CHECK: OpUDiv %v2uint
; CHECK: OpUDiv %uint
; IN: b7515127 08b7264a 366c23f7 94294798 479b74b6 40cab068 87ad4e3a f544df81 432eecc1 4ebef54d 1f0fb038 2e3f128c
; IN: c8afca4b c130afba
; OUT: 00000003 00000003 00000003 00000004 00000005 00000006 00000003 ffffffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load <7 x i32>, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 28
  %b = load <7 x i32>, ptr addrspace(1) %b.at, align 4
  %last = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 -1, ptr addrspace(1) %last, align 4
  %quotient = udiv <7 x i32> %a, %b
  %less = icmp slt <7 x i32> %a, %b
  %chosen = select <7 x i1> %less, <7 x i32> %quotient, <7 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %largest = call <7 x i32> @llvm.umax.v7i32(<7 x i32> %chosen, <7 x i32> splat (i32 3))
  store <7 x i32> %largest, ptr addrspace(1) %out, align 4
  ret void
}
