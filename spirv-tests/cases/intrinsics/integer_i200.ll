; The integer intrinsics on i200.
; Each work-item reads one row of operands.
; GLOBAL: 6
; IN: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; IN: 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff c8 0 0 0 0 0 0
; IN: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 1 0 0 0 0 0 0 1 0 0 0 0 0 0
; IN: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 0 0 0 0 0 0 80 c7 0 0 0 0 0 0
; IN: 47283f6a 54ed695c 4463a27b f34895db ffffd495 ffffffff ff c7 0 0 0 0 0 0 0 0 0 0 0 0 0
; IN: 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff d8056680 ee5d52a3 6400d5cb ca122aa9
; IN: 4493d9a1 f8381942 85
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 c8 0 0 0 0 0 0 c8 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff ff 0 0 0 0 0 0 80 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 1 0
; OUT: 0 0 0 0 80 0 0 0 0 0 0 0 0 0 0 0 0 0 80 0 0 0 0 0 0 0 c7 0 0 0 0 0 0 1 0 0 0 0 0 0 1 0 0 0 0 0 0 7 0 0 0 0 0 0
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 1f ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff 7f 1 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 1 1 0 0 0 0 0 80 0 1 0 0 0 0 0
; OUT: 80 1 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 0
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 1 0 0 0 0 0 0 ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff 7f 1 0 0 0 0 0 0 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 0 0 0 0 0 0 80
; OUT: fffffffe ffffffff ffffffff ffffffff ffffffff ffffffff 7f fffffffe ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: 7f ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 1 0 0 0 0 0 0 0 0 0 0 0 0 0 c7 0 0 0 0 0 0 fffffffe
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ff fffffff8 ffffffff ffffffff ffffffff ffffffff ffffffff ff 0 0 0 0
; OUT: 0 0 e0 1 1 0 0 0 0 0 0 80 1 0 0 0 0 0 0 80 0 fffffffe ffffffff ffffffff ffffffff ffffffff ffffffff 7f 0 fffffffe
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff 7f 0 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f
; OUT: fffffffe ffffffff ffffffff ffffffff ffffffff ffffffff ff 0
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff ff 0 0 0 0 0 0 80 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: 7f 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 c8 0 0 0 0 0 0 ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ff fffffffc ffffffff ffffffff ffffffff ffffffff ffffffff ff 0 0 0 0 0 0 f0 1 1 ffffffff ffffffff
; OUT: ffffffff ffffffff ffffffff ffffffff 7f 1 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 1 ffffffff
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff 7f 0 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 0 0 0
; OUT: ffffff80 ffffffff ffffffff ffffffff ff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 0
; OUT: c7 0 0 0 0 0 0 47283f6a 54ed695c 4463a27b f34895db ffffd495 ffffffff ff 47283f6a 54ed695c 4463a27b f34895db
; OUT: ffffd495 ffffffff ff c7 0 0 0 0 0 0 47284031 54ed695c 4463a27b f34895db ffffd495 ffffffff ff 47284031 54ed695c
; OUT: 4463a27b f34895db ffffd495 ffffffff ff 47283ea3 54ed695c 4463a27b f34895db ffffd495 ffffffff ff 47283ea3
; OUT: 54ed695c 4463a27b f34895db ffffd495 ffffffff ff b8d7c096 ab1296a3 bb9c5d84 cb76a24 2b6a 0 0 0 0 0 0 0 0 0 1 0 0
; OUT: 0 0 0 0 82 0 0 0 0 0 0 ffffffff 2bffffff a912cfa9 45c622db 96b72ade fc14e23a 56 3941fb50 a76b4ae2 231d13da
; OUT: 9a44aeda fffea4af ffffffff ff 18 0 0 0 0 0 40 ffffffff 1 47284031 54ed695c 4463a27b f34895db ffffd495 ffffffff
; OUT: ff 0 47284031 54ed695c 4463a27b f34895db ffffd495 ffffffff ff 0 47283ea3 54ed695c 4463a27b f34895db ffffd495
; OUT: ffffffff ff 0 47283ea3 54ed695c 4463a27b f34895db ffffd495 ffffffff ff 0 47283f6a 54ed695c 4463a27b f34895db
; OUT: ffffd495 ffffffff ff 47283f6a 54ed695c 4463a27b f34895db ffffd495 ffffffff ff 0
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff ff 0 0 0 0 0 0 80 0 0 0 0 0 0 80 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ff 1 0
; OUT: 0 0 0 0 80 0 0 0 0 0 0 0 0 0 0 0 0 0 80 0 0 0 0 0 0 0 c7 0 0 0 0 0 0 1 0 0 0 0 0 0 1 0 0 0 0 0 0 7 0 0 0 0 0 0
; OUT: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 1f ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff 7f 1 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7f 1 1 0 0 0 0 0 80 0 1 0 0 0 0 0
; OUT: 80 1 0 0 0 0 0 0 80 0 0 0 0 0 0 80 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [21 x i32], ptr addrspace(1) %in, i64 %id
  %results = getelementptr [154 x i32], ptr addrspace(1) %out, i64 %id
  %a = load i200, ptr addrspace(1) %row, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %row, i64 7
  %b = load i200, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i32, ptr addrspace(1) %row, i64 14
  %c = load i200, ptr addrspace(1) %c.at, align 4
  %r0 = call i200 @llvm.smax(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 0, i200 %r0)
  %r7 = call i200 @llvm.smin(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 7, i200 %r7)
  %r14 = call i200 @llvm.umax(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 14, i200 %r14)
  %r21 = call i200 @llvm.umin(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 21, i200 %r21)
  %r28 = call i200 @llvm.sadd.sat(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 28, i200 %r28)
  %r35 = call i200 @llvm.uadd.sat(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 35, i200 %r35)
  %r42 = call i200 @llvm.ssub.sat(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 42, i200 %r42)
  %r49 = call i200 @llvm.usub.sat(i200 %a, i200 %b)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 49, i200 %r49)
  %r56 = call i200 @llvm.abs(i200 %a, i1 false)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 56, i200 %r56)
  %r63 = call i200 @llvm.ctlz(i200 %a, i1 false)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 63, i200 %r63)
  %r70 = call i200 @llvm.cttz(i200 %a, i1 false)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 70, i200 %r70)
  %r77 = call i200 @llvm.ctpop(i200 %a)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 77, i200 %r77)
  %r84 = call i200 @llvm.bitreverse(i200 %a)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 84, i200 %r84)
  %r91 = call i200 @llvm.fshl(i200 %a, i200 %b, i200 203)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 91, i200 %r91)
  %r98 = call i200 @llvm.fshr(i200 %a, i200 %b, i200 203)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 98, i200 %r98)
  %r105 = call i32 @llvm.scmp(i200 %a, i200 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 105, i32 %r105)
  %r106 = call i32 @llvm.ucmp(i200 %a, i200 %b)
  call spir_func void @put.i32(ptr addrspace(1) %results, i64 106, i32 %r106)
  %r107 = call {i200, i1} @llvm.sadd.with.overflow(i200 %a, i200 %b)
  %r107.0 = extractvalue {i200, i1} %r107, 0
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 107, i200 %r107.0)
  %r107.1 = extractvalue {i200, i1} %r107, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 114, i1 %r107.1)
  %r115 = call {i200, i1} @llvm.uadd.with.overflow(i200 %a, i200 %b)
  %r115.0 = extractvalue {i200, i1} %r115, 0
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 115, i200 %r115.0)
  %r115.1 = extractvalue {i200, i1} %r115, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 122, i1 %r115.1)
  %r123 = call {i200, i1} @llvm.ssub.with.overflow(i200 %a, i200 %b)
  %r123.0 = extractvalue {i200, i1} %r123, 0
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 123, i200 %r123.0)
  %r123.1 = extractvalue {i200, i1} %r123, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 130, i1 %r123.1)
  %r131 = call {i200, i1} @llvm.usub.with.overflow(i200 %a, i200 %b)
  %r131.0 = extractvalue {i200, i1} %r131, 0
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 131, i200 %r131.0)
  %r131.1 = extractvalue {i200, i1} %r131, 1
  call spir_func void @put.i1(ptr addrspace(1) %results, i64 138, i1 %r131.1)
  %n = and i200 %c, 127
  %r139 = call i200 @llvm.sshl.sat(i200 %a, i200 %n)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 139, i200 %r139)
  %r146 = call i200 @llvm.ushl.sat(i200 %a, i200 %n)
  call spir_func void @put.i200(ptr addrspace(1) %results, i64 146, i200 %r146)
  ret void
}

define internal spir_func void @put.i200(ptr addrspace(1) %results, i64 %index, i200 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i200 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i32(ptr addrspace(1) %results, i64 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i32 %value, ptr addrspace(1) %at, align 4
  ret void
}

define internal spir_func void @put.i1(ptr addrspace(1) %results, i64 %index, i1 %value) {
  %at = getelementptr i32, ptr addrspace(1) %results, i64 %index
  store i1 %value, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
