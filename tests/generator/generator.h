/*
 * A random MPI program that works out its own figures. Every rank goes through the same steps, and
 * writes down what the report must say of each call that it makes.
 */
#pragma once

#include <mpi.h>
#include <stdbool.h>

enum { MOST_RANKS = 8, MOST_COUNT = 3000, MOST_EXTENT = 64 };
enum { BUFFER_BYTES = MOST_RANKS * MOST_COUNT * MOST_EXTENT };

struct team {
    MPI_Comm comm;
    char name[32];
    int lowest; /* world rank */
    bool inter, first_side;
    int rank, size;
    int peers, world_ranks[MOST_RANKS]; /* of the group that it talks to */
    bool has_topology;
    int in_degree, out_degree, sources[MOST_RANKS], destinations[MOST_RANKS];
};

struct element {
    MPI_Datatype type;
    long size;
    bool derived;
};

extern int step, world_rank;
extern char out[BUFFER_BYTES], in[BUFFER_BYTES];

/* Below limit, and the same on all ranks that have made the same choices in this step. */
int choose(int limit);
/* Below limit, and the same wherever it is asked in this step. */
int draw(int limit, int from, int to);
/* Often tiny, sometimes none, and sometimes past the size where MPI changes its protocol. */
int draw_count(int from, int to);

struct element choose_element(void);
struct element choose_number(void);
void free_element(struct element *element);

void expect(const struct team *team, const char *op, int calls, long sent, long received);
void expect_call(const struct team *team, const char *op);
/* kind is p2p or rma; from and to are world ranks. */
void expect_transfer(const char *kind, int from, int to, long bytes);
void expect_classes(const struct team *team, long one_to_all, long all_to_one, long all_to_all);

/* The transcript: see transcript.c. */
void transcript_open(void);
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void fill_buffers(void);
void note_data(void);
/* Fills statuses with a pattern, so that note_status can tell which fields a call wrote. */
void blank_statuses(MPI_Status *statuses, int count);
void note_status(const MPI_Status *status);
/* Without the size, which MPI leaves undefined for a failed receive. */
void note_envelope(const MPI_Status *status);
int error_class(int code);

enum { NO_RECEIVE = -1 };

/* By one of the Wait and Test calls. */
void complete(const struct team *team, int count, MPI_Request *requests);
/* Also notes the status of requests[receive]. MPI leaves that of other requests undefined. */
void complete_with_receive(const struct team *team, int count, MPI_Request *requests, int receive);
/*
 * Starts and completes them, a few times over, then frees them. Returns how many times. They are
 * one collective, or a receive and a send.
 */
int run_persistent(const struct team *team, int count, MPI_Request *requests);

void team_of_world(struct team *team);
void team_derive(const struct team *parent, struct team *made);
void team_free(struct team *team);

void step_p2p(const struct team *team);
void step_collective(const struct team *team);
void step_rma(const struct team *team);
void step_mishap(const struct team *members);
