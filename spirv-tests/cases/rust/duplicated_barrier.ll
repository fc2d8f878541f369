; LLVM copies a barrier that is not `convergent` into the arms of a divergent branch.
; FLAGS: --kernel test
; GLOBAL: 16
; LOCAL: 16
; OUT: 00000007 00000007 00000007 00000000 00000007
target triple = "aarch64-apple-darwin"

@__spirant_local.value = global i32 undef

define void @test(ptr %out, ptr %in) {
entry:
  %lane = call i64 @_Z12get_local_idj(i32 0)
  %is_writer = icmp eq i64 %lane, 3
  br i1 %is_writer, label %write, label %read
write:
  store i32 7, ptr @__spirant_local.value
  call void @__spirant_barrier()
  ret void
read:
  call void @__spirant_barrier()
  %value = load i32, ptr @__spirant_local.value
  %element = getelementptr i32, ptr %out, i64 %lane
  store i32 %value, ptr %element
  ret void
}

declare i64 @_Z12get_local_idj(i32)
declare void @__spirant_barrier()
