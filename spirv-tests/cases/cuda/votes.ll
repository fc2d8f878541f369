; The halves of a warp vote together, each with its own mask. The rows are threads 0, 7, 9, 31, 32, 45 and 63.
; GLOBAL: 64
; LOCAL: 64
; CHECK: OpExecutionMode .* SubgroupSize 32
; BROKEN-ON: lavapipe it has no subgroups of 32
; WORDS: 128
; OUT: 0000ffff 00000001 00000001 00000001 00009249 0000ffff 00000078 0000001f ffffffff
; OUT: 0000ffff 00000001 00000001 00000001 00002492 0000ffff 00000078 0000001f ffffffff
; OUT: 0000ffff 00000001 00000001 00000001 00009249 0000ffff 00000078 0000001f ffffffff
; OUT: ffff0000 00000001 00000001 00000001 92490000 ffff0000 00000178 0000001f ffffffff
; OUT: 000000ff 00000000 00000001 00000000 00009249 0000ffff 00000278 0000003f ffffffff
; OUT: 000000ff 00000000 00000001 00000000 00002492 0000ffff 00000278 0000003f ffffffff
; OUT: 00000000 00000000 00000000 00000001 92490000 ffff0000 00000378 0000003f ffffffff
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %half = and i32 %thread, 16
  %mask = shl i32 65535, %half
  %is_low = icmp ult i32 %thread, 40
  %third = urem i32 %thread, 3
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %is_low)
  %is_all = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %is_low)
  %is_any = call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %is_low)
  %is_uniform = call i1 @llvm.nvvm.vote.uni.sync(i32 %mask, i1 %is_low)
  %all = zext i1 %is_all to i32
  %any = zext i1 %is_any to i32
  %uniform = zext i1 %is_uniform to i32
  %peers = call i32 @llvm.nvvm.match.any.sync.i32(i32 %mask, i32 %third)
  %pair = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 %mask, i32 %all)
  %equal = extractvalue { i32, i1 } %pair, 0
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %thread, i32 %mask)
  %maximum = call i32 @llvm.nvvm.redux.sync.max(i32 %thread, i32 -1)
  %active = call i32 @llvm.nvvm.activemask()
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
  %p0 = getelementptr [9 x i32], ptr %out, i32 %row, i32 0
  store i32 %ballot, ptr %p0
  %p1 = getelementptr [9 x i32], ptr %out, i32 %row, i32 1
  store i32 %all, ptr %p1
  %p2 = getelementptr [9 x i32], ptr %out, i32 %row, i32 2
  store i32 %any, ptr %p2
  %p3 = getelementptr [9 x i32], ptr %out, i32 %row, i32 3
  store i32 %uniform, ptr %p3
  %p4 = getelementptr [9 x i32], ptr %out, i32 %row, i32 4
  store i32 %peers, ptr %p4
  %p5 = getelementptr [9 x i32], ptr %out, i32 %row, i32 5
  store i32 %equal, ptr %p5
  %p6 = getelementptr [9 x i32], ptr %out, i32 %row, i32 6
  store i32 %sum, ptr %p6
  %p7 = getelementptr [9 x i32], ptr %out, i32 %row, i32 7
  store i32 %maximum, ptr %p7
  %p8 = getelementptr [9 x i32], ptr %out, i32 %row, i32 8
  store i32 %active, ptr %p8
  br label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
declare i1 @llvm.nvvm.vote.all.sync(i32, i1)
declare i1 @llvm.nvvm.vote.any.sync(i32, i1)
declare i1 @llvm.nvvm.vote.uni.sync(i32, i1)
declare i32 @llvm.nvvm.match.any.sync.i32(i32, i32)
declare { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32, i32)
declare i32 @llvm.nvvm.redux.sync.add(i32, i32)
declare i32 @llvm.nvvm.redux.sync.max(i32, i32)
declare i32 @llvm.nvvm.activemask()
