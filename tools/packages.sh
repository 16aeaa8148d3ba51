#!/bin/sh
# packages.sh GROUP...   Names the system packages that these groups lack, and installs them.
# The groups: build, run (the simulator), video, lint, bench, eval, deb and guest.
set -eu

# group, what shows that it is there, and its package for apt, dnf and pacman
needs='
build  command:cc                     gcc            gcc            gcc
build  header:stdio.h                 libc6-dev      glibc-devel    glibc
build  command:pkg-config             pkg-config     pkgconf        pkgconf
build  header:security/pam_appl.h     libpam0g-dev   pam-devel      pam
build  header:libudev.h               libudev-dev    systemd-devel  systemd-libs
build  header:alsa/asoundlib.h        libasound2-dev alsa-lib-devel alsa-lib
run    header:crypt.h                 libcrypt-dev   libxcrypt-devel libxcrypt
run    command:dbus-daemon            dbus-daemon    dbus-daemon    dbus
run    command:dbus-send              dbus-bin       dbus-tools     dbus
video  command:ffmpeg                 ffmpeg         ffmpeg-free    ffmpeg
lint   command:shellcheck             shellcheck     ShellCheck     shellcheck
lint   python:ensurepip               python3-venv   python3        python
bench  command:python3                python3        python3        python
eval   python:scipy                   python3-scipy  python3-scipy  python-scipy
eval   python:soundfile               python3-soundfile python3-soundfile python-soundfile
deb    command:dh                     debhelper      -              -
deb    command:dpkg-buildpackage      dpkg-dev       -              -
guest  command:python3                python3        python3        python
guest  command:mmdebstrap             mmdebstrap     -              -
guest  command:mke2fs                 e2fsprogs      e2fsprogs      e2fsprogs
guest  command:openssl                openssl        openssl        openssl
guest  command:swtpm                  swtpm          swtpm          swtpm
guest  command:xz                     xz-utils       xz             xz
'

is_there() {
    case $1 in
        command:*) PATH=$PATH:/usr/sbin:/sbin command -v "${1#*:}" ;;
        header:*) test -e "/usr/include/${1#*:}" || echo "#include <${1#*:}>" | cc -E - ;;
        python:*) python3 -c "import ${1#*:}" ;;
    esac >/dev/null 2>&1
}

manager=none
for candidate in pacman dnf apt-get; do
    if is_there "command:$candidate"; then manager=$candidate; fi
done

missing=$(echo "$needs" | while read -r group sign apt dnf pacman; do
    case " $* " in *" $group "*) is_there "$sign" && continue ;; *) continue ;; esac
    case $manager in dnf) echo "$dnf" ;; pacman) echo "$pacman" ;; *) echo "$apt" ;; esac
done | sort -u | xargs)
[ -n "$missing" ] || exit 0

echo "These system packages are missing: $missing" >&2
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
# shellcheck disable=SC2086 # a list of words
case "$manager $missing " in
    none* | *" - "*) echo "They cannot be installed for you on this system." >&2; exit 1 ;;
    apt-get*) as_root apt-get update -q
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing ;;
    dnf*) as_root dnf install -y $missing ;;
    pacman*) as_root pacman -S --needed --noconfirm $missing ;;
esac
