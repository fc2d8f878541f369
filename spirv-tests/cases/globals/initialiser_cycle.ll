; ERROR: cyclic initializer reference through @list
target triple = "spirv64-unknown-unknown"

@list = addrspace(1) global ptr addrspace(1) @list
