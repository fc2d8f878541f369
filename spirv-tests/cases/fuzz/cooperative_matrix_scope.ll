; ERROR: expected the scope Workgroup or Subgroup, found 128
target triple = "spir64"

define void @accept_matrix(target("spirv.CooperativeMatrixKHR", float, 128, 16, 2, 1) %matrix) {
  ret void
}
