; ERROR: case 2: expected i32, found i64
; TEXT-ONLY: bitcode has one type for all cases
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  switch i32 %i, label %end [ i32 1, label %end i64 2, label %end ]
end:
  ret void
}
