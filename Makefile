PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBEXECDIR ?= $(PREFIX)/libexec
UNITDIR ?= $(PREFIX)/lib/systemd/system
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
DATADIR ?= $(PREFIX)/share
LICENSEDIR ?= $(DATADIR)/licenses/tacit
MANDIR ?= $(DATADIR)/man
ZSHDIR ?= $(DATADIR)/zsh/site-functions
# libpam, the bus and polkit look only in their own folders, whatever the prefix.
PAMDIR ?= $(patsubst %/pam_permit.so,%,$(firstword \
	$(wildcard /usr/lib/$(shell uname -m)*/security/pam_permit.so /usr/lib64/security/pam_permit.so \
	/usr/lib/*/security/pam_permit.so) /usr/lib/security/pam_permit.so))
DBUSDIR ?= /usr/share/dbus-1/system.d
POLKITDIR ?= /usr/share/polkit-1/actions

CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)
RELEASE := $(TARGET)/release
SHARE := $(RELEASE)/share
DRIVER := $(TARGET)/pam-driver
SOURCES := Cargo.toml Cargo.lock $(shell find agent pam-module tools etc/dbus -type f)

# The module is built by itself: in a workspace build it would get the agent's tokio features, which leave
# threads and descriptors in the host.
define build
$(CARGO) build --locked $(1) --workspace --exclude pam-tacit --exclude tacit-tests
$(CARGO) build --locked $(1) --package pam-tacit
endef

.PHONY: all demo test test-vm bench eval install uninstall purge deb

all: $(RELEASE)/.built

# A stamp, so that `sudo make install` needs no cargo after `make`.
$(RELEASE)/.built: $(SOURCES)
	@tools/packages.sh build
	$(call build,--release)
	rm -rf $(SHARE) && $(RELEASE)/tacit generate $(SHARE)
	@touch $@

$(DRIVER): tests/pam-driver.c
	@tools/packages.sh build run
	@mkdir -p $(TARGET)
	$(CC) -O2 -Wall -Wextra -o $@ $< -lpam -lcrypt

demo: all $(DRIVER)
	@tools/packages.sh run
	@$(RELEASE)/tacit-sim run --seed 1 -- tools/demo.sh $(DRIVER)
	@$(RELEASE)/tacit-screen --gallery $(TARGET)/scenes --size 1280x800 >/dev/null
	@printf '\nPictures of every scene of the screen are in %s.\n' $(TARGET)/scenes

test: $(DRIVER)
	@tools/packages.sh build run video
	$(call build)
	$(CARGO) test --locked --workspace

test-vm: deb
	$(MAKE) deb DEB_REVISION=2
	@tools/packages.sh guest
	tests/vm/build.sh $(TARGET)/vm
	TACIT_TARGET=$(TARGET) TACIT_DATA="$(DATA)" python3 -B -m unittest discover -v -s tests/vm $(addprefix -k ,$(ONLY))

bench: all $(DRIVER)
	@tools/packages.sh run bench video
	$(CARGO) build --locked --release --package tacit-screen --example bench
	python3 -B tests/bench.py $(RELEASE) $(DRIVER) $(DATA) $(BASELINES)

# Whether DATA holds the public corpora, and not only a lab's own recordings.
PUBLIC = [ -d "$(DATA)/voice/asc-mono" ]
ALTERED := $(abspath $(TARGET)/eval/altered)
# As quick as a release build where the time goes, without its linking for every test.
QUICK_MATHS := $(foreach crate,tacit-factors matrixmultiply,$(foreach setting,opt-level=3 debug-assertions=false, \
	--config profile.dev.package.$(crate).$(setting)))

eval: all
	@test -d "$(DATA)" || { echo 'Give DATA=DIR, where DIR/pattern, DIR/emg and DIR/voice hold the corpora.' >&2; exit 2; }
	@rm -rf "$(ALTERED)" && mkdir -p $(TARGET)/eval
	if $(PUBLIC); then tools/packages.sh eval && python3 tools/voice_conditions.py "$(DATA)/voice" "$(ALTERED)/voice"; fi
	if $(PUBLIC); then set -- --altered "$(ALTERED)"; fi; $(RELEASE)/tacit eval "$(DATA)/" "$$@" \
		--report $(TARGET)/eval/report.html --plot $(TARGET)/eval/accuracy.svg --json >$(TARGET)/eval/figures.json
	@echo 'The report is $(TARGET)/eval/report.html.'
	if $(PUBLIC); then DATA="$$(realpath "$(DATA)")" CONDITIONS="$(ALTERED)/voice" $(CARGO) test --locked $(QUICK_MATHS) \
		--package tacit --package tacit-sensors --tests --no-fail-fast -- --ignored --nocapture --test-threads=1; fi

LICENSES := $(wildcard LICENSE-* agent/*/*/LICENSE-* agent/factors/src/*/LICENSE-* agent/factors/src/*/*/LICENSE-*) \
	etc/packaging/CREDITS
HOOK := etc/packaging/hook.sh

# Calls $(1) with the mode, the source and the place of each file that is installed as it is.
define each_file
$(call $(1),755,$(RELEASE)/tacit,$(BINDIR)/tacit)
$(call $(1),755,$(RELEASE)/tacitd,$(LIBEXECDIR)/tacitd)
$(call $(1),755,$(RELEASE)/tacit-screen,$(LIBEXECDIR)/tacit-screen)
$(call $(1),755,$(HOOK),$(LIBEXECDIR)/tacit-hook)
$(call $(1),644,$(RELEASE)/libpam_tacit.so,$(PAMDIR)/pam_tacit.so)
$(call $(1),644,etc/dbus/org.tacit.Agent1.conf,$(DBUSDIR)/org.tacit.Agent1.conf)
$(call $(1),644,etc/polkit/org.tacit.policy,$(POLKITDIR)/org.tacit.policy)
$(call $(1),644,etc/systemd/tacit.sysusers,$(SYSUSERSDIR)/tacit.conf)
$(call $(1),644,etc/udev/70-tacit.rules,$(UDEVDIR)/70-tacit.rules)
$(call $(1),644,etc/selinux/tacit.cil,$(DATADIR)/selinux/packages/tacit.cil)
$(call $(1),644,etc/man/tacit.toml.5,$(MANDIR)/man5/tacit.toml.5)
$(call $(1),644,etc/man/pam_tacit.8,$(MANDIR)/man8/pam_tacit.8)
$(call $(1),644,etc/man/tacitd.8,$(MANDIR)/man8/tacitd.8)
$(call $(1),644,$(SHARE)/bash-completion/completions/tacit,$(DATADIR)/bash-completion/completions/tacit)
$(call $(1),644,$(SHARE)/fish/vendor_completions.d/tacit.fish,$(DATADIR)/fish/vendor_completions.d/tacit.fish)
$(call $(1),644,$(SHARE)/zsh/site-functions/_tacit,$(ZSHDIR)/_tacit)
$(foreach file,$(LICENSES),$(call $(1),644,$(file),$(LICENSEDIR)/$(notdir $(file))) &&) true
endef

# By rename, so that a login never finds the module missing or half written, and a running locker keeps the old one.
put = install -Dm$(1) $(2) "$(DESTDIR)$(3).new" && mv -fT "$(DESTDIR)$(3).new" "$(DESTDIR)$(3)"
delete = rm -f "$(DESTDIR)$(3)"

install: all
	@$(call each_file,put)
	@sed 's|@LIBEXECDIR@|$(LIBEXECDIR)|; s|@BINDIR@|$(BINDIR)|' etc/systemd/tacitd.service.in | \
		$(call put,644,/dev/stdin,$(UNITDIR)/tacitd.service)
	@install -Dm644 -t "$(DESTDIR)$(MANDIR)/man1" $(SHARE)/man/man1/*.1
	@install -dm755 "$(DESTDIR)/etc/tacit" "$(DESTDIR)/etc/tacit/tacit.d"
	@test -e "$(DESTDIR)/etc/tacit/tacit.toml" || install -m644 etc/tacit.toml "$(DESTDIR)/etc/tacit"
	@test -n "$(DESTDIR)" || sh $(HOOK) installed "$(BINDIR)/tacit" "$(SYSUSERSDIR)/tacit.conf"
	@echo 'Tacit is installed in $(DESTDIR)$(PREFIX).'

# The configuration and the enrolments stay.
uninstall:
	@sh $(HOOK) removing "$(DESTDIR)$(BINDIR)/tacit" "$(DESTDIR)"
	@$(call each_file,delete)
	@rm -f "$(DESTDIR)$(UNITDIR)/tacitd.service" "$(DESTDIR)$(MANDIR)"/man1/tacit.1 "$(DESTDIR)$(MANDIR)"/man1/tacit-*.1
	@test ! -d "$(DESTDIR)$(LICENSEDIR)" || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(LICENSEDIR)"
	@test -n "$(DESTDIR)" || test ! -d /run/systemd/system || systemctl daemon-reload
	@echo 'Tacit is removed from $(DESTDIR)$(PREFIX).'

purge: uninstall
	rm -rf "$(DESTDIR)/etc/tacit" "$(DESTDIR)/var/lib/tacit"

VERSION = $(shell sed -n '/^\[workspace.package\]/,/^$$/s/^version = "\(.*\)"/\1/p' Cargo.toml)
DEB_REVISION ?= 1
# A tilde sorts a pre-release before its release.
DEB_VERSION = $(subst -,~,$(VERSION))-$(DEB_REVISION)
DEB_STAGE := $(TARGET)/debian/stage

deb: all
	@tools/packages.sh deb
	rm -rf $(DEB_STAGE) && mkdir -p $(DEB_STAGE) && cp -R etc/packaging/debian $(DEB_STAGE)
	sed "s/@VERSION@/$(DEB_VERSION)/; s/@DATE@/$$(date -Rud @$${SOURCE_DATE_EPOCH:-$$(date +%s)})/" \
		etc/packaging/debian/changelog.in >$(DEB_STAGE)/debian/changelog
	cd $(DEB_STAGE) && TACIT_SOURCE="$(CURDIR)" TACIT_TARGET="$(TARGET)" \
		dpkg-buildpackage --build=binary --no-sign --no-pre-clean --no-check-builddeps
	@echo "The package is $(TARGET)/debian/tacit_$(DEB_VERSION)_$$(dpkg --print-architecture).deb."
