; Scoped atomics and fences. Before clang 23, `atomicrmw seq_cst` is CUDA's relaxed atomic at device scope (1).
; LLVM: 19
; CHECK: OpAtomicISub %uint %\w+ %uint_1 %uint_(0|512|768) %
; GLOBAL: 8
; LOCAL: 8
; OUT: 00000010 00000002 00000009 41000000 fffffff8
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %p1 = getelementptr i32, ptr %out, i64 1
  %p2 = getelementptr i32, ptr %out, i64 2
  %p3 = getelementptr i32, ptr %out, i64 3
  %p4 = getelementptr i32, ptr %out, i64 4
  call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %out, i32 2)
  call i32 @llvm.nvvm.atomic.load.inc.32.p0(ptr %p1, i32 2)
  call void @llvm.nvvm.membar.gl()
  call i32 @llvm.nvvm.atomic.cas.gen.i.sys.i32.p0(ptr %p2, i32 0, i32 9)
  call float @llvm.nvvm.atomic.add.gen.f.cta.f32.p0(ptr %p3, float 1.0)
  atomicrmw sub ptr %p4, i32 1 seq_cst
  ret void
}

declare i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr, i32)
declare i32 @llvm.nvvm.atomic.load.inc.32.p0(ptr, i32)
declare i32 @llvm.nvvm.atomic.cas.gen.i.sys.i32.p0(ptr, i32, i32)
declare float @llvm.nvvm.atomic.add.gen.f.cta.f32.p0(ptr, float)
declare void @llvm.nvvm.membar.gl()

!llvm.ident = !{!0}
!0 = !{!"clang version 19.1.7"}
