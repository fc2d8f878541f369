; Each work-item evaluates FUNCTION on `count` consecutive floats, compares it with the `double` function, and writes
; the operand and the result that have the largest error. The host then measures those against its own reference.
target triple = "spir64"

declare i64 @_Z13get_global_idj(i32)
declare float @_ZLENGTHFUNCTIONf(float)
declare double @_ZLENGTHFUNCTIONd(double)

; `fpext` may flush a subnormal.
define internal double @extend(float %x) {
  %bits = bitcast float %x to i32
  %fraction = and i32 %bits, u0x7fffff
  %integer = uitofp i32 %fraction to double
  %magnitude = fmul double %integer, 0x36A0000000000000 ; 2^-149
  %is_negative = icmp slt i32 %bits, 0
  %negated = fneg double %magnitude
  %subnormal = select i1 %is_negative, double %negated, double %magnitude
  %is_subnormal = call i1 @llvm.is.fpclass(float %x, i32 u0x90)
  %extended = fpext float %x to double
  %result = select i1 %is_subnormal, double %subnormal, double %extended
  ret double %result
}

; Limits the magnitude to 2^128, which stands for an overflow.
define internal double @saturate(double %x) {
  %raised = call double @llvm.maximum(double %x, double 0xC7F0000000000000)
  %result = call double @llvm.minimum(double %raised, double 0x47F0000000000000)
  ret double %result
}

; Returns a multiple of the error in ULPs. Results from flushing count as exact.
define internal double @estimate_error(float %x, float %result) {
  %operand = call double @extend(float %x)
  %reference = call double @_ZLENGTHFUNCTIONd(double %operand)
  %expected = call double @saturate(double %reference)
  %extended = call double @extend(float %result)
  %actual = call double @saturate(double %extended)
  %difference = fsub double %actual, %expected
  %distance = call double @llvm.fabs(double %difference)
  %expected_bits = bitcast double %expected to i64
  %binade_bits = and i64 %expected_bits, u0x7ff0000000000000
  %binade = bitcast i64 %binade_bits to double
  %is_negative = fcmp olt float %x, 0.0
  %min_binade = select i1 %is_negative, double NEGATIVE_MIN_BINADE, double 0x3810000000000000 ; 2^-126
  %unit = call double @llvm.maxnum(double %binade, double %min_binade)
  %error = fdiv double %distance, %unit

  %actual_bits = bitcast double %actual to i64
  %signs = xor i64 %actual_bits, %expected_bits
  %has_other_sign = icmp slt i64 %signs, 0
  %is_zero = fcmp oeq double %actual, 0.0
  %is_wrong_zero = and i1 %is_zero, %has_other_sign
  %is_unordered = fcmp uno double %error, 0.0
  %is_wrong = or i1 %is_wrong_zero, %is_unordered
  %checked = select i1 %is_wrong, double 1.0e300, double %error

  %is_actual_nan = fcmp uno double %actual, 0.0
  %is_expected_nan = fcmp uno double %expected, 0.0
  %is_nan = and i1 %is_actual_nan, %is_expected_nan
  %is_underflow = fcmp olt double %binade, 0x3810000000000000
  %is_right_zero = xor i1 %is_zero, %is_wrong_zero
  %is_result_flushed = and i1 %is_right_zero, %is_underflow
  %zero = call float @llvm.copysign(float 0.0, float %x)
  %result_for_zero = call float @_ZLENGTHFUNCTIONf(float %zero)
  %is_same = fcmp oeq float %result, %result_for_zero
  %is_subnormal = call i1 @llvm.is.fpclass(float %x, i32 u0x90)
  %is_operand_flushed = and i1 %is_same, %is_subnormal
  %is_flushed = or i1 %is_result_flushed, %is_operand_flushed
  %is_exact = or i1 %is_flushed, %is_nan
  %estimate = select i1 %is_exact, double 0.0, double %checked
  ret double %estimate
}

define spir_kernel void @sweep(ptr addrspace(1) %out, i32 %stride, i32 %count) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %narrow_id = trunc i64 %id to i32
  %first = mul i32 %narrow_id, %stride
  %end = add i32 %first, %count
  br label %loop

loop:
  %bits = phi i32 [ %first, %entry ], [ %next_bits, %loop ]
  %max_error = phi double [ -1.0, %entry ], [ %next_max_error, %loop ]
  %worst = phi <2 x float> [ zeroinitializer, %entry ], [ %next_worst, %loop ]
  %x = bitcast i32 %bits to float
  %result = call float @_ZLENGTHFUNCTIONf(float %x)
  %error = call double @estimate_error(float %x, float %result)
  %is_worse = fcmp ogt double %error, %max_error
  %next_max_error = select i1 %is_worse, double %error, double %max_error
  %operand_lane = insertelement <2 x float> poison, float %x, i32 0
  %pair = insertelement <2 x float> %operand_lane, float %result, i32 1
  %next_worst = select i1 %is_worse, <2 x float> %pair, <2 x float> %worst
  %next_bits = add i32 %bits, 1
  %is_done = icmp eq i32 %next_bits, %end
  br i1 %is_done, label %exit, label %loop

exit:
  %address = getelementptr <2 x float>, ptr addrspace(1) %out, i64 %id
  store <2 x float> %next_worst, ptr addrspace(1) %address
  ret void
}
