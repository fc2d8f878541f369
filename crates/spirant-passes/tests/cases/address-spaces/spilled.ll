; A pointer that is only spilled to a local variable stays private.
target triple = "spir64-unknown-unknown"

define spir_kernel void @test() {
  %value = alloca i32
  %spill = alloca ptr
  store ptr %value, ptr %spill
  %pointer = load ptr, ptr %spill
  store i32 1, ptr %pointer
  ret void
}
