; Loads merge in any order and across a store to local memory. Stores merge only while no other access may alias them.
target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global float undef

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %in.4 = getelementptr i8, ptr addrspace(1) %in, i64 4
  %in.6 = getelementptr i8, ptr addrspace(1) %in, i64 6
  %high = load i16, ptr addrspace(1) %in.6, align 2
  %first = load float, ptr addrspace(1) %in, align 8
  store float %first, ptr addrspace(3) @tile
  %low = load i16, ptr addrspace(1) %in.4, align 4
  %out.2 = getelementptr i8, ptr addrspace(1) %out, i64 2
  store i16 %low, ptr addrspace(1) %out.2, align 2
  store i16 %high, ptr addrspace(1) %out, align 4
  %out.8 = getelementptr i8, ptr addrspace(1) %out, i64 8
  %out.12 = getelementptr i8, ptr addrspace(1) %out, i64 12
  %before = load i32, ptr addrspace(1) %in, align 4
  store i32 %before, ptr addrspace(1) %out.8, align 8
  %after = load i32, ptr addrspace(1) %in, align 4
  store i32 %after, ptr addrspace(1) %out.12, align 4
  ret void
}
