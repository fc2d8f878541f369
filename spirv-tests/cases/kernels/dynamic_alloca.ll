; ERROR: --spirv-ext=+SPV_INTEL_variable_length_array
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(i32 %count) {
  %array = alloca i32, i32 %count
  store volatile i32 7, ptr %array
  ret void
}
