/* A build step: `embed SYMBOL FILE...` prints C that defines a table of base_embedded. */
#include <stdio.h>
#include <string.h>

static int print_entry(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 1;
    }
    const char *slash = strrchr(path, '/');
    printf("{\"%s\", (const char *)(const unsigned char[]){", slash ? slash + 1 : path);
    size_t size = 0;
    for (int c = getc(file); c != EOF; c = getc(file)) printf(++size % 24 ? "%d," : "%d,\n", c);
    printf("0}, %zu},\n", size);
    const int failed = ferror(file);
    fclose(file);
    return failed;
}

int main(int argc, char **argv)
{
    if (argc < 2) return 2;
    printf("#include \"base/embedded.h\"\nconst base_embedded %s[] = {\n", argv[1]);
    for (int i = 2; i < argc; i++)
        if (print_entry(argv[i])) return 1;
    printf("{0}};\n");
    return fflush(stdout) != 0;
}
