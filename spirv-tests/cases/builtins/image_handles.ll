; Images and samplers pass through selects, phis, memory, structs and calls that are not inlined.
; The second kernel has a binding that `test` lacks, and shares a function with it.
; IN: 00000001 00000002 00000003 00000004 00000005 00000006 00000007 00000008
; ARG: image2d:u32[1x1]
; ARG: image2d:u32[3x2]
; ARG: sampler edge
; ARG: sampler border
; OUT: 00000003 00000001 00000006 00000000 00000001 00000003
; BROKEN-ON: intel it cannot build a select or a phi of images
; BROKEN-ON: pocl it cannot build a select or a phi of images
target triple = "spir64-unknown-unknown"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%sampler = type target("spirv.Sampler")

define internal spir_func i32 @read_corner(%image %image, %sampler %sampler) noinline {
  %texel = call spir_func <4 x i32> @_Z12read_imageui14ocl_image2d_ro11ocl_samplerDv2_i(%image %image, %sampler %sampler, <2 x i32> <i32 3, i32 2>)
  %red = extractelement <4 x i32> %texel, i32 0
  ret i32 %red
}

define internal spir_func %image @choose(i1 %condition, %image %first, %image %second) noinline {
  %chosen = select i1 %condition, %image %first, %image %second
  ret %image %chosen
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in, %image %small, %image %large, %sampler %edge, %sampler %border) {
entry:
  %slots = alloca [2 x %image]
  %one = load i32, ptr addrspace(1) %in
  %is_set = trunc i32 %one to i1
  br label %swap
swap:
  %index = phi i32 [ 0, %entry ], [ %next, %swap ]
  %current = phi %image [ %large, %entry ], [ %other, %swap ]
  %other = phi %image [ %small, %entry ], [ %current, %swap ]
  %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%image %current)
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %width, ptr addrspace(1) %target
  %slot = getelementptr %image, ptr %slots, i32 %index
  store %image %current, ptr %slot
  %next = add i32 %index, 1
  %is_done = icmp ugt i32 %next, %one
  br i1 %is_done, label %done, label %swap
done:
  %sampler = select i1 %is_set, %sampler %edge, %sampler %border
  %inside = call spir_func i32 @read_corner(%image %large, %sampler %sampler)
  %outside = call spir_func i32 @read_corner(%image %small, %sampler %border)
  %second_slot = getelementptr %image, ptr %slots, i32 %one
  %loaded = load %image, ptr %second_slot
  %loaded_width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%image %loaded)
  %pair = insertvalue { i32, %image } poison, %image %large, 1
  %member = extractvalue { i32, %image } %pair, 1
  %returned = call spir_func %image @choose(i1 %is_set, %image %member, %image %small)
  %returned_width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%image %returned)
  %results0 = insertelement <4 x i32> poison, i32 %inside, i32 0
  %results1 = insertelement <4 x i32> %results0, i32 %outside, i32 1
  %results2 = insertelement <4 x i32> %results1, i32 %loaded_width, i32 2
  %results3 = insertelement <4 x i32> %results2, i32 %returned_width, i32 3
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 2
  store <4 x i32> %results3, ptr addrspace(1) %rest, align 4
  ret void
}

define spir_kernel void @other(ptr addrspace(1) %out, %image %first, %image %second, %image %third, %sampler %sampler) {
  %red = call spir_func i32 @read_corner(%image %third, %sampler %sampler)
  store i32 %red, ptr addrspace(1) %out
  ret void
}

declare spir_func <4 x i32> @_Z12read_imageui14ocl_image2d_ro11ocl_samplerDv2_i(%image, %sampler, <2 x i32>)
declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%image)
