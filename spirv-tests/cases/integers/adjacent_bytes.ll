; A store of an illegal integer width does not modify adjacent bytes
; IN: c41a3093 91f476a5 58e5413d 836ccdd4
; OUT: 1a3093ff 1a3093ff f476a5c4 1a3093ff f476a5c4 e5413d91 ffffd458 ffffffff c41a3093 ffffffa5
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %bits = load i128, ptr addrspace(1) %in, align 4
  store <16 x i16> splat (i16 -1), ptr addrspace(1) %out, align 4
  %a = trunc i128 %bits to i24
  %b = trunc i128 %bits to i56
  %c = trunc i128 %bits to i104
  %a.at = getelementptr i8, ptr addrspace(1) %out, i64 1
  %b.at = getelementptr i8, ptr addrspace(1) %out, i64 5
  %c.at = getelementptr i8, ptr addrspace(1) %out, i64 13
  store i24 %a, ptr addrspace(1) %a.at, align 1
  store volatile i56 %b, ptr addrspace(1) %b.at, align 1
  store i104 %c, ptr addrspace(1) %c.at, align 1
  %again = load i40, ptr addrspace(1) %b.at, align 1
  %last = getelementptr i8, ptr addrspace(1) %out, i64 32
  %wide = sext i40 %again to i64
  store i64 %wide, ptr addrspace(1) %last, align 4
  ret void
}
