; Variadic arguments are read with va_arg, as clang 22 does, and with pointer arithmetic, as clang 23 does. The second
; function is called through a pointer, and the first passes a copy of its list to a helper.
; IN: 00000005 00000001
; OUT: 0000012c 00000127
target triple = "spir64"

%pair = type { i32, i64 }

define internal spir_func i32 @read_first(ptr addrspace(4) %list) {
  %value = va_arg ptr addrspace(4) %list, i32
  ret i32 %value
}

define internal spir_func i32 @sum_with_va_arg(i32 %base, ...) {
  %lists = alloca [2 x ptr addrspace(4)]
  %list = addrspacecast ptr %lists to ptr addrspace(4)
  %copy = getelementptr ptr addrspace(4), ptr addrspace(4) %list, i64 1
  call void @llvm.va_start.p4(ptr addrspace(4) %list)
  call void @llvm.va_copy.p4(ptr addrspace(4) %copy, ptr addrspace(4) %list)
  %int = va_arg ptr addrspace(4) %list, i32
  %double = va_arg ptr addrspace(4) %list, double
  %pair = va_arg ptr addrspace(4) %list, ptr
  %member = getelementptr %pair, ptr %pair, i64 0, i32 1
  %long = load i64, ptr %member
  %again = call spir_func i32 @read_first(ptr addrspace(4) %copy)
  call void @llvm.va_end.p4(ptr addrspace(4) %list)
  %sum = call spir_func i32 @add(i32 %base, i32 %int, double %double, i64 %long)
  %result = add i32 %sum, %again
  ret i32 %result
}

define internal spir_func i32 @sum_with_offsets(i32 %base, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %cursor = load ptr, ptr %list
  %int = load i32, ptr %cursor
  %unaligned = getelementptr i8, ptr %cursor, i64 11
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %unaligned, i64 -8)
  %double = load double, ptr %aligned
  %member = getelementptr i8, ptr %aligned, i64 16
  %long = load i64, ptr %member
  %result = call spir_func i32 @add(i32 %base, i32 %int, double %double, i64 %long)
  ret i32 %result
}

define internal spir_func i32 @add(i32 %base, i32 %int, double %double, i64 %long) {
  %converted = fptosi double %double to i32
  %truncated = trunc i64 %long to i32
  %first = add i32 %base, %int
  %second = add i32 %converted, %truncated
  %sum = add i32 %first, %second
  ret i32 %sum
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = alloca %pair, align 8
  store %pair { i32 1, i64 256 }, ptr %pair
  %arguments = load <2 x i32>, ptr addrspace(1) %in
  %int = extractelement <2 x i32> %arguments, i32 0
  %choice = extractelement <2 x i32> %arguments, i32 1
  %direct = call spir_func i32 (i32, ...) @sum_with_va_arg(i32 2, i32 %int, double 32.0, ptr byval(%pair) align 8 %pair)
  %is_zero = icmp eq i32 %choice, 0
  %callee = select i1 %is_zero, ptr @sum_with_va_arg, ptr @sum_with_offsets
  %indirect = call spir_func i32 (i32, ...) %callee(i32 2, i32 %int, double 32.0, ptr byval(%pair) align 8 %pair)
  store i32 %direct, ptr addrspace(1) %out
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %indirect, ptr addrspace(1) %out.1
  ret void
}
