; Lane numbers and reducing barriers need no subgroup. The rows are threads 0, 7, 9, 31, 32, 45 and 63.
; GLOBAL: 64
; LOCAL: 64
; TEXT-ONLY: llvm-as upgrades the old barriers to other instructions
; CHECK-NOT: SubgroupSize
; WORDS: 128
; OUT: 00000000 00000000 fffffffe 00000030 00000001 00000000
; OUT: 00000007 0000007f ffffff00 00000030 00000001 00000000
; OUT: 00000009 000001ff fffffc00 00000030 00000001 00000000
; OUT: 0000001f 7fffffff 00000000 00000030 00000001 00000000
; OUT: 00000000 00000000 fffffffe 00000030 00000001 00000000
; OUT: 0000000d 00001fff ffffc000 00000030 00000001 00000000
; OUT: 0000001f 7fffffff 00000000 00000030 00000001 00000000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %below = call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
  %above = call i32 asm "mov.u32 $0, %lanemask_gt;", "=r"()
  %low_bits = and i32 %thread, 3
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %low_bits)
  %is_last = icmp eq i32 %thread, 63
  %is_any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %is_last)
  %any = zext i1 %is_any to i32
  %all = call i32 @llvm.nvvm.barrier0.and(i32 %thread)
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
  store i32 %lane, ptr %p0
  %p1 = getelementptr [6 x i32], ptr %out, i32 %row, i32 1
  store i32 %below, ptr %p1
  %p2 = getelementptr [6 x i32], ptr %out, i32 %row, i32 2
  store i32 %above, ptr %p2
  %p3 = getelementptr [6 x i32], ptr %out, i32 %row, i32 3
  store i32 %count, ptr %p3
  %p4 = getelementptr [6 x i32], ptr %out, i32 %row, i32 4
  store i32 %any, ptr %p4
  %p5 = getelementptr [6 x i32], ptr %out, i32 %row, i32 5
  store i32 %all, ptr %p5
  br label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
declare i32 @llvm.nvvm.barrier0.popc(i32)
declare i32 @llvm.nvvm.barrier0.and(i32)
declare i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32, i1)
