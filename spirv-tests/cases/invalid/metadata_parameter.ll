; ERROR: parameter 1: expected a number, pointer, vector, array or struct, found metadata
target triple = "spir64-unknown-unknown"

declare void @helper(metadata)
