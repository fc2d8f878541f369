; Variables become phis, and a pointer in a variable resolves in the next round.
target triple = "spir64-unknown-unknown"

define i32 @loop(i32 %n) {
entry:
  %sum = alloca i32
  %pointer = alloca ptr addrspace(4)
  %generic = addrspacecast ptr %sum to ptr addrspace(4)
  store ptr addrspace(4) %generic, ptr %pointer
  store i32 1, ptr %sum
  br label %body
body:
  %address = load ptr addrspace(4), ptr %pointer
  %old = load i32, ptr addrspace(4) %address
  %new = mul i32 %old, 3
  store i32 %new, ptr addrspace(4) %address
  %more = icmp ult i32 %new, %n
  br i1 %more, label %body, label %end
end:
  %result = load i32, ptr %sum
  ret i32 %result
}

; Each iteration has a new variable, so the header needs no phi.
define i1 @scoped(i1 %a) {
entry:
  br label %header
header:
  %flag = alloca i1
  br i1 %a, label %then, label %latch
then:
  store i1 true, ptr %flag
  br label %latch
latch:
  %value = load i1, ptr %flag
  br i1 %value, label %end, label %header
end:
  ret i1 %value
}
