; ERROR: pointee type of parameter 1: expected a sized type, found %T
target triple = "spir64-unknown-unknown"

%T = type opaque
declare void @helper(ptr byval(%T))
