tacit_drop_in: /etc/tacit/tacit.d/50-ansible.toml
tacit_cache: /var/cache/tacit
tacit_suffix: "{{ tacit_package | splitext | last }}"
tacit_is_file: "{{ tacit_suffix in tacit_installers }}"
tacit_copy: "{{ tacit_cache }}/{{ tacit_package | basename }}"

# The apt module would leave out a file's Recommends, which the TPM needs, and ansible.builtin has no pacman.
tacit_installers:
  .deb: [apt-get, install, --yes, -o, "DPkg::Lock::Timeout=60", -o, "DPkg::Options::=--force-confold"]
  .rpm: [dnf, install, --assumeyes]
  .zst: [pacman, --upgrade, --needed, --noconfirm]
