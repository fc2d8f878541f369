; A hint that is not implemented is dropped, even if its extension is allowed.
; FLAGS: --spirv-ext=+SPV_INTEL_fpga_dsp_control,+SPV_INTEL_vector_compute
; CHECK: OpFunction
; CHECK-NOT: OpExtension
target triple = "spirv64-unknown-unknown"

define spir_func void @f() "VCFunction" "VCStackCall" !prefer_dsp !{i32 1} {
  ret void
}
