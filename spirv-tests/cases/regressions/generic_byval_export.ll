; An exported function with a generic `byval` parameter writes to a copy of its argument.
; IN: 00000005 00000007
; OUT: 0000000d 00000005
target triple = "spir64-unknown-unknown"

define spir_func i32 @increment_and_add(ptr addrspace(4) byval({ i32, i32 }) %pair) noinline {
  %first = load i32, ptr addrspace(4) %pair
  %incremented = add i32 %first, 1
  store volatile i32 %incremented, ptr addrspace(4) %pair
  %second_address = getelementptr i32, ptr addrspace(4) %pair, i64 1
  %second = load i32, ptr addrspace(4) %second_address
  %sum = add i32 %incremented, %second
  ret i32 %sum
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %generic = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %sum = call spir_func i32 @increment_and_add(ptr addrspace(4) byval({ i32, i32 }) %generic)
  store i32 %sum, ptr addrspace(1) %out
  %original = load volatile i32, ptr addrspace(1) %in
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %original, ptr addrspace(1) %out.1
  ret void
}
