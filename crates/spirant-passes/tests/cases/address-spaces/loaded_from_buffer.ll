; A plain pointer in a buffer requires generic pointers.
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr %buffer) {
  %pointer = load ptr, ptr %buffer
  store i32 1, ptr %pointer
  ret void
}
