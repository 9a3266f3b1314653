#include "apps/cli/bench_models.h"

#include <math.h>

/* Waves in two layers, of order 8 in space, with damping near the sides. */
static void add_acoustic(base_text *text, int axes)
{
    static const char *const weights[] = {"+ 1.6", "- 0.2", "+ 0.0253968254", "- 0.00178571429"};
    base_text_add(text,
                  "size: [1, 1%s]\n"
                  "boundary: fixed\n"
                  "constants:\n"
                  "  c2: {init: 'y < ny/2 ? 0.06 : 0.16'}\n"
                  "  damp: {init: '0.002*max(0, 20 - min(min(x, nx-1-x), min(y, ny-1-y)))'}\n"
                  "fields: {u: random() - 0.5, old: u}\n"
                  "update: |\n"
                  "  lap = %s*u\n",
                  axes == 3 ? ", 1" : "", axes == 3 ? "-8.54166667" : "-5.69444444");
    for (int r = 1; r <= 4; r++) {
        base_text_add(text, "    %s*(", weights[r - 1]);
        for (int side = 0; side < 2 * axes; side++) {
            base_text_add(text, side ? " + u" : "u");
            for (int axis = 0; axis < axes; axis++)
                base_text_add(text, "%c%d", axis ? ',' : '[',
                              (axis == side / 2) * (side % 2 ? r : -r));
            base_text_add(text, "]");
        }
        base_text_add(text, r < 4 ? ")\n" : ");\n");
    }
    base_text_add(text, "  u' = (2*u - (1 - damp)*old + c2*lap)/(1 + damp);\n"
                        "  old' = u;\n");
}

void bench_acoustic_2d(base_text *text)
{
    add_acoustic(text, 2);
}
void bench_acoustic_3d(base_text *text)
{
    add_acoustic(text, 3);
}

/* Maxwell's equations by Yee's scheme, between metal walls and through a slab of dielectric. */
void bench_fdtd_3d(base_text *text)
{
    base_text_add(text, "size: [1, 1, 1]\n"
                        "boundary: fixed\n"
                        "params: {s: 0.5}\n"
                        "constants: {ce: {init: 'z > nz/3 && z < nz/2 ? s/4 : s'}}\n"
                        "fields: {ex: 0, ey: 0, ez: random() - 0.5, hx: 0, hy: 0, hz: 0}\n"
                        "update: |\n"
                        "  hx' = hx - s*((ez[0,1,0] - ez) - (ey[0,0,1] - ey));\n"
                        "  hy' = hy - s*((ex[0,0,1] - ex) - (ez[1,0,0] - ez));\n"
                        "  hz' = hz - s*((ey[1,0,0] - ey) - (ex[0,1,0] - ex));\n"
                        "  ex' = ex + ce*((hz' - hz'[0,-1,0]) - (hy' - hy'[0,0,-1]));\n"
                        "  ey' = ey + ce*((hx' - hx'[0,0,-1]) - (hz' - hz'[-1,0,0]));\n"
                        "  ez' = ez + ce*((hy' - hy'[-1,0,0]) - (hx' - hx'[0,-1,0]));\n");
}

/* Finite volumes with Rusanov's flux: f through the faces along x, and g along y. */
void bench_shallow_water(base_text *text)
{
    base_text_add(text, "size: [1, 1]\n"
                        "boundary: nearest\n"
                        "params: {g: 9.81, dt: 0.05}\n"
                        "fields: {h: 1 + 0.1*random(), hu: 0, hv: 0}\n"
                        "update: |\n"
                        "  u = hu/h;  v = hv/h;  c = sqrt(g*h);  p = 0.5*g*h*h;\n"
                        "  sx = abs(u) + c;  sy = abs(v) + c;\n"
                        "  ax = max(sx, sx[1,0]);  ay = max(sy, sy[0,1]);\n"
                        "  xx = hu*u + p;  xy = hu*v;  yy = hv*v + p;\n"
                        "  f1 = hu + hu[1,0] - ax*(h[1,0] - h);\n"
                        "  f2 = xx + xx[1,0] - ax*(hu[1,0] - hu);\n"
                        "  f3 = xy + xy[1,0] - ax*(hv[1,0] - hv);\n"
                        "  g1 = hv + hv[0,1] - ay*(h[0,1] - h);\n"
                        "  g2 = xy + xy[0,1] - ay*(hu[0,1] - hu);\n"
                        "  g3 = yy + yy[0,1] - ay*(hv[0,1] - hv);\n"
                        "  h' = h - 0.5*dt*(f1 - f1[-1,0] + g1 - g1[0,-1]);\n"
                        "  hu' = hu - 0.5*dt*(f2 - f2[-1,0] + g2 - g2[0,-1]);\n"
                        "  hv' = hv - 0.5*dt*(f3 - f3[-1,0] + g3 - g3[0,-1]);\n");
}

