; The constraints must match the call.
target triple = "spir64"

define i32 @missing_input() {
  %x = call i32 asm "", "=r,0"()
  ret i32 %x
}
