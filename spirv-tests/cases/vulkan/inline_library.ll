; A library function is inlined twice, with its `byval` copy, its variables and the address of its function.
; FLAGS: --target-env vulkan1.3 --library inputs/library.ll
; CHECK-NOT: look_up
; IN: 00000002
; OUT: 0000002d 0000005c
target triple = "spir64-unknown-unknown"
%indices = type { i32, i32 }
declare i32 @look_up(ptr byval(%indices), ptr)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %indices = alloca %indices
  %slot = alloca ptr
  %index = load i32, ptr addrspace(1) %in
  store i32 %index, ptr %indices
  %first = call i32 @look_up(ptr byval(%indices) %indices, ptr %slot)
  store i32 %first, ptr addrspace(1) %out
  %second = call i32 @look_up(ptr byval(%indices) %indices, ptr %slot)
  %function = load ptr, ptr %slot
  %doubled = call i32 %function(i32 %second)
  %address = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %doubled, ptr addrspace(1) %address
  ret void
}
