; Addresses and expressions inside constants, also as the values of a phi
; IN: 00000001
; OUT: 0000001e 0000000a 0000005c 00000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 4

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load i32, ptr addrspace(1) %in, align 4
  %odd = trunc i32 %a to i1
  br i1 %odd, label %taken, label %join
taken:
  br label %join
join:
  %pair = phi { i32, ptr addrspace(1) } [ { i32 1, ptr addrspace(1) @table }, %entry ], [ { i32 2, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 2) }, %taken ]
  %pointer = extractvalue { i32, ptr addrspace(1) } %pair, 1
  %r0 = load i32, ptr addrspace(1) %pointer, align 4
  store i32 %r0, ptr addrspace(1) %out, align 4
  %lane = extractelement <2 x ptr addrspace(1)> <ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 12), ptr addrspace(1) @table>, i32 %a
  %r1 = load i32, ptr addrspace(1) %lane, align 4
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 %r1, ptr addrspace(1) %out1, align 4
  %address = ptrtoint ptr addrspace(1) %pointer to i64
  %r2 = sub i64 add (i64 ptrtoint (ptr addrspace(1) @table to i64), i64 100), %address
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i64 %r2, ptr addrspace(1) %out2, align 4
  ret void
}
