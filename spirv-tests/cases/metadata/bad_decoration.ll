; Alignment takes one operand
; ERROR: Decoration Alignment: expected the operands (LiteralInteger)
target triple = "spirv64-unknown-unknown"

@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 44}}
