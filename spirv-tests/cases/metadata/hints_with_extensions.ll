; Cache controls and alias scopes, where they are allowed
; FLAGS: --spirv-ext=+SPV_INTEL_cache_controls,+SPV_INTEL_memory_access_aliasing
; CHECK: CacheControlLoadINTEL 0 Cached
; CHECK: OpAliasScopeListDeclINTEL
; CHECK: OpLoad .*AliasScopeINTEL
; CHECK: OpStore .*NoAliasINTEL
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(1) %p, !alias.scope !0, !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 0, i32 1, i32 0}}
  store i32 %x, ptr addrspace(1) %q, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
