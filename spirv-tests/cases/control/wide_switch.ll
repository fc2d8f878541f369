; A switch on i128 tells apart cases that differ in one limb, and one on i1 has both cases
; IN: 00000005 00000000 00000001 00000000
; OUT: 00000003 00000005
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %key = load i128, ptr addrspace(1) %in, align 4
  switch i128 %key, label %join [
    i128 5, label %low
    i128 18446744073709551621, label %high
    i128 -1, label %join
  ]
low:
  br label %join
high:
  br label %join
join:
  %found = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %low ], [ 3, %high ]
  store i32 %found, ptr addrspace(1) %out, align 4
  %bit = trunc i32 %found to i1
  switch i1 %bit, label %never [
    i1 false, label %done
    i1 true, label %set
  ]
never:
  unreachable
set:
  br label %done
done:
  %result = phi i32 [ 4, %join ], [ 5, %set ]
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 %result, ptr addrspace(1) %out1, align 4
  ret void
}
