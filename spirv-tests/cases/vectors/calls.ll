; Vectors of odd lengths as arguments, results and members
; IN: d3868a11 c9dbb1a5 4d033567 07d455b9 ccff9500 233f8329 ae403003 000bb7e2
; OUT: a70c1422 93b6634a 00006ace 07d455b9 00ff9500 233f8329 ae403003 000bb7e2
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define internal spir_func { <5 x i16>, <20 x i8> } @step(<5 x i16> %a, <20 x i8> %b, <1 x i32> %lane) noinline {
  %index = extractelement <1 x i32> %lane, i32 0
  %doubled = add <5 x i16> %a, %a
  %marked = insertelement <20 x i8> %b, i8 0, i32 %index
  %first = insertvalue { <5 x i16>, <20 x i8> } poison, <5 x i16> %doubled, 0
  %both = insertvalue { <5 x i16>, <20 x i8> } %first, <20 x i8> %marked, 1
  ret { <5 x i16>, <20 x i8> } %both
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load <5 x i16>, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 12
  %b = load <20 x i8>, ptr addrspace(1) %b.at, align 4
  %pair = call spir_func { <5 x i16>, <20 x i8> } @step(<5 x i16> %a, <20 x i8> %b, <1 x i32> <i32 7>)
  %r0 = extractvalue { <5 x i16>, <20 x i8> } %pair, 0
  store <5 x i16> %r0, ptr addrspace(1) %out, align 4
  %r1 = extractvalue { <5 x i16>, <20 x i8> } %pair, 1
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store <20 x i8> %r1, ptr addrspace(1) %out1, align 4
  ret void
}
