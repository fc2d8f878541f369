; ERROR: linkage of a declaration: expected `external` or `extern_weak`, found `internal`
target triple = "spir64-unknown-unknown"

declare internal void @helper()
