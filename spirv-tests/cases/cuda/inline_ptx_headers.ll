; Inline PTX as CUDA's headers, CUB and libcu++ write it: bit fields, predicates, scopes, atomics and vector accesses.
; IN: 87654321
; OUT: 00000543 fffff876 fffffff8 00000000 bc654321 00650121 00000088
; OUT: 00000003 00000009 00000005 87654322 87654321 00000007
; OUT: 00000001 00003c00 ffff0000 ffffff80 00000144
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %x = load i32, ptr %in
  %r0 = call i32 asm sideeffect "bfe.u32 $0, $1, 8, 12;", "=r,r"(i32 %x)
  %p0 = getelementptr i32, ptr %out, i32 0
  store i32 %r0, ptr %p0
  %r1 = call i32 asm sideeffect "bfe.s32 $0, $1, 20, 12;", "=r,r"(i32 %x)
  %p1 = getelementptr i32, ptr %out, i32 1
  store i32 %r1, ptr %p1
  %r2 = call i32 asm sideeffect "bfe.s32 $0, $1, 28, 40;", "=r,r"(i32 %x)
  %p2 = getelementptr i32, ptr %out, i32 2
  store i32 %r2, ptr %p2
  %r3 = call i32 asm sideeffect "bfe.s32 $0, $1, 4, 0;", "=r,r"(i32 %x)
  %p3 = getelementptr i32, ptr %out, i32 3
  store i32 %r3, ptr %p3
  %r4 = call i32 asm sideeffect "bfi.b32 $0, 0xabc, $1, 24, 12;", "=r,r"(i32 %x)
  %p4 = getelementptr i32, ptr %out, i32 4
  store i32 %r4, ptr %p4
  %r5 = call i32 asm sideeffect "lop3.b32 $0, $1, 0xff00ff, 0x100, 0xea;", "=r,r"(i32 %x)
  %p5 = getelementptr i32, ptr %out, i32 5
  store i32 %r5, ptr %p5
  %r6 = call i32 asm sideeffect "{ .reg .u64 w; mad.wide.u32 w, $1, 256, 0x100000000; mov.b64 {_, $0}, w; }", "=r,r"(i32 %x)
  %p6 = getelementptr i32, ptr %out, i32 6
  store i32 %r6, ptr %p6
  %r7 = call i32 asm sideeffect "{ .reg .pred p; setp.lt.s32 p, $1, 0; mov.u32 $0, 1; @p add.u32 $0, $0, 2; @!p add.u32 $0, $0, 4; }", "=r,r"(i32 %x)
  %p7 = getelementptr i32, ptr %out, i32 7
  store i32 %r7, ptr %p7
  %r8 = call i32 asm sideeffect "{ .reg .pred p; setp.lt.s32 p, $1, 0; mov.u32 $0, 9; @!p ld.u32 $0, [0]; @p st.release.gpu.u32 [$2+4], 5; }", "=r,r,l"(i32 %x, ptr %in)
  %p8 = getelementptr i32, ptr %out, i32 8
  store i32 %r8, ptr %p8
  %r9 = call i32 asm sideeffect "fence.sc.gpu; atom.max.acq_rel.gpu.u32 $0, [$1+4], $2;", "=r,l,r"(ptr %in, i32 %x)
  %p9 = getelementptr i32, ptr %out, i32 9
  store i32 %r9, ptr %p9
  %r10 = call i32 asm sideeffect "red.global.add.u32 [$1+4], 1; ld.acquire.sys.b32 $0, [$1+4];", "=r,l"(ptr %in)
  %p10 = getelementptr i32, ptr %out, i32 10
  store i32 %r10, ptr %p10
  %r11 = call i32 asm sideeffect "atom.cas.acquire.cta.b32 $0, [$1], $2, 7;", "=r,l,r"(ptr %in, i32 %x)
  %p11 = getelementptr i32, ptr %out, i32 11
  store i32 %r11, ptr %p11
  %r12 = call i32 asm sideeffect "{ .reg .u32 a, b; ld.global.nc.v2.u32 {a, b}, [$1]; st.v2.u32 [$1+8], {b, a}; ld.u32 $0, [$1+12]; }", "=r,l"(ptr %in)
  %p12 = getelementptr i32, ptr %out, i32 12
  store i32 %r12, ptr %p12
  %r13 = call i32 asm sideeffect "{ .reg .b32 r; mov.b32 r, 1; {.reg.b32 r; mov.b32 r, 2; } mov.b32 $0, r; }", "=r"()
  %p13 = getelementptr i32, ptr %out, i32 13
  store i32 %r13, ptr %p13
  %r14 = call i32 asm sideeffect "set.gt.f16x2.f16x2 $0, $1, $2;", "=r,r,r"(i32 1006649344, i32 1040203264)
  %p14 = getelementptr i32, ptr %out, i32 14
  store i32 %r14, ptr %p14
  %r15 = call i32 asm sideeffect "set.lt.u32.f16x2 $0, $1, $2;", "=r,r,r"(i32 1006649344, i32 1040203264)
  %p15 = getelementptr i32, ptr %out, i32 15
  store i32 %r15, ptr %p15
  %r16 = call i32 asm sideeffect "st.global.cg.u8 [$1], $2; ld.global.cv.s8 $0, [$1];", "=r,l,r"(ptr %in, i32 384)
  %p16 = getelementptr i32, ptr %out, i32 16
  store i32 %r16, ptr %p16
  %r17 = call i32 asm sideeffect "dp2a.hi.s32.s32 $0, 0xffff0002, $1, 1;", "=r,r"(i32 %x)
  %p17 = getelementptr i32, ptr %out, i32 17
  store i32 %r17, ptr %p17
  ret void
}
