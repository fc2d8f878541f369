; An i24 is promoted to i32, and sign-extended where its upper bits matter.
target triple = "spir64"

define i1 @is_less(i24 %first, i24 %second) {
  %result = icmp slt i24 %first, %second
  ret i1 %result
}
