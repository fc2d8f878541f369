; An expansion that splits a block redirects the phis of its successors.
target triple = "spir64"

define float @add_atomically(i1 %condition, ptr addrspace(1) %address) {
entry:
  br i1 %condition, label %update, label %exit
update:
  %old = atomicrmw fadd ptr addrspace(1) %address, float 1.0 monotonic
  br label %exit
exit:
  %result = phi float [ 0.0, %entry ], [ %old, %update ]
  ret float %result
}
