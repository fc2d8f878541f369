; Initializers of types that SPIR-V lacks keep the bytes that LLVM gives them
; IN: 00000000
; OUT: 00000001 00abcdef 00000005 00000002 00000001 40a00000 0000002a
target triple = "spirv64-unknown-unknown"

%odd = type { i1, i24, <3 x i1>, [0 x i64], i128, <5 x float>, i8 }
@g = internal addrspace(1) global %odd { i1 true, i24 u0xabcdef, <3 x i1> <i1 1, i1 0, i1 1>, [0 x i64] zeroinitializer, i128 u0x10000000000000002, <5 x float> <float 1.0, float 2.0, float 3.0, float 4.0, float 5.0>, i8 42 }

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func void @word(ptr addrspace(1) %out, i32 0, i32 0, i32 1)
  call spir_func void @word(ptr addrspace(1) %out, i32 1, i32 4, i32 u0xffffff)
  call spir_func void @word(ptr addrspace(1) %out, i32 2, i32 8, i32 7)
  call spir_func void @word(ptr addrspace(1) %out, i32 3, i32 16, i32 -1)
  call spir_func void @word(ptr addrspace(1) %out, i32 4, i32 24, i32 -1)
  call spir_func void @word(ptr addrspace(1) %out, i32 5, i32 48, i32 -1)
  call spir_func void @word(ptr addrspace(1) %out, i32 6, i32 64, i32 255)
  ret void
}

define internal spir_func void @word(ptr addrspace(1) %out, i32 %index, i32 %offset, i32 %mask) noinline {
  %from = getelementptr i8, ptr addrspace(1) @g, i32 %offset
  %word = load volatile i32, ptr addrspace(1) %from
  %kept = and i32 %word, %mask
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %kept, ptr addrspace(1) %to
  ret void
}