#define CAHN_HILLIARD                                                                              \
    "size: [1, 1]\nparams: {gamma: 0.5, dt: 0.02}\nfields: {c: 0.2*(random() - 0.5)}\n"
#define LAPLACE(u) u "[-1,0] + " u "[1,0] + " u "[0,-1] + " u "[0,1] - 4*" u
/* Sets `rate` to the rate of change of `c`, through the chemical potential `mu`. */
#define RATE(rate, mu, c)                                                                          \
    mu " = " c "*" c "*" c " - " c " - gamma*(" LAPLACE(c) "); " rate " = " LAPLACE(mu) ";"

// clang-format off
void bench_cahn_hilliard_rk4(base_text *text)
{
    base_text_add(text, CAHN_HILLIARD
                  "update: |\n"
                  "  " RATE("k1", "mu1", "c") " c1 = c + 0.5*dt*k1;\n"
                  "  " RATE("k2", "mu2", "c1") " c2 = c + 0.5*dt*k2;\n"
                  "  " RATE("k3", "mu3", "c2") " c3 = c + dt*k3;\n"
                  "  " RATE("k4", "mu4", "c3") " c' = c + dt/6*(k1 + 2*k2 + 2*k3 + k4);\n");
}

void bench_cahn_hilliard_integrate(base_text *text)
{
    base_text_add(text, CAHN_HILLIARD
                  "update:\n"
                  "  - integrate: " RATE("dc/dt", "mu", "c") "\n"
                  "    method: rk4\n"
                  "    dt: dt\n");
}
// clang-format on

typedef struct {
    int axes, count;
    const char *weights[3]; /* by the square of a velocity's length */
    int velocities[19][3];
} lattice;

/* Lists the velocities of up to two unit steps, shortest first. */
static lattice lattice_of(int axes)
{
    static const int unit[] = {0, 1, -1};
    lattice set = axes == 2 ? (lattice){.axes = 2, .weights = {"4/9", "1/9", "1/36"}}
                            : (lattice){.axes = 3, .weights = {"1/3", "1/18", "1/36"}};
    for (int square = 0; square <= 2; square++) {
        for (int i = 0; i < 27; i++) {
            const int e[3] = {unit[i / 9], unit[i / 3 % 3], unit[i % 3]};
            if (e[0] * e[0] + e[1] * e[1] + e[2] * e[2] != square || (axes == 2 && e[2])) continue;
            for (int axis = 0; axis < 3; axis++) set.velocities[set.count][axis] = e[axis];
            set.count++;
        }
    }
    return set;
}

static const char *weight_of(const lattice *set, const int *e)
{
    return set->weights[e[0] * e[0] + e[1] * e[1] + e[2] * e[2]];
}

static int opposite_of(const lattice *set, const int *e)
{
    int i = 0;
    for (; i < set->count; i++) {
        const int *other = set->velocities[i];
        if (other[0] == -e[0] && other[1] == -e[1] && other[2] == -e[2]) break;
    }
    return i;
}

/* The populations g that arrive at a cell, their density, and their velocity. */
static void add_moments(base_text *text, const lattice *set)
{
    for (int i = 0; i < set->count; i++) {
        base_text_add(text, "  g%d = f%d", i, i);
        for (int axis = 0; axis < set->axes; axis++)
            base_text_add(text, "%c%d", axis ? ',' : '[', -set->velocities[i][axis]);
        base_text_add(text, "];\n");
    }
    for (int i = 0; i < set->count; i++) base_text_add(text, "%sg%d", i ? " + " : "  rho = ", i);
    base_text_add(text, ";\n  inverse = 1/rho;\n");
    for (int axis = 0; axis < set->axes; axis++) {
        base_text_add(text, "  u%c = (", 'x' + axis);
        for (int i = 0, terms = 0; i < set->count; i++)
            if (set->velocities[i][axis] > 0) base_text_add(text, "%sg%d", terms++ ? " + " : "", i);
        for (int i = 0; i < set->count; i++)
            if (set->velocities[i][axis] < 0) base_text_add(text, " - g%d", i);
        base_text_add(text, ")*inverse;\n");
    }
    base_text_add(text, "  base = 1 - 1.5*(ux*ux + uy*uy%s);\n", set->axes == 3 ? " + uz*uz" : "");
}

