; A name of OpenCL C is the user's own if it takes the user's types, is in a namespace, or is not mangled.
; CHECK: LinkageAttributes "_Z6length5Point" Import
; CHECK: LinkageAttributes "_ZN4mine3sinEf" Import
; CHECK: LinkageAttributes "cos" Import
; CHECK-NOT: OpExtInst
target triple = "spir64-unknown-unknown"

define float @f(float %x) {
  %a = call float @_Z6length5Point(float %x)
  %b = call float @_ZN4mine3sinEf(float %a)
  %c = call float @cos(float %b)
  ret float %c
}

declare float @_Z6length5Point(float)
declare float @_ZN4mine3sinEf(float)
declare float @cos(float)
