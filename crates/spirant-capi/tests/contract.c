// Tests the header's contract, including misuse. A failed check aborts.

#include <assert.h>
#include <pthread.h>
#include <spirant.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define TRIPLE "target triple = \"spirv64\"\n"
#define INPUT(text) (SpirantInput){.data = text, .size = strlen(text), .name = #text}

static const char CALLER[] = TRIPLE
    "declare i32 @helper()\n"
    "define spir_kernel void @first(ptr addrspace(1) %out, <2 x i64> %pair, ptr addrspace(3) %shared,\n"
    "                               ptr addrspace(2) %table, target(\"spirv.Sampler\") %sampler) {\n"
    "  %value = call i32 @helper()\n  store i32 %value, ptr addrspace(1) %out\n  ret void\n}\n"
    "define spir_kernel void @second() {\n  ret void\n}\n";
static const char HELPER[] = TRIPLE "define i32 @helper() {\n  ret i32 7\n}\n";
static const char INDIRECT[] = TRIPLE "define void @call(ptr %callee) {\n  call void %callee()\n  ret void\n}\n";
static const char INTRINSIC[] = TRIPLE "declare void @llvm.genx.x()\n"
                                       "define void @f() {\n  call void @llvm.genx.x()\n  ret void\n}\n";
static const char FOR_HOST[] = "target triple = \"x86_64-linux\"\ndefine void @f() {\n  ret void\n}\n";

static const SpirantResult *translate_text(const char *ir, SpirantOptions options) {
    return spirant_translate(ir, strlen(ir), &options);
}

static void expect_result(const SpirantResult *result, SpirantStatus status, const char *message) {
    if (result->status != status || !strstr(result->message, message)) {
        fprintf(stderr, "expected %d `%s`, found %d `%s`\n", status, message, result->status, result->message);
        abort();
    }
    if (status == SPIRANT_STATUS_OK)
        assert(result->word_count > 5 && result->words[0] == 0x07230203 && result->words[1] == result->version);
    else
        assert(!result->words && !result->word_count && !result->kernels && !result->kernel_count);
    spirant_result_free(result);
}

enum { LINKAGE = 5, KERNEL = 6, FLOAT64 = 10 };

static bool has_capability(const SpirantResult *result, uint32_t capability) {
    for (size_t index = 0; index < result->capability_count; index++)
        if (result->capabilities[index] == capability)
            return true;
    return false;
}

static void test_report(void) {
    const SpirantResult *result = spirant_translate(CALLER, strlen(CALLER), NULL);
    assert(result->version == 0x00010000 && !result->message[0] && result->extension_count == 0);
    assert(has_capability(result, LINKAGE) && has_capability(result, KERNEL) && !has_capability(result, FLOAT64));
    assert(result->kernel_count == 2 && !strcmp(result->kernels[1].name, "second"));
    assert(result->kernels[0].argument_count == 5 && result->kernels[1].argument_count == 0);
    const SpirantArgument *arguments = result->kernels[0].arguments;
    assert(!strcmp(arguments[0].name, "out") && arguments[0].kind == SPIRANT_ARGUMENT_KIND_GLOBAL);
    assert(!strcmp(arguments[1].type_name, "<2 x i64>"));
    assert(arguments[1].kind == SPIRANT_ARGUMENT_KIND_VALUE && arguments[1].size == 16);
    assert(arguments[2].kind == SPIRANT_ARGUMENT_KIND_LOCAL && arguments[3].kind == SPIRANT_ARGUMENT_KIND_CONSTANT);
    assert(arguments[4].kind == SPIRANT_ARGUMENT_KIND_HANDLE);
    expect_result(result, SPIRANT_STATUS_OK, "");
}

static void test_reflection(void) {
    const char *ir = TRIPLE "@tile = internal addrspace(3) global [5 x i32] undef\n"
                            "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)\ndeclare void @misspelt()\n"
                            "define spir_kernel void @test() !reqd_work_group_size !0 {\n"
                            "  %value = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 42)\n"
                            "  store i32 %value, ptr addrspace(3) @tile\n  call void @misspelt()\n  ret void\n}\n"
                            "!0 = !{i32 8, i32 2, i32 1}\n";
    const SpirantResult *result = translate_text(ir, (SpirantOptions){0});
    const SpirantKernel *kernel = result->kernels;
    assert(!memcmp(kernel->required_work_group_size, (uint32_t[]){8, 2, 1}, 12));
    assert(kernel->local_memory_bytes == 20 && !kernel->uses_dynamic_local_memory);
    const SpirantSpecializationConstant *constant = result->specialization_constants;
    assert(result->specialization_constant_count == 1 && constant->id == 3 && constant->default_bits == 42);
    assert(constant->size == 4 && !strcmp(constant->type_name, "i32"));
    assert(result->import_count == 1 && !strcmp(result->imports[0], "misspelt"));
    expect_result(result, SPIRANT_STATUS_OK, "");
    expect_result(translate_text(ir, (SpirantOptions){.no_undefined = true}), SPIRANT_STATUS_LINK, "@misspelt");
}

