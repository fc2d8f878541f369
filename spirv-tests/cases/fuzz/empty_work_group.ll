; ERROR: work-group size [4, 0, 1]: expected from 1 to
target triple = "spir64"

define spir_kernel void @k() !reqd_work_group_size !{i32 4, i32 0, i32 1} {
  ret void
}
