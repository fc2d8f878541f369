; Where atomicrmw fadd is legal, fsub adds the negated operand.
; ENABLE: atomic_float_add
target triple = "spir64"

define float @subtract_atomically(ptr addrspace(1) %address, float %value) {
  %old = atomicrmw fsub ptr addrspace(1) %address, float %value monotonic
  ret float %old
}
