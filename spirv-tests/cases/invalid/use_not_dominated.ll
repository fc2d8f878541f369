; ERROR: operand 1 is not defined on every path
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 %i, 1
  br label %join
join:
  %r = add i32 %x, 1
  ret void
}
