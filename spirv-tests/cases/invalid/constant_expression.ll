; ERROR: in a constant expression, invalid trunc from i32 to i64: expected a conversion from an integer to a narrower one
target triple = "spir64-unknown-unknown"

@x = addrspace(1) global i32 0

define spir_func void @bad(ptr %p) {
  store i64 trunc (i32 ptrtoint (ptr addrspace(1) @x to i32) to i64), ptr %p
  ret void
}
