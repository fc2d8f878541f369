; A recursive function stays a call, and so does one that is called with another signature.
target triple = "spir64-unknown-unknown"

define internal void @recursive(ptr %pointer) {
  call void @recursive(ptr %pointer)
  ret void
}

define internal void @mismatched(ptr %pointer) {
  ret void
}

define spir_kernel void @test() {
  call void @recursive(ptr null)
  call void @mismatched(i64 0)
  ret void
}