/* Population i bounces back from a solid cell, and elsewhere relaxes towards its equilibrium. */
static void add_collision(base_text *text, const lattice *set, int i)
{
    const int *e = set->velocities[i];
    base_str dot = {""}; /* of e and the fluid's velocity */
    for (int axis = 0; axis < 3; axis++) {
        const char *sign = e[axis] < 0 ? "-" : *dot.text ? "+" : "";
        if (e[axis]) dot = base_strf("%s%su%c", dot.text, sign, 'x' + axis);
    }
    base_text_add(text, "  f%d' = solid > 0 ? g%d : g%d + omega*((%s)*rho*(base", i,
                  opposite_of(set, e), i, weight_of(set, e));
    if (*dot.text) base_text_add(text, " + (%s)*(3 + 4.5*(%s))", dot.text, dot.text);
    base_text_add(text, ") - g%d);\n", i);
}

/* Lattice-Boltzmann flow past a ball, with the BGK collision. It starts at the speed U along x. */
static void add_lbm(base_text *text, int axes, const char *storage)
{
    const lattice set = lattice_of(axes);
    base_text_add(text,
                  "size: [1, 1%s]\n"
                  "params: {omega: 1.2, U: 0.05}\n"
                  "constants:\n"
                  "  solid: {init: '(x-nx/2)*(x-nx/2) + (y-ny/2)*(y-ny/2)%s < 400 ? 1 : 0'}\n"
                  "fields:\n",
                  axes == 3 ? ", 1" : "", axes == 3 ? " + (z-nz/2)*(z-nz/2)" : "");
    for (int i = 0; i < set.count; i++) {
        const int *e = set.velocities[i];
        base_text_add(text, "  f%d: {type: %s, init: (1 + %d*U + %s*U*U)*%s}\n", i, storage,
                      3 * e[0], e[0] ? "3.0" : "-1.5", weight_of(&set, e));
    }
    base_text_add(text, "update: |\n");
    add_moments(text, &set);
    for (int i = 0; i < set.count; i++) add_collision(text, &set, i);
}

void bench_lbm_d2q9(base_text *text)
{
    add_lbm(text, 2, "float32");
}
void bench_lbm_d3q19(base_text *text)
{
    add_lbm(text, 3, "float32");
}
void bench_lbm_d3q19_float16(base_text *text)
{
    add_lbm(text, 3, "float16");
}

/* Metropolis's method on one colour of a checkerboard at each step, with random(). */
void bench_ising(base_text *text)
{
    base_text_add(text, "size: [1, 1]\n"
                        "type: uint8\n"
                        "params: {p4: 0.1715729, p8: 0.0294373}\n"
                        "fields: {s: random() < 0.5}\n"
                        "update: |\n"
                        "  up = s[-1,0] + s[1,0] + s[0,-1] + s[0,1];\n"
                        "  same = s ? up : 4 - up;\n"
                        "  chance = same == 4 ? p8 : same == 3 ? p4 : 1.0;\n"
                        "  s' = (x + y + t) %% 2 == 0 && random() < chance ? 1 - s : s;\n");
}

enum { RING_RADIUS = 13 };

static double ring_weight(int x, int y)
{
    const double r = hypot(x, y) / RING_RADIUS;
    return r > 0 && r < 1 ? exp(4 - 1 / (r * (1 - r))) : 0;
}

/* Lenia without `convolve`: a term for each of the ring's 516 cells. */
void bench_lenia(base_text *text)
{
    double sum = 0;
    for (int y = -RING_RADIUS; y <= RING_RADIUS; y++)
        for (int x = -RING_RADIUS; x <= RING_RADIUS; x++) sum += ring_weight(x, y);
    base_text_add(text, "size: [1, 1]\n"
                        "params: {mu: 0.15, sigma: 0.015, dt: 0.1}\n"
                        "fields: {a: 0.3*random()}\n"
                        "update: |\n");
    const char *before = "n =";
    for (int y = -RING_RADIUS; y <= RING_RADIUS; y++) {
        for (int x = -RING_RADIUS; x <= RING_RADIUS; x++) {
            if (ring_weight(x, y) == 0) continue;
            base_text_add(text, "  %s %.6e*a[%d,%d]\n", before, ring_weight(x, y) / sum, x, y);
            before = "+";
        }
    }
    base_text_add(text, "  ; d = (n - mu)/sigma;\n"
                        "  a' = clamp(a + dt*(2*exp(-0.5*d*d) - 1), 0, 1);\n");
}
