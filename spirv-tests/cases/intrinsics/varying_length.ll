; Lanes moved or searched within a length of 3 that is known only at run time, and the masks of a vectorized loop.
; IN: 0 b c d 15 16 17 18 3
; OUT: c b 0 * c 15 16 * 1 a 3 f
target triple = "spir64-unknown-unknown"

%results = type <{ <4 x i32>, <4 x i32>, i32, i32, i32, i32 }>

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load <4 x i32>, ptr addrspace(1) %in
  %in.4 = getelementptr i32, ptr addrspace(1) %in, i64 4
  %b = load <4 x i32>, ptr addrspace(1) %in.4
  %in.8 = getelementptr i32, ptr addrspace(1) %in, i64 8
  %n = load i32, ptr addrspace(1) %in.8

  %reversed = call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> %a, <4 x i1> splat (i1 true), i32 %n)
  %spliced = call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> %a, <4 x i32> %b, i32 -1, <4 x i1> splat (i1 true), i32 %n, i32 %n)
  %first = call i32 @llvm.vp.cttz.elts(<4 x i32> %a, i1 false, <4 x i1> splat (i1 true), i32 %n)
  %found = call <4 x i1> @llvm.experimental.vector.match(<4 x i32> %a, <3 x i32> <i32 13, i32 0, i32 11>, <4 x i1> <i1 false, i1 true, i1 true, i1 true>)
  %array = alloca [4 x i32]
  %later = getelementptr i32, ptr %array, i64 2
  %read.after.write = call <4 x i1> @llvm.loop.dependence.raw.mask(ptr %later, ptr %array, i64 4)
  %write.after.read = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %later, ptr %array, i64 4)

  %found.bits = call spir_func i32 @bits(<4 x i1> %found)
  %raw.bits = call spir_func i32 @bits(<4 x i1> %read.after.write)
  %war.bits = call spir_func i32 @bits(<4 x i1> %write.after.read)
  %r0 = insertvalue %results poison, <4 x i32> %reversed, 0
  %r1 = insertvalue %results %r0, <4 x i32> %spliced, 1
  %r2 = insertvalue %results %r1, i32 %first, 2
  %r3 = insertvalue %results %r2, i32 %found.bits, 3
  %r4 = insertvalue %results %r3, i32 %raw.bits, 4
  %r5 = insertvalue %results %r4, i32 %war.bits, 5
  store %results %r5, ptr addrspace(1) %out
  ret void
}

define internal spir_func i32 @bits(<4 x i1> %mask) {
  %packed = bitcast <4 x i1> %mask to i4
  %wide = zext i4 %packed to i32
  ret i32 %wide
}
