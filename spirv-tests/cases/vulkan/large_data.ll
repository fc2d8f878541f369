; Data that exceeds one OpString, with a relocation in a later chunk and an alignment above a page.
; IN: 000186a0
; OUT: 00000007 00000000 0000002a 00000008 00000000
target triple = "spir64-unknown-unknown"

@table = addrspace(1) global { i32, [99999 x i32], i32, [3 x i32], ptr addrspace(1) }
  { i32 7, [99999 x i32] zeroinitializer, i32 42, [3 x i32] zeroinitializer, ptr addrspace(1) @eight }, align 65536
@eight = addrspace(1) global i32 8

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %index = load i32, ptr addrspace(1) %in
  %element = getelementptr i32, ptr addrspace(1) @table, i32 %index
  %last = load i32, ptr addrspace(1) %element
  %zero_address = getelementptr i32, ptr addrspace(1) %element, i32 -50000
  %zero = load i32, ptr addrspace(1) %zero_address
  %pointer_address = getelementptr i32, ptr addrspace(1) %element, i32 4
  %pointer = load ptr addrspace(1), ptr addrspace(1) %pointer_address
  %first = load i32, ptr addrspace(1) @table
  %pointee = load i32, ptr addrspace(1) %pointer
  %address = ptrtoint ptr addrspace(1) %element to i32
  %start = sub i32 %address, 400000
  %misalignment = and i32 %start, 65535
  %words0 = insertelement <4 x i32> poison, i32 %first, i32 0
  %words1 = insertelement <4 x i32> %words0, i32 %zero, i32 1
  %words2 = insertelement <4 x i32> %words1, i32 %last, i32 2
  %words3 = insertelement <4 x i32> %words2, i32 %pointee, i32 3
  store <4 x i32> %words3, ptr addrspace(1) %out, align 4
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %misalignment, ptr addrspace(1) %rest
  ret void
}
