"""Takes the steps given, in order, and then sends 1,000 bytes through mpi4py."""
import ctypes
import sys

for step in sys.argv[1:]:
    if step == "load":
        serial = ctypes.CDLL("./serial.so")
    elif step == "solve":
        print(serial.start(), serial.solve())
    elif step == "import":
        import mpi4py
        mpi4py.rc.initialize = False
        mpi4py.rc.finalize = True
        from mpi4py import MPI
    elif step == "init":
        MPI.Init()
MPI.COMM_WORLD.Sendrecv(bytearray(1000), 0, 0, bytearray(1000), 0)
