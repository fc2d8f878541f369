; Only an operand that may be undefined goes through volatile memory.
target triple = "spir64-unknown-unknown"

define i32 @freeze_operands(i32 %number, i1 %condition) {
  %frozen = freeze i32 %number
  %masked = and i32 %frozen, 7
  %defined = freeze i32 %masked
  %zero = freeze i32 poison
  %choice = freeze i1 %condition
  %result = select i1 %choice, i32 %defined, i32 %zero
  ret i32 %result
}
