; C math functions by their plain names, as clang emits them for `__builtin_scalbnf` and others. All results are exact.
; IN: 40b00000 40000000 00000003
; OUT: 42300000 00000002 bf000000 40afffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a.addr = getelementptr inbounds i32, ptr addrspace(1) %in, i64 0
  %a = load float, ptr addrspace(1) %a.addr, align 4
  %b.addr = getelementptr inbounds i32, ptr addrspace(1) %in, i64 1
  %b = load float, ptr addrspace(1) %b.addr, align 4
  %exponent.addr = getelementptr inbounds i32, ptr addrspace(1) %in, i64 2
  %exponent = load i32, ptr addrspace(1) %exponent.addr, align 4
  %r0 = call spir_func float @scalbnf(float %a, i32 %exponent)
  %r1 = call spir_func i32 @ilogbf(float %a)
  %r2 = call spir_func float @remainderf(float %a, float %b)
  %r3 = call spir_func float @nextafterf(float %a, float %b)
  %out.0 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 0
  store float %r0, ptr addrspace(1) %out.0, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 1
  store i32 %r1, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 2
  store float %r2, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 3
  store float %r3, ptr addrspace(1) %out.3, align 4
  ret void
}

declare spir_func float @scalbnf(float, i32)
declare spir_func i32 @ilogbf(float)
declare spir_func float @remainderf(float, float)
declare spir_func float @nextafterf(float, float)
