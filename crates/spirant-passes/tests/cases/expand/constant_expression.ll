; A constant expression is computed once, in the entry block, for all its uses.
target triple = "spir64"

@table = addrspace(1) global [4 x i32] zeroinitializer

define i32 @load_twice(i1 %condition) {
  br i1 %condition, label %then, label %else
then:
  %first = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 2)
  ret i32 %first
else:
  %second = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 2)
  ret i32 %second
}
