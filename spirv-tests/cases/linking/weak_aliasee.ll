; An alias keeps its own weak aliasee, although a strong definition prevails.
; FLAGS: inputs/weak_aliasee.ll
; OUT: 00000001
target triple = "spir64-unknown-unknown"

declare spir_func i32 @get_default_value()

define spir_func i32 @get_value() {
entry:
  ret i32 2
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %value = call spir_func i32 @get_default_value()
  store i32 %value, ptr addrspace(1) %out, align 4
  ret void
}
