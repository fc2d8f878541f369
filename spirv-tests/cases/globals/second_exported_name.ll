; A library must not lose an export
; ERROR: alias @other must be internal
target triple = "spirv64-unknown-unknown"

@data = addrspace(1) global i32 0
@other = alias i32, ptr addrspace(1) @data
