; ERROR: a sampled image can only be an argument of an image builtin
target triple = "spir64"

define void @f(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %given) {
entry:
  br label %later
later:
  %merged = phi target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) [ %given, %entry ]
  ret void
}
