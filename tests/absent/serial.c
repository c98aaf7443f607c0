/* A module that is linked to MUMPS's serial stubs. With -O2, start is a tail call. */
int MPI_Init(int *argc, char ***argv);
int MPI_Finalize(void);

int start(void)
{
    return MPI_Init(0, 0);
}

int solve(void)
{
    return start() + MPI_Finalize() + 42;
}

#ifdef PROGRAM
int main(void)
{
    return solve();
}
#endif
