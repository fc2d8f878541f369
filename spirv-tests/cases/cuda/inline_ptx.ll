; Inline PTX in the forms that CUDA's headers and libdevice use.
; IN: 80f17f03 12345678 3fc00000 c0800000 00004200
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %a.address = getelementptr i32, ptr %in, i64 0
  %a = load i32, ptr %a.address, align 4
  %b.address = getelementptr i32, ptr %in, i64 1
  %b = load i32, ptr %b.address, align 4
  %x.address = getelementptr i32, ptr %in, i64 2
  %x = load float, ptr %x.address, align 4
  %y.address = getelementptr i32, ptr %in, i64 3
  %y = load float, ptr %y.address, align 4
  %h.address = getelementptr i32, ptr %in, i64 4
  %h = load i16, ptr %h.address, align 4
  ; OUT: 00000001
  %r0 = call i32 asm "mov.u32 $0, %ntid.x;", "=r"()
  %p0 = getelementptr i32, ptr %out, i64 0
  store i32 %r0, ptr %p0, align 4
  ; OUT: 00000020
  %r1 = call i32 asm "mov.u32 $0, WARP_SZ;", "=r"()
  %p1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %p1, align 4
  ; OUT: c4003e00
  %r2 = call i32 asm "{ cvt.rn.f16x2.f32 $0, $2, $1; }", "=r,f,f"(float %x, float %y)
  %p2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %p2, align 4
  ; OUT: 40400000
  %r3 = call float asm "{ cvt.f32.f16 $0, $1;}", "=f,h"(i16 %h)
  %p3 = getelementptr i32, ptr %out, i64 3
  store float %r3, ptr %p3, align 4
  ; OUT: 00004880
  %r4 = call i16 asm "{mul.f16 $0,$1,$2;\0A}", "=h,h,h"(i16 %h, i16 %h)
  %p4 = getelementptr i32, ptr %out, i64 4
  store i16 %r4, ptr %p4, align 4
  ; OUT: 42000000
  %r5 = call float asm "{ mov.b32 $0, {0,$1};}", "=f,h"(i16 %h)
  %p5 = getelementptr i32, ptr %out, i64 5
  store float %r5, ptr %p5, align 4
  ; OUT: 00004280
  %r6 = call i16 asm "{.reg .b16 c; mov.b16 c, 0x3f80U; fma.rn.bf16 $0,$1,c,$1;}", "=h,h"(i16 %h)
  %p6 = getelementptr i32, ptr %out, i64 6
  store i16 %r6, ptr %p6, align 4
  ; OUT: 00000007
  %r7 = call i16 asm "{ .reg .pred __$$t; setp.gt.f16 __$$t, $1, $2; selp.u16 $0, 7, 9, __$$t;}", "=h,h,h"(i16 %h, i16 0)
  %p7 = getelementptr i32, ptr %out, i64 7
  store i16 %r7, ptr %p7, align 4
  ; OUT: 00001234
  %r8 = call i16 asm "{.reg .b16 low,high; mov.b32 {low,high}, $1; mov.b16 $0, high;}", "=h,r"(i32 %b)
  %p8 = getelementptr i32, ptr %out, i64 8
  store i16 %r8, ptr %p8, align 4
  ; OUT: 947a8b67 092b578a
  %r9 = call i64 asm "{.reg .u32 low, high; mad.lo.cc.u32 low, $1, $2, -1; madc.hi.u32 high, $1, $2, 0; mov.b64 $0, {low,high};}", "=l,r,r"(i32 %a, i32 %b)
  %p9 = getelementptr i32, ptr %out, i64 9
  store i64 %r9, ptr %p9, align 4
  ; OUT: 9142d775 00000004
  %r11 = call i64 asm "{.reg .u32 low, high; sub.cc.u32 low, $2, $1; subc.u32 high, 5, 0; mov.b64 $0, {low,high};}", "=l,r,r"(i32 %a, i32 %b)
  %p11 = getelementptr i32, ptr %out, i64 11
  store i64 %r11, ptr %p11, align 4
  ; OUT: 9325d57b
  %r13 = call i32 asm "add.s32 $0, $0, $2;", "=r,0,r"(i32 %a, i32 %b)
  %p13 = getelementptr i32, ptr %out, i64 13
  store i32 %r13, ptr %p13, align 4
  ; OUT: ffffffff
  %r14 = call i32 asm "shr.s32 $0, $1, 40;", "=r,r"(i32 %a)
  %p14 = getelementptr i32, ptr %out, i64 14
  store i32 %r14, ptr %p14, align 4
  ; OUT: 00000000
  %r15 = call i32 asm "shl.b32 $0, $1, 32;", "=r,r"(i32 %a)
  %p15 = getelementptr i32, ptr %out, i64 15
  store i32 %r15, ptr %p15, align 4
  ; OUT: 0000001c
  %r16 = call i32 asm "bfind.u32 $0, $1;", "=r,r"(i32 %b)
  %p16 = getelementptr i32, ptr %out, i64 16
  store i32 %r16, ptr %p16, align 4
  ; OUT: ffffffff
  %r17 = call i32 asm "bfind.shiftamt.u32 $0, 0;", "=r"()
  %p17 = getelementptr i32, ptr %out, i64 17
  store i32 %r17, ptr %p17, align 4
  ; OUT: 40400000
  %r18 = call float asm "mul.f32 $0, $1, 0f40000000;", "=f,f"(float %x)
  %p18 = getelementptr i32, ptr %out, i64 18
  store float %r18, ptr %p18, align 4
  ; OUT: 80f17f03
  %r19 = call i32 asm "ld.global.cg.s32 $0, [$1];", "=r,l"(ptr %in)
  %p19 = getelementptr i32, ptr %out, i64 19
  store i32 %r19, ptr %p19, align 4
  ret void
}

