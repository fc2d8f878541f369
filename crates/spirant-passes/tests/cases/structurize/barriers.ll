; A barrier is outside every loop that work-items may leave in different iterations before they reach it.
target triple = "spir64-unknown-unknown"
declare void @_Z7barrierj(i32)

define void @shared_header(i1 %divergent, i1 %uniform) {
entry:
  br label %header
header:
  br i1 %divergent, label %header, label %barrier
barrier:
  call void @_Z7barrierj(i32 1)
  br i1 %uniform, label %header, label %end
end:
  ret void
}

define void @barrier_before_break(i1 %uniform, i1 %divergent) {
entry:
  br label %header
header:
  br i1 %uniform, label %end, label %latch
latch:
  br i1 %divergent, label %barrier, label %header
barrier:
  call void @_Z7barrierj(i32 1)
  br label %end
end:
  ret void
}
