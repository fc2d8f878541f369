; ERROR: the name does not map to a supported opcode
target triple = "spir64"

declare i64 @__spirv_Bitcast(i32)

define i64 @f(i32 %x) {
  %wide = call i64 @__spirv_Bitcast(i32 %x)
  ret i64 %wide
}
