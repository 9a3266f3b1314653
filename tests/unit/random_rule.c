#include "random_rule.h"

#include "check.h"

void random_rule_lists(uint64_t *random, const char *birth, int neighbours, base_text *text)
{
    base_text_add(text, "B%s2", birth);
    for (int n = 3; n <= neighbours; n++)
        if (n != neighbours / 2 + 1 && check_random(random, 2)) base_text_add(text, "%d", n);
    base_text_add(text, "/S3");
    for (int n = 0; n < neighbours; n++)
        if (n != 3 && n != neighbours / 2 && check_random(random, 2)) base_text_add(text, "%d", n);
    base_text_add(text, "%s", neighbours == 4 ? "V" : neighbours == 6 ? "H" : "");
}

void random_rule_hensel(uint64_t *random, base_text *text)
{
    static const char *const letters[] = {"aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry"};
    for (const char *list = "BS"; *list; list++) {
        base_text_add(text, "%s%c", *list == 'S' ? "/" : "", *list);
        for (int n = 2; n <= 5; n++) {
            base_text_add(text, "%da", n);
            for (const char *letter = letters[n - 2] + 1; *letter; letter++)
                if (check_random(random, 2)) base_text_add(text, "%c", *letter);
        }
    }
}

void random_rule_map(uint64_t *random, bool has_b0, base_text *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    base_text_add(text, "MAP%c", digits[32 * has_b0 + check_random(random, 32)]);
    for (int i = 1; i < 85; i++) base_text_add(text, "%c", digits[check_random(random, 64)]);
    base_text_add(text, "%c", check_random(random, 2) ? 'g' : 'A'); /* a full block dies */
}

/* In a tree that counts, node n has read n % 9 cells of class 1 and n / 9 of class 2. In any other,
 * class 0 changes nothing and node 0 distinguishes the classes, so that the tree cannot collapse.
 */
static uint32_t next_node(uint64_t *random, random_tree shape, uint32_t node, uint32_t class)
{
    const uint32_t memory = (uint32_t)shape.memory;
    if (!memory) return (node + (class == 2 ? 9 : class)) % 81;
    return node && class ? check_random(random, memory) : (node + class) % memory;
}

void random_rule_tree(uint64_t *random, const char *name, random_tree shape, base_text *text)
{
    const uint32_t states = (uint32_t)shape.states, classes = (uint32_t)shape.classes;
    const uint32_t width = shape.memory ? (uint32_t)shape.memory : 81;
    const uint32_t neighbours = (uint32_t)shape.neighbours;
    if (states < 2 || !classes) check_fail("a tree needs two states and a class");
    uint32_t class_of[256], next[256];
    for (uint32_t state = 0; state < states; state++)
        class_of[state] = state < classes ? state : check_random(random, classes);
    base_text_add(text, "@RULE %s\n@TREE\nnum_states=%u\nnum_neighbors=%u\nnum_nodes=%u\n", name,
                  states, neighbours, width * neighbours + 1);
    for (uint32_t n = 0; n <= width * neighbours; n++) {
        const uint32_t level = n / width, node = n % width;
        for (uint32_t i = 0; i < states; i++)
            next[i] = level ? (level - 1) * width + next_node(random, shape, node, i % classes)
                            : check_random(random, states);
        if (level == 0) next[0] = n ? 1 + next[0] % (states - 1) : shape.has_birth_on_empty;
        base_text_add(text, "%u", level + 1);
        for (uint32_t state = 0; state < states; state++)
            base_text_add(text, " %u", next[level ? class_of[state] : state]);
        base_text_add(text, "\n");
    }
}
