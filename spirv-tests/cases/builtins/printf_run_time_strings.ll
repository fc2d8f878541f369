; Strings and formats that are not literals, in global and private memory. The array in %in has no null byte within the
; precision, and the format in %in is "%d%% %s\n".
; FLAGS: --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space
; IN: 25256425 0a732520 00000000 64636261 68676665
; PRINTS: abcde|abc|ok|   7
; PRINTS: 5% abcdefgh
target triple = "spir64-unknown-unknown"

@format = private addrspace(2) constant [18 x i8] c"%.5s|%.3s|%s|%4d\0A\00"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %text = getelementptr i8, ptr addrspace(1) %in, i64 12
  %private = alloca i32
  store i32 u0x6b6f, ptr %private
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, ptr addrspace(1) %text, ptr addrspace(1) %text, ptr %private, i32 7)
  %constant = addrspacecast ptr addrspace(1) %in to ptr addrspace(2)
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %constant, i32 5, ptr addrspace(1) %text)
  ret void
}

declare spir_func i32 @printf(ptr addrspace(2), ...)
