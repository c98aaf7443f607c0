/*
 * The running steps of a job, on their way from its nodes to --live through srun's output. srun
 * mixes the nodes' lines but keeps each short line whole, so a line is "NODE TEXT": NODE is an
 * index, and TEXT is a piece of a bundle in base64, "." after a bundle, or "end" after the last.
 */
#pragma once

#include <stdio.h>

#include "common/bundle/bundle.h"

/* Writes this node's steps, and changes nothing in the job's directory. */
int snapshot_write(FILE *output, uint32_t node_index, const char *job_dir, struct error *err);

void snapshot_write_bundle(FILE *output, uint32_t node_index, struct bytes bundle);

typedef int bundle_handler(void *context, struct bytes bundle, struct error *err);

/*
 * Calls on_bundle for each complete bundle, and skips other lines. Returns how many nodes sent
 * "end".
 */
int64_t snapshot_read(FILE *input, uint32_t nodes, bundle_handler *on_bundle, void *context,
                      struct error *err);
