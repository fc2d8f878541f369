; String literals in global memory are copied to constant memory, also when a phi or a select chooses among them.
; CHECK-NOT: OpExtension
; IN: 00000007
; PRINTS: 7 tag
; PRINTS: odd other
target triple = "spir64-unknown-unknown"

@format = private addrspace(1) constant [7 x i8] c"%d %s\0A\00"
@odd = private addrspace(1) constant [8 x i8] c"odd %s\0A\00"
@even = private addrspace(1) constant [9 x i8] c"even %s\0A\00"
@tag = private addrspace(1) constant [4 x i8] c"tag\00"
@other = private addrspace(1) constant [6 x i8] c"other\00"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %value = load i32, ptr addrspace(1) %in
  call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @format to ptr addrspace(4)), i32 %value, ptr addrspace(1) @tag)
  %is_odd = trunc i32 %value to i1
  br i1 %is_odd, label %odd, label %print
odd:
  br label %print
print:
  %chosen = phi ptr addrspace(1) [ @even, %entry ], [ @odd, %odd ]
  %generic = addrspacecast ptr addrspace(1) %chosen to ptr addrspace(4)
  %string = select i1 %is_odd, ptr addrspace(1) @other, ptr addrspace(1) @tag
  call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %generic, ptr addrspace(1) %string)
  ret void
}

declare spir_func i32 @printf(ptr addrspace(4), ...)
