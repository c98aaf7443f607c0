"""Spack's recipe. Put it in a repository as packages/mpiacct/package.py; docs/install.md has the rest."""

from typing import List

from spack_repo.builtin.build_systems.makefile import MakefilePackage

from spack.package import EnvironmentModifications, conflicts, depends_on, license, variant, version

BACK_ENDS = ("OPENMPI", "MPICH")


class Mpiacct(MakefilePackage):
    """Network accounting for MPI jobs under Slurm."""

    license("Apache-2.0")

    # There is no public archive, so build a checkout with "spack dev-build".
    manual_download = True
    version("1.1.0")

    variant("ucx", default=True, description="mpiacct-nettest pair")
    variant("metis", default=True, description="mpiacct placement")
    variant("postgres", default=False, description="mpiacct export --postgres")

    depends_on("c", type="build")
    depends_on("cxx", type="build")  # its library demangles the names of call sites
    depends_on("pkgconfig", type="build")

    # Declare the site's own Slurm and MUNGE as externals: the plugin loads into no other Slurm.
    depends_on("slurm@22-05:")
    depends_on("munge")
    depends_on("mpi")
    depends_on("sqlite@3.26:")
    depends_on("elfutils")
    depends_on("jansson")
    depends_on("libevent")
    depends_on("libinih")
    depends_on("openssl")
    depends_on("util-linux")
    depends_on("zstd")
    depends_on("ucx", when="+ucx")
    depends_on("metis~int64", when="+metis")
    depends_on("postgresql", when="+postgres")

    conflicts("platform=darwin")

    # "make test" installs Debian packages and starts a cluster.
    build_time_test_callbacks: List[str] = []

    def _settings(self) -> List[str]:
        """An empty NAME_LIBS keeps make from finding a library that the spec lacks."""
        mpi = self.spec["mpi"]
        back_end = "OPENMPI" if mpi.name in ("openmpi", "hpcx-mpi", "spectrum-mpi") else "MPICH"
        unwanted = [name for name in BACK_ENDS if name != back_end]
        unwanted += [name.upper() for name in ("ucx", "metis", "postgres") if self.spec.satisfies(f"~{name}")]
        return [
            f"PREFIX={self.prefix}",
            f"SLURM_PREFIX={self.spec['slurm'].prefix}",
            f"{back_end}_CFLAGS={mpi.headers.cpp_flags}",
            f"{back_end}_LIBS={mpi.libs.ld_flags}",
            *(f"{name}_LIBS=" for name in unwanted),
        ]

    @property
    def build_targets(self) -> List[str]:
        return ["all", *self._settings()]

    @property
    def install_targets(self) -> List[str]:
        return ["install", *self._settings()]

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        env.prepend_path("CPATH", self.prefix.include)
        env.prepend_path("PYTHONPATH", self.prefix.share.mpiacct.python)
