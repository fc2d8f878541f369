; A return address or frame address that cannot be identified is null.
; OUT: 00000001 00000001
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %return = call ptr @llvm.returnaddress(i32 0)
  %frame = call ptr @llvm.frameaddress.p0(i32 1)
  %return_is_null = icmp eq ptr %return, null
  %frame_is_null = icmp eq ptr %frame, null
  %first = zext i1 %return_is_null to i32
  %second = zext i1 %frame_is_null to i32
  store i32 %first, ptr addrspace(1) %out
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %out.1
  ret void
}
