; An i1 is passed as a byte, and aggregates and bit-packed vectors through a pointer.
target triple = "spir64-unknown-unknown"

define spir_kernel void @callee(i1 %flag, { i32, i128 } %pair, <2 x i24> %packed, <5 x i32> %direct) {
  ret void
}

define spir_kernel void @caller() {
  call spir_kernel void @callee(i1 true, { i32, i128 } zeroinitializer, <2 x i24> zeroinitializer, <5 x i32> zeroinitializer)
  ret void
}
