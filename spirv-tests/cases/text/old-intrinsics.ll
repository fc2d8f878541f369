; Intrinsics in the forms that older versions wrote.
; IN: 00000010 00000002 00000003 00000004
; OUT: 00000010 00000007 00000003 00000007 00000021 0000001b
target triple = "spir64-unknown-unknown"

declare <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1), i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p1(<4 x i32>, ptr addrspace(1), i32, <4 x i1>)
declare i32 @llvm.experimental.vector.reduce.add.v4i32(<4 x i32>)
declare i32 @llvm.ctlz.i32(i32)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  %v = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %in, i32 4, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i32> splat (i32 7))
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %v, ptr addrspace(1) %out, i32 4, <4 x i1> splat (i1 true))
  %sum = call i32 @llvm.experimental.vector.reduce.add.v4i32(<4 x i32> %v)
  store i32 %sum, ptr %slot
  %kept = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  %fifth = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %kept, ptr addrspace(1) %fifth
  %first = extractelement <4 x i32> %v, i32 0
  %zeros = call i32 @llvm.ctlz.i32(i32 %first)
  %sixth = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %zeros, ptr addrspace(1) %sixth
  ret void
}
