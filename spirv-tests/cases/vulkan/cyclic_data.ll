; Initializers that refer to each other, and a table that holds the function which reads it, are not recursion.
; OUT: 00000001 00000001
; FLAGS: --target-env=vulkan1.3
target triple = "spir64-unknown-unknown"

@first = addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) @second, i32 1 }
@second = addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) @first, i32 2 }
@table = addrspace(1) global ptr @is_in_table

define internal spir_func i32 @is_in_table(ptr %function) noinline {
  %entry = load ptr, ptr addrspace(1) @table
  %is_equal = icmp eq ptr %entry, %function
  %result = zext i1 %is_equal to i32
  ret i32 %result
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %next = load ptr addrspace(1), ptr addrspace(1) @first
  %again = load ptr addrspace(1), ptr addrspace(1) %next
  %field = getelementptr i8, ptr addrspace(1) %again, i64 8
  %value = load i32, ptr addrspace(1) %field
  store i32 %value, ptr addrspace(1) %out
  %found = call spir_func i32 @is_in_table(ptr @is_in_table)
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %found, ptr addrspace(1) %rest
  ret void
}
