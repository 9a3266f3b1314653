/* Prints an update in the terms of kernels/common/scaled.cl. Node i is the variable n<i> as it is,
 * and s<i> scaled. It is computed in one form, and converted if something needs the other. */
#include <math.h>
#include <stdlib.h>

#include "compiler/codegen/chains.h"
#include "compiler/codegen/stencil_print.h"

typedef struct {
    bool is_scaled;    /* the form that it is computed in */
    bool is_converted; /* the other form has been printed too */
} form;

typedef struct {
    const codegen_stencil *stencil;
    const core_code *code;
    form *forms;
    base_text *out;
} printer;

/* Returns the node's variable in this form, converting it if needed. Unscaling checks for
 * overflow, which an operation such as a comparison would otherwise hide. */
static base_str variable(const printer *p, core_ref ref, bool scaled)
{
    form *f = &p->forms[ref];
    const bool converts = f->is_scaled != scaled && !f->is_converted;
    if (converts && scaled)
        base_text_add(p->out, "    const numbers s%d = scaled(n%d); \\\n", ref, ref);
    if (converts && !scaled)
        base_text_add(p->out,
                      "    const numbers n%d = unscaled(s%d); is_valid &= is_finite(s%d); \\\n",
                      ref, ref, ref);
    f->is_converted |= converts;
    return base_strf("%c%d", scaled ? 's' : 'n', ref);
}

/* NaN if the node is not a literal. */
static double literal_value(const printer *p, core_ref ref)
{
    core_bits bits;
    if (!codegen_literal_bits(p->code, ref, &bits)) return NAN;
    return core_value_of(core_code_type(p->code, ref), bits);
}

/* An integer factor adds no fraction bits to a subnormal result, and a large addend keeps the
 * result normal. Any other product must be rounded as a subnormal one would be. */
static bool needs_rounding(const printer *p, const core_node *node)
{
    for (int a = 0; a < 2; a++) {
        const double factor = literal_value(p, node->args[a]);
        if (factor == floor(factor)) return false;
    }
    return node->op != CORE_FMA || !(fabs(literal_value(p, node->args[2])) > 0x1p-60);
}

/* Names the factors in forms whose product carries the scale exactly once. */
static base_str factors(const printer *p, core_ref a, core_ref b)
{
    const bool scales_b = p->forms[b].is_scaled;
    const bool scales_a = p->forms[a].is_scaled || !scales_b;
    const base_str left = variable(p, a, scales_a), right = variable(p, b, scales_b);
    return base_strf(scales_a && scales_b ? "HALF_SCALED(%s), HALF_SCALED(%s)" : "%s, %s",
                     left.text, right.text);
}

static base_str scaled_value(const printer *p, const core_node *node)
{
    const core_ref a = node->args[0], b = node->args[1], c = node->args[2];
    if (node->op == CORE_MUL)
        return base_strf("%s(%s)", needs_rounding(p, node) ? "scaled_multiply" : "REAL_MULTIPLY",
                         factors(p, a, b).text);
    if (node->op == CORE_FMA) {
        const base_str product = factors(p, a, b);
        return base_strf("%s(%s, %s)", needs_rounding(p, node) ? "scaled_fma" : "fma", product.text,
                         variable(p, c, true).text);
    }
    if (node->op == CORE_SELECT) {
        const base_str yes = variable(p, b, true);
        return base_strf("PICK(REAL, n%d, %s, %s)", a, yes.text, variable(p, c, true).text);
    }
    static const char *const names[] = {
        [CORE_NEG] = "-",        [CORE_ABS] = "fabs",          [CORE_SQRT] = "scaled_sqrt",
        [CORE_ADD] = "REAL_ADD", [CORE_SUB] = "REAL_SUBTRACT", [CORE_DIV] = "scaled_divide"};
    const base_str first = variable(p, a, true);
    if (core_arity(node->op) == 1) return base_strf("%s(%s)", names[node->op], first.text);
    return base_strf("%s(%s, %s)", names[node->op], first.text,
                     variable(p, b, node->op != CORE_DIV).text);
}

/* Any value computed from an array by arithmetic may be subnormal, so it is kept scaled. */
static bool is_scaled(const printer *p, const core_node *node)
{
    static const bool has_scaled_form[] = {
        [CORE_NEG] = true, [CORE_ABS] = true, [CORE_SQRT] = true,
        [CORE_ADD] = true, [CORE_SUB] = true, [CORE_MUL] = true,
        [CORE_DIV] = true, [CORE_FMA] = true, [CORE_SELECT] = true};
    bool reads_scaled = false;
    for (int a = 0; a < (node->op == CORE_DIV ? 1 : core_arity(node->op)); a++)
        reads_scaled |= p->forms[node->args[a]].is_scaled;
    return reads_scaled && node->op <= CORE_SELECT && has_scaled_form[node->op];
}

static void print_read(const printer *p, core_ref ref)
{
    const bool is_constant = p->stencil->slot_of[p->code->nodes[ref].index] == CORE_NONE;
    p->forms[ref] = (form){.is_scaled = true, .is_converted = is_constant};
    if (is_constant) {
        codegen_print_node(p->stencil, p->code, ref, p->out);
        base_text_add(p->out, "    const numbers s%d = scaled(n%d); \\\n", ref, ref);
        return;
    }
    base_text_add(p->out, "    const numbers s%d = SCALED_READ(", ref);
    codegen_print_value(p->stencil, p->code, &p->code->nodes[ref], p->out);
    base_text_add(p->out, "); \\\n");
}

static void print_node(const printer *p, core_ref ref)
{
    const core_node *node = &p->code->nodes[ref];
    if (node->op == CORE_READ) {
        print_read(p, ref);
    } else if (is_scaled(p, node)) {
        const base_str value = scaled_value(p, node);
        base_text_add(p->out, "    const numbers s%d = %s; \\\n", ref, value.text);
        p->forms[ref].is_scaled = true;
    } else {
        for (int a = 0; a < core_arity(node->op); a++) variable(p, node->args[a], false);
        codegen_print_node(p->stencil, p->code, ref, p->out);
    }
}

void codegen_print_scaled(const codegen_stencil *stencil, const core_code *code,
                          const core_ref *roots, const char *name, base_text *out)
{
    const printer p = {stencil, code, calloc(code->count + 1, sizeof *p.forms), out};
    bool *needed = calloc(code->count + 1, sizeof *needed);
    out->failed |= !p.forms || !needed;
    if (p.forms && needed) {
        for (int slot = 0; slot < stencil->slots; slot++) needed[roots[slot]] = true;
        core_code_mark(code, needed);
        base_text_add(out, "#define %s { if (world->is_scaled) { \\\n", name);
        base_text_add(out, "    patterns is_valid = TRUTH; \\\n");
        for (core_ref i = 0; i < (core_ref)code->count; i++)
            if (needed[i]) print_node(&p, i);
        for (int slot = 0; slot < stencil->slots; slot++) {
            const base_str result = variable(&p, roots[slot], true);
            base_text_add(out, "    results[%d] = SCALED_RESULT(%s, is_valid); \\\n", slot,
                          result.text);
        }
        base_text_add(out, "} if (needs_plain(world, results)) PLAIN_%s }\n", name);
    }
    free(p.forms);
    free(needed);
}
