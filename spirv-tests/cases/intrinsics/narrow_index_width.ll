; With a 32-bit index, getelementptr and llvm.ptrmask change only the low 32 bits of an address.
; IN: fffffff0 12345678 00000024 00000001
; OUT: 00000014 12345678 ffffff00 12345678 00000004 00000001 0000000b 00000000 00000080 12345678
target triple = "spir64"

target datalayout = "e-i64:64-p1:64:64:64:32"
@table = addrspace(1) global [2 x i32] [i32 10, i32 11]
@second = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4294967300)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %arguments = load <2 x i64>, ptr addrspace(1) %in, align 8
  %address = extractelement <2 x i64> %arguments, i32 0
  %index = extractelement <2 x i64> %arguments, i32 1
  %base = inttoptr i64 %address to ptr addrspace(1)

  %wrapped = getelementptr i8, ptr addrspace(1) %base, i64 %index
  store ptr addrspace(1) %wrapped, ptr addrspace(1) %out

  %masked = call ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1) %base, i32 -256)
  %out.1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  store ptr addrspace(1) %masked, ptr addrspace(1) %out.1

  %out.2 = getelementptr i64, ptr addrspace(1) %out, i64 2
  store ptr addrspace(1) getelementptr (i8, ptr addrspace(1) inttoptr (i64 8589934591 to ptr addrspace(1)), i64 5), ptr addrspace(1) %out.2

  %element_address = load ptr addrspace(1), ptr addrspace(1) @second
  %element = load i32, ptr addrspace(1) %element_address
  %out.3 = getelementptr i64, ptr addrspace(1) %out, i64 3
  store i32 %element, ptr addrspace(1) %out.3

  %addresses = getelementptr i32, ptr addrspace(1) %base, <2 x i64> %arguments
  %last = extractelement <2 x ptr addrspace(1)> %addresses, i32 1
  %out.4 = getelementptr i64, ptr addrspace(1) %out, i64 4
  store ptr addrspace(1) %last, ptr addrspace(1) %out.4
  ret void
}
