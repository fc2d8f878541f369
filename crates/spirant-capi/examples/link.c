// Translates a module, with a library if one is options, and describes the result.
//
//     cargo build --release -p spirant-capi
//     cc -I crates/spirant-capi/include crates/spirant-capi/examples/link.c target/release/libspirant.a -lm -o link
//     ./link out.spv kernel.bc [libclc.bc]

#include <spirant.h>
#include <stdio.h>

static void print_description(const SpirantResult *result) {
    printf("SPIR-V %u.%u\n", result->version >> 16, result->version >> 8 & 0xff);
    for (size_t k = 0; k < result->kernel_count; k++) {
        const SpirantKernel *kernel = &result->kernels[k];
        printf("kernel %s\n", kernel->name);
        for (size_t a = 0; a < kernel->argument_count; a++)
            printf("  %s %s\n", kernel->arguments[a].type_name, kernel->arguments[a].name);
    }
}

static bool save_module(const SpirantResult *result, const char *path) {
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(result->words, sizeof(uint32_t), result->word_count, file) == result->word_count;
    if (file && fclose(file) != 0)
        is_written = false;
    if (!is_written)
        perror(path);
    return is_written;
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: link OUTPUT INPUT [LIBRARY]\n");
        return 2;
    }
    const SpirantResult *result = NULL;
    SpirantLibrary *library = argc == 4 ? spirant_library_new(&(SpirantInput){.path = argv[3]}, NULL, &result) : NULL;
    if (!result) {
        SpirantOptions options = {.max_version = 0x00010200};
        const SpirantLibrary *libraries[] = {library};
        result = spirant_link(NULL, &(SpirantInput){.path = argv[2]}, 1, libraries, library ? 1 : 0, &options);
    }
    spirant_library_free(library);

    if (result->message[0])
        fprintf(stderr, "%s\n", result->message);
    bool is_saved = result->status == SPIRANT_STATUS_OK && save_module(result, argv[1]);
    if (is_saved)
        print_description(result);
    spirant_result_free(result);
    return is_saved ? 0 : 1;
}
