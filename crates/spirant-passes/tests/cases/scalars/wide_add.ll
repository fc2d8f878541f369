; An i128 is two limbs inside a body, and a <2 x i64> in a signature.
target triple = "spir64"

define i128 @add(i128 %first, i128 %second) {
  %sum = add i128 %first, %second
  ret i128 %sum
}
