; Shuffles stay within their segment. The rows are threads 0, 7, 9, 31, 32, 45 and 63.
; GLOBAL: 64
; LOCAL: 64
; CHECK: OpExecutionMode .* SubgroupSize 32
; BROKEN-ON: lavapipe it has no subgroups of 32
; WORDS: 128
; OUT: 00000000 00000003 00000001 00000000 00000005 00000000
; OUT: 00000005 0000000a 00000007 00000007 00000005 00000000
; OUT: 00000009 0000000c 0000000a 00000001 00000005 00000001
; OUT: 0000001d 0000001f 0000001f 00000017 00000015 00000001
; OUT: 00000020 00000023 00000021 00000020 00000025 00000000
; OUT: 0000002b 00000030 0000002e 00000025 00000025 00000001
; OUT: 0000003d 0000003f 0000003f 00000037 00000035 00000001
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %up = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 -1, i32 %thread, i32 2, i32 6144)
  %down = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %thread, i32 3, i32 31)
  %down8 = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %thread, i32 1, i32 6175)
  %xor = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %thread, i32 8, i32 6175)
  %index = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %thread, i32 21, i32 4127)
  %pair = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 -1, i32 %thread, i32 8, i32 0)
  %is_valid = extractvalue { i32, i1 } %pair, 1
  %valid = zext i1 %is_valid to i32
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  switch i32 %thread, label %exit [
    i32 0, label %thread0
    i32 7, label %thread7
    i32 9, label %thread9
    i32 31, label %thread31
    i32 32, label %thread32
    i32 45, label %thread45
    i32 63, label %thread63
  ]
thread0:
  br label %write
thread7:
  br label %write
thread9:
  br label %write
thread31:
  br label %write
thread32:
  br label %write
thread45:
  br label %write
thread63:
  br label %write
write:
  %row = phi i32 [ 0, %thread0 ], [ 1, %thread7 ], [ 2, %thread9 ], [ 3, %thread31 ], [ 4, %thread32 ], [ 5, %thread45 ], [ 6, %thread63 ]
  %p0 = getelementptr [6 x i32], ptr %out, i32 %row, i32 0
  store i32 %up, ptr %p0
  %p1 = getelementptr [6 x i32], ptr %out, i32 %row, i32 1
  store i32 %down, ptr %p1
  %p2 = getelementptr [6 x i32], ptr %out, i32 %row, i32 2
  store i32 %down8, ptr %p2
  %p3 = getelementptr [6 x i32], ptr %out, i32 %row, i32 3
  store i32 %xor, ptr %p3
  %p4 = getelementptr [6 x i32], ptr %out, i32 %row, i32 4
  store i32 %index, ptr %p4
  %p5 = getelementptr [6 x i32], ptr %out, i32 %row, i32 5
  store i32 %valid, ptr %p5
  br label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.shfl.sync.up.i32(i32, i32, i32, i32)
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)
declare { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32, i32, i32, i32)
declare void @llvm.nvvm.bar.warp.sync(i32)
