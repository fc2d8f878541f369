#!/usr/bin/env bash
# Fills fuzz/corpus from the project's cases. Needs the tools of scripts/setup.sh on PATH.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p corpus/{bitcode,text,demangler,link,generated,vulkan}

for case in ../spirv-tests/cases/*/*.ll; do
    name=$(basename "$(dirname "$case")")-$(basename "$case" .ll)
    sed '/^;/d' "$case" >"corpus/text/$name"
    # The cases of invalid IR have no bitcode.
    llvm-as-22 "$case" -o "corpus/bitcode/$name" 2>/dev/null || continue
    # Against itself: as declarations, as weak definitions, and as a library.
    {
        sed -E '/^;/d; /^define .*spir_kernel/b; /^define /,/^}/{/^define /!d; s/^define( internal| private)?/declare/; s/ *\{$//}' "$case"
        printf '\f'
        sed -E '/^;/d; s/^define( internal| private)?/define weak/' "$case"
        printf '\f'
        sed '/^;/d' "$case"
    } >"corpus/link/$name"
done

for source in ../spirv-tests/tests/mutations/*.cl; do
    for version in 15 22; do
        for flags in -O2 -g; do
            name=$(basename "$source" .cl)-$version$flags
            clang=("clang-$version" -emit-llvm --target=spir64 -cl-std=CL2.0 "$flags" "$source")
            "${clang[@]}" -c -o "corpus/bitcode/$name"
            "${clang[@]}" -S -o "corpus/text/$name"
        done
    done
done

grep -l spir_kernel corpus/text/* | xargs cp -t corpus/vulkan

# Each builtin that a case calls, with its types as the letters that the demangler target takes.
for source in ../spirv-tests/cases/builtins/*.cl; do
    clang-22 -S -emit-llvm --target=spir64 -cl-std=CL2.0 "$source" -o - 2>/dev/null || true
done | cat - ../spirv-tests/cases/builtins/*.ll |
    sed -nE 's/^declare (dso_local )?(spir_func )?(.*) @(_[_Z][A-Za-z0-9_]*)\((.*)\).*/\4:\3,\5,/p' |
    sed -E 's/target\("spirv.Event"\)/U/g; s/target\("spirv.Sampler"\)/V/g; s/target\("spirv.Image[^)]*\)/W/g
        s/target\([^)]*\)/X/g; s/ptr addrspace\(1\)/D/g; s/ptr addrspace\(2\)/K/g; s/ptr addrspace\(3\)/L/g
        s/ptr addrspace\(4\)/M/g; s/<2 x i32>/N/g; s/<4 x i32>/O/g; s/<4 x float>/Q/g; s/<2 x float>/R/g
        s/\bi32\b/A/g; s/\bi64\b/B/g; s/\bfloat\b/C/g; s/\bi1\b/E/g; s/\bi8\b/F/g; s/\bi16\b/G/g; s/\bhalf\b/H/g
        s/\bdouble\b/I/g; s/\bptr\b/J/g; s/\bvoid\b/Z/g' |
    sort -u | while IFS=: read -r name types; do
    letters=${types//[^A-Z]/}
    printf '%s %s' "$name" "${letters,,}" >"corpus/demangler/${name:0:200}"
done

# Each instruction that has a row of types, for the fuzzer to find those types.
grep -oP '^ {8}(\| )?\K[A-Z]\w+( \| \w+)*' ../crates/spirant-passes/src/builtins/signatures.rs | tr -s '| ' '\n' |
    while read -r name; do
        printf '__spirv_%s aaa' "$name" >"corpus/demangler/$name"
    done
