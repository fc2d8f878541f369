; An exported alias keeps its name
; CHECK: LinkageAttributes "f" Export
; CHECK: LinkageAttributes "other_f" Export
target triple = "spirv64-unknown-unknown"

@other_f = alias i32 (i32), ptr @f

define spir_func i32 @f(i32 %x) {
  ret i32 %x
}
