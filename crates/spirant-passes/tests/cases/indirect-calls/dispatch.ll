; A call goes to a dispatcher, or traps if no address-taken function has its type.
target triple = "spir64-unknown-unknown"

define internal i32 @identity(i32 %value) {
  ret i32 %value
}

define spir_kernel void @test(i1 %condition) {
  %function = select i1 %condition, ptr @identity, ptr null
  %result = call i32 %function(i32 1)
  call void %function(float 1.0)
  ret void
}
