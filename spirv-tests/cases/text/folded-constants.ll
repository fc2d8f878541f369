; LLVM's parser folds these, so the text must give the bytes that the folded bitcode gives.
; IN: 00000000
; OUT: 3f800000 00000005 00000002 0000002a 0000002b 00000000 00000009 00000002
target triple = "spir64-unknown-unknown"

@numbers = internal addrspace(1) constant [2 x i32] [i32 42, i32 add (i32 40, i32 3)]
@zeros = internal addrspace(1) constant { i32, [2 x float] } { i32 0, [2 x float] [float 0.0, float 0.0] }

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load i32, ptr addrspace(1) getelementptr ([2 x i32], ptr addrspace(1) @numbers, i32 0, i32 0)
  %second = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) addrspacecast (ptr addrspace(4) addrspacecast (ptr addrspace(1) @numbers to ptr addrspace(4)) to ptr addrspace(1)), i32 1)
  %zero = load i32, ptr addrspace(1) @zeros
  %v0 = insertelement <8 x i32> <i32 bitcast (float 1.0 to i32), i32 trunc (i64 4294967301 to i32), i32 sub (i32 5, i32 3), i32 poison, i32 poison, i32 poison, i32 xor (i32 12, i32 5), i32 extractelement (<2 x i32> <i32 1, i32 2>, i32 1)>, i32 %first, i32 3
  %v1 = insertelement <8 x i32> %v0, i32 %second, i32 4
  %v2 = insertelement <8 x i32> %v1, i32 %zero, i32 5
  %v3 = mul <8 x i32> %v2, splat (i32 1)
  %v4 = add <8 x i32> %v3, bitcast (<8 x float> splat (float 0.0) to <8 x i32>)
  %same = bitcast ptr addrspace(1) %out to ptr addrspace(1)
  store <8 x i32> %v4, ptr addrspace(1) %same, align 4
  ret void
}
