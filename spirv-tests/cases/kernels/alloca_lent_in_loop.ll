; A callee that only spills the address does not capture it, so any number of iterations share one slot.
; IN: 000186a0
; OUT: 000186a0
; BROKEN-ON: lavapipe ends every loop after 65,535 iterations
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @increment(ptr %address) noinline {
  %spill = alloca ptr
  store ptr %address, ptr %spill
  %reloaded = load ptr, ptr %spill
  %value = load i32, ptr %reloaded
  %next = add i32 %value, 1
  ret i32 %next
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %count = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %temporary = alloca i32
  store i32 %index, ptr %temporary
  %next = call spir_func i32 @increment(ptr %temporary)
  %continues = icmp ult i32 %next, %count
  br i1 %continues, label %loop, label %exit
exit:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
