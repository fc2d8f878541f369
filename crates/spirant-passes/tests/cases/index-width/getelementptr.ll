; Only a getelementptr that is not inbounds, in an address space with a narrow index, can wrap.
target triple = "spir64"

target datalayout = "e-i64:64-p1:64:64:64:32"
define ptr addrspace(1) @advance(ptr addrspace(1) %base, ptr %private, i64 %index) {
  %unchanged = getelementptr i32, ptr %private, i64 %index
  %inside = getelementptr inbounds i32, ptr addrspace(1) %base, i64 %index
  %wrapping = getelementptr i32, ptr addrspace(1) %inside, i64 %index
  ret ptr addrspace(1) %wrapping
}
