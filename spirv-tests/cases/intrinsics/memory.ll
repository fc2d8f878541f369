; Copies and fills of constant, zero and varying length, overlapping either way and across address spaces.
; Each work-item reads one row of operands.
; FLAGS: --spirv-max-version=1.0
; GLOBAL: 3
; IN: 0 efba91fc f79b17ae 6c0f3459 81f9c1f6 d47d380d e901e35c ab99254a 3099fdf5 4da98f1d 48beab13 966baea1 f9341c68
; IN: e1ea24c4 7fd63116 d8a064df f0dfb4a5 815a47c5 64b2d2bc 96c8da19
; IN: 1 da711448 8d6af57 7af027bc 3e2434e3 be6521cc cc22af58 677f6cbd 6a107b75 aa2ca1af 2c4a3698 5dfbd3d1 8c7e134f
; IN: e1fab9d7 b3fa7aa7 c69d4bd8 acab1a6b bcfbb050 5fec898f 1622bd79
; IN: 46 705fca16 a9ec0806 82283d15 1ba16215 c74803e3 29e821a4 855c3844 d707107e 64ac5db9 5eda92d8 7d5c8dfc bb968a43
; IN: 7923986 78255d68 b21fbac 4efbc8d6 b410d93c d92a4aa2 fbb230bb
; OUT: 0 efba91fc f79b17ae 6c0f3459 81f9c1f6 d47d380d e901e35c ab99254a 3099fdf5 4da98f1d 48beab13 966baea1 f9341c68
; OUT: e1ea24c4 7fd63116 d8a064df f0dfb4a5 815a47c5 64b2d2bc 96c8da19 0 efba91fc f79b17ae 6c0f3459 81f9c1f6 d47d380d
; OUT: e901e35c ab99254a 3099fdf5 4da98f1d 48beab13 966baea1 f9341c68 e1ea24c4 7fd63116 d8a064df f0dfb4a5 815a47c5
; OUT: 64b2d2bc 96c8da19 0 0 0 efba91fc 6c9b17ae 81f9c1f6 d47d380d e901e35c ab99254a 3099fdf5 4da98f1d 48beab13
; OUT: 966baea1 f9341c68 e1ea24c4 7fd63116 d8a064df f0dfb4a5 815a47c5 64b2d2bc 10101 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 fffffffe
; OUT: 1000001 da711448 8d6af57 7af027bc 3e2434e3 be6521cc cc22af58 677f6cbd 6a107b75 aa2ca1af 2c4a3698 5dfbd3d1
; OUT: 8c7e134f e1fab9d7 b3fa7aa7 c69d4bd8 acab1a6b bcfbb050 5fec898f 1622bd79 14 da711448 8d6af57 7af027bc 3e2434e3
; OUT: be6521cc cc22af58 677f6cbd 6a107b75 aa2ca1af 2c4a3698 5dfbd3d1 8c7e134f e1fab9d7 b3fa7aa7 c69d4bd8 acab1a6b
; OUT: bcfbb050 5fec898f 1622bd79 1 1 1 da711448 7ad6af57 3e2434e3 be6521cc cc22af58 677f6cbd 6a107b75 aa2ca1af
; OUT: 2c4a3698 5dfbd3d1 8c7e134f e1fab9d7 b3fa7aa7 c69d4bd8 acab1a6b bcfbb050 5fec898f 1010101 1010101 1010101 1010101
; OUT: 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101 1010101
; OUT: 1010101 10101 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 fffffffe
; OUT: 46000046 16000000 6705fca 15a9ec08 1582283d e31ba162 a4c74803 4429e821 7e855c38 b9d70710 d864ac5d fc5eda92
; OUT: 437d5c8d 86bb968a 68079239 ac78255d d60b21fb 3c4efbc8 d92a4ad9 fbb230bb 6705fca 15a9ec08 1582283d e31ba162
; OUT: a4c74803 4429e821 7e855c38 b9d70710 d864ac5d fc5eda92 437d5c8d 86bb968a 68079239 ac78255d d60b21fb 3c4efbc8
; OUT: a2b410d9 b4102a4a d92a4aa2 fbb230bb 46 46 46 705fca16 82ec0806 1ba16215 c74803e3 29e821a4 855c3844 d707107e
; OUT: 64ac5db9 5eda92d8 7d5c8dfc bb968a43 7923986 78255d68 b21fbac 4efbc8d6 b410d93c d92a4aa2 aa010101 aaaaaaaa
; OUT: aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa aaaaaaaa
; OUT: aaaaaaaa aaaaaaaa aaaaaaaa 4646aaaa 46464646 464646 46 705fca16 a9ec0806 82283d15 1ba16215 c74803e3 29e821a4
; OUT: 855c3844 d707107e 64ac5db9 5eda92d8 7d5c8dfc bb968a43 7923986 78255d68 b21fbac 4efbc8d6 d93c 12341234 12341234
; OUT: 12341234 12341234 0 fffffffe
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [20 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [104 x i32], ptr addrspace(1) %out, i64 %id
  %n = load i32, ptr addrspace(1) %row, align 4
  %data.at = getelementptr i32, ptr addrspace(1) %row, i64 1
  %data = load <19 x i32>, ptr addrspace(1) %data.at, align 4
  %up = getelementptr i32, ptr addrspace(1) %results, i64 0
  call void @llvm.memcpy(ptr addrspace(1) align 4 %up, ptr addrspace(1) align 4 %row, i64 80, i1 false)
  %up.to = getelementptr i8, ptr addrspace(1) %up, i64 3
  call void @llvm.memmove(ptr addrspace(1) %up.to, ptr addrspace(1) %up, i32 %n, i1 false)
  %down = getelementptr i32, ptr addrspace(1) %results, i64 20
  call void @llvm.memcpy(ptr addrspace(1) align 4 %down, ptr addrspace(1) align 4 %row, i64 80, i1 false)
  %down.from = getelementptr i8, ptr addrspace(1) %down, i64 5
  call void @llvm.memmove(ptr addrspace(1) %down, ptr addrspace(1) %down.from, i32 %n, i1 true)
  %words = getelementptr i32, ptr addrspace(1) %results, i64 40
  call void @llvm.memcpy(ptr addrspace(1) align 4 %words, ptr addrspace(1) align 4 %row, i64 80, i1 false)
  %words.to = getelementptr i8, ptr addrspace(1) %words, i64 4
  call void @llvm.memmove(ptr addrspace(1) align 4 %words.to, ptr addrspace(1) align 4 %words, i64 76, i1 false)
  call void @llvm.memmove(ptr addrspace(1) align 4 %words.to, ptr addrspace(1) align 4 %words, i64 15, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %words, ptr addrspace(1) %row, i64 0, i1 false)
  %byte = trunc i32 %n to i8
  %set = getelementptr i32, ptr addrspace(1) %results, i64 60
  call void @llvm.memset(ptr addrspace(1) align 4 %set, i8 %byte, i64 79, i1 false)
  call void @llvm.memset(ptr addrspace(1) align 4 %set, i8 -86, i32 %n, i1 false)
  call void @llvm.memset.inline(ptr addrspace(1) align 2 %set, i8 1, i64 3, i1 true)
  %through = getelementptr i32, ptr addrspace(1) %results, i64 80
  %private = alloca [80 x i8], align 8
  call void @llvm.memmove(ptr %private, ptr addrspace(1) %row, i32 %n, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %through, ptr %private, i32 %n, i1 false)
  %pattern = getelementptr i32, ptr addrspace(1) %results, i64 98
  %count = lshr i32 %n, 3
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 2 %pattern, i16 4660, i32 %count, i1 false)
  %inside = getelementptr i8, ptr %private, i64 13
  store i64 -2, ptr %inside, align 1
  %aligned = call ptr @llvm.ptrmask(ptr %inside, i64 -8)
  %again = getelementptr i8, ptr %aligned, i64 5
  %seen = load i32, ptr %again, align 1
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 103, i32 %seen)
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
