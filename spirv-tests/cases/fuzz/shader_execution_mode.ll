; ERROR: execution mode OutputVertices is invalid on a kernel
target triple = "spir64"

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 26, i32 1}
