; An import keeps a generic `byval` parameter, as in the libraries that Intel's OpenMP runtime links it with.
; CHECK: OpFunctionParameter %_ptr_Generic__struct
; CHECK-NOT: OpFunctionParameter %_ptr_Function
target triple = "spir64-unknown-unknown"

declare extern_weak spir_func double @__devicelib_cabs(ptr addrspace(4) byval({ double, double }))

define spir_kernel void @compute_magnitude(ptr addrspace(1) %data) {
  %generic = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %magnitude = call spir_func double @__devicelib_cabs(ptr addrspace(4) byval({ double, double }) %generic)
  store double %magnitude, ptr addrspace(1) %data
  ret void
}
