; With no extension, an indirect call is a switch over the functions whose address is taken.
; CHECK-NOT: INTEL
; IN: 00000001 000012ff
; OUT: 00000001
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @widen(i8 signext %value) noinline {
entry:
  %wide = sext i8 %value to i32
  ret i32 %wide
}

define internal spir_func i32 @widen_negated(i8 signext %value) noinline {
entry:
  %wide = sext i8 %value to i32
  %negated = sub i32 0, %wide
  ret i32 %negated
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %pair = load <2 x i32>, ptr addrspace(1) %in
  %index = extractelement <2 x i32> %pair, i32 0
  %input = extractelement <2 x i32> %pair, i32 1
  %is_first = icmp eq i32 %index, 0
  %function = select i1 %is_first, ptr @widen, ptr @widen_negated
  %narrow = trunc i32 %input to i8
  %result = call spir_func i32 %function(i8 signext %narrow)
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
