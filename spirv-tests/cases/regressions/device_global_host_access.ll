; The SYCL runtime finds a device_global by the name in its host access decoration. Access 2 of the draft is ReadWrite.
; FLAGS: --spirv-ext=+SPV_INTEL_global_variable_decorations
; CHECK: OpDecorate %counter HostAccessINTEL ReadWriteINTEL "_Z7counter"
target triple = "spir64-unknown-unknown"

@counter = addrspace(1) global i32 0, !spirv.Decorations !0

define spir_kernel void @increment() {
  store i32 1, ptr addrspace(1) @counter
  ret void
}

!0 = !{!1}
!1 = !{i32 6147, i32 2, !"_Z7counter"}
