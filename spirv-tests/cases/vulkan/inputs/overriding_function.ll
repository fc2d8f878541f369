target triple = "spir64-unknown-unknown"

define spir_func void @test() {
  ret void
}
