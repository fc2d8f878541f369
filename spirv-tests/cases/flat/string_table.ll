; A constant whose address becomes generic moves to global memory.
; CHECK-NOT: UniformConstant
target triple = "spir64-unknown-unknown"

@text = private constant [3 x i8] c"hi\00"
@table = addrspace(1) constant [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr @text to ptr addrspace(4))]
