; An empty template needs no extension: a tied output is its input, and a memory clobber is a compiler barrier.
; CHECK: OpMemoryBarrier
; CHECK-NOT: AsmINTEL
; IN: 00000021 3f800000
; OUT: 00000021 00000042 3f800000 00000021 00000021 00000022 3f800000 00000007
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32
  %a = load i32, ptr addrspace(1) %in
  store i32 %a, ptr addrspace(1) %out
  call void asm sideeffect "", "~{memory}"()
  %reloaded = load i32, ptr addrspace(1) %out
  %doubled = shl i32 %reloaded, 1
  %tied = call i32 asm "", "=r,0"(i32 %doubled)
  %in.1 = getelementptr i32, ptr addrspace(1) %in, i64 1
  %pointer = call ptr addrspace(1) asm sideeffect " \0A", "=r,r,0"(i32 %a, ptr addrspace(1) %in.1)
  %b = load float, ptr addrspace(1) %pointer
  ; The inputs are tied in reverse order, and the second output is narrower than its input.
  %wide = zext i32 %a to i64
  %high = or i64 %wide, u0x500000000
  %pair = call { float, i32 } asm "", "=r,=&r,1,0"(i64 %high, float %b)
  %first = extractvalue { float, i32 } %pair, 0
  %second = extractvalue { float, i32 } %pair, 1
  ; "+m" leaves the memory unchanged, and "+r,m" stores the tied input.
  store i32 %a, ptr %slot
  call void asm sideeffect "", "=*m,*m"(ptr elementtype(i32) %slot, ptr elementtype(i32) %slot)
  %kept = load i32, ptr %slot
  %next = add i32 %a, 1
  %after = call i32 asm sideeffect "", "=*r|m,=r,0|0,1,~{memory}"(ptr elementtype(i32) %slot, i32 %next, i32 7)
  %stored = load i32, ptr %slot
  %bits = call i32 asm "", "=r,0"(float %b)
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %tied, ptr addrspace(1) %out.1
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store float %first, ptr addrspace(1) %out.2
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %second, ptr addrspace(1) %out.3
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %kept, ptr addrspace(1) %out.4
  %out.5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %stored, ptr addrspace(1) %out.5
  %out.6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %bits, ptr addrspace(1) %out.6
  %out.7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %after, ptr addrspace(1) %out.7
  ret void
}
