; A call that is one instruction stays a call. One that needs a splat is expanded.
target triple = "spir64-unknown-unknown"

define void @test(float %x, <2 x float> %v, ptr addrspace(1) %p) {
  %sine = call float @_Z3sinf(float %x)
  %pair = call <2 x float> @_Z6vload2mPU3AS1Kf(i64 0, ptr addrspace(1) %p)
  %rounded = call i32 @_Z19convert_int_sat_rtef(float %x)
  %maximum = call <2 x float> @_Z4fmaxDv2_ff(<2 x float> %v, float %x)
  %is_nan = call i32 @_Z5isnanf(float %x)
  %are_nan = call <2 x i32> @_Z5isnanDv2_f(<2 x float> %v)
  ret void
}

declare float @_Z3sinf(float)
declare <2 x float> @_Z6vload2mPU3AS1Kf(i64, ptr addrspace(1))
declare i32 @_Z19convert_int_sat_rtef(float)
declare <2 x float> @_Z4fmaxDv2_ff(<2 x float>, float)
declare i32 @_Z5isnanf(float)
declare <2 x i32> @_Z5isnanDv2_f(<2 x float>)
