; PRINTS: [1.50,3.00,-1.50] [0xf9,0x41] [-7,321,1,2,3,4,5,6] [1.5,0.25] [-7,321,1] [-2,0.5] [  -7] [1.50]
; BROKEN-ON: intel it prints zeros for most vectors, and OpenCL C has no `*` and no `ll`
; BROKEN-ON: pocl OpenCL C has no `*` and no `ll`
target triple = "spir64-unknown-unknown"

@format = private addrspace(2) constant [70 x i8] c"[%.2v3hlf] [%#v2hhx] [%v8hd] [%v2lg] [%v3ld] [%v2hg] [%4lld] [%*.*f]\0A\00"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format,
    <3 x float> <float 1.5, float 3.0, float -1.5>, <2 x i8> <i8 -7, i8 65>,
    <8 x i16> <i16 -7, i16 321, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6>, <2 x double> <double 1.5, double 0.25>,
    <3 x i64> <i64 -7, i64 321, i64 1>, <2 x half> <half -2.0, half 0.5>, i64 -7, i32 -1, i32 2, double 1.5)
  ret void
}

declare spir_func i32 @printf(ptr addrspace(2), ...)
