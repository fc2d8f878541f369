; Matrices of 2 x 3 and 3 x 2, with strides.
; Each work-item reads one row of operands.
; FLAGS: --generic-pointers
; GLOBAL: 2
; IN: 80000000 39a2c25c 1 b7cc4 1f b2833 2 151cbbb8 0 17934f 19 7210
; IN: 91ba48ee ffffffe1 3bb159a0 20 4556f725 80000000 5525b122 fff83b3d 80000000 18a076dd 426231bf e75fdbf3
; OUT: 80000000 1 1f 39a2c25c b7cc4 b2833 151cbbb8 991a5d98 800dd009 aed136b8 80000000 39a2c25c 1f b2833 0 17934f 2
; OUT: 151cbbb8 0 0 0 17934f 19 7210
; OUT: 91ba48ee 3bb159a0 4556f725 ffffffe1 20 80000000 837a78bc af76f482 eb9c66f5 d0d7d31d 91ba48ee ffffffe1 4556f725
; OUT: 80000000 80000000 18a076dd 5525b122 fff83b3d 80000000 0 0 18a076dd 426231bf e75fdbf3
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [12 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [24 x i32], ptr addrspace(1) %out, i64 %id
  %a = load <6 x i32>, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 6
  %b = load <6 x i32>, ptr addrspace(1) %b.at, align 4
  %r0 = call <6 x i32> @llvm.matrix.transpose(<6 x i32> %a, i32 2, i32 3)
  call spir_func void @put.v6i32(ptr addrspace(1) %results, i64 0, <6 x i32> %r0)
  %r6 = call <4 x i32> @llvm.matrix.multiply(<6 x i32> %a, <6 x i32> %b, i32 2, i32 3, i32 2)
  call spir_func void @put.v4i32(ptr addrspace(1) %results, i64 6, <4 x i32> %r6)
  %row.flat = addrspacecast ptr addrspace(1) %row to ptr
  %r10 = call <6 x i32> @llvm.matrix.column.major.load(ptr align 4 %row.flat, i64 4, i1 false, i32 2, i32 3)
  call spir_func void @put.v6i32(ptr addrspace(1) %results, i64 10, <6 x i32> %r10)
  %stored = getelementptr i32, ptr addrspace(1) %results, i64 16
  %stored.flat = addrspacecast ptr addrspace(1) %stored to ptr
  call void @llvm.matrix.column.major.store(<6 x i32> %b, ptr align 4 %stored.flat, i64 5, i1 false, i32 3, i32 2)
  ret void
}

define internal spir_func void @put.v6i32(ptr addrspace(1) %results, i64 %index, <6 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <6 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.v4i32(ptr addrspace(1) %results, i64 %index, <4 x i32> %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store <4 x i32> %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
