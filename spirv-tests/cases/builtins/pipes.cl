// LLVM: 15 16 22
// OPTIONS: -cl-std=CL2.0
// CHECK: OpTypePipe ReadOnly
// CHECK: OpReadPipe
// CHECK: OpGroupReserveWritePipePackets
// CHECK: OpIsValidReserveId
// CHECK: OpReservedWritePipe
// CHECK: OpGroupCommitWritePipe
// CHECK-NOT: Import$
kernel void pump(read_only pipe float4 from, write_only pipe float4 to, global uint *counts) {
  float4 packet;
  read_pipe(from, &packet);
  reserve_id_t room = work_group_reserve_write_pipe(to, 8);
  if (is_valid_reserve_id(room)) {
    write_pipe(to, room, get_local_id(0), &packet);
    work_group_commit_write_pipe(to, room);
  }
  reserve_id_t waiting = reserve_read_pipe(from, 1);
  read_pipe(from, waiting, 0, &packet);
  commit_read_pipe(from, waiting);
  sub_group_commit_read_pipe(from, sub_group_reserve_read_pipe(from, 1));
  counts[0] = write_pipe(to, &packet) + get_pipe_num_packets(from) + get_pipe_max_packets(to);
}
