; The padding bits of an illegal integer width never affect a result
; IN: 89abcdef 1234561f 89abcdef fedcba3f
; OUT: 89abcdef 0000000f 0000032e 00000000 00000001 ffffffff 40e00000 84400000 c1ed950c
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load i64, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 8
  %b = load i64, ptr addrspace(1) %b.at, align 4
  %x = trunc i64 %a to i37
  %y = trunc i64 %b to i37
  %sum = add i37 %x, %y
  %half = lshr i37 %sum, 1
  %r0 = zext i37 %half to i64
  store i64 %r0, ptr addrspace(1) %out, align 4
  %rest = urem i37 %sum, 1000
  %r1 = zext i37 %rest to i64
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i64 %r1, ptr addrspace(1) %out1, align 4
  %same = icmp eq i37 %x, %y
  %r2 = zext i1 %same to i32
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i32 %r2, ptr addrspace(1) %out2, align 4
  %p = trunc i64 %a to i3
  %q = trunc i64 %b to i3
  %count = and i3 %q, 1
  %shifted = ashr i3 %p, %count
  %r3 = sext i3 %shifted to i32
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 20
  store i32 %r3, ptr addrspace(1) %out3, align 4
  %r4 = uitofp i3 %p to float
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store float %r4, ptr addrspace(1) %out4, align 4
  %r5 = sitofp i37 %sum to double
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 28
  store double %r5, ptr addrspace(1) %out5, align 4
  ret void
}
