; ERROR: variable: expected a sized type, found %T
target triple = "spir64-unknown-unknown"

%T = type opaque
@x = addrspace(1) global %T undef
