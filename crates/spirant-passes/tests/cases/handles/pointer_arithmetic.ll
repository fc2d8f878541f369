; A handle is not an address.
target triple = "spir64-unknown-unknown"

define void @test(ptr addrspace(1) %image) {
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  %next = getelementptr i8, ptr addrspace(1) %image, i64 1
  ret void
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
