; The mangled name and the declaration disagree.
; ERROR: the builtin sin: argument 1: expected float, found i32
target triple = "spir64-unknown-unknown"

define void @f(i32 %x) {
  %y = call float @_Z3sinf(i32 %x)
  ret void
}

declare float @_Z3sinf(i32)
