; Every instruction, flag and kind of constant that the IR model has, with what people write by hand.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-p3:32:32-G1"
target triple = "spir64-unknown-unknown"

%pair = type { i32, float }
%"odd name\22" = type { %packed, [2 x %pair], {}, <3 x half> }
%packed = type <{ i8, i32 }>
%hidden = type opaque
%0 = type { i8, %pair }

@shorts = internal unnamed_addr addrspace(2) constant [3 x i16] [i16 1, i16 -2, i16 32767], align 2
@text = private addrspace(2) constant [6 x i8] c"a\22\\\FF\0A\00"
@nested = addrspace(1) global %"odd name\22" { %packed zeroinitializer, [2 x %pair] [%pair { i32 -1, float 0x7FF4000000000000 }, %pair undef], {} poison, <3 x half> <half 0xH7C00, half 1.5, half -0.0> }
@floats = weak_odr addrspace(1) global { bfloat, double, fp128, x86_fp80, float } { bfloat 0xR3F80, double 1.0e-310, fp128 0xL00000000000000013FFF000000000000, x86_fp80 0xK3FFF8000000000000001, float 0x36A0000000000000 }
@wide = linkonce_odr addrspace(1) global { i128, i128, i65, i200, i7, i1 } { i128 -1, i128 9223372036854775808, i65 -2, i200 1267650600228229401496703205377, i7 -64, i1 true }
@lanes = common addrspace(1) global <4 x i64> zeroinitializer, align 64
@splat = addrspace(1) externally_initialized global <8 x float> splat (float 2.5) #2
@addresses = addrspace(1) global [3 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @nested, i64 8) to ptr addrspace(4)), ptr addrspace(4) null, ptr addrspace(4) inttoptr (i64 16 to ptr addrspace(4))]
@distance = addrspace(1) global i32 trunc (i64 sub (i64 ptrtoint (ptr addrspace(1) @wide to i64), i64 ptrtoint (ptr addrspace(1) @0 to i64)) to i32)
@0 = internal addrspace(1) global ptr addrspace(1) @0
@"per thread" = thread_local addrspace(1) global [0 x i8] zeroinitializer
@anonymous = addrspace(1) global [2 x %0] zeroinitializer
@elsewhere = external addrspace(3) global %hidden
@maybe = extern_weak addrspace(1) global i8, !spirv.Decorations !3
@second = internal alias i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @lanes, i64 1)

declare spir_func i32 @printf(ptr addrspace(2) noundef, ...)
declare spir_func float @sample(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler")) memory(argmem: read)

define internal spir_func zeroext i16 @integers(i32 %a, i32 %b, i8 signext %c) #0 {
  %sum = add nuw nsw i32 %a, %b
  %difference = sub i32 %sum, %b
  %1 = mul nsw i32 %difference, -7
  %2 = udiv exact i32 %1, %a
  %3 = sdiv i32 %2, 2147483647
  %4 = urem i32 %3, %b
  %5 = srem i32 %4, -2147483648
  %6 = shl nuw i32 %5, 3
  %7 = lshr exact i32 %6, 1
  %8 = ashr i32 %7, %a
  %9 = and i32 %8, u0xff00
  %10 = or disjoint i32 %9, 1
  %"x y" = xor i32 %10, undef
  %wider = zext nneg i8 %c to i32
  %less = icmp samesign ult i32 %"x y", %wider
  %signed = sext i1 %less to i32
  %frozen = freeze i32 %signed
  %narrow = trunc nuw nsw i32 %frozen to i16
  ret i16 %narrow
}

define spir_func <2 x double> @reals(float %x, <4 x float> %v, i64 %n) alwaysinline memory(none) {
  %a = fadd fast float %x, 1.0
  %b = fmul nnan arcp float %a, 0x3FB99999A0000000
  %c = fsub ninf nsz float %b, %x
  %d = fdiv contract afn float %c, -0.0
  %e = frem reassoc float %d, %a
  %f = fneg nsz float %e
  %unordered = fcmp ninf uge float %f, %x
  %chosen = select nnan i1 %unordered, float %f, float poison
  %fused = call contract float @llvm.fma.f32(float %chosen, float %x, float %a)
  %int = fptosi float %fused to i33
  %unsigned = fptoui float %fused to i8
  %back = sitofp i33 %int to double
  %also = uitofp nneg i8 %unsigned to half
  %short = fptrunc double %back to float
  %lane = extractelement <4 x float> %v, i64 %n
  %with = insertelement <4 x float> %v, float %short, i8 3
  %picked = shufflevector <4 x float> %with, <4 x float> <float 1.0, float undef, float 3.0, float 4.0>, <2 x i32> <i32 6, i32 poison>
  %first = shufflevector <4 x float> %v, <4 x float> poison, <8 x i32> zeroinitializer
  %bits = bitcast <8 x float> %first to i256
  %long = fpext ninf <2 x float> %picked to <2 x double>
  ret <2 x double> %long
}

