; The branch for another architecture is deleted, so its intrinsic is no error.
; OUT: 00000320
target triple = "nvptx64-nvidia-cuda"

@architecture = private constant [12 x i8] c"__CUDA_ARCH\00"

define ptx_kernel void @test(ptr %out, ptr %in) "target-cpu"="sm_80" {
entry:
  %version = call i32 @__nvvm_reflect(ptr @architecture)
  %has_clusters = icmp sge i32 %version, 900
  br i1 %has_clusters, label %cluster, label %exit
cluster:
  %rank = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  br label %exit
exit:
  %result = phi i32 [ %rank, %cluster ], [ %version, %entry ]
  store i32 %result, ptr %out
  ret void
}

declare i32 @__nvvm_reflect(ptr)
declare i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
