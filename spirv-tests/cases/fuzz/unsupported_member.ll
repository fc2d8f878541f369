; A struct member of an unsupported type is rejected.
; ERROR: blockaddress has no SPIR-V equivalent
target triple = "spir64"

define { ptr, i32 } @f() {
  br label %next
next:
  ret { ptr, i32 } { ptr blockaddress(@f, %next), i32 1 }
}
