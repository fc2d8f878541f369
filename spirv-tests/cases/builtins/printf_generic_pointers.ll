; Storing the address of a literal moves the constants to global memory. `printf` still needs no extension.
; CHECK-NOT: OpExtension
; IN: 00000001
; OUT: 00000061
; PRINTS: 1 tag
target triple = "spir64-unknown-unknown"

@format = private constant [7 x i8] c"%d %s\0A\00"
@tag = private constant [4 x i8] c"tag\00"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca ptr
  store volatile ptr @tag, ptr %slot
  %string = load volatile ptr, ptr %slot
  %index = load i32, ptr addrspace(1) %in
  %address = getelementptr i8, ptr %string, i32 %index
  %byte = load i8, ptr %address
  store i8 %byte, ptr addrspace(1) %out
  call spir_func i32 (ptr, ...) @printf(ptr @format, i32 %index, ptr @tag)
  ret void
}

declare spir_func i32 @printf(ptr, ...)
