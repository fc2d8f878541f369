; ERROR: cyclic constant or alias definition
target triple = "spir64-unknown-unknown"

@a = alias i32, ptr addrspace(1) @b
@b = alias i32, ptr addrspace(1) @a
