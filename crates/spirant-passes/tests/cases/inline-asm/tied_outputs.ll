; A tied output is its input, an untied one is zero, and assembly with a template stays.
target triple = "spir64"

define { i32, float } @outputs(i32 %x) {
  %pair = call { i32, float } asm sideeffect "", "=r,=r,0,~{memory}"(i32 %x)
  call void asm sideeffect "nop", ""()
  ret { i32, float } %pair
}
