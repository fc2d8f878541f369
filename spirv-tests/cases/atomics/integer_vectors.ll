; An elementwise operation is atomic for each lane, at any total width. Otherwise it is atomic as a whole.
; TEXT-ONLY: LLVM 22 has no atomicrmw on integer vectors
; IN: 00000001 00000002 00000003 fffffff0 3f800000 40000000 0102ff80 0001ffff
; OUT: 00000011 00000022 00000033 00000030 40400000 40a00000 02030081 00020000
; OUT: 00000001 00000002 00000003 fffffff0
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %integers = atomicrmw elementwise add ptr addrspace(1) %in, <4 x i32> <i32 16, i32 32, i32 48, i32 64> monotonic, align 4
  %floats = getelementptr i32, ptr addrspace(1) %in, i64 4
  atomicrmw elementwise fadd ptr addrspace(1) %floats, <2 x float> <float 2.0, float 3.0> monotonic, align 8
  %bytes = getelementptr i32, ptr addrspace(1) %in, i64 6
  atomicrmw elementwise add ptr addrspace(1) %bytes, <4 x i8> splat (i8 1) monotonic, align 4
  %halves = getelementptr i32, ptr addrspace(1) %in, i64 7
  atomicrmw add ptr addrspace(1) %halves, <2 x i16> splat (i16 1) monotonic, align 4
  %updated = load <8 x i32>, ptr addrspace(1) %in
  store <8 x i32> %updated, ptr addrspace(1) %out
  %old = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <4 x i32> %integers, ptr addrspace(1) %old
  ret void
}
