#pragma once

/* Tells the shim that the calling thread has initialised MPI, and that counting has begun. */
void backend_announce_init(void);
