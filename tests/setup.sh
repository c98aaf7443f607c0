#!/bin/bash
# usage: tests/setup.sh SECTION...
# Installs what is missing of those sections of tests/packages, and starts no service.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
here=$(dirname "$(realpath "$0")")

packages_of() {
    awk -v wanted="[$1]" '/^\[/ { section = $1; next } section == wanted && !/^#/' "$here/packages"
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

has_own_slurm() {
    local srun
    srun=$(command -v srun) && ! { [[ $srun -ef /usr/bin/srun ]] && is_installed slurm-client; }
}

# Debian starts a service as it installs it, and enables it for the next boot.
install_as_root() {
    policy=/usr/sbin/policy-rc.d preset=/run/systemd/system-preset/00-mpiacct-setup.preset
    [[ ! -e $policy ]] || mv --no-clobber "$policy" "$policy.kept"
    trap 'rm -f "$policy" "$preset"; [[ ! -e $policy.kept ]] || mv "$policy.kept" "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$policy"
    echo 'disable *' | install -D -m 644 /dev/stdin "$preset"
    export DEBIAN_FRONTEND=noninteractive
    apt-get -qq update
    apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 install --yes --no-remove \
        --no-upgrade --no-install-recommends "$@" >/dev/null
}

if [[ $1 == --install ]]; then
    install_as_root "${@:2}"
    exit
fi

wanted=()
for section; do
    [[ $section == slurm* ]] && has_own_slurm && continue
    mapfile -t -O "${#wanted[@]}" wanted < <(packages_of "$section" | xargs -r -n1)
done

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. If a step fails, install what matches:"
    echo "${wanted[*]}" | fold -s
    exit
fi

missing=()
for package in $(printf '%s\n' "${wanted[@]}" | sort -u); do
    is_installed "$package" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing these Debian packages, which takes a few minutes. No service is started."
echo "${missing[*]}" | fold -s
if ((EUID == 0)); then
    exec "$here/setup.sh" --install "${missing[@]}"
elif command -v sudo >/dev/null; then
    exec sudo "$here/setup.sh" --install "${missing[@]}"
fi
echo "That needs root, and there is no sudo. Ask for: apt-get install ${missing[*]}" >&2
exit 1
