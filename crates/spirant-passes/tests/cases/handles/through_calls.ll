; The type of an image propagates from a builtin through a variable, a select and a call.
target triple = "spir64-unknown-unknown"

define void @test(ptr addrspace(1) %image, i1 %condition) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %loaded = load ptr addrspace(1), ptr %slot
  %chosen = select i1 %condition, ptr addrspace(1) %loaded, ptr addrspace(1) %image
  %width = call i32 @get_width(ptr addrspace(1) %chosen)
  ret void
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))

define i32 @get_width(ptr addrspace(1) %image) {
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  ret i32 %width
}
