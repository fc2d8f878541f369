// LLVM: 15 16 22
// OPTIONS: -cl-std=CL2.0
// CHECK: OpName .*_block_invoke_kernel"
// CHECK: OpBuildNDRange
// CHECK: OpEnqueueKernel
// CHECK: OpEnqueueMarker
// CHECK: OpGetKernelWorkGroupSize
// CHECK-NOT: Import$
kernel void parent(global int *data, uint bytes, queue_t queue) {
  size_t global_size[2] = {8, 8}, local_size[2] = {2, 4};
  ndrange_t range = ndrange_2D(global_size, local_size);
  void (^with_locals)(local void *, local void *) = ^(local void *a, local void *b) { data[0] = bytes; };
  clk_event_t waited[2] = {create_user_event(), create_user_event()}, done;
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4), ^{});
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, range, with_locals, 16u, bytes);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 2, waited, &done, ^{ data[1] = 1; });
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 1, &done, 0, with_locals, bytes, 4u);
  enqueue_marker(queue, 1, waited, &done);
  set_user_event_status(waited[0], CL_COMPLETE);
  capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, data);
  if (is_valid_event(done)) retain_event(done);
  release_event(done);
  data[2] = get_kernel_work_group_size(with_locals) + get_kernel_preferred_work_group_size_multiple(with_locals);
  data[3] = get_kernel_sub_group_count_for_ndrange(range, with_locals) +
            get_kernel_max_sub_group_size_for_ndrange(range, with_locals);
}
