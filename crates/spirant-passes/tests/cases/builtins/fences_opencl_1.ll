; OpenCL 1.2 allows only SequentiallyConsistent (16) on a fence.
target triple = "spir64-unknown-unknown"

define void @test() {
  call void @_Z9mem_fencej(i32 1)
  call void @_Z14read_mem_fencej(i32 2)
  call void @_Z7barrierj(i32 3)
  ret void
}

declare void @_Z9mem_fencej(i32)
declare void @_Z14read_mem_fencej(i32)
declare void @_Z7barrierj(i32)

!opencl.ocl.version = !{!0}
!0 = !{i32 1, i32 2}
