; System scope becomes Device, `seq_cst` acquires and releases, and a single-thread fence disappears.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

declare void @_Z7barrierj(i32)

define i32 @synchronize(ptr addrspace(1) %counter) {
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("workgroup") monotonic
  store atomic i32 %old, ptr addrspace(1) %counter release, align 4
  fence syncscope("singlethread") seq_cst
  call void @_Z7barrierj(i32 2)
  %new = load atomic i32, ptr addrspace(1) %counter seq_cst, align 4
  ret i32 %new
}
