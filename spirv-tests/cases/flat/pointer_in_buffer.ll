; A plain pointer that is loaded from a buffer addresses global memory.
; CHECK: OpCapability GenericPointer
; OUT: 0000002a
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr %out, ptr %in) {
  %slot = getelementptr i64, ptr %out, i64 1
  %address = ptrtoint ptr addrspace(1) @value to i64
  store volatile i64 %address, ptr %slot
  %pointer = load volatile ptr, ptr %slot
  %value = load i32, ptr %pointer
  store i32 %value, ptr %out
  ret void
}

@value = addrspace(1) global i32 42
