; `%s` takes the constant-memory copy of a literal, and `%p` its original address.
target triple = "spir64-unknown-unknown"

define void @test() {
  %status = call i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) @format, ptr addrspace(1) @format, ptr addrspace(1) @format)
  ret void
}

@format = private addrspace(1) constant [9 x i8] c"%% %s %p\00"

declare i32 @printf(ptr addrspace(1), ...)
