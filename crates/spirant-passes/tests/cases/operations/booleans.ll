; Arithmetic and ordering on i1 become logic, and an i1 in memory is a byte.
target triple = "spir64"

define void @compute(i1 %first, i1 %second, ptr %address) {
  %sum = add i1 %first, %second
  %is_less = icmp slt i1 %sum, %second
  store i1 %is_less, ptr %address
  ret void
}
