; A trap sets a flag that each caller tests. A noreturn import counts as a trap.
target triple = "spir64-unknown-unknown"

declare void @panic() noreturn

define internal i32 @check(i32 %value) {
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %fail, label %exit
fail:
  call void @panic()
  unreachable
exit:
  ret i32 %value
}

define spir_kernel void @test(ptr addrspace(1) %out, i32 %value) {
  %checked = call i32 @check(i32 %value)
  store i32 %checked, ptr addrspace(1) %out
  ret void
}
