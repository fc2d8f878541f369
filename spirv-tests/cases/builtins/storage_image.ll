; The OpenCL environment has no image whose Sampled parameter is 2.
; FLAGS: --spirv-ext=+SPV_EXT_shader_image_int64
; ERROR: Sampled is 2, but OpenCL allows at most 0
target triple = "spir64"

define spir_func i32 @accept_volume(i32 %index, target("spirv.Image", i64, 2, 0, 0, 0, 2, 40, 0) %volume) {
  ret i32 %index
}
