; The constructors of a library run even if all that is linked of it is inlined.
; FLAGS: --library inputs/constructed_function.ll
; OUT: 0000002a 00000007
; BROKEN-ON: pocl does not run constructors
target triple = "spir64-unknown-unknown"

@count = addrspace(1) global i32 0

declare spir_func i32 @get_seven()

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %count = load i32, ptr addrspace(1) @count
  store i32 %count, ptr addrspace(1) %out
  %seven = call spir_func i32 @get_seven()
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %seven, ptr addrspace(1) %second
  ret void
}
