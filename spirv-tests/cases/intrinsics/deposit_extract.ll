; LLVM 23's pdep, pext and masked division.
; TEXT-ONLY: LLVM 22 does not know them.
; IN: 12345678 ff00fff0
; OUT: 45006780 12567 1234567
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %both = load <2 x i32>, ptr addrspace(1) %in
  %x = extractelement <2 x i32> %both, i32 0
  %mask = extractelement <2 x i32> %both, i32 1
  %spread = call i32 @llvm.pdep.i32(i32 %x, i32 %mask)
  store i32 %spread, ptr addrspace(1) %out
  %packed = call i32 @llvm.pext.i32(i32 %x, i32 %mask)
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %packed, ptr addrspace(1) %out.1
  %quotients = call <2 x i32> @llvm.masked.udiv.v2i32(<2 x i32> %both, <2 x i32> <i32 16, i32 0>, <2 x i1> <i1 true, i1 false>)
  %quotient = extractelement <2 x i32> %quotients, i32 0
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %quotient, ptr addrspace(1) %out.2
  ret void
}
