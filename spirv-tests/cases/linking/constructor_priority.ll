; Constructors run in ascending order of priority, and one that is listed twice runs twice.
; OUT: 000004cf
; BROKEN-ON: pocl does not run constructors
target triple = "spir64-unknown-unknown"

@digits = addrspace(1) global i32 0, align 4
@llvm.global_ctors = appending global [4 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 300, ptr @append_3, ptr null }, { i32, ptr, ptr } { i32 100, ptr @append_1, ptr null }, { i32, ptr, ptr } { i32 200, ptr @append_2, ptr null }, { i32, ptr, ptr } { i32 400, ptr @append_1, ptr null }]

define internal spir_func void @append_digit(i32 %digit) {
entry:
  %old = load i32, ptr addrspace(1) @digits, align 4
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits, align 4
  ret void
}

define internal spir_kernel void @append_2() {
entry:
  call spir_func void @append_digit(i32 2)
  ret void
}

define internal spir_kernel void @append_3() {
entry:
  call spir_func void @append_digit(i32 3)
  ret void
}

define internal spir_kernel void @append_1() {
entry:
  call spir_func void @append_digit(i32 1)
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %value = load i32, ptr addrspace(1) @digits, align 4
  store i32 %value, ptr addrspace(1) %out, align 4
  ret void
}
