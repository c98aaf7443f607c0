"""As regions.F90."""

import mpiacct

mpiacct.region_begin("outer")

from mpi4py import MPI  # noqa: E402


def pass_message():
    MPI.COMM_SELF.Sendrecv_replace(bytearray(40), dest=0, source=0)


@mpiacct.region("inner")
def inner():
    pass_message()


inner()
inner()
try:
    with mpiacct.region("inner"):
        pass_message()
        raise KeyError
except KeyError:
    pass_message()
mpiacct.region_end("outer")