static void test_options(void) {
    expect_result(translate_text(INDIRECT, (SpirantOptions){0}), SPIRANT_STATUS_NOT_ALLOWED, "SPV_INTEL_function_pointers");
    const SpirantResult *result = translate_text(INDIRECT, (SpirantOptions){.extensions = "+all,+SPV_KHR_linkonce"});
    assert(result->extension_count == 1 && !strcmp(result->extensions[0], "SPV_INTEL_function_pointers"));
    expect_result(result, SPIRANT_STATUS_OK, "the nearest is `SPV_KHR_linkonce_odr`");

    result = translate_text(CALLER, (SpirantOptions){.entries = (const char *[]){"second"}, .entry_count = 1});
    assert(result->kernel_count == 1 && !strcmp(result->kernels[0].name, "second"));
    expect_result(result, SPIRANT_STATUS_OK, "");

    expect_result(translate_text(FOR_HOST, (SpirantOptions){0}), SPIRANT_STATUS_TARGET, "x86_64");
    expect_result(translate_text(FOR_HOST, (SpirantOptions){.triple = "spirv64"}), SPIRANT_STATUS_OK, "");
    result = translate_text(FOR_HOST, (SpirantOptions){.kernels = (const char *[]){"f"}, .kernel_count = 1});
    assert(result->kernel_count == 1 && !strcmp(result->kernels[0].name, "f"));
    expect_result(result, SPIRANT_STATUS_OK, "");
    expect_result(translate_text(INTRINSIC, (SpirantOptions){0}), SPIRANT_STATUS_UNSUPPORTED, "llvm.genx.x");
    SpirantOptions imports = {.imported_intrinsics = (const char *[]){"llvm.genx."}, .imported_intrinsic_count = 1};
    expect_result(translate_text(INTRINSIC, imports), SPIRANT_STATUS_OK, "");

    expect_result(translate_text(HELPER, (SpirantOptions){.memory_limit = 100}), SPIRANT_STATUS_MEMORY, "");
    expect_result(translate_text(HELPER, (SpirantOptions){.memory_limit = 64 << 20}), SPIRANT_STATUS_OK, "");

    const SpirantResult *fused = translate_text(CALLER, (SpirantOptions){.fp_contract = SPIRANT_FP_CONTRACT_FAST});
    const SpirantResult *unfused = translate_text(CALLER, (SpirantOptions){.fp_contract = SPIRANT_FP_CONTRACT_OFF});
    assert(unfused->word_count == fused->word_count + 2 * 3); // An OpExecutionMode for each kernel.
    spirant_result_free(fused);
    spirant_result_free(unfused);
}

static void test_vulkan(void) {
    const char *ir = TRIPLE "define spir_kernel void @test(ptr addrspace(1) %out, float %x) !intel_reqd_sub_group_size !0 {\n"
                            "  %sum = call float @llvm.fma.f32(float %x, float %x, float %x)\n"
                            "  store float %sum, ptr addrspace(1) %out\n  ret void\n}\n"
                            "declare float @llvm.fma.f32(float, float, float)\n!0 = !{i32 32}\n";
    SpirantOptions options = {.target_env = SPIRANT_TARGET_ENV_VULKAN1_3};
    const SpirantResult *emulated = translate_text(ir, options);
    options.push_constant_limit = 32, options.device_fuses_fma = true;
    const SpirantResult *fused = translate_text(ir, options);
    assert(fused->kernels[0].required_sub_group_size == 32 && fused->word_count < emulated->word_count);
    assert(strstr(spirant_result_to_json(emulated), "\"uniform_buffer_bytes\": 0"));
    assert(strstr(spirant_result_to_json(fused), "\"uniform_buffer_bytes\": 16"));
    expect_result(emulated, SPIRANT_STATUS_OK, "");
    expect_result(fused, SPIRANT_STATUS_OK, "");

    const SpirantResult *error = translate_text(HELPER, options);
    assert(!spirant_result_to_json(error) && !spirant_result_to_json(NULL));
    expect_result(error, SPIRANT_STATUS_UNSUPPORTED, "at least one kernel");
}

static void test_many_files(void) {
    FILE *file = fopen("empty.ll", "w");
    assert(file && fputs(TRIPLE, file) >= 0 && !fclose(file));
    enum { FILE_COUNT = 100 };
    SpirantInput inputs[FILE_COUNT] = {INPUT(HELPER)};
    for (int index = 1; index < FILE_COUNT; index++)
        inputs[index].path = "empty.ll";
    struct rlimit limit;
    assert(!getrlimit(RLIMIT_NOFILE, &limit));
    limit.rlim_cur = FILE_COUNT / 2;
    assert(!setrlimit(RLIMIT_NOFILE, &limit));
    expect_result(spirant_link(NULL, inputs, FILE_COUNT, NULL, 0, NULL), SPIRANT_STATUS_OK, "");
}

