; IR for a 32-bit host has other offsets.
; FLAGS: --kernel test
; ERROR: expected 64-bit pointers, found 32-bit pointers
target datalayout = "e-p:32:32"
target triple = "i686-unknown-linux-gnu"

define void @test() {
  ret void
}
