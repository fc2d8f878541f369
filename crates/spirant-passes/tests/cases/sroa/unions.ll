; Accesses of different types and sizes to the same bytes.
target triple = "spir64-unknown-unknown"

define i64 @halves(i32 %low, float %high) {
  %union = alloca i64
  %second = getelementptr i8, ptr %union, i64 4
  store i32 %low, ptr %union
  store float %high, ptr %second
  %result = load i64, ptr %union
  ret i64 %result
}

define i16 @straddle(i32 %word) {
  %union = alloca i32
  %middle = getelementptr i8, ptr %union, i64 1
  store i32 %word, ptr %union
  %result = load i16, ptr %middle, align 1
  ret i16 %result
}

define <2 x float> @lanes(<2 x float> %vector, float %lane) {
  %union = alloca <2 x float>
  %second = getelementptr float, ptr %union, i64 1
  store <2 x float> %vector, ptr %union
  store float %lane, ptr %second
  %result = load <2 x float>, ptr %union
  ret <2 x float> %result
}

define { i1, i64 } @aggregate(i8 %byte, ptr addrspace(1) %pointer) {
  %pair = alloca { i1, i64 }
  %second = getelementptr { i1, i64 }, ptr %pair, i64 0, i32 1
  store i8 %byte, ptr %pair
  store ptr addrspace(1) %pointer, ptr %second
  %result = load { i1, i64 }, ptr %pair
  ret { i1, i64 } %result
}