static void test_errors(void) {
    expect_result(spirant_translate("\x03\x02\x23\x07", 4, NULL), SPIRANT_STATUS_NOT_IR, "SPIR-V");
    expect_result(spirant_translate("BC\xc0\xde\x35", 5, NULL), SPIRANT_STATUS_MALFORMED, "");
    expect_result(translate_text(TRIPLE "nonsense", (SpirantOptions){0}), SPIRANT_STATUS_MALFORMED, "2:1: ");
    expect_result(spirant_link(NULL, &(SpirantInput){.path = "absent.bc"}, 1, NULL, 0, NULL), SPIRANT_STATUS_IO, "absent.bc");
    SpirantInput twice[] = {INPUT(HELPER), {.data = HELPER, .size = strlen(HELPER), .name = "again"}};
    expect_result(spirant_link(NULL, twice, 2, NULL, 0, NULL), SPIRANT_STATUS_LINK, "both HELPER and again");
    expect_result(spirant_link(NULL, NULL, 0, NULL, 0, NULL), SPIRANT_STATUS_LINK, "at least one input");
}

static void test_misuse(void) {
    const SpirantStatus MISUSE = SPIRANT_STATUS_MISUSE;
    expect_result(spirant_translate(NULL, 8, NULL), MISUSE, "neither data nor a path");
    expect_result(spirant_translate(HELPER, (size_t)-1, NULL), MISUSE, "above PTRDIFF_MAX");
    expect_result(spirant_link(NULL, NULL, 1, NULL, 0, NULL), MISUSE, "inputs is NULL");
    expect_result(spirant_link(NULL, &(SpirantInput){.data = "", .path = "a"}, 1, NULL, 0, NULL), MISUSE, "both");
    expect_result(spirant_link(NULL, &INPUT(HELPER), 1, NULL, 1, NULL), MISUSE, "libraries is NULL");
    const SpirantLibrary *no_library = NULL;
    expect_result(spirant_link(NULL, &INPUT(HELPER), 1, &no_library, 1, NULL), MISUSE, "a library is NULL");
    expect_result(translate_text(HELPER, (SpirantOptions){.max_version = 12}), MISUSE, "max_version");
    expect_result(translate_text(HELPER, (SpirantOptions){.max_version = 0x00010201}), MISUSE, "max_version");
    expect_result(translate_text(HELPER, (SpirantOptions){.debug_info = 3}), MISUSE, "debug_info");
    expect_result(translate_text(HELPER, (SpirantOptions){.fp_contract = 99}), MISUSE, "fp_contract");
    expect_result(translate_text(HELPER, (SpirantOptions){.triple = "\xff"}), MISUSE, "triple is not UTF-8");
    expect_result(translate_text(HELPER, (SpirantOptions){.entry_count = 1}), MISUSE, "entries is NULL");
    const char *no_name = NULL;
    expect_result(translate_text(HELPER, (SpirantOptions){.entries = &no_name, .entry_count = 1}), MISUSE, "contains NULL");

    const SpirantResult *error = NULL;
    assert(!spirant_library_new(NULL, NULL, NULL) && !spirant_library_new(NULL, NULL, &error));
    expect_result(error, MISUSE, "input is NULL");
    spirant_result_free(NULL);
    spirant_library_free(NULL);
    spirant_translator_free(NULL);
}

static const SpirantLibrary *library;

static void *link_with_library(void *translator) {
    expect_result(spirant_link(translator, &INPUT(INDIRECT), 1, &library, 1, NULL), SPIRANT_STATUS_NOT_ALLOWED, "INDIRECT");
    return (void *)spirant_link(translator, &INPUT(CALLER), 1, &library, 1, NULL);
}

static void test_threads(void) {
    char *text = strdup(HELPER);
    const SpirantResult *error = &(SpirantResult){0};
    SpirantLibrary *owned = spirant_library_new(&INPUT(text), NULL, &error);
    assert(owned && !error);
    free(text);
    library = owned;

    enum { THREADS = 4 };
    const SpirantResult *serial = link_with_library(NULL);
    assert(serial->status == SPIRANT_STATUS_OK && !has_capability(serial, LINKAGE));
    SpirantTranslator *shared = spirant_translator_new();
    pthread_t workers[THREADS];
    void *results[THREADS];
    for (int index = 0; index < THREADS; index++)
        assert(!pthread_create(&workers[index], NULL, link_with_library, index % 2 ? shared : NULL));
    for (int index = 0; index < THREADS; index++)
        assert(!pthread_join(workers[index], &results[index]));
    spirant_translator_free(shared);
    spirant_library_free(owned);
    for (int index = 0; index < THREADS; index++) {
        const SpirantResult *result = results[index];
        assert(result->word_count == serial->word_count);
        assert(!memcmp(result->words, serial->words, 4 * serial->word_count));
        spirant_result_free(result);
    }
    spirant_result_free(serial);
}

int main(void) {
    test_report();
    test_reflection();
    test_options();
    test_vulkan();
    test_many_files();
    test_errors();
    test_misuse();
    test_threads();
    puts(spirant_version());
}
