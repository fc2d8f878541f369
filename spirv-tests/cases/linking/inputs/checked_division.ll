; A library that traps without declaring llvm.trap.
target triple = "spir64-unknown-unknown"

declare spir_func void @assert_fail() noreturn

define spir_func i32 @divide_checked(i32 %dividend, i32 %divisor) {
entry:
  %is_zero = icmp eq i32 %divisor, 0
  br i1 %is_zero, label %fail, label %divide

fail:
  call spir_func void @assert_fail()
  unreachable

divide:
  %quotient = udiv i32 %dividend, %divisor
  ret i32 %quotient
}
