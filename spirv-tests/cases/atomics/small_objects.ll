; An 8-bit atomic in a callee sees the last byte of every kind of object whose size is no multiple of 4.
; IN: 00000005
; OUT: 00050605 00050605 00050605 00050605 00050605 00050605 00000029
target triple = "spir64"

@flag = addrspace(1) global i8 41, align 1
@bytes = internal addrspace(1) global [5 x i8] zeroinitializer, align 1
@shared = internal addrspace(3) global i8 undef, align 1

; Stores %value, increments it atomically, and returns the values before, after and replaced as bytes.
define internal spir_func i32 @increment(ptr addrspace(4) %address, i8 %value) {
  store i8 %value, ptr addrspace(4) %address, align 1
  %before = load atomic i8, ptr addrspace(4) %address monotonic, align 1
  %replaced = atomicrmw add ptr addrspace(4) %address, i8 1 monotonic, align 1
  %after = load i8, ptr addrspace(4) %address, align 1
  %one = insertelement <4 x i8> zeroinitializer, i8 %before, i32 0
  %two = insertelement <4 x i8> %one, i8 %after, i32 1
  %three = insertelement <4 x i8> %two, i8 %replaced, i32 2
  %result = bitcast <4 x i8> %three to i32
  ret i32 %result
}

define internal spir_func i32 @increment_copy(ptr byval([3 x i8]) align 1 %copy, i8 %value) {
  %last = getelementptr i8, ptr %copy, i64 2
  %generic = addrspacecast ptr %last to ptr addrspace(4)
  %result = call spir_func i32 @increment(ptr addrspace(4) %generic, i8 %value)
  ret i32 %result
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %byte = alloca i8, align 1
  %array = alloca i8, i32 3, align 1
  %value = load i8, ptr addrspace(1) %in, align 4
  %initial = load atomic i8, ptr addrspace(1) @flag monotonic, align 1
  %byte.generic = addrspacecast ptr %byte to ptr addrspace(4)
  %last = getelementptr i8, ptr %array, i64 2
  %last.generic = addrspacecast ptr %last to ptr addrspace(4)
  %bytes.last = getelementptr i8, ptr addrspace(4) addrspacecast (ptr addrspace(1) @bytes to ptr addrspace(4)), i64 4
  %r0 = call spir_func i32 @increment(ptr addrspace(4) %byte.generic, i8 %value)
  %r1 = call spir_func i32 @increment(ptr addrspace(4) %last.generic, i8 %value)
  %r2 = call spir_func i32 @increment_copy(ptr byval([3 x i8]) align 1 %array, i8 %value)
  %r3 = call spir_func i32 @increment(ptr addrspace(4) addrspacecast (ptr addrspace(1) @flag to ptr addrspace(4)), i8 %value)
  %r4 = call spir_func i32 @increment(ptr addrspace(4) %bytes.last, i8 %value)
  %r5 = call spir_func i32 @increment(ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), i8 %value)
  %r6 = zext i8 %initial to i32
  %v0 = insertelement <7 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <7 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <7 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <7 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <7 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <7 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <7 x i32> %v5, i32 %r6, i32 6
  store <7 x i32> %v6, ptr addrspace(1) %out, align 4
  ret void
}
