; A virtual function calls another of the same type. Their slots differ, so the dispatch is not recursive.
; IN: 00000006
; OUT: 00000025
target triple = "spir64-unknown-unknown"

@_ZTV5Shape = internal addrspace(1) constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr @compute_area, ptr @get_side] }

define internal spir_func i32 @get_side(ptr %this) noinline {
  %address = getelementptr i8, ptr %this, i64 8
  %side = load i32, ptr %address
  ret i32 %side
}

define internal spir_func i32 @compute_area(ptr %this) noinline {
  %vtable = load ptr addrspace(1), ptr %this
  %slot = getelementptr ptr, ptr addrspace(1) %vtable, i64 1
  %function = load ptr, ptr addrspace(1) %slot
  %side = call spir_func i32 %function(ptr %this)
  %square = mul i32 %side, %side
  %area = add i32 %square, 1
  ret i32 %area
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %object = alloca { ptr addrspace(1), i32 }, align 8
  store volatile ptr addrspace(1) getelementptr (ptr, ptr addrspace(1) @_ZTV5Shape, i64 2), ptr %object
  %side = load i32, ptr addrspace(1) %in
  %address = getelementptr i8, ptr %object, i64 8
  store i32 %side, ptr %address
  %vtable = load volatile ptr addrspace(1), ptr %object
  %function = load ptr, ptr addrspace(1) %vtable
  %area = call spir_func i32 %function(ptr %object)
  store i32 %area, ptr addrspace(1) %out
  ret void
}
