; The bytes are (2, 127, -128 or 128, -1 or 255) and (3, -2 or 254, 1, 4).
; CHECK-NOT: Op(S|U|SU)Dot
; IN: ff807f02 0401fe03
; OUT: fffffe84 00008284 00000384 00007d84 80000000 ffffffff
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x i32>, ptr addrspace(1) %in
  %x = extractelement <2 x i32> %pair, i32 0
  %y = extractelement <2 x i32> %pair, i32 1
  %xs = bitcast i32 %x to <4 x i8>
  %ys = bitcast i32 %y to <4 x i8>
  %r0 = call i32 @_Z3dotDv4_cS_(<4 x i8> %xs, <4 x i8> %ys)
  %r1 = call i32 @_Z21dot_4x8packed_uu_uintjj(i32 %x, i32 %y)
  %r2 = call i32 @_Z3dotDv4_hDv4_c(<4 x i8> %xs, <4 x i8> %ys)
  %r3 = call i32 @_Z20dot_4x8packed_su_intjj(i32 %x, i32 %y)
  %r4 = call i32 @_Z28dot_acc_sat_4x8packed_ss_intjji(i32 %x, i32 %y, i32 -2147483640)
  %r5 = call i32 @_Z11dot_acc_satDv4_hS_j(<4 x i8> %xs, <4 x i8> %ys, i32 -9)
  %v0 = insertelement <8 x i32> zeroinitializer, i32 %r0, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %r5, i32 5
  store <8 x i32> %v5, ptr addrspace(1) %out
  ret void
}

declare i32 @_Z3dotDv4_cS_(<4 x i8>, <4 x i8>)
declare i32 @_Z3dotDv4_hDv4_c(<4 x i8>, <4 x i8>)
declare i32 @_Z21dot_4x8packed_uu_uintjj(i32, i32)
declare i32 @_Z20dot_4x8packed_su_intjj(i32, i32)
declare i32 @_Z28dot_acc_sat_4x8packed_ss_intjji(i32, i32, i32)
declare i32 @_Z11dot_acc_satDv4_hS_j(<4 x i8>, <4 x i8>, i32)
