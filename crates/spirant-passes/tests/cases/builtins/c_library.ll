; `memcmp` becomes a loop. A declaration that lacks the standard prototype stays an import.
target triple = "spir64-unknown-unknown"

define void @test(ptr addrspace(1) %p, ptr %q) {
  %order = call i32 @memcmp(ptr addrspace(1) %p, ptr %q, i64 8)
  %copy = call ptr @memcpy(ptr %q, ptr addrspace(1) %p, i64 8)
  %other = call i32 @strlen(i32 %order)
  ret void
}

declare i32 @memcmp(ptr addrspace(1), ptr, i64)
declare ptr @memcpy(ptr, ptr addrspace(1), i64)
declare i32 @strlen(i32)
