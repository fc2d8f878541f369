; A handle type is not a composite, and null is its only constant.
; ERROR: expected zeroinitializer or undef
; TEXT-ONLY: LLVM takes no handle for a pointer
target triple = "spir64"

@text = private constant [3 x i8] c"hi\00"
@event = addrspace(1) constant target("spirv.Event") addrspacecast (ptr @text to target("spirv.Event"))
