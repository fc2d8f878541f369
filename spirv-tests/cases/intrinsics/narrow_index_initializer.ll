; An initializer cannot express an offset that wraps at a narrow index width.
; ERROR: may wrap at the layout's index width
target triple = "spir64"

target datalayout = "e-i64:64-p1:64:64:64:32"
@address = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) inttoptr (i64 8589934591 to ptr addrspace(1)), i64 5)
