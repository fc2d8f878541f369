; A switch on more than 64 bits becomes a switch on the index of the matching case.
target triple = "spir64"

define i32 @classify(i128 %value) {
  switch i128 %value, label %other [ i128 18446744073709551616, label %match ]
match:
  ret i32 1
other:
  ret i32 0
}
