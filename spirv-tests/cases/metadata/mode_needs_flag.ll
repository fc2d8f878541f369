; An execution mode that affects semantics is never dropped
; FLAGS: --spirv-max-version=1.0
; ERROR: --spirv-max-version=1.1
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k() !intel_reqd_sub_group_size !{i32 8} {
  ret void
}
