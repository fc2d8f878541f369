; Members that SPIR-V would lay out differently are loaded and stored at LLVM's offsets: 0, 4, 8, 16 and 32
; IN: 11111101 22abcdef 33333333 44444444 55555555 66666666 77777777 88888888 99999999 aaaabbbb
; OUT: 00000000 00abcdf0 33333333 44444444 55555555 66666666 77777777 88888888 99999999 000000bb
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

%mixed = type { i1, i24, [0 x i32], { i64, {} }, i128, <5 x i8> }

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %whole = load %mixed, ptr addrspace(1) %in, align 4
  %flag = extractvalue %mixed %whole, 0
  %flipped = xor i1 %flag, true
  %count = extractvalue %mixed %whole, 1
  %more = add i24 %count, 1
  %first = insertvalue %mixed %whole, i1 %flipped, 0
  %both = insertvalue %mixed %first, i24 %more, 1
  store volatile %mixed %both, ptr addrspace(1) %out, align 4
  ret void
}
