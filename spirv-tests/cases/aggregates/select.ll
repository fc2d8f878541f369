; select on structs and arrays, followed by an alloca and a phi
; IN: 0000004d
; OUT: 0000004d fffffffd 00000008 0000004d
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load i32, ptr addrspace(1) %in, align 4
  %odd = trunc i32 %a to i1
  %own = insertvalue { i32, [2 x i24], i1 } { i32 1, [2 x i24] [i24 2, i24 -3], i1 true }, i32 %a, 0
  %chosen = select i1 %odd, { i32, [2 x i24], i1 } %own, { i32, [2 x i24], i1 } zeroinitializer
  %slot = alloca i32, align 4
  store i32 %a, ptr %slot, align 4
  %even = xor i1 %odd, true
  %array = select i1 %even, [2 x i32] [i32 5, i32 6], [2 x i32] [i32 7, i32 8]
  br label %next
next:
  %value = phi { i32, [2 x i24], i1 } [ %chosen, %entry ]
  %r0 = extractvalue { i32, [2 x i24], i1 } %value, 0
  store i32 %r0, ptr addrspace(1) %out, align 4
  %member = extractvalue { i32, [2 x i24], i1 } %value, 1, 1
  %r1 = sext i24 %member to i32
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 %r1, ptr addrspace(1) %out1, align 4
  %r2 = extractvalue [2 x i32] %array, 1
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %r2, ptr addrspace(1) %out2, align 4
  %r3 = load i32, ptr %slot, align 4
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store i32 %r3, ptr addrspace(1) %out3, align 4
  ret void
}
