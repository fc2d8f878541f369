target datalayout = "e-P0-A0-i64:64:64-v24:32:32-v96:128:128"
target triple = "spir64-unknown-unknown"
$shared = comdat any
%"scalable vectors" = type opaque
%node = type { ptr, ptr, [2 x %pair] }
%pair = type <{ i8, i32 }>
@0 = private addrspace(2) constant [4 x i8] c"a\5C\0A\00", align 1
@list = linkonce_odr global %pair <{ i8 -1, i32 2 }>, comdat($shared) "key"="value"
@next = weak thread_local externally_initialized global ptr getelementptr inbounds nuw (i8, ptr @last, i64 1)
@last = common global [3 x i128] zeroinitializer
@mixed = global [3 x i64] [i64 1, i64 ptrtoint (ptr @list to i64), i64 undef]
@other = internal alias i8, ptr getelementptr (i8, ptr @list, i32 1)

declare i32 @printf(ptr addrspace(2) captures(none) readonly, ...) "key"="value"

declare extern_weak void @takes(target("spirv.Sampler"), target("spirv.Image", void, 1, 0), %"scalable vectors")

declare void @llvm.dbg.declare(metadata, metadata, metadata)

define weak_odr spir_kernel void @kernel(ptr addrspace(1) noalias align 8 %p, ptr byval({ half }) %s, i32 signext %0) noinline memory(read) "a"="" "b"="2" comdat($shared) {
entry:
  %slot = alloca %node, i32 2, align 16
  ; #dbg_declare(ptr %slot)
  ; #dbg_declare(ptr %s)
  %x = load atomic volatile i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  switch i32 %x, label %1 [ i32 1, label %loop i32 -2, label %exit ]

1:
  %2 = cmpxchg weak ptr addrspace(1) %p, i32 %x, i32 0 acq_rel monotonic, align 4
  %3 = extractvalue { i32, i1 } %2, 0
  %4 = atomicrmw umax ptr addrspace(1) %p, i32 %3 seq_cst, align 4
  fence syncscope("singlethread") release
  %5 = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @0, double 1.5, i1 true)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %4, %1 ], [ %j, %loop ]
  ; #dbg_value(i32 %i, i32 %j)
  %j = add nuw nsw i32 %i, 1
  %f = uitofp nneg i32 %j to float
  %v = insertelement <2 x float> splat (float 0x3FB99999A0000000), float %f, i8 0
  %w = shufflevector <2 x float> %v, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %m = call fast <3 x float> @llvm.fabs(<3 x float> %w)
  %q = getelementptr inbounds <3 x float>, ptr addrspace(1) %p, i32 %i
  store <3 x float> %m, ptr addrspace(1) %q, align 16
  %c = fcmp nnan ult float %f, 8.0
  call void @llvm.assume(i1 true)
  br i1 %c, label %loop, label %exit

exit:
  ret void
}
