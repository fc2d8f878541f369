; The compare-exchange for an unordered store is monotonic.
target triple = "spir64"

define void @store_byte(ptr addrspace(1) %address, i8 %value) {
  store atomic i8 %value, ptr addrspace(1) %address unordered, align 4
  ret void
}