define spir_func void @memory(ptr noalias sret(%pair) align 8 %result, ptr byval(%pair) %argument, ptr addrspace(1) readonly captures(none) dereferenceable(16) %p, i32 %sum, <2 x i64> %offsets, ptr %callback) {
  %slot = alloca [4 x i32], align 16
  %many = alloca i64, i32 %sum
  call void @llvm.lifetime.start.p0(ptr %slot)
  store volatile i32 %sum, ptr %slot, align 16
  %whole = load %pair, ptr %argument, !nontemporal !4
  %member = extractvalue %pair %whole, 1
  %built = insertvalue [2 x %pair] poison, float %member, 1, 1
  store %pair %whole, ptr %result
  %inner = getelementptr inbounds nuw %"odd name\22", ptr addrspace(1) %p, i64 -1, i32 1, i32 %sum, i32 0
  %spread = getelementptr %pair, ptr addrspace(1) %p, <2 x i64> %offsets, <2 x i32> splat (i32 1)
  %gathered = call <2 x float> @llvm.masked.gather.v2f32.v2p1(<2 x ptr addrspace(1)> align 4 %spread, <2 x i1> <i1 true, i1 false>, <2 x float> zeroinitializer)
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %slot, ptr addrspace(1) align 2 %inner, i64 12, i1 true)
  %generic = addrspacecast ptr addrspace(1) %inner to ptr addrspace(4)
  %address = ptrtoint ptr addrspace(4) %generic to i64
  %local = inttoptr i64 %address to ptr addrspace(3)
  %seen = load atomic volatile i32, ptr addrspace(3) %local syncscope("workgroup") acquire, align 4
  store atomic float 1.0, ptr addrspace(4) %generic syncscope("singlethread") unordered, align 8
  %swapped = cmpxchg weak volatile ptr addrspace(1) @second, i32 %seen, i32 0 acq_rel acquire
  %old = atomicrmw volatile umax ptr addrspace(1) %inner, i64 %address syncscope("subgroup") release, align 16
  %real = atomicrmw fminimum ptr addrspace(1) %inner, float %member seq_cst
  %wrapped = atomicrmw udec_wrap ptr addrspace(1) %inner, i32 9 monotonic
  fence syncscope("agent") seq_cst
  tail call spir_func void %callback(ptr byval(%pair) align 4 %argument, i32 1)
  ret void
}

define spir_kernel void @control(i128 %selector, i32 %limit, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) !dbg !13 !reqd_work_group_size !1 !vec_type_hint !2 {
entry:
  switch i128 %selector, label %loop [
    i128 -1, label %exit
    i128 18446744073709551616, label %exit
    i128 3, label %never
  ]
exit:
  %last = phi nsz float [ 0.0, %entry ], [ 0.0, %entry ], [ %texel, %loop ], [ 2.0, %dead ]
  %carry = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %limit, i32 1)
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, float %last, { i32, i1 } %carry)
  ret void
loop:
  %counter = phi i32 [ %next, %loop ], [ 0, %entry ]
    #dbg_value(i32 %counter, !15, !DIExpression(), !17)
    #dbg_value(!DIArgList(i32 %counter, i32 %limit), !15, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !17)
  %next = add i32 %counter, 1, !dbg !17
  %texel = call spir_func float @sample(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") poison)
  %again = icmp sle i32 %next, %limit
  br i1 %again, label %loop, label %exit, !llvm.loop !5
dead:
  %itself = add i32 %itself, 1
  br label %exit
never:
  unreachable
}

attributes #0 = { noinline optnone nounwind "a key"="a value" "bare" }
attributes #2 = { "host-access"="read" }

!opencl.ocl.version = !{!0}
!anything = !{!7, !0}
!llvm.module.flags = !{!10}
!llvm.dbg.cu = !{!11}

!0 = !{i32 3, i32 0}
!1 = !{i32 8, i32 4, i32 1}
!2 = !{<4 x i32> undef, i32 1}
!3 = !{!{i32 44, i64 -16}}
!4 = !{i32 1}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.unroll.count", i32 4}
!7 = !{null, !"", !"\00\22", ptr @control, ptr addrspace(1) @0, i1 true, float 1.5, !{}}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !12, producer: "by hand", emissionKind: FullDebug)
!12 = !DIFile(filename: "sample.cl", directory: "")
!13 = distinct !DISubprogram(name: "control", scope: !12, file: !12, line: 5, type: !14, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !11)
!14 = !DISubroutineType(types: !{null, !16})
!15 = !DILocalVariable(name: "counter", scope: !13, file: !12, line: 6, type: !16)
!16 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!17 = !DILocation(line: 7, column: 3, scope: !13)

$group = comdat largest
$variadic = comdat any

@member = linkonce_odr global i32 0, comdat($group), align 4
@second_member = linkonce_odr global i32 0, comdat($group)

define linkonce_odr void @variadic(ptr %callee, ptr %list) noreturn comdat {
  %narrow = call zeroext i16 %callee(i8 signext 1, ptr byval(i64) %list)
  call void %callee(ptr sret(i32) %list)
  %next = va_arg ptr %list, i32
  %same = call i32 asm sideeffect "nop", "=r,0"(i32 %next)
  unreachable
}
