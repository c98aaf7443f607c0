# A test cluster that runs what is installed in the system, and nothing of the build.
# shellcheck disable=SC2034

# install_packages FOLDER PART...
install_packages() {
    local part files=()
    for part in "${@:2}"; do files+=("$1/mpiacct-${part}_"*.deb); done
    dpkg --install "${files[@]}" >/dev/null
}

# use_installation PREFIX CONFIGURATION PLUGSTACK-LINE: after cluster_enter.
use_installation() {
    rm -rf "$CLUSTER/prefix"
    PATH=$1/bin:$1/sbin:/usr/bin:/usr/sbin SITE_CONF=$2 COLLECTOR=$1/lib/mpiacct/mpiacct-collect
    hash -r
    mkdir -p "${SITE_CONF%/*}"
    use_server
    echo "$3" >"$CLUSTER/plugstack.conf"
}

use_packages() {
    use_installation /usr /etc/mpiacct.conf 'include /etc/slurm/plugstack.conf.d/*.conf'
}
