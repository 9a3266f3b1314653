#include "sim/members.h"

#include <stdlib.h>

void sim_members_disband(sim_members *members)
{
    while (members->group_count) sim_group_disband(members->groups[--members->group_count]);
}

void sim_members_free(sim_members *members)
{
    sim_members_disband(members);
    for (size_t i = 0; i < members->count; i++) sim_free(members->sims[i]);
    free((void *)members->sims);
    free((void *)members->groups);
    sim_inputs_free(&members->compiled);
    gridstep_context_destroy(members->context);
}
