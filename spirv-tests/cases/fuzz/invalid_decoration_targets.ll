; An optimization-only decoration is dropped where it is invalid.
; CHECK-NOT: Restrict|Constant$|NonWritable|NoSignedWrap|Volatile|Alignment 3
target triple = "spir64"

define spir_kernel void @k(i32 %n) !kernel_arg_type_qual !{!"volatile"} !spirv.ParameterDecorations !{!0} {
  %x = xor i32 %n, 1, !spirv.Decorations !0
  ret void
}

!0 = !{!{i32 19}, !{i32 22}, !{i32 24}, !{i32 4469}, !{i32 44, i32 3}}
