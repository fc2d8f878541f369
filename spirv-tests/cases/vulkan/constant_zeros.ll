; The signs of constant zeros, through the math library: fma(-0, 1, +0) and sqrt(fabs(-0)) are both +0.
; IN: 0 80000000
; OUT: 0 0 0 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %zero = load double, ptr addrspace(1) %in
  %sum = call double @llvm.fma.f64(double %zero, double 1.0, double 0.0)
  store double %sum, ptr addrspace(1) %out
  %magnitude = call double @llvm.fabs.f64(double -0.0)
  %root = call double @llvm.sqrt.f64(double %magnitude)
  %second = getelementptr double, ptr addrspace(1) %out, i64 1
  store double %root, ptr addrspace(1) %second
  ret void
}
