; A function whose name contains `_block_invoke` has an address like any other.
; IN: 00000006
; OUT: 00000024 00000001
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @square_block_invoke(i32 %value) {
  %square = mul i32 %value, %value
  ret i32 %square
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca ptr
  store volatile ptr @square_block_invoke, ptr %slot
  %function = load volatile ptr, ptr %slot
  %value = load i32, ptr addrspace(1) %in
  %square = call spir_func i32 %function(i32 %value)
  store i32 %square, ptr addrspace(1) %out
  %is_nonnull = icmp ne ptr %function, null
  %flag = zext i1 %is_nonnull to i32
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %flag, ptr addrspace(1) %out.1
  ret void
}
