#!/bin/sh
# What `make install`, `make uninstall` and every package do besides copying files.
#   tacit-hook installed [TACIT [SYSUSERS]]   after an install or an upgrade. It enables nothing, and only warns.
#   tacit-hook removing [TACIT [ROOT]]        before a removal, which must not go on if this fails.
set -eu
tacit=${2:-/usr/bin/tacit}

warn() { echo "tacit: $*" >&2; }
is_booted() { [ -d /run/systemd/system ]; }

# Under dpkg, the administrator's policy-rc.d has a say.
agent() {
    if [ -n "${DPKG_MAINTSCRIPT_PACKAGE:-}" ]; then
        deb-systemd-invoke "$1" tacitd.service
    else
        systemctl "$1" tacitd.service
    fi
}

installed() {
    systemd-sysusers "$1" || warn "The user tacit-screen is missing. Run: systemd-sysusers $1"
    if is_booted; then
        systemctl daemon-reload || true
        systemctl reload dbus.service || true
    fi
    # A running agent has its last good policy. A new one would have none.
    if ! report=$("$tacit" policy check 2>&1); then
        echo "$report" >&2
        warn 'The agent was not restarted. Mend that, then run: systemctl try-restart tacitd'
    elif is_booted; then
        agent try-restart || warn 'The agent did not restart. See: journalctl -u tacitd'
    fi
}

clear_stacks() {
    if [ ! -d "$1/etc/pam.d" ]; then
        return 0
    elif [ -e "$tacit" ]; then
        "$tacit" disable --all --root "$1/"
    elif grep -RsHE '^[^#]*pam_tacit\.so' "$1/etc/pam.d" "$1/usr/lib/pam.d" | grep . >&2; then
        return 1
    fi
}

removing() {
    if ! clear_stacks "$1"; then
        warn 'Nothing was removed: a PAM file that names a missing module can lock you out.'
        warn 'Take the pam_tacit.so lines out of /etc/pam.d, and try again.'
        exit 1
    fi
    systemctl --quiet --root="$1/" disable tacitd.service 2>/dev/null || true
    if [ -z "$1" ] && is_booted; then agent stop || true; fi
}

case ${1:-} in
    installed) installed "${3:-tacit.conf}" ;;
    removing) removing "${3:-}" ;;
    *) warn 'This is for packages to run, with "installed" or "removing".'; exit 2 ;;
esac
