; ERROR: expected a value, found `%i`
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  switch i32 %i, label %end [ i32 1, label %end i32 %i, label %end ]
end:
  ret void
}
