; A library function calls a trapping function of the input.
; FLAGS: --library inputs/checked_division.ll
; IN: 00000000
; OUT: 00000001
target triple = "spir64-unknown-unknown"

declare void @llvm.trap()
declare spir_func i32 @divide_checked(i32, i32)

define spir_func void @assert_fail() noreturn {
entry:
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %divisor = load i32, ptr addrspace(1) %in
  store i32 1, ptr addrspace(1) %out, align 4
  %quotient = call spir_func i32 @divide_checked(i32 100, i32 %divisor)
  store i32 %quotient, ptr addrspace(1) %out, align 4
  ret void
}
