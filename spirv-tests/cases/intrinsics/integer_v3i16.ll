; The integer intrinsics on <3 x i16>.
; Each work-item reads one row of operands.
; GLOBAL: 8
; IN: 0 0 0 0 0 0
; IN: 8000 0 ffffffff ffff 10 0
; IN: 7fff 0 1 0 1 0
; IN: ffffffff ffff 8000 0 f 0
; IN: 6cb33 2 22882 2932 7fff0010 fffe
; IN: 6edb002a 1 8ed08000 0 48300001 cdd2
; IN: f0000 f 84170001 7fff 91ba 1
; IN: 954f000f cceb 10000f ffe7 f03cb 7fff
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 100010 10 100010 10 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: ffff 0 ffff8000 ffff ffffffff ffff 8000 0 ffff8000 ffff ffffffff ffff 18001 1 0 0 8000 0 100000 10 10000f 10 1 0
; OUT: 1 0 80 0 8000 0 70007 7 ffffffff ffff 1fff1fff 1fff ffffffff 1 1 ffffffff ffffffff ffffffff 8000 0 8000 0
; OUT: 7fff 0 1 0 7fff 0 1 0 7fff 0 8000 0 7ffe 0 7ffe 0 7fff 0 100001 10 100000 10 f 0 fffe 0 ff7f 0 fffe 0 fff8 0
; OUT: 8000 0 e000 0 1 0 0 1 0 0 7fff 0 fffe 0
; OUT: ffff 0 ffff8000 ffff ffffffff ffff 8000 0 ffff8000 ffff ffffffff ffff ffff7fff ffff ffff7fff ffff 10001 1 0 0 0
; OUT: 0 100010 10 ffffffff ffff ffffffff ffff ffffc000 ffff fff8fffc fff8 ffff 0 e000f000 e000 1 ffffffff ffffffff 1 1
; OUT: 1 ffff8000 ffff ffffffff ffff
; OUT: 62882 2932 2cb33 2 6cb33 2932 22882 2 8f3b5 2934 8f3b5 2934 4a2b1 d6d0 4a2b1 0 634cd 2 d0000 e 10000 1 20009 1
; OUT: 6000ccd3 4000 60033cb 200 1cb33 8a4c 305999 11 c2882 8 c0006510 4526 ffffffff 1 ffffffff 1 1 ffffffff 7fffcb33
; OUT: 7fff ffffcb33 8000
; OUT: 6edb002a 1 8ed08000 0 8ed08000 1 6edb002a 0 fdab802a 1 fdab802a 1 7fff7fff 1 0 1 6edb002a 1 1000a f 1 0 b0003 1
; OUT: db765400 8000 db6e2a00 100 6edb0055 4 76dc0154 8 8ed04000 4000 71da5000 2000 1 1 1 ffffffff ffffffff 1 6edb0054
; OUT: 4 6edb0054 4
; OUT: f0001 7fff 84170000 f 84170001 7fff f0000 f 84260001 7fff 84260001 800e 7bf8ffff 8010 0 0 f0000 f c0010 c 10 0
; OUT: 40000 4 f0000000 f000 f000000 f00 f0000 1e 7c0000 7b 84170000 bfff f0820000 efff ffffffff 1 ffffffff ffffffff
; OUT: ffffffff ffffffff f0000 1e f0000 1e
; OUT: 10000f ffe7 954f000f cceb 954f000f ffe7 10000f cceb 955f001e ccd2 955f001e ffff 953f0000 cd04 953f0000 0
; OUT: 6ab1000f 3315 c 0 0 0 90004 a f2a9f000 d733 4f950f00 ebcc 80087800 fff3 aa780078 675f 2a9e01e0 99d7 e002e001
; OUT: 7ffc 0 ffffffff ffffffff 0 1 ffffffff 80007800 8000 ffff7800 ffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [6 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [46 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <3 x i16>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %b = load <3 x i16>, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %c = load <3 x i16>, ptr addrspace(1) %c.at, align 4
  %r0 = call <3 x i16> @llvm.smax(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 0, <3 x i16> %r0)
  %r2 = call <3 x i16> @llvm.smin(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 2, <3 x i16> %r2)
  %r4 = call <3 x i16> @llvm.umax(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 4, <3 x i16> %r4)
  %r6 = call <3 x i16> @llvm.umin(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 6, <3 x i16> %r6)
  %r8 = call <3 x i16> @llvm.sadd.sat(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 8, <3 x i16> %r8)
  %r10 = call <3 x i16> @llvm.uadd.sat(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 10, <3 x i16> %r10)
  %r12 = call <3 x i16> @llvm.ssub.sat(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 12, <3 x i16> %r12)
  %r14 = call <3 x i16> @llvm.usub.sat(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 14, <3 x i16> %r14)
  %r16 = call <3 x i16> @llvm.abs(<3 x i16> %a, i1 false)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 16, <3 x i16> %r16)
  %r18 = call <3 x i16> @llvm.ctlz(<3 x i16> %a, i1 false)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 18, <3 x i16> %r18)
  %r20 = call <3 x i16> @llvm.cttz(<3 x i16> %a, i1 false)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 20, <3 x i16> %r20)
  %r22 = call <3 x i16> @llvm.ctpop(<3 x i16> %a)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 22, <3 x i16> %r22)
  %r24 = call <3 x i16> @llvm.bitreverse(<3 x i16> %a)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 24, <3 x i16> %r24)
  %r26 = call <3 x i16> @llvm.bswap(<3 x i16> %a)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 26, <3 x i16> %r26)
  %r28 = call <3 x i16> @llvm.fshl(<3 x i16> %a, <3 x i16> %b, <3 x i16> %c)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 28, <3 x i16> %r28)
  %r30 = call <3 x i16> @llvm.fshl(<3 x i16> %a, <3 x i16> %b, <3 x i16> splat (i16 19))
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 30, <3 x i16> %r30)
  %r32 = call <3 x i16> @llvm.fshr(<3 x i16> %a, <3 x i16> %b, <3 x i16> %c)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 32, <3 x i16> %r32)
  %r34 = call <3 x i16> @llvm.fshr(<3 x i16> %a, <3 x i16> %b, <3 x i16> splat (i16 19))
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 34, <3 x i16> %r34)
  %r36 = call <3 x i32> @llvm.scmp(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i32(ptr addrspace(1) %results, i64 36, <3 x i32> %r36)
  %r39 = call <3 x i32> @llvm.ucmp(<3 x i16> %a, <3 x i16> %b)
  call spir_func void @put.v3i32(ptr addrspace(1) %results, i64 39, <3 x i32> %r39)
  %n = urem <3 x i16> %c, splat (i16 16)
  %r42 = call <3 x i16> @llvm.sshl.sat(<3 x i16> %a, <3 x i16> %n)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 42, <3 x i16> %r42)
  %r44 = call <3 x i16> @llvm.ushl.sat(<3 x i16> %a, <3 x i16> %n)
  call spir_func void @put.v3i16(ptr addrspace(1) %results, i64 44, <3 x i16> %r44)
  ret void
}

define internal spir_func void @put.v3i16(ptr addrspace(1) %results, i64 %index, <3 x i16> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <3 x i16> %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.v3i32(ptr addrspace(1) %results, i64 %index, <3 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <3 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
