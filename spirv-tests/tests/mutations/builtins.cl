global atomic_int total;
constant sampler_t nearest = CLK_FILTER_NEAREST;

kernel void shade(read_only image2d_t image, global float *out, local float *shared) {
    event_t copied = async_work_group_copy(shared, out, 4, 0);
    wait_group_events(1, &copied);
    float4 texel = read_imagef(image, nearest, (int2)(get_local_id(0), 1));
    vstore4(fma(texel, vload4(0, shared), 2.0f), 1, out);
    barrier(CLK_LOCAL_MEM_FENCE);
    printf("%d", atomic_fetch_add(&total, work_group_reduce_add(convert_int_sat(texel.x))));
}
