; Odd integers as arguments and results
; IN: 00a379c0 098be858 eca62974 e6da128a b25e43d4
; OUT: 5f1fc258 de231438 13e62e43 e5365132 fffffba4 ffffffff ffffffff ffffffff ffffffff ffffffff 0000000f 00000000
; OUT: 00000001 00000000 fffffffd ffffffff ffffffff ffffffff ffffffff ffffffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define internal spir_func i320 @mix(i12 %a, i128 %b, i320 %c) noinline {
  %x = sext i12 %a to i320
  %y = zext i128 %b to i320
  %product = mul i320 %x, %y
  %sum = add i320 %product, %c
  ret i320 %sum
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load i32, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 4
  %b = load i128, ptr addrspace(1) %b.at, align 4
  %x = trunc i32 %a to i12
  %y = sext i128 %b to i320
  %sum = call spir_func i320 @mix(i12 %x, i128 %b, i320 %y)
  store i320 %sum, ptr addrspace(1) %out, align 4
  %constant = call spir_func i320 @mix(i12 -3, i128 -5, i320 18446744073709551616)
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store i320 %constant, ptr addrspace(1) %out1, align 4
  ret void
}
