; The callee copies a `byval` parameter.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

define void @clear(ptr byval({ i32, float }) align 4 %pair) {
  store i32 0, ptr %pair
  ret void
}
