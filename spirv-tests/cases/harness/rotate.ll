; A funnel shift takes its amount modulo the width.
; CHECK-NOT: LinkageAttributes
; IN: 80000001 00000021
; OUT: 00000003
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x i32>, ptr addrspace(1) %in
  %value = extractelement <2 x i32> %pair, i32 0
  %amount = extractelement <2 x i32> %pair, i32 1
  %rotated = call i32 @llvm.fshl.i32(i32 %value, i32 %value, i32 %amount)
  store i32 %rotated, ptr addrspace(1) %out
  ret void
}
