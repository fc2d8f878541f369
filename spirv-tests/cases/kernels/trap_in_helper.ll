; A trap two calls down ends its work-item and no other: neither caller goes on. `checked` is exported as declared.
; CHECK: OpDecorate .* LinkageAttributes "checked" Export
; GLOBAL: 4
; IN: 3 9 0 2
; OUT: 6 77 0 3 103 107 100 102
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %turns = getelementptr i32, ptr addrspace(1) %to, i64 4
  store i32 119, ptr addrspace(1) %to
  %count = load i32, ptr addrspace(1) %from
  %sum = call spir_func i32 @sum_up_to(i32 %count, ptr addrspace(1) %turns)
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

define internal spir_func i32 @sum_up_to(i32 %count, ptr addrspace(1) %turns) noinline {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = call spir_func i32 @checked(i32 %i)
  %mark = add i32 %i, 256
  store i32 %mark, ptr addrspace(1) %turns
  %more = add i32 %sum, %term
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %count
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  ret i32 %more
}

define spir_func i32 @checked(i32 %x) {
  %is.small = icmp ult i32 %x, 8
  br i1 %is.small, label %good, label %bad

bad:
  call spir_func void @panic()
  unreachable

good:
  ret i32 %x
}

; The intrinsic is not declared, which text allows.
define internal spir_func void @panic() noreturn {
  call void @llvm.trap()
  unreachable
}

declare spir_func i64 @_Z13get_global_idj(i32)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
