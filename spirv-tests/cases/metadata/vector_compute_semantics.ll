; A vector-compute attribute that changes results is an error.
; ERROR: attribute "VCFloatControl", which sets rounding and denormal modes
target triple = "spirv64-unknown-unknown"

define spir_func void @f() "VCFloatControl"="48" {
  ret void
}
