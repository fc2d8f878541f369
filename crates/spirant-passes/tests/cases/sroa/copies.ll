; memcpy, memmove and memset become accesses to slices.
target triple = "spir64-unknown-unknown"
%record = type { ptr addrspace(1), float, i8 }

define void @copy_through(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = alloca %record
  %second = alloca %record
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %first, ptr addrspace(1) align 8 %in, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %second, ptr align 8 %first, i64 16, i1 false)
  %field = getelementptr %record, ptr %second, i64 0, i32 1
  store float 1.0, ptr %field
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %out, ptr align 8 %second, i64 16, i1 false)
  ret void
}

define float @fill(i8 %byte) {
  %array = alloca [1000 x float]
  call void @llvm.memset.p0.i64(ptr %array, i8 %byte, i64 4000, i1 false)
  %element = getelementptr float, ptr %array, i64 500
  %result = load float, ptr %element
  ret float %result
}

define i32 @overlap(i32 %a, i32 %b) {
  %array = alloca [3 x i32]
  %second = getelementptr i32, ptr %array, i64 1
  %third = getelementptr i32, ptr %array, i64 2
  store i32 %a, ptr %array
  store i32 %b, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %array, i64 8, i1 false)
  %result = load i32, ptr %third
  ret i32 %result
}
