/* Named rules: the user's files, then those built in, then an installed Golly's. All are searched
 * for the exact name, and then all again for one that is only spelt differently. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/c_locale.h"
#include "base/embedded.h"
#include "core/automata/aliases.h"
#include "core/automata/automata.h"
#include "core/rule.h"

enum { MAX_FILE_BYTES = 32 << 20 };

extern const base_embedded core_rule_files[];

/* In the order that a folder is searched. Golly read the last two before it had .rule files. */
static const char *const extensions[] = {".rule", ".table", ".tree"};

bool core_is_rule_path(const char *path)
{
    for (size_t i = 0; i < BASE_COUNT(extensions); i++)
        if (base_has_extension(path, extensions[i])) return true;
    return false;
}

bool core_rule_read(base_input *in, const core_rule **rule, gridstep_error *err)
{
    base_text text = {0};
    const bool ok = base_input_read_all(in, MAX_FILE_BYTES, "a rule file", &text, err) &&
                    core_rule_compile(in->name, text.data, text.length, rule, err);
    base_text_free(&text);
    return ok;
}

bool core_read_rule_file(const char *path, const core_rule **rule, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    const bool ok = core_rule_read(&in, rule, err);
    base_input_close(&in);
    if (!ok) return false;
    ((core_rule *)*rule)->path = strdup(path);
    return (*rule)->path || base_out_of_memory(err);
}

typedef struct {
    const char *text; /* as it was given */
    const char *name; /* with no slash */
    bool is_exact;
    const core_rule *found;
    base_text style;  /* the first file that only gave the rule colours, icons or names */
    char *style_path; /* and its path */
    gridstep_error *err;
} search;

bool core_names_match(const char *name, const char *ending, const char *other)
{
    static const char ignored[] = " '-_";
    for (; *(name += strspn(name, ignored)); name++, other++) {
        other += strspn(other, ignored);
        if (base_tolower(*name) != base_tolower(*other)) return false;
    }
    return base_strcasecmp(other + strspn(other, ignored), ending) == 0;
}

static bool is_file_for(const search *s, const char *extension, const char *file)
{
    if (!s->is_exact) return core_names_match(s->name, extension, file);
    return base_starts_with(file, s->name) && strcmp(file + strlen(s->name), extension) == 0;
}

/* As in Golly, a file with no table or tree leaves the rule itself to be found elsewhere. It is
 * read a second time only after it has failed as a rule. */
static bool take_as_style(search *s, const char *path)
{
    gridstep_error ignored = {0};
    base_input in = {0};
    base_text text = {0};
    const bool is_style = s->err->status == GRIDSTEP_INVALID &&
                          base_input_open(&in, path, &ignored) &&
                          base_input_read_all(&in, MAX_FILE_BYTES, "", &text, &ignored) &&
                          strlen(text.data) == text.length && core_is_style_file(text.data);
    base_input_close(&in);
    gridstep_error_clear(&ignored);
    if (is_style) gridstep_error_clear(s->err);
    if (!is_style || s->style_path) {
        base_text_free(&text);
        return is_style;
    }
    s->style = text;
    s->style_path = strdup(path);
    return s->style_path || base_out_of_memory(s->err);
}

/* Takes over `path`, which is NULL if memory ran out. */
static bool try_file(search *s, char *path)
{
    if (!path) return base_out_of_memory(s->err);
    struct stat status;
    const bool ok = stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
                    core_read_rule_file(path, &s->found, s->err) || take_as_style(s, path);
    free(path);
    return ok;
}

static bool search_folder_for(search *s, const char *folder, const char *extension)
{
    if (s->is_exact) return try_file(s, base_format("%s/%s%s", folder, s->name, extension));
    DIR *listing = opendir(folder);
    if (!listing) return true;
    char match[sizeof(struct dirent)] = "";
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        if (!is_file_for(s, extension, entry->d_name)) continue;
        ok = !*match || base_invalid(s->err, "%s has both %s and %s: spell the name as one of them",
                                     folder, match, entry->d_name);
        memcpy(match, entry->d_name, strlen(entry->d_name) + 1);
    }
    closedir(listing);
    return ok && (!*match || try_file(s, base_format("%s/%s", folder, match)));
}

static bool search_folder(search *s, const char *folder)
{
    for (size_t i = 0; folder && *folder && !s->found && i < BASE_COUNT(extensions); i++)
        if (!search_folder_for(s, folder, extensions[i])) return false;
    return true;
}

/* `list` has colons between its folders, and each is followed by `below`. */
static bool search_folders(search *s, const char *list, const char *below)
{
    bool ok = true;
    for (size_t length; ok && list && *(list += strspn(list, ":")); list += length) {
        length = strcspn(list, ":");
        char *folder = base_format("%.*s%s", (int)length, list, below);
        ok = folder ? search_folder(s, folder) : base_out_of_memory(s->err);
        free(folder);
    }
    return ok;
}

/* ---- Built-in rules ---- */

static const char *notation_of_alias(const char *name)
{
    const core_alias *alias = core_aliases;
    while (alias->name && !core_names_match(name, "", alias->name)) alias++;
    return alias->notation;
}

