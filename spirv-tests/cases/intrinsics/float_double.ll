; The exact floating-point intrinsics on double, with NaNs, zeros, infinities and subnormals.
; Each work-item reads one row of operands.
; GLOBAL: 13
; IN: 0 0 0 80000000 3
; IN: 0 80000000 0 0 0
; IN: 0 7ff80000 0 3ff00000 1
; IN: 0 c0040000 0 7ff80000 fffffffe
; IN: 0 7ff00000 0 fff00000 fffffffb
; IN: 0 fff00000 0 40000000 9
; IN: 3 0 0 3ff00000 14
; IN: ffffffff 7fefffff 0 bff00000 ffffffe2
; IN: 0 3fe00000 0 3fe00000 80000000
; IN: 0 c0601000 0 40080000 7fffffff
; IN: 0 41e00000 0 401c0000 ffffff6a
; IN: 6b8303ce 407279bd e1e8048e c06e9a1e 4202f
; IN: 0 3fe00000 533ccd12 c0703f10 df9bcf6a
; OUT: 0 80000000 0 0 0 80000000 0 0 0 80000000 0 0 0 80000000 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 80000000 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 1 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 80000000 0 0 0 80000000 0 0 0 80000000 0 0 0 0 0 0 0 80000000 0 80000000 0 80000000 0 80000000 0 80000000 0
; OUT: 80000000 0 80000000 0 80000000 0 0 0 80000000 0 80000000 0 80000000 0 80000000 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 3ff00000 0 3ff00000 0 7ff80000 0 7ff80000 0 3ff00000 0 3ff00000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0
; OUT: 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0 7ff80000 0
; OUT: 7ff80000 0 0 1 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 c0040000 0 c0040000 0 7ff80000 0 7ff80000 0 c0040000 0 c0040000 0 40040000 0 40040000 0 c0080000 0 c0000000 0
; OUT: c0000000 0 c0000000 0 c0000000 0 c0080000 0 c0000000 0 c0040000 0 7ff80000 0 bfe00000 0 c0000000 0 bfe40000 0
; OUT: bfe40000 2 0 0 0 1 0 0 0 1 1 1 0 fe 0 fffffffe 0 fffffffe ffffffff 0 0 fffffffe ffffffff ffffffff f 0 0 0 0
; OUT: 0 fff00000 0 7ff00000 0 fff00000 0 7ff00000 0 fff00000 0 7ff00000 0 fff00000 0 7ff00000 0 7ff00000 0 7ff00000 0
; OUT: 7ff00000 0 7ff00000 0 7ff00000 0 7ff00000 0 7ff00000 0 7ff00000 0 fff00000 0 0 0 7ff00000 0 7ff00000 0 7ff00000
; OUT: 0 0 0 0 0 0 0 1 0 1 0 1 7f ff 7fffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7
; OUT: ffffffff ffffffff ffffffff f
; OUT: 0 fff00000 0 40000000 0 fff00000 0 40000000 0 fff00000 0 40000000 0 7ff00000 0 7ff00000 0 fff00000 0 fff00000 0
; OUT: fff00000 0 fff00000 0 fff00000 0 fff00000 0 fff00000 0 fff00000 0 fff00000 0 80000000 0 fff00000 0 fff00000 0
; OUT: fff00000 0 0 0 1 0 0 0 1 0 1 1 0 80 0 80000000 0 0 80000000 0 0 0 0 0 8 0 0 0 0
; OUT: 3 0 0 3ff00000 3 0 0 3ff00000 3 0 0 3ff00000 3 0 3 0 0 0 0 3ff00000 0 0 0 0 0 0 0 0 0 0 3 0 0 3ff00000 3 0 0 0
; OUT: 300000 0 0 3fe80000 fffffbd0 0 0 0 0 0 1 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 bff00000 ffffffff 7fefffff 0 bff00000 ffffffff 7fefffff 0 bff00000 ffffffff 7fefffff ffffffff ffefffff
; OUT: ffffffff 7fefffff ffffffff 7fefffff ffffffff 7fefffff ffffffff 7fefffff ffffffff 7fefffff ffffffff 7fefffff
; OUT: ffffffff 7fefffff ffffffff 7fefffff ffffffff 7fefffff ffffffff ffefffff 0 0 ffffffff 7fefffff ffffffff 7e0fffff
; OUT: ffffffff 3fefffff 400 0 0 0 0 0 0 0 1 1 0 1 7f ff 7fffffff ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff 7 ffffffff ffffffff ffffffff f
; OUT: 0 3fe00000 0 3fe00000 0 3fe00000 0 3fe00000 0 3fe00000 0 3fe00000 0 3fe00000 0 3fe00000 0 0 0 3ff00000 0 0 0 0 0
; OUT: 0 0 3ff00000 0 0 0 3fe00000 0 3fe80000 0 3fe00000 0 0 0 0 0 3fe00000 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0
; OUT: 0 c0601000 0 40080000 0 c0601000 0 40080000 0 c0601000 0 40080000 0 40601000 0 40601000 0 c0602000 0 c0600000 0
; OUT: c0600000 0 c0600000 0 c0600000 0 c0602000 0 c0600000 0 c0601000 0 c077e800 0 bfe00000 0 c0600000 0 fff00000 0
; OUT: bfe01000 8 0 0 0 1 0 0 0 1 1 1 0 80 0 ffffff80 0 ffffff80 ffffffff 0 0 ffffff80 ffffffff ffffffff f 0 0 0 0
; OUT: 0 401c0000 0 41e00000 0 401c0000 0 41e00000 0 401c0000 0 41e00000 0 41e00000 0 41e00000 0 41e00000 0 41e00000 0
; OUT: 41e00000 0 41e00000 0 41e00000 0 41e00000 0 41e00000 0 41e00000 380000 420c0000 0 0 0 41e00000 0 38800000 0
; OUT: 3fe00000 20 0 0 0 0 0 0 0 1 1 0 1 7f ff 7fffffff 80000000 80000000 0 80000000 0 80000000 0 0 0 80000000 0 0 0
; OUT: e1e8048e c06e9a1e 6b8303ce 407279bd e1e8048e c06e9a1e 6b8303ce 407279bd e1e8048e c06e9a1e 6b8303ce 407279bd
; OUT: 6b8303ce c07279bd 6b8303ce 407279bd 0 40727000 0 40728000 0 40727000 0 40728000 0 40728000 0 40728000 0 40728000
; OUT: 6b8303ce 407279bd 5860b3fb c0f1ba6a 6079c00 3fe37ad7 0 40727000 0 7ff00000 6b8303ce 3fe279bd 9 0 0 0 0 0 0 0 1 1
; OUT: 0 1 7f ff 127 127 127 0 127 0 127 0 0 0 127 0 0 0
; OUT: 533ccd12 c0703f10 0 3fe00000 533ccd12 c0703f10 0 3fe00000 533ccd12 c0703f10 0 3fe00000 0 bfe00000 0 3fe00000 0 0
; OUT: 0 3ff00000 0 0 0 0 0 0 0 3ff00000 0 0 0 3fe00000 7cdb339b c0785e98 0 3fe00000 0 0 0 0 0 3fe00000 0 0 0 0 0 0 0 0
; OUT: 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [5 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [70 x i32], ptr addrspace(1) %out, i64 %id
  %a = load double, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 2
  %b = load double, ptr addrspace(1) %b.at, align 4
  %n.at = getelementptr i32, ptr addrspace(1) %row, i64 4
  %n = load i32, ptr addrspace(1) %n.at, align 4
  %r0 = call double @llvm.minnum(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 0, double %r0)
  %r2 = call double @llvm.maxnum(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 2, double %r2)
  %r4 = call double @llvm.minimum(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 4, double %r4)
  %r6 = call double @llvm.maximum(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 6, double %r6)
  %r8 = call double @llvm.minimumnum(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 8, double %r8)
  %r10 = call double @llvm.maximumnum(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 10, double %r10)
  %r12 = call double @llvm.copysign(double %a, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 12, double %r12)
  %r14 = call double @llvm.fabs(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 14, double %r14)
  %r16 = call double @llvm.floor(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 16, double %r16)
  %r18 = call double @llvm.ceil(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 18, double %r18)
  %r20 = call double @llvm.trunc(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 20, double %r20)
  %r22 = call double @llvm.rint(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 22, double %r22)
  %r24 = call double @llvm.nearbyint(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 24, double %r24)
  %r26 = call double @llvm.round(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 26, double %r26)
  %r28 = call double @llvm.roundeven(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 28, double %r28)
  %r30 = call double @llvm.canonicalize(double %a)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 30, double %r30)
  %r32 = call double @llvm.fma(double %a, double %b, double %b)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 32, double %r32)
  %r34 = call {double, double} @llvm.modf(double %a)
  %r34.0 = extractvalue {double, double} %r34, 0
  call spir_func void @put.double(ptr addrspace(1) %results, i64 34, double %r34.0)
  %r34.1 = extractvalue {double, double} %r34, 1
  call spir_func void @put.double(ptr addrspace(1) %results, i64 36, double %r34.1)
  %r38 = call double @llvm.ldexp(double %a, i32 %n)
  call spir_func void @put.double(ptr addrspace(1) %results, i64 38, double %r38)
  %parts = call {double, i32} @llvm.frexp(double %a)
  %fraction = extractvalue {double, i32} %parts, 0
  call spir_func void @put.double(ptr addrspace(1) %results, i64 40, double %fraction)
  %exponent = extractvalue {double, i32} %parts, 1
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 42, i32 %exponent)
  %r43 = call i1 @llvm.is.fpclass(double %a, i32 1)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 43, i1 %r43)
  %r44 = call i1 @llvm.is.fpclass(double %a, i32 2)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 44, i1 %r44)
  %r45 = call i1 @llvm.is.fpclass(double %a, i32 4)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 45, i1 %r45)
  %r46 = call i1 @llvm.is.fpclass(double %a, i32 24)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 46, i1 %r46)
  %r47 = call i1 @llvm.is.fpclass(double %a, i32 64)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 47, i1 %r47)
  %r48 = call i1 @llvm.is.fpclass(double %a, i32 144)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 48, i1 %r48)
  %r49 = call i1 @llvm.is.fpclass(double %a, i32 519)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 49, i1 %r49)
  %r50 = call i1 @llvm.is.fpclass(double %a, i32 504)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 50, i1 %r50)
  %r51 = call i1 @llvm.is.fpclass(double %a, i32 1021)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 51, i1 %r51)
  %r52 = call i1 @llvm.fptosi.sat(double %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 52, i1 %r52)
  %r53 = call i1 @llvm.fptoui.sat(double %a)
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 53, i1 %r53)
  %r54 = call i8 @llvm.fptosi.sat(double %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 54, i8 %r54)
  %r55 = call i8 @llvm.fptoui.sat(double %a)
  call spir_func void @put.i8(ptr addrspace(1) %results, i64 55, i8 %r55)
  %r56 = call i32 @llvm.fptosi.sat(double %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 56, i32 %r56)
  %r57 = call i32 @llvm.fptoui.sat(double %a)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 57, i32 %r57)
  %r58 = call i64 @llvm.fptosi.sat(double %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 58, i64 %r58)
  %r60 = call i64 @llvm.fptoui.sat(double %a)
  call spir_func void @put.i64(ptr addrspace(1) %results, i64 60, i64 %r60)
  %r62 = call i100 @llvm.fptosi.sat(double %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 62, i100 %r62)
  %r66 = call i100 @llvm.fptoui.sat(double %a)
  call spir_func void @put.i100(ptr addrspace(1) %results, i64 66, i100 %r66)
  ret void
}

define internal spir_func void @put.double(ptr addrspace(1) %results, i64 %index, double %value) {
  %is.nan = fcmp uno double %value, 0.0
  %plain = select i1 %is.nan, double 0x7FF8000000000000, double %value
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store double %plain, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i8(ptr addrspace(1) %results, i64 %index, i8 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i8 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i64(ptr addrspace(1) %results, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i64 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i100(ptr addrspace(1) %results, i64 %index, i100 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i100 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
