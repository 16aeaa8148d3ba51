#!/bin/bash
# build.sh DIR   Builds the guest into DIR: Debian with a real kernel, systemd, logind, polkit, sudo and desktops.
# It needs root and apt, installs nothing on the host, and does nothing if DIR is up to date.
set -euo pipefail
out=$(realpath -m "$1")
suite=trixie
packages=(
    linux-image-amd64 tiny-initramfs busybox-static kmod systemd systemd-sysv udev dbus dbus-user-session
    libpam-systemd login polkitd pkexec sudo make procps kbd tmux openssh-server openssh-client
    python3 qemu-guest-agent alsa-utils fonts-dejavu-core sudo-rs ffmpeg
    tpm2-tools git man-db ansible-core python3-apt libpam-fprintd
    sway swaylock foot wev libgl1-mesa-dri xserver-xorg-core xserver-xorg-input-libinput xterm
    lightdm lightdm-gtk-greeter gdm3 gnome-session gnome-shell sddm greetd
)
stamp=$(sha256sum <"$0")
[ "$(cat "$out/stamp" 2>/dev/null)" != "$stamp" ] || exit 0
[ "$(id -u)" = 0 ] || exec sudo "$0" "$out"
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
mirror=${mirror:-http://deb.debian.org/debian}

# The virtio touchscreen needs QEMU 8.1, which an older Debian has only in its backports.
fetch_qemu() {
    local apt=$out/apt host
    if qemu-system-x86_64 -device help 2>/dev/null | grep virtio-multitouch >/dev/null; then return; fi
    # shellcheck disable=SC1091
    host=$(. /etc/os-release && echo "$VERSION_CODENAME")
    mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial"
    printf 'deb %s %s main\n' "$mirror" "$host" "$mirror" "$host-backports" >"$apt/sources.list"
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o Debug::NoLocking=1)
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install -y --download-only --reinstall --no-install-recommends -t "$host-backports" \
        qemu-system-x86 qemu-system-common qemu-system-data seabios
    for package in "$apt"/cache/archives/*.deb; do dpkg-deb -x "$package" "$out/qemu"; done
    rm -rf "$apt"
}

make_root() {
    INITRD=No unshare -m mmdebstrap --quiet --variant=apt --include="${packages[*]}" \
        --aptopt='Acquire::Check-Valid-Until "false"' --dpkgopt=force-unsafe-io \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
        "$suite" "$root" "deb $mirror $suite main"
    echo guest >"$root/etc/hostname"
    echo '127.0.0.1 localhost guest' >"$root/etc/hosts"
    : >"$root/etc/resolv.conf"
    printf '%s\n' uinput snd-aloop vivid >"$root/etc/modules-load.d/guest.conf"
    # One camera, which shows a test card.
    echo 'options vivid n_devs=1 node_types=0x1 num_inputs=1 input_types=0' >"$root/etc/modprobe.d/guest.conf"
    # Each password is its user's name. Only alice is an administrator.
    chroot "$root" useradd -m -s /bin/bash -G sudo alice
    chroot "$root" useradd -m -s /bin/bash bob
    for user in alice bob; do echo "$user:$(openssl passwd -6 $user)"; done | chroot "$root" chpasswd -e
    chroot "$root" systemd-machine-id-setup
    systemctl --root "$root" -q mask ldconfig.service apt-daily.timer apt-daily-upgrade.timer \
        dpkg-db-backup.timer fstrim.timer serial-getty@ttyS0.service
}

# Only what mounts the root disk.
make_initrd() {
    local initrd=$out/initrd.d module name
    mkdir -p "$initrd"/{bin,dev,new}
    cp "$root/usr/bin/busybox" "$initrd/bin/"
    {
        echo '#!/bin/busybox sh'
        chroot "$root" modprobe -S "$kernel" -aD virtio_pci virtio_blk crc32c_generic ext4 |
            awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | while read -r module; do
            name=$(basename "$module" .xz)
            xz -dcf "$root$module" >"$initrd/$name"
            echo "/bin/busybox insmod /$name"
        done
        echo '/bin/busybox mount -t devtmpfs dev /dev; /bin/busybox mount -t ext4 /dev/vda /new'
        echo 'exec /bin/busybox switch_root /new /sbin/init'
    } >"$initrd/init"
    chmod +x "$initrd/init"
    (cd "$initrd" && find . | bin/busybox cpio -o -H newc) >"$out/initrd"
    rm -rf "$initrd"
}

root=$out/root
mkdir -p "$out"
rm -rf --one-file-system "$root" "$out/stamp" "$out/root.img"
[ -d "$out/qemu" ] || fetch_qemu
make_root
kernel=$(basename "$root"/usr/lib/modules/*)
install -m644 "$root/boot/vmlinuz-$kernel" "$out/vmlinuz"
make_initrd
mke2fs -q -t ext4 -d "$root" "$out/root.img" 6G
rm -rf --one-file-system "$root"
echo "$stamp" >"$out/stamp"
chown -R "${SUDO_UID:-0}" "$out"
