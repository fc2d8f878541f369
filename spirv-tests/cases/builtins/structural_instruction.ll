; A call cannot end a block.
; ERROR: the name does not map to a supported opcode
target triple = "spir64-unknown-unknown"

define void @f() {
  call void @__spirv_Return()
  ret void
}

declare void @__spirv_Return()
