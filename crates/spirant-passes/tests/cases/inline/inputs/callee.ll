target triple = "spir64-unknown-unknown"
%pair = type { i64, i64 }
@table = internal addrspace(1) global [4 x i64] zeroinitializer
declare i64 @_Z12get_local_idj(i32)

define void @callee(ptr %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  store i64 %id, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 8)
  store %pair { i64 1, i64 2 }, ptr %out
  ret void
}
