; Hints change no value and need no extension.
; IN: 80000000
; OUT: 80000000 ffffffff 0 1
; CHECK-NOT: OpExtension
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.prefetch(ptr addrspace(1) %in, i32 0, i32 3, i32 1)
  %region = call ptr @llvm.invariant.start(i64 4, ptr addrspace(1) %in)
  %same = call ptr addrspace(1) @llvm.launder.invariant.group(ptr addrspace(1) %in)
  %x = load float, ptr addrspace(1) %same
  call void @llvm.invariant.end(ptr %region, i64 4, ptr addrspace(1) %in)
  %fenced = call float @llvm.arithmetic.fence(float %x)
  %bits = bitcast float %fenced to i32
  %expected = call i32 @llvm.expect(i32 %bits, i32 7)
  %is.set = icmp ne i32 %expected, 0
  call void @llvm.assume(i1 %is.set)
  call void @llvm.sideeffect()
  call void @llvm.donothing()
  call void @llvm.lifetime.end(ptr %slot)
  %size = call i32 @llvm.objectsize(ptr addrspace(1) %in, i1 false, i1 false, i1 false)
  %varies = call i1 @llvm.is.constant(i32 %bits)
  %fixed = call i1 @llvm.is.constant(i32 3)

  store i32 %expected, ptr addrspace(1) %out
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %size, ptr addrspace(1) %out.1
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i1 %varies, ptr addrspace(1) %out.2
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i1 %fixed, ptr addrspace(1) %out.3
  ret void
}
