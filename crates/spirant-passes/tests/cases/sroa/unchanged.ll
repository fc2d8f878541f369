; A variable index, a volatile access, an access out of bounds and an escaping address each keep the alloca.
target triple = "spir64-unknown-unknown"

define i64 @unchanged(i64 %index) {
  %indexed = alloca [4 x i32]
  %volatile = alloca i32
  %short = alloca i16
  %escaping = alloca i32
  %element = getelementptr i32, ptr %indexed, i64 %index
  store i32 1, ptr %element
  store volatile i32 2, ptr %volatile
  store i32 3, ptr %short
  %address = ptrtoint ptr %escaping to i64
  ret i64 %address
}