static bool keep_if(bool ok, core_rule *rule, search *s)
{
    if (ok) s->found = rule;
    if (!ok) core_rule_release(rule);
    return ok;
}

static bool search_jvn(search *s)
{
    for (core_jvn_variant variant = 0; !s->found && variant < CORE_JVN_VARIANTS; variant++) {
        if (!is_file_for(s, "", core_jvn_name(variant))) continue;
        core_rule *rule = core_rule_new();
        return rule ? keep_if(core_make_jvn(variant, rule, s->err), rule, s)
                    : base_out_of_memory(s->err);
    }
    return true;
}

/* A base that is only a word is no mistake, since the whole name may be a file's. */
static bool extend(search *s, const char *base_name, core_extension extension)
{
    /* StateInvestigator is the rule file that LifeInvestigator began as. */
    const bool is_life =
        strcmp(base_name, "Life") == 0 || (!s->is_exact && extension == CORE_INVESTIGATOR &&
                                           core_names_match(base_name, "", "State"));
    const char *alias = is_life ? "B3/S23" : s->is_exact ? NULL : notation_of_alias(base_name);
    const core_rule *base = NULL;
    if (!core_parse_notation(alias ? alias : base_name, &base, s->err)) {
        if (strpbrk(base_name, "/,") || s->err->status != GRIDSTEP_INVALID) return false;
        gridstep_error_clear(s->err);
        return true;
    }
    core_rule *rule = core_rule_new();
    const bool ok = rule ? keep_if(core_extend_rule(base, extension, rule, s->err), rule, s)
                         : base_out_of_memory(s->err);
    core_rule_release(base);
    return ok;
}

static bool search_extensions(search *s)
{
    const size_t length = strlen(s->text);
    for (core_extension extension = 0; !s->found && extension < CORE_EXTENSIONS; extension++) {
        const char *ending = core_extension_name(extension);
        const size_t base_length = length - BASE_MIN(length, strlen(ending));
        if (!base_length ||
            (s->is_exact ? strcmp : base_strcasecmp)(s->text + base_length, ending) != 0)
            continue;
        char *base_name = strndup(s->text, base_length);
        const bool ok = base_name ? extend(s, base_name, extension) : base_out_of_memory(s->err);
        free(base_name);
        return ok;
    }
    return true;
}

/* An installed Golly may still have a file for a name whose base is refused. */
static bool search_valid_extensions(search *s)
{
    if (search_extensions(s)) return true;
    if (s->err->status != GRIDSTEP_INVALID) return false;
    gridstep_error_clear(s->err);
    return true;
}

static bool search_built_in(search *s)
{
    for (const base_embedded *file = core_rule_files; !s->found && file->name; file++)
        if (is_file_for(s, ".rule", file->name))
            return core_rule_compile(file->name, file->data, file->size, &s->found, s->err);
    const char *alias = s->found || s->is_exact ? NULL : notation_of_alias(s->name);
    return alias ? core_parse_notation(alias, &s->found, s->err)
                 : search_jvn(s) && search_valid_extensions(s);
}

/* ---- Everywhere ---- */

static bool search_everywhere(search *s, const core_rule_places *places)
{
    if (!places) return search_built_in(s);
    const char *shared = getenv("XDG_DATA_DIRS");
    return search_folder(s, places->beside) && search_folders(s, places->rules_dir, "") &&
           search_folders(s, getenv("GRIDSTEP_RULES"), "") && search_built_in(s) &&
           search_folders(s, getenv("HOME"), "/.golly/Rules") &&
           search_folders(s, shared && *shared ? shared : "/usr/local/share:/usr/share",
                          "/golly/Rules");
}

bool core_find_named(const char *name, const core_rule_places *places, const core_rule **rule,
                     gridstep_error *err)
{
    /* Golly does the same, and it keeps a pattern from naming a file in any other folder. */
    char *flat = strdup(name);
    if (!flat) return base_out_of_memory(err);
    for (char *slash = flat; (slash = strpbrk(slash, "/\\"));) *slash = '_';
    search s = {name, flat, .is_exact = true, .err = err};
    bool ok = !*flat || search_everywhere(&s, places);
    s.is_exact = false;
    ok = ok && (!*flat || search_everywhere(&s, places)) && search_extensions(&s);
    if (ok && s.style_path && s.found)
        ok = core_take_colours(s.style.data, (core_rule *)s.found, err);
    else if (ok && s.style_path)
        ok = base_invalid(err, "%s: there is no @TABLE or @TREE section", s.style_path);
    base_text_free(&s.style);
    free(s.style_path);
    free(flat);
    *rule = s.found;
    return ok;
}

bool core_fail_unknown_rule(const char *name, const core_rule_places *places, gridstep_error *err)
{
    const char *own = places && places->rules_dir ? places->rules_dir : "params->rules_dir";
    return base_invalid(
        err,
        "it is not a rule such as B3/S23, and there is no %s.rule, .table or "
        ".tree beside the pattern, in %s, in GRIDSTEP_RULES or in an installed Golly",
        base_printable(name).text, own);
}
