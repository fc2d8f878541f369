; Atomics on generic pointers. The first OpSource lets Intel's runtime link them with no build options.
; FLAGS: --generic-pointers
; CHECK: OpSource OpenCL_CPP
; CHECK: OpSource OpenCL_C 200000
; IN: 5
; OUT: 1 4 6 9
target triple = "spirv64-unknown-unknown"

@counter = internal global i32 1

define spir_kernel void @test(ptr %out, ptr %in) {
  %own = alloca i32
  store i32 4, ptr %own
  %x = load i32, ptr %in
  call void @add_to(ptr @counter, i32 %x, ptr %out)
  %second = getelementptr i32, ptr %out, i64 1
  call void @add_to(ptr %own, i32 %x, ptr %second)
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}

define internal void @add_to(ptr %place, i32 %x, ptr %report) noinline {
  %old = atomicrmw add ptr %place, i32 %x seq_cst
  store atomic i32 %old, ptr %report release, align 4
  %new = load atomic i32, ptr %place acquire, align 4
  %later = getelementptr i32, ptr %report, i64 2
  %pair = cmpxchg ptr %later, i32 0, i32 %new acq_rel acquire
  ret void
}
