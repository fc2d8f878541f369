; Only a conversion to or from a float can round.
; ERROR: decoration FPRoundingMode is invalid on a target
target triple = "spir64"

define i32 @f(float %x) {
  %n = bitcast float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  ret i32 %n
}
