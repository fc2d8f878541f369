; The work-item that traps stops, and the test that guards the trap survives the driver's optimizer.
; GLOBAL: 3
; IN: 1 0 1
; OUT: 2 1 2
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %x = load i32, ptr addrspace(1) %from
  store i32 1, ptr addrspace(1) %to
  %is.bad = icmp eq i32 %x, 0
  br i1 %is.bad, label %bad, label %good

bad:
  call void @llvm.trap()
  unreachable

good:
  call void @llvm.debugtrap()
  %y = call spir_func i32 @checked_increment(i32 %x)
  store i32 %y, ptr addrspace(1) %to
  ret void
}

define internal spir_func i32 @checked_increment(i32 %x) {
  %is.last = icmp eq i32 %x, -1
  br i1 %is.last, label %bad, label %good

bad:
  call void @llvm.ubsantrap(i8 0)
  unreachable

good:
  %y = add i32 %x, 1
  ret i32 %y
}

declare spir_func i64 @_Z13get_global_idj(i32)
