; Constant memory cannot be written.
; ERROR: argument 1: expected a pointer to writable memory, found ptr addrspace(2)
target triple = "spir64-unknown-unknown"

define void @f(ptr addrspace(2) %p) {
  %y = call i32 @_Z10atomic_incPU3AS2Vi(ptr addrspace(2) %p)
  ret void
}

declare i32 @_Z10atomic_incPU3AS2Vi(ptr addrspace(2))
