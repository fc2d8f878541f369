target triple = "spir64-unknown-unknown"
%pair = type { i32, i32 }
@table = internal addrspace(2) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@counter = internal addrspace(1) global i32 5
@scratch = internal addrspace(3) global [2 x i32] poison

define internal i32 @double(i32 %x) {
  %result = shl i32 %x, 1
  ret i32 %result
}

define i32 @look_up(ptr byval(%pair) %indices, ptr %function) {
  store ptr @double, ptr %function
  %index = load i32, ptr %indices
  store i32 0, ptr %indices
  %element = getelementptr i32, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 4), i32 %index
  %value = load i32, ptr addrspace(2) %element
  store i32 %value, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @scratch, i64 4)
  %copy = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @scratch, i64 4)
  %count = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  %sum = add i32 %copy, %count
  ret i32 %sum
}
