; A constant dimension below 3 is a direct call. A dimension past the third has the size 1 and the id 0.
target triple = "spir64-unknown-unknown"

define void @test(i32 %dimension) {
  %id = call i64 @_Z13get_global_idj(i32 1)
  %missing = call i64 @_Z14get_local_sizej(i32 3)
  %size = call i64 @_Z14get_local_sizej(i32 %dimension)
  %lane = call i32 @llvm.spv.thread.id.in.group.i32(i32 2)
  ret void
}

declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare i32 @llvm.spv.thread.id.in.group.i32(i32)
