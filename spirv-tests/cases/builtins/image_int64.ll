; The OpenCL environment requires the image format Unknown, so SPV_EXT_shader_image_int64 does not apply.
; FLAGS: --spirv-ext=+SPV_EXT_shader_image_int64
; ERROR: ImageFormat R64ui is not available to OpenCL kernels
target triple = "spir64-unknown-unknown"

define spir_func void @accept_volume(target("spirv.Image", i64, 2, 0, 0, 0, 0, 40, 0) %volume) {
  ret void
}
