; Five lanes are split into four and one.
target triple = "spir64"

define void @increment(ptr %address) {
  %old = load <5 x i32>, ptr %address, align 32
  %new = add <5 x i32> %old, splat (i32 1)
  store <5 x i32> %new, ptr %address, align 32
  ret void
}
