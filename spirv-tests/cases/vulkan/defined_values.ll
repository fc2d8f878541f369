; A driver may optimize through `freeze`, so its operand is never undefined.
; FLAGS: --target-env vulkan1.3
; CHECK-NOT: OpUndef
; CHECK: OpBitwiseAnd %uint %\w+ %uint_31$
; IN: 5 40
; OUT: 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x i32>, ptr addrspace(1) %in
  %value = extractelement <2 x i32> %pair, i32 0
  %amount = extractelement <2 x i32> %pair, i32 1
  %shifted = shl i32 %value, %amount
  %sum = add i32 %shifted, poison
  %frozen = freeze i32 %sum
  %zero = sub i32 %frozen, %frozen
  store i32 %zero, ptr addrspace(1) %out
  ret void
}
