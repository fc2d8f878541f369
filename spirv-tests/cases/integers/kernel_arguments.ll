; A kernel takes an i24 in four bytes, whatever the last holds, and an i128 in sixteen
; ARG: value ab923456
; ARG: value 1111111122222222 3333333344444444
; OUT: 00923456 ff923456 22222222 11111111 44444444 33333333
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in, i24 %narrow, i128 %wide) {
  %unsigned = zext i24 %narrow to i32
  store i32 %unsigned, ptr addrspace(1) %out, align 4
  %signed = sext i24 %narrow to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %signed, ptr addrspace(1) %second, align 4
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i128 %wide, ptr addrspace(1) %third, align 4
  ret void
}
