// Copy lengths are in elements, and a 3-lane vector has the size of a 4-lane vector.
// LLVM: 15 16 22
// GLOBAL: 4
// LOCAL: 4
// RANDOM: 64
// WORDS: 128
kernel void test(global int *out, global int *in) {
  local int3 vectors[4];
  local short shorts[8];
  prefetch(in, 64);
  event_t events[2];
  events[0] = async_work_group_copy(vectors, (global int3 *)in, 4, 0);
  events[1] = async_work_group_strided_copy(shorts, (global short *)in, 8, 3, 0);
  wait_group_events(2, events);
  vstore3(vectors[get_local_id(0)], get_local_id(0), out);
  event_t event = async_work_group_copy((global short *)(out + 16), shorts, 8, 0);
  event = async_work_group_strided_copy((global short *)(out + 32), shorts, 8, 2, event);
  wait_group_events(1, &event);
}
