; ERROR: decoration Volatile is invalid on a target
target triple = "spir64"

define i32 @f(ptr %p) {
  %x = load i32, ptr %p, !spirv.Decorations !{!{i32 21}}
  ret i32 %x
}
