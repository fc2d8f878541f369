; A builtin whose instruction is in an extension that is not allowed.
; ERROR: --spirv-ext=+SPV_KHR_shader_clock
target triple = "spir64-unknown-unknown"

define spir_func i64 @read_clock() {
  %ticks = call i64 @_Z17clock_read_devicev()
  ret i64 %ticks
}

declare i64 @_Z17clock_read_devicev()
