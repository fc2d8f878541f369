; Where integers of any width are legal, the body is unchanged.
; ENABLE: arbitrary_width_integers
target triple = "spir64"

define i24 @add(i24 %first, i24 %second) {
  %sum = add i24 %first, %second
  ret i24 %sum
}
