; The integer intrinsics on i64.
; Each work-item reads one row of operands.
; GLOBAL: 8
; IN: 0 0 0 0 0 0
; IN: 0 80000000 ffffffff ffffffff 40 0
; IN: ffffffff 7fffffff 1 0 1 0
; IN: ffffffff ffffffff 0 80000000 3f 0
; IN: 318d7a9 0 3f4c925f ffffffff 148a20f8 8590fed8
; IN: 9850f29e 787a5c55 4e0356c1 e11bb315 58259d57 167d168c
; IN: dbf2c0ad 71229bd3 4f77d4e0 f1ffc250 1 0
; IN: acc87835 1534a7d5 1ef2a150 4a187cf6 ffffff1d ffffffff
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 40 0 40 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: ffffffff ffffffff 0 80000000 ffffffff ffffffff 0 80000000 0 80000000 ffffffff ffffffff 1 80000000 0 0 0 80000000
; OUT: 0 0 3f 0 1 0 1 0 80 0 0 80000000 7 0 ffffffff ffffffff ffffffff 1fffffff ffffffff ffffffff ffffffff 7fffffff 1
; OUT: ffffffff 7fffffff 1 1 80000000 0 1 80000000 1 0 80000000 1 0 80000000 1 0 80000000 0 80000000 0 80000000
; OUT: 80000000 0 80000000 ffffffff 80000000 0 ffffffff ffffffff 0 40000000 0 0 ffffffff 7fffffff 80000000 0
; OUT: ffffffff 7fffffff 1 0 ffffffff 7fffffff 1 0 ffffffff 7fffffff 0 80000000 fffffffe 7fffffff fffffffe 7fffffff
; OUT: ffffffff 7fffffff 1 0 0 0 3f 0 fffffffe ffffffff ffffff7f ffffffff fffffffe ffffffff fffffff8 ffffffff 0
; OUT: 80000000 0 e0000000 1 1 0 80000000 1 0 80000000 0 fffffffe 7fffffff 0 fffffffe 7fffffff 0 ffffffff 7fffffff 0
; OUT: ffffffff 7fffffff 0 ffffffff 7fffffff fffffffe ffffffff ffffffff 7fffffff 7fffffff 0 7fffffff 0 7fffffff 0
; OUT: 7fffffff 0 0 3fffffff 0 3fffffff ffffffff 7fffffff ffffffff ffffffff
; OUT: ffffffff ffffffff 0 80000000 ffffffff ffffffff 0 80000000 0 80000000 ffffffff ffffffff ffffffff 7fffffff
; OUT: ffffffff 7fffffff 1 0 0 0 0 0 40 0 ffffffff ffffffff ffffffff ffffffff 0 c0000000 fffffffc ffffffff ffffffff
; OUT: ffffffff 0 f0000000 1 1 ffffffff 7fffffff 1 ffffffff 7fffffff 1 ffffffff 7fffffff 0 ffffffff 7fffffff 0 0
; OUT: 80000000 1 0 80000000 1 0 80000000 ffffffff ffffffff 0 80000000 80000000 0 80000000 ffffffff 80000000 0 ffffffff
; OUT: ffffffff 0 0 0 0 0 0 ffffffff 1
; OUT: 318d7a9 0 3f4c925f ffffffff 3f4c925f ffffffff 318d7a9 0 42656a08 ffffffff 42656a08 ffffffff c3cc454a 0 0 0
; OUT: 318d7a9 0 26 0 0 0 e 0 0 95eb18c0 0 a9d71803 ff3f4c92 a9ffffff 18c6bd4f 0 18d7a9ff 3 e7e9924b 3fffffff 1
; OUT: ffffffff 42656a08 ffffffff 0 42656a08 ffffffff 0 c3cc454a 0 0 c3cc454a 0 1 ee6269b7 fdab328e 0 ee6269b7 fdab328e
; OUT: 1 ffffffff 7fffffff ffffffff ffffffff 9f9949c7 14b8558 fdab328e ffffffff fdab328e 318d7a8 fdab328e ffffffff
; OUT: fdab328e 318d7a8 0 0 0 0 fbe2b8c3 ffffffff 0 0
; OUT: 9850f29e 787a5c55 4e0356c1 e11bb315 4e0356c1 e11bb315 9850f29e 787a5c55 e654495f 59960f6a ffffffff ffffffff
; OUT: ffffffff 7fffffff 0 0 9850f29e 787a5c55 1 0 1 0 20 0 aa3a5e1e 794f0a19 555c7a78 9ef25098 4f708dd9 2acc2879
; OUT: c28794f7 c3d2e2ac 37662a9c a1e53dc2 a9c06ad8 dc237662 1 ffffffff e654495f 59960f6a 0 e654495f 59960f6a 1
; OUT: 4a4d9bdd 975ea940 1 4a4d9bdd 975ea940 1 261fd1e a5a03188 1 261fd1e a5a03188 1 ffffffff 7fffffff ffffffff
; OUT: ffffffff 56163e1e 362fc3d4 a5a03188 f4e58a13 a5a03188 8d367cb1 0 80000000 ffffffff ffffffff fffffffe ffffffff 0
; OUT: 0 1999b124 fffffffc 8902e2a0 0
; OUT: dbf2c0ad 71229bd3 4f77d4e0 f1ffc250 4f77d4e0 f1ffc250 dbf2c0ad 71229bd3 2b6a958d 63225e24 ffffffff ffffffff
; OUT: 8c7aebcd 7f22d983 0 0 dbf2c0ad 71229bd3 1 0 0 0 22 0 cbd9448e b5034fdb d39b2271 adc0f2db b7e5815b e24537a7
; OUT: df96056f 8914de9e 27bbea70 f8ffe128 9eefa9c be3ff84a 1 ffffffff 2b6a958d 63225e24 0 2b6a958d 63225e24 1 8c7aebcd
; OUT: 7f22d983 0 8c7aebcd 7f22d983 1 6f62db60 f2e142e2 1 6f62db60 f2e142e2 1 ffffffff 7fffffff b7e5815a e24537a7
; OUT: 508ecc60 59277150 f2e142e2 862abfa6 f2e142e2 621d8053 0 80000000 ffffffff ffffffff fffffffb ffffffff 0 0
; OUT: eb619dd3 fffffff7 77ae402c 0
; OUT: 1ef2a150 4a187cf6 acc87835 1534a7d5 1ef2a150 4a187cf6 acc87835 1534a7d5 cbbb1985 5f4d24cb cbbb1985 5f4d24cb
; OUT: 8dd5d6e5 cb1c2adf 0 0 acc87835 1534a7d5 3 0 0 0 1f 0 abe52ca8 ac1e1335 d5a73415 3578c8ac a9430f9e b5990f06
; OUT: 6643c1aa a9a53ead 50c3e7b0 6643c1aa c3de542a a9430f9e ffffffff ffffffff cbbb1985 5f4d24cb 0 cbbb1985 5f4d24cb 0
; OUT: 8dd5d6e5 cb1c2adf 0 8dd5d6e5 cb1c2adf 1 ea58e590 2a13d6f5 1 ea58e590 2a13d6f5 1 ffffffff 7fffffff ffffffff
; OUT: ffffffff 21a79b10 ed275f86 2a13d6f5 646f315e 2a13d6f5 646f315e ffffffff 7fffffff ffffffff ffffffff 0 0 0 0
; OUT: 4943f80a 0 4943f80a 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [6 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [78 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i64, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %b = load i64, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %c = load i64, ptr addrspace(1) %c.at, align 4
  %r0 = call i64 @llvm.smax(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 0, i64 %r0)
  %r2 = call i64 @llvm.smin(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 2, i64 %r2)
  %r4 = call i64 @llvm.umax(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 4, i64 %r4)
  %r6 = call i64 @llvm.umin(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 6, i64 %r6)
  %r8 = call i64 @llvm.sadd.sat(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 8, i64 %r8)
  %r10 = call i64 @llvm.uadd.sat(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 10, i64 %r10)
  %r12 = call i64 @llvm.ssub.sat(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 12, i64 %r12)
  %r14 = call i64 @llvm.usub.sat(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 14, i64 %r14)
  %r16 = call i64 @llvm.abs(i64 %a, i1 false)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 16, i64 %r16)
  %r18 = call i64 @llvm.ctlz(i64 %a, i1 false)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 18, i64 %r18)
  %r20 = call i64 @llvm.cttz(i64 %a, i1 false)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 20, i64 %r20)
  %r22 = call i64 @llvm.ctpop(i64 %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 22, i64 %r22)
  %r24 = call i64 @llvm.bitreverse(i64 %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 24, i64 %r24)
  %r26 = call i64 @llvm.bswap(i64 %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 26, i64 %r26)
  %r28 = call i64 @llvm.fshl(i64 %a, i64 %b, i64 %c)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 28, i64 %r28)
  %r30 = call i64 @llvm.fshl(i64 %a, i64 %b, i64 67)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 30, i64 %r30)
  %r32 = call i64 @llvm.fshr(i64 %a, i64 %b, i64 %c)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 32, i64 %r32)
  %r34 = call i64 @llvm.fshr(i64 %a, i64 %b, i64 67)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 34, i64 %r34)
  %r36 = call i32 @llvm.scmp(i64 %a, i64 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 36, i32 %r36)
  %r37 = call i32 @llvm.ucmp(i64 %a, i64 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 37, i32 %r37)
  %r38 = call {i64, i1} @llvm.sadd.with.overflow(i64 %a, i64 %b)
  %r38.0 = extractvalue {i64, i1} %r38, 0
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 38, i64 %r38.0)
  %r38.1 = extractvalue {i64, i1} %r38, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 40, i1 %r38.1)
  %r41 = call {i64, i1} @llvm.uadd.with.overflow(i64 %a, i64 %b)
  %r41.0 = extractvalue {i64, i1} %r41, 0
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 41, i64 %r41.0)
  %r41.1 = extractvalue {i64, i1} %r41, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 43, i1 %r41.1)
  %r44 = call {i64, i1} @llvm.ssub.with.overflow(i64 %a, i64 %b)
  %r44.0 = extractvalue {i64, i1} %r44, 0
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 44, i64 %r44.0)
  %r44.1 = extractvalue {i64, i1} %r44, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 46, i1 %r44.1)
  %r47 = call {i64, i1} @llvm.usub.with.overflow(i64 %a, i64 %b)
  %r47.0 = extractvalue {i64, i1} %r47, 0
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 47, i64 %r47.0)
  %r47.1 = extractvalue {i64, i1} %r47, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 49, i1 %r47.1)
  %r50 = call {i64, i1} @llvm.smul.with.overflow(i64 %a, i64 %b)
  %r50.0 = extractvalue {i64, i1} %r50, 0
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 50, i64 %r50.0)
  %r50.1 = extractvalue {i64, i1} %r50, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 52, i1 %r50.1)
  %r53 = call {i64, i1} @llvm.umul.with.overflow(i64 %a, i64 %b)
  %r53.0 = extractvalue {i64, i1} %r53, 0
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 53, i64 %r53.0)
  %r53.1 = extractvalue {i64, i1} %r53, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 55, i1 %r53.1)
  %n = urem i64 %c, 64
  %r56 = call i64 @llvm.sshl.sat(i64 %a, i64 %n)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 56, i64 %r56)
  %r58 = call i64 @llvm.ushl.sat(i64 %a, i64 %n)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 58, i64 %r58)
  %r60 = call i64 @llvm.clmul(i64 %a, i64 %b)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 60, i64 %r60)
  %r62 = call i64 @llvm.smul.fix(i64 %a, i64 %b, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 62, i64 %r62)
  %r64 = call i64 @llvm.umul.fix(i64 %a, i64 %b, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 64, i64 %r64)
  %r66 = call i64 @llvm.smul.fix.sat(i64 %a, i64 %b, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 66, i64 %r66)
  %r68 = call i64 @llvm.umul.fix.sat(i64 %a, i64 %b, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 68, i64 %r68)
  %d = or i64 %b, 1
  %small = ashr i64 %a, 33
  %few = lshr i64 %a, 33
  %r70 = call i64 @llvm.sdiv.fix(i64 %small, i64 %d, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 70, i64 %r70)
  %r72 = call i64 @llvm.udiv.fix(i64 %few, i64 %d, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 72, i64 %r72)
  %r74 = call i64 @llvm.sdiv.fix.sat(i64 %a, i64 %d, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 74, i64 %r74)
  %r76 = call i64 @llvm.udiv.fix.sat(i64 %a, i64 %d, i32 32)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 76, i64 %r76)
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
