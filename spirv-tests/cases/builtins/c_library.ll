; C library functions by their plain names. The input holds "abc" 0 0 0 0 0, "ab\xF0d" 0 0 0 0, and "abc" 0 1.
; CHECK-NOT: " Import
; IN: 00636261 00000000 64f06261 00000000 00636261 00000001
; OUT: 00000000 ffffff73 00000000 0000008d 00000000 ffffff73 00000004 00000005 fffffffd 00000002 7f800000
; OUT: 00000002 00000001 0000ffff f0626161 00000000 3f800000
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %second = getelementptr i8, ptr addrspace(1) %in, i64 8
  %third = getelementptr i8, ptr addrspace(1) %in, i64 16
  %result.0 = call spir_func i32 @memcmp(ptr addrspace(1) %in, ptr addrspace(1) %second, i64 2)
  %out.0 = getelementptr i32, ptr addrspace(1) %out, i64 0
  store i32 %result.0, ptr addrspace(1) %out.0
  %result.1 = call spir_func i32 @memcmp(ptr addrspace(1) %in, ptr addrspace(1) %second, i64 3)
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %result.1, ptr addrspace(1) %out.1
  %result.2 = call spir_func i32 @memcmp(ptr addrspace(1) %second, ptr addrspace(1) %in, i64 0)
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %result.2, ptr addrspace(1) %out.2
  %result.3 = call spir_func i32 @bcmp(ptr addrspace(1) %second, ptr addrspace(1) %in, i64 4)
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %result.3, ptr addrspace(1) %out.3
  %result.4 = call spir_func i32 @strcmp(ptr addrspace(1) %in, ptr addrspace(1) %third)
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %result.4, ptr addrspace(1) %out.4
  %result.5 = call spir_func i32 @strncmp(ptr addrspace(1) %in, ptr addrspace(1) %second, i64 100)
  %out.5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %result.5, ptr addrspace(1) %out.5
  %result.6 = call spir_func i64 @strlen(ptr addrspace(1) %second)
  %out.6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  %low.6 = trunc i64 %result.6 to i32
  store i32 %low.6, ptr addrspace(1) %out.6
  %result.7 = call spir_func i32 @abs(i32 -5)
  %out.7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %result.7, ptr addrspace(1) %out.7
  %result.8 = call spir_func i64 @lroundf(float -2.5)
  %out.8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  %low.8 = trunc i64 %result.8 to i32
  store i32 %low.8, ptr addrspace(1) %out.8
  %result.9 = call spir_func i64 @llrint(double 2.5)
  %out.9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  %low.9 = trunc i64 %result.9 to i32
  store i32 %low.9, ptr addrspace(1) %out.9
  %result.10 = call spir_func float @scalblnf(float 1.0, i64 4294967297)
  %out.10 = getelementptr i32, ptr addrspace(1) %out, i64 10
  store float %result.10, ptr addrspace(1) %out.10

  %found = call spir_func ptr addrspace(1) @memchr(ptr addrspace(1) %second, i32 496, i64 4)
  %found.bits = ptrtoint ptr addrspace(1) %found to i32
  %second.bits = ptrtoint ptr addrspace(1) %second to i32
  %offset = sub i32 %found.bits, %second.bits
  %out.11 = getelementptr i32, ptr addrspace(1) %out, i64 11
  store i32 %offset, ptr addrspace(1) %out.11
  %missing = call spir_func ptr addrspace(1) @memchr(ptr addrspace(1) %second, i32 100, i64 3)
  %is_null = icmp eq ptr addrspace(1) %missing, null
  %flag = zext i1 %is_null to i32
  %out.12 = getelementptr i32, ptr addrspace(1) %out, i64 12
  store i32 %flag, ptr addrspace(1) %out.12

  %out.13 = getelementptr i32, ptr addrspace(1) %out, i64 13
  call spir_func ptr addrspace(1) @memset(ptr addrspace(1) %out.13, i32 -1, i64 2)
  %out.14 = getelementptr i32, ptr addrspace(1) %out, i64 14
  %copy = call spir_func ptr addrspace(1) @memcpy(ptr addrspace(1) %out.14, ptr addrspace(1) %second, i64 4)
  %shifted = getelementptr i8, ptr addrspace(1) %copy, i64 1
  call spir_func ptr addrspace(1) @memmove(ptr addrspace(1) %shifted, ptr addrspace(1) %copy, i64 3)

  %out.15 = getelementptr i32, ptr addrspace(1) %out, i64 15
  %out.16 = getelementptr i32, ptr addrspace(1) %out, i64 16
  call spir_func void @sincosf(float 0.0, ptr addrspace(1) %out.15, ptr addrspace(1) %out.16)
  ret void
}

declare spir_func i32 @memcmp(ptr addrspace(1), ptr addrspace(1), i64)
declare spir_func i32 @bcmp(ptr addrspace(1), ptr addrspace(1), i64)
declare spir_func i32 @strcmp(ptr addrspace(1), ptr addrspace(1))
declare spir_func i32 @strncmp(ptr addrspace(1), ptr addrspace(1), i64)
declare spir_func i64 @strlen(ptr addrspace(1))
declare spir_func i32 @abs(i32)
declare spir_func i64 @lroundf(float)
declare spir_func i64 @llrint(double)
declare spir_func float @scalblnf(float, i64)
declare spir_func ptr addrspace(1) @memchr(ptr addrspace(1), i32, i64)
declare spir_func ptr addrspace(1) @memset(ptr addrspace(1), i32, i64)
declare spir_func ptr addrspace(1) @memcpy(ptr addrspace(1), ptr addrspace(1), i64)
declare spir_func ptr addrspace(1) @memmove(ptr addrspace(1), ptr addrspace(1), i64)
declare spir_func void @sincosf(float, ptr addrspace(1), ptr addrspace(1))
