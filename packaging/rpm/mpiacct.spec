# Build with: make dist && rpmbuild -tb build/packages/mpiacct-*.tar.gz
%bcond_without mpich

# Slurm loads only a plugin that was built for its own release, such as 24.05.
%global slurm_release %(rpm -q --qf '%%{VERSION}' slurm-devel | grep -oE '^[0-9]+[.][0-9]+' || echo 0.0)
%global mpi_pkg_config %{_libdir}/openmpi/lib/pkgconfig%{?with_mpich::%{_libdir}/mpich/lib/pkgconfig}
%global make_settings PREFIX=%{_prefix} PKG_CONFIG='env PKG_CONFIG_PATH=%{mpi_pkg_config} pkg-config'

# The network test runs on whichever MPI module is loaded, and nothing links to the probe.
%global __requires_exclude ^libmpi
%global __provides_exclude_from ^%{_prefix}/lib/mpiacct/

Name:           mpiacct
Version:        1.1.0
Release:        1.slurm%{slurm_release}%{?dist}
Summary:        Network accounting for MPI jobs under Slurm
License:        Apache-2.0
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc make pkgconf-pkg-config scdoc systemd-rpm-macros
BuildRequires:  slurm-devel munge-devel sqlite-devel jansson-devel libzstd-devel inih-devel
BuildRequires:  libsmartcols-devel libevent-devel openssl-devel libpq-devel metis-devel
BuildRequires:  elfutils-devel libstdc++
BuildRequires:  openmpi-devel ucx-devel %{?with_mpich:mpich-devel}

%global about mpiacct records what an MPI job did on the network, per communicator.

%description
%{about}

%package node
Summary:        Slurm plugin, probe, collector and network test of mpiacct
Requires:       slurm >= %{slurm_release}
Requires:       slurm < %{slurm_release}.99
Recommends:     %{name}-client = %{version}-%{release}

%description node
%{about}
This package goes on compute and login nodes.

%package server
Summary:        The daemon that owns a cluster's mpiacct database
Requires:       munge %{name}-client = %{version}-%{release}
Requires(pre):  shadow-utils

%description server
%{about}
This package goes on one host.

%package client
Summary:        The sacct-like mpiacct command and the manual

%description client
%{about}
This package goes wherever reports are read.

%prep
%setup -q

%build
%set_build_flags
%make_build %{make_settings}

%install
%set_build_flags
%make_install %{make_settings}
install -D -m 644 packaging/debian/mpiacct.conf \
    %{buildroot}%{_sysconfdir}/slurm/plugstack.conf.d/mpiacct.conf
install -D -m 644 %{buildroot}%{_datadir}/mpiacct/enroot.fstab \
    %{buildroot}%{_sysconfdir}/enroot/mounts.d/50-mpiacct.fstab

%pre server
getent passwd mpiacct >/dev/null ||
    useradd --system --user-group --home-dir /var/lib/mpiacct --shell /sbin/nologin mpiacct

%post node
%tmpfiles_create mpiacct.conf
%systemd_post mpiacct-flush.timer

%preun node
%systemd_preun mpiacct-flush.timer mpiacct-watch.timer
if [ $1 -eq 0 ] && grep -Hs '^[^#]*bind path.*/mpiacct' /etc/apptainer/apptainer.conf /etc/singularity/singularity.conf | grep . >&2; then
    echo "mpiacct-node: take out the lines above, or no container will start on this host" >&2
fi

%post server
%systemd_post mpiacctd.service

%preun server
%systemd_preun mpiacctd.service

%postun server
%systemd_postun_with_restart mpiacctd.service

%files node
%license LICENSE
%config(noreplace) %{_sysconfdir}/slurm/plugstack.conf.d/mpiacct.conf
%config(noreplace) %{_sysconfdir}/enroot/mounts.d/50-mpiacct.fstab
%{_bindir}/mpiacct-nettest*
%{_includedir}/mpiacct*.h
%{_includedir}/mpiacct.f90
%{_prefix}/lib/mpiacct/
%{_prefix}/lib/systemd/system/mpiacct-flush.*
%{_prefix}/lib/systemd/system/mpiacct-watch.*
%{_prefix}/lib/tmpfiles.d/mpiacct.conf
%{_mandir}/man1/mpiacct-nettest.1*
%{_mandir}/man8/spank_mpiacct.8*

%files server
%license LICENSE
%{_prefix}/sbin/mpiacctd
%{_prefix}/lib/systemd/system/mpiacctd.service
%{_mandir}/man8/mpiacctd.8*

%files client
%license LICENSE
%doc README.md docs/*.md docs/*.png
%{_bindir}/mpiacct
%{_datadir}/bash-completion/completions/mpiacct
%{_datadir}/mpiacct/
%{_mandir}/man1/mpiacct.1*
%{_mandir}/man5/mpiacct.conf.5*

%changelog
* Tue Dec 29 2026 mpiacct maintainers <maintainers@mpiacct.example.org> - 1.1.0-1
- Causes, call sites, regions, hangs, devices and switches. Upgrade the server first.

* Fri Dec 25 2026 mpiacct maintainers <maintainers@mpiacct.example.org> - 1.0.0-1
- First release.
