; ERROR: argument 1: expected a WriteOnly pipe
target triple = "spir64"

declare i32 @__write_pipe_2(target("spirv.Pipe", 0), ptr addrspace(4), i32, i32)

define i32 @f(target("spirv.Pipe", 0) %pipe, ptr addrspace(4) %packet) {
  %status = call i32 @__write_pipe_2(target("spirv.Pipe", 0) %pipe, ptr addrspace(4) %packet, i32 4, i32 4)
  ret i32 %status
}
