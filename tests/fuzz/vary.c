/* The values of a --vary, as typed and as a file. Any value that is let through can be used. */
#include "apps/cli/vary.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "fuzz.h"

static void check(const char *name, const char *values)
{
    char *text = base_format("%s=%s", name, values);
    gridstep_error err = {0};
    cli_vary vary = {0};
    if (cli_vary_parse(text, &vary, &err)) {
        REQUIRE(vary.count >= 1 && vary.count <= CLI_MAX_MEMBERS);
        for (uint64_t i = 0; i < 3; i++) {
            base_str scratch;
            const char *value = cli_vary_value(&vary, (vary.count - 1) * i / 2, &scratch);
            REQUIRE(*value && cli_vary_apply(&vary, value, &(gridstep_sim_params){0}, &err));
        }
    } else {
        REQUIRE(err.message);
    }
    cli_vary_free(&vary);
    gridstep_error_clear(&err);
    free(text);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"k", "seed", "soup", "size", "rule", "init.u"};
    char *typed = strndup((const char *)data, size);
    fuzz_write_file("f", data, size);
    for (size_t i = 0; i < BASE_COUNT(names); i++) {
        if (!strchr(typed, '@')) check(names[i], typed);
        check(names[i], "@f");
    }
    free(typed);
}
