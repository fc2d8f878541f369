; Phis follow their edges when a division turns the block of a loop into several
; IN: d5b0d23e de95e72d 124adfcc 2186bce5
; OUT: 69e60a65 00000000 00000004 00000000 00000000 00000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %start = load i128, ptr addrspace(1) %in, align 4
  br label %loop
dead:
  %self = add i128 %self, 1
  br label %loop
loop:
  %value = phi i128 [ %start, %entry ], [ %quotient, %loop ], [ %self, %dead ]
  %a = phi i33 [ 0, %entry ], [ %b, %loop ], [ undef, %dead ]
  %b = phi i33 [ 1, %entry ], [ %sum, %loop ], [ poison, %dead ]
  %quotient = udiv i128 %value, 5
  %sum = add i33 %a, %b
  %more = icmp ne i128 %quotient, 0
  br i1 %more, label %loop, label %done
done:
  %r0 = zext i33 %a to i64
  store i64 %r0, ptr addrspace(1) %out, align 4
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i128 %value, ptr addrspace(1) %out1, align 4
  ret void
}
