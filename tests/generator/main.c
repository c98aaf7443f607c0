/*
 * usage: generator SEED STEPS [mishaps]
 * Each rank writes its expectations to the file expected.RANK, and its transcript to seen.RANK.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/generator/generator.h"

enum { SLOTS = 6 };

int step, world_rank;
char out[BUFFER_BYTES], in[BUFFER_BYTES];

static uint64_t seed;
static int choices;
static bool with_mishaps;
static FILE *ledger;

static uint64_t stir(uint64_t state, int value)
{
    state = (state + (uint64_t)value + 1) * UINT64_C(0xD1342543DE82EF95);
    return state ^ state >> 29;
}

int draw(int limit, int from, int to)
{
    return (int)(stir(stir(stir(stir(seed, step), from), to), limit) % (uint64_t)limit);
}

int choose(int limit)
{
    return draw(limit, -2, choices++);
}

int draw_count(int from, int to)
{
    static const int limits[] = { 3, 20, 200, MOST_COUNT };

    return draw(limits[draw(4, from, to)], from, to);
}

struct element choose_number(void)
{
    return choose(2) ? (struct element){ MPI_INT, 4 } : (struct element){ MPI_DOUBLE, 8 };
}

struct element choose_element(void)
{
    const int blocks = 1 + choose(4), length = 1 + choose(3);
    struct element element = { .derived = true };

    switch (choose(5)) {
    case 0:
        MPI_Type_vector(blocks, length, 4, MPI_INT, &element.type);
        element.size = 4L * blocks * length;
        break;
    case 1:
        MPI_Type_create_struct(2, (int[]){ length, blocks }, (MPI_Aint[]){ 0, 16 },
                               (MPI_Datatype[]){ MPI_CHAR, MPI_DOUBLE }, &element.type);
        element.size = length + 8L * blocks;
        break;
    case 2:
        return (struct element){ MPI_BYTE, 1 };
    default:
        return choose_number();
    }
    MPI_Type_commit(&element.type);
    return element;
}

void free_element(struct element *element)
{
    if (element->derived)
        MPI_Type_free(&element->type);
}

void expect(const struct team *team, const char *op, int calls, long sent, long received)
{
    fprintf(ledger, "op|%s|MPI_%s|%d|%ld|%ld\n", team->name, op, calls, sent, received);
}

void expect_call(const struct team *team, const char *op)
{
    expect(team, op, 1, 0, 0);
}

void expect_transfer(const char *kind, int from, int to, long bytes)
{
    fprintf(ledger, "%s|%d|%d|1|%ld\n", kind, from, to, bytes);
}

void expect_classes(const struct team *team, long one_to_all, long all_to_one, long all_to_all)
{
    fprintf(ledger, "classes|%s|%d|%ld|%ld|%ld\n", team->name,
            team->size + (team->inter ? team->peers : 0), one_to_all, all_to_one, all_to_all);
}

/* In one slot, ranks hold different communicators or none. The world stays in the first. */
static void take_step(struct team *slots)
{
    struct team *team = &slots[choose(SLOTS)], *other = &slots[1 + choose(SLOTS - 1)];
    const int kind = choose(10);

    if (kind < 2 && team != other) {
        team_free(other);
        team_derive(team->comm == MPI_COMM_NULL ? NULL : team, other);
    } else if (team->comm == MPI_COMM_NULL) {
        return;
    } else if (with_mishaps && !team->inter && choose(3) == 0) {
        step_mishap(team);
    } else if (kind < 5) {
        step_p2p(team);
    } else if (kind < 9 || team->inter) {
        step_collective(team);
    } else {
        step_rma(team);
    }
}

int main(int argc, char **argv)
{
    static char attached[BUFFER_BYTES];
    struct team slots[SLOTS];
    char path[32];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Buffer_attach(attached, sizeof attached);
    seed = strtoull(argv[1], NULL, 10);
    snprintf(path, sizeof path, "expected.%d", world_rank);
    ledger = fopen(path, "w");
    with_mishaps = argc > 3;
    transcript_open();

    team_of_world(&slots[0]);
    for (step = 1; step < SLOTS; step++, choices = 0)
        team_derive(&slots[0], &slots[step]);
    for (; step < strtol(argv[2], NULL, 10); step++, choices = 0) {
        fill_buffers();
        take_step(slots);
        note_data();
    }
    fclose(ledger);
    return MPI_Finalize();
}
