; Forward references, arbitrary line breaks, and no data layout.
; CHECK: OpName %\S+ "größe \{of\} \\"it\\";"
; IN: 00000004
; OUT: 0000000a 00000007 00000009
target triple = "spir64-unknown-unknown"
%outer = type { i8, %inner }
%inner = type { [2 x i32] }
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1)) #7 !reqd_work_group_size !{i32 1, i32 1, i32 1} {
  %n = load i32, ptr addrspace(1) %0 br label %"loop head"
done: store i32 %sum.next,
    ptr addrspace(1) %out
  %10 = getelementptr %outer, ptr addrspace(1) @table, i32 0, i32 1, i32 0, i32 1 /* a comment with } and " */
  load i32, ptr addrspace(1) %10 ; and another: } "
  %20 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %11, ptr addrspace(1) %20
  %larger = call spir_func i32 @"gr\C3\B6ße {of} \22it\22;"(<2x i32> <i32 9, i32 -3>) nounwind "key"="value"
  br label %"the end"
"loop head":
  %i = phi i32 [ %n, %1 ], [ %i.next, %"loop head" ] %sum = phi i32 [0,%1],[%sum.next,%"loop head"]
  %sum.next = add i32 %sum, %i
  %i.next = add i32 %i, u0xFFFFFFFF
  %more = icmp ne i32 %i.next, 0
  br i1 %more, label %"loop head", label %done, !llvm.loop !900
"the end":
  %last = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %larger, ptr addrspace(1) %last
  ret void }
define spir_func i32 @"größe {of} \22it\22;"(<2 x i32> %v) { %a = extractelement <2 x i32> %v, i32 0
  %b = extractelement <2 x i32> %v, i32 1 %r = call i32 @llvm.smax.i32(i32 %a, i32 %b) ret i32 %r }
!900 = distinct !{!900}
attributes #7 = { nounwind }
@table = internal addrspace(1) constant { i8, { [2 x i32] } } { i8 1, { [2 x i32] } { [2 x i32] [i32 6, i32 7] } }
