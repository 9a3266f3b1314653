/* gridstep devices and gridstep list */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "apps/cli/arguments.h"
#include "apps/cli/json.h"
#include "base/text.h"

/* Both commands take only --json. */
static bool parse(cli_command command, int argc, char **argv, bool *json, gridstep_error *err)
{
    cli_options options;
    const bool ok = cli_options_parse(command, argc, argv, &options, err);
    *json = options.json;
    cli_options_free(&options);
    return ok;
}

static json_t *device_json(size_t index, const gridstep_device *d)
{
    return json_pack("{sI ss ss ss ss sI sI sI sb}", "index", (json_int_t)index, "name", d->name,
                     "kind", d->kind, "platform", d->platform, "driver", d->driver, "compute_units",
                     (json_int_t)d->compute_units, "memory", (json_int_t)d->memory,
                     "largest_buffer", (json_int_t)d->largest_buffer, "default", d->is_default);
}

static void print_device(size_t index, const gridstep_device *d)
{
    printf("%zu  %s  %s%s\n", index, d->kind, d->name, d->is_default ? "  (default)" : "");
    printf("        %s %s; %" PRIu64 " compute units; %s, in buffers of up to %s\n", d->platform,
           d->driver, d->compute_units, base_bytes((double)d->memory).text,
           base_bytes((double)d->largest_buffer).text);
}

int cli_devices(int argc, char **argv)
{
    gridstep_error err = {0};
    bool json;
    gridstep_device *devices;
    size_t count;
    if (!parse(CLI_DEVICES, argc, argv, &json, &err) ||
        gridstep_list_devices(cli_warn, NULL, &devices, &count, &err) != GRIDSTEP_OK)
        return cli_fail(&err);
    json_t *list = json ? json_array() : NULL;
    for (size_t i = 0; i < count; i++) {
        if (json)
            json_array_append_new(list, device_json(i, &devices[i]));
        else
            print_device(i, &devices[i]);
    }
    free(devices);
    if (json) return cli_print_json(json_pack("{so}", "devices", list));
    puts("reference  plain C, without OpenCL: slow, and the judge of the others");
    return CLI_EXIT_DONE;
}

int cli_list(int argc, char **argv)
{
    gridstep_error err = {0};
    bool json;
    if (!parse(CLI_LIST, argc, argv, &json, &err)) return cli_fail(&err);
    json_t *list = json ? json_array() : NULL;
    gridstep_example example;
    for (size_t i = 0; gridstep_example_at(i, &example); i++) {
        if (json)
            json_array_append_new(list, json_pack("{ss ss}", "name", example.name, "description",
                                                  example.description));
        else
            printf("%-18s %s\n", example.name, example.description);
    }
    return json ? cli_print_json(json_pack("{so}", "examples", list)) : CLI_EXIT_DONE;
}
