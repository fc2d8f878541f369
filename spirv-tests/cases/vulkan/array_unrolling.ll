; Two loops of 64 iterations. Only the one whose counter indexes a private array is unrolled.
; FLAGS: --target-env vulkan1.3
; CHECK: OpLoopMerge %\w+ %\w+ Unroll$
; CHECK: OpLoopMerge %\w+ %\w+ None$
; IN: 5
; OUT: 4a
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %array = alloca [64 x i32]
  %index = load i32, ptr addrspace(1) %in
  br label %fill
fill:
  %i = phi i32 [ 0, %entry ], [ %i.next, %fill ]
  %element = getelementptr i32, ptr %array, i32 %i
  %value = add i32 %i, %index
  store i32 %value, ptr %element
  %i.next = add i32 %i, 1
  %is_filled = icmp eq i32 %i.next, 64
  br i1 %is_filled, label %read, label %fill
read:
  %source = getelementptr i32, ptr %array, i32 %index
  %first = load i32, ptr %source
  br label %count
count:
  %j = phi i32 [ 0, %read ], [ %j.next, %count ]
  %j.next = add i32 %j, 1
  %is_counted = icmp eq i32 %j.next, 64
  br i1 %is_counted, label %exit, label %count
exit:
  %sum = add i32 %first, %j.next
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
