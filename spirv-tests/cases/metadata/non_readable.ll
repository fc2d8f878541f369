; NonReadable is invalid in a kernel, and is only a promise, so it is dropped.
; CHECK-NOT: NonReadable
target triple = "spir64-unknown-unknown"

@variable = addrspace(1) global i32 0, !spirv.Decorations !0

!0 = !{!1}
!1 = !{i32 25}
