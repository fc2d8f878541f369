; A format that is not known to be a literal cannot be copied.
; ERROR: SPV_EXT_relaxed_printf_string_address_space
target triple = "spir64-unknown-unknown"

define spir_func void @print_message(ptr addrspace(1) %format) {
  call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %format)
  ret void
}

declare spir_func i32 @printf(ptr addrspace(1), ...)
