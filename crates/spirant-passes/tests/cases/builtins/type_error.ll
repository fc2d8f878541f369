; An error names the argument, the expected type and the actual type.
target triple = "spir64-unknown-unknown"

define void @test(<2 x float> %v) {
  %scaled = call <2 x float> @_Z5ldexpDv2_fDv2_i(<2 x float> %v, <2 x float> %v)
  ret void
}

declare <2 x float> @_Z5ldexpDv2_fDv2_i(<2 x float>, <2 x float>)
