; From SPIR-V 1.4 an interface lists every variable that is reached, through initializers too
; CHECK: Version: 1.4
; CHECK: OpEntryPoint Kernel .* "k" %data %holder$
target triple = "spirv64-unknown-unknown"

@data = internal addrspace(1) global i32 0
@holder = internal addrspace(1) global ptr addrspace(1) @data
@unreached = addrspace(1) global i32 0

define internal spir_func void @touch() {
  %p = load ptr addrspace(1), ptr addrspace(1) @holder
  store i32 1, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @k() {
  call spir_func void @touch()
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 4459, i32 32}
