# In a clone:
#   git archive --prefix=tacit-0.1.0/ -o ~/rpmbuild/SOURCES/tacit-0.1.0.tar.gz HEAD
#   rpmbuild -bb etc/packaging/tacit.spec

# The release profile strips the programs.
%global debug_package %{nil}
%global cil %{_datadir}/selinux/packages/tacit.cil

Name:           tacit
Version:        0.1.0
Release:        1%{?dist}
Summary:        PAM authentication by how you draw, speak and move
License:        (MIT OR Apache-2.0) AND MIT AND Apache-2.0 AND MPL-2.0 AND BSD-2-Clause AND BSD-3-Clause AND ISC AND Zlib AND Unicode-3.0 AND OFL-1.1 AND CC-BY-4.0
Source0:        tacit-%{version}.tar.gz

BuildRequires:  alsa-lib-devel cargo >= 1.89 gcc make pam-devel pkgconf systemd-devel
Requires:       dbus pam polkit systemd systemd-pam systemd-udev
Requires(post): systemd
Requires(post): (policycoreutils if selinux-policy-targeted)
Requires(preun): systemd
# systemd-creds loads it to reach the TPM.
Recommends:     tpm2-tss
Suggests:       /usr/bin/ffmpeg

%description
Tacit unlocks sudo, login screens and lockers by how you draw a pattern, how
you say a syllable, how your forearm fires as you draw, and what your wearable
camera saw. The password keeps working.

Installing enables nothing: run "tacit setup".

%prep
%autosetup

%build
make

%install
make install DESTDIR=%{buildroot} PREFIX=%{_prefix} PAMDIR=%{_libdir}/security

%post
if [ -e /etc/selinux/config ] && command -v semodule >/dev/null; then
    semodule -X 200 -i %{cil} || :
fi

# Not in the post scriptlet, where an upgrade still has the old package's files.
%posttrans
%{_libexecdir}/tacit-hook installed || :

%preun
if [ "$1" -eq 0 ]; then
    %{_libexecdir}/tacit-hook removing || exit 1
fi

%postun
if [ "$1" -eq 0 ] && command -v semodule >/dev/null; then
    semodule -X 200 -r tacit 2>/dev/null || :
fi

# The agent makes /var/lib/tacit. The package does not own it, so enrolments outlive a removal.
%files
%license %{_datadir}/licenses/tacit
%doc CHANGELOG.md Cargo.lock
%dir %{_sysconfdir}/tacit
%dir %{_sysconfdir}/tacit/tacit.d
%config(noreplace) %{_sysconfdir}/tacit/tacit.toml
%{_bindir}/tacit
%{_libexecdir}/tacit*
%{_libdir}/security/pam_tacit.so
%{_prefix}/lib/systemd/system/tacitd.service
%{_prefix}/lib/sysusers.d/tacit.conf
%{_prefix}/lib/udev/rules.d/70-tacit.rules
%{_datadir}/dbus-1/system.d/org.tacit.Agent1.conf
%{_datadir}/polkit-1/actions/org.tacit.policy
%{cil}
%{_datadir}/bash-completion/completions/tacit
%{_datadir}/fish/vendor_completions.d/tacit.fish
%{_datadir}/zsh/site-functions/_tacit
%{_mandir}/man[158]/*tacit*
