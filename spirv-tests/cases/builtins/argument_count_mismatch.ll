; A builtin is identified by its name, so a wrong argument count is an error.
; ERROR: the builtin fma: expected 3 arguments, found 1
target triple = "spir64-unknown-unknown"

define void @f(float %x) {
  %y = call float @_Z3fmafff(float %x)
  ret void
}

declare float @_Z3fmafff(float)
