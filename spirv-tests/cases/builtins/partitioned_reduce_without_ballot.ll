; A partitioned reduction takes a ballot.
; FLAGS: --spirv-ext=+all
; ERROR: expected 4 arguments, found 3
target triple = "spir64-unknown-unknown"

declare spir_func i32 @__spirv_GroupNonUniformIAdd(i32, i32, i32)

define spir_func i32 @reduce_value(i32 %value) {
  %sum = call spir_func i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 6, i32 %value)
  ret i32 %sum
}
