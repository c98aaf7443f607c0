#!/bin/bash
# Runs in the emulated machine: installs what setup_suite.bash has put in install/, and starts the site.
set -euo pipefail
[[ $(hostname) == n1 && -e /usr/local/sbin/agent ]] || { echo "this is for the emulated machine" >&2 && exit 2; }

if [[ -d install/usr ]]; then
    cp -R --remove-destination --no-target-directory install /
    systemd-sysusers mpiacct.conf
    systemd-tmpfiles --create mpiacct.conf
    systemctl daemon-reload
    systemctl start mpiacct-flush.timer
else
    # Reading the host's lists of installed files would take dpkg minutes here. It only warns without.
    mkdir -p /run/dpkg/{info,updates,triggers}
    echo 1 >/run/dpkg/info/format
    [[ -e /run/dpkg/status ]] || cp /var/lib/dpkg/status /run/dpkg
    dpkg --admindir=/run/dpkg --install --no-triggers --force-unsafe-io install/*.deb >/var/log/install 2>&1 ||
        { tail -n 30 /var/log/install && exit 1; }
fi

printf '%s\n' Server=n1:6820 ServiceUser=mpiacct CollectTimeout=300 >/etc/mpiacct.conf
if [[ -d /etc/slurm/controller ]]; then
    systemctl restart mpiacctd
    exit
fi
# Jobs have a private /tmp, which this folder may be in.
mkdir /share
mount --bind . /share
useradd --create-home alice
mungekey --create --force
chown munge: /etc/munge/munge.key

# Commands must not find the controller's files, as they would not on another host.
mkdir -p /etc/slurm/controller /var/spool/private/n1
cd /etc/slurm/controller
cat >slurm.conf <<CONF
ClusterName=emulated
SlurmctldHost=n1
SlurmctldParameters=enable_configless
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
SlurmdLogFile=/var/log/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/cgroup
TaskPlugin=task/cgroup
JobAcctGatherType=jobacct_gather/cgroup
JobContainerType=job_container/tmpfs
PrologFlags=Contain
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=600
SlurmdParameters=config_overrides
PropagateResourceLimits=NONE
MessageTimeout=100
BatchStartTimeout=100
UnkillableStepTimeout=600
NodeName=n1 CPUs=2 RealMemory=2000
PartitionName=debug Nodes=ALL Default=YES State=UP
CONF
printf '%s\n' ConstrainCores=yes ConstrainRAMSpace=yes >cgroup.conf
echo BasePath=/var/spool/private >job_container.conf
printf '%s\n' PMIxCollFence=ring PMIxTimeout=900 >mpi.conf
echo 'include /etc/slurm/plugstack.conf.d/*.conf' >plugstack.conf
echo "SLURM_CONF=$PWD/slurm.conf" >/etc/default/slurmctld
echo 'SLURMD_OPTIONS="--conf-server n1"' >/etc/default/slurmd
# Debian's units start only where there is this file.
for unit in slurmctld slurmd; do
    printf '[Unit]\nConditionPathExists=\n' | install -D -m 644 /dev/stdin "/etc/systemd/system/$unit.service.d/configless.conf"
done

systemctl daemon-reload
systemctl start dbus munge slurmctld mpiacctd
until SLURM_CONF=$PWD/slurm.conf scontrol ping | grep -q UP; do sleep 1; done
systemctl start slurmd
until [[ -e /run/slurm/conf && $(sinfo --noheader --format=%T) == idle ]]; do sleep 1; done
